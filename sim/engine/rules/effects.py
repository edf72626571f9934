"""Applying effects together, and putting conditions and values into words."""

from __future__ import annotations

import re
from collections.abc import Iterable

from agentlife.sim.engine.rules import values
from agentlife.sim.engine.rules.named_effects import HANDLERS
from agentlife.sim.engine.rules.scope import TrueScope
from agentlife.sim.text.languages import language_of
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import character_in, object_in
from agentlife.sim.world.records import Pending
from agentlife.worldmaps.model import Later
from agentlife.worldmaps.rules.evaluation import changes, evaluate
from agentlife.worldmaps.rules.syntax import (
    ASSIGNMENTS,
    Call,
    Node,
    Ref,
    Variable,
    parse_effect,
    refs,
    walk,
)
from agentlife.worldmaps.rules.vocabulary import CLOCK_VARIABLES, EFFECTS, NEED_AN_ACTOR

_FIELD = re.compile(r"\{(\w+)(?:\.(\w+))?\}([^{]*)")  # and the text up to the next

# By the first word of a scope's purpose: the kind of event that tells what is behind a feeling.
_TOLD_BY = {"action": "action_started", "rule": "rule_fired", "later": "pending_changed"}


def apply(scope: TrueScope, effects: Iterable[str], cause: str) -> None:
    """Every effect reads the state as it was before any of them."""
    ctx, effects = scope.ctx, tuple(effects)
    by_holder: dict[str, dict[str, int]] = {}
    for (holder, name), change in changes(effects, scope, scope.cell).items():
        by_holder.setdefault(holder, {})[name] = change
    calls = [
        (
            call.name,
            [_argument(scope, *each) for each in zip(EFFECTS[call.name], call.args, strict=True)],
        )
        for call, guard in map(parse_effect, effects)
        if call.name not in ASSIGNMENTS and evaluate(guard, scope)
    ]
    for holder, changed in by_holder.items():
        values.add(ctx, holder, changed, cause)
    for name, arguments in calls:
        if None not in arguments and (scope.actor or name not in NEED_AN_ACTOR):
            told = _TOLD_BY.get(scope.purpose.partition(" ")[0], "")
            HANDLERS[name](ctx, scope.actor, *arguments, *[told] * (name == "feel"))


def postpone(scope: TrueScope, later: Later | None, cause: str) -> None:
    ctx, subjects = scope.ctx, dict(scope.subjects)
    if later:
        entry = Pending(ctx.after(60 * later.hours), cause, subjects, later)
        key = f"{cause}|{subjects['self']}|{ctx.tick}"
        ctx.emit(e.PendingChanged(key, cause, entry, agent=character_in(subjects["self"])))


def filled(scope: TrueScope, text: str) -> str:
    text = _with_fields(scope, text)
    return text[:1].upper() + text[1:]


def _with_fields(scope: TrueScope, text: str) -> str:
    """With `{self}`, `{target.bread}`, `{amount}` and the like filled in. Others stay as typed."""

    def field(found: re.Match[str]) -> str:
        subject = "self" if found[1] == "name" else found[1]
        if subject in scope.variables and not found[2]:
            return str(scope.variables[subject])
        if subject not in scope.subjects:
            return found[0].removesuffix(found[3])
        return str(scope.lookup(Ref(subject, found[2]))) if found[2] else name_of(scope, subject)

    def with_what_follows(found: re.Match[str]) -> str:
        value = field(found)
        return value + (language_of(found[3]).after_one(found[3]) if value == "1" else found[3])

    return _FIELD.sub(with_what_follows, text)


def obstacle(scope: TrueScope, condition: Node) -> str:
    """Why a condition fails, as the end of a sentence. It gives no figure away."""
    words = scope.ctx.words
    if isinstance(condition, Call) and condition.name in ("and", "or"):
        return obstacle(scope, next(p for p in condition.args if evaluate(p, scope) == 0))
    if not isinstance(condition, Call) or len(condition.args) != 2:
        condition = Call(">", (condition, 0))
    sides = zip(condition.args, ((">", ">="), ("<", "<=")), strict=True)
    for side, wants_more in sides:
        ref = next(iter(refs(side)), None)
        attribute = scope.ctx.catalog.attributes.get(ref.name) if ref else None
        if ref and attribute and condition.name in (">", ">=", "<", "<="):
            lack = (
                "much"
                if condition.name not in wants_more
                else "little"
                if scope.lookup(ref)
                else "none"
            )
            own = scope.subjects.get(ref.subject) == scope.subjects["self"]
            whose = "own" if own else "world" if ref.subject == "world" else "other"
            holder = name_of(scope, ref.subject) or words.say("obstacle.nobody")
            return words.say(f"obstacle.{whose}.{lack}", what=attribute.label, holder=holder)
    timely = any(
        isinstance(part, Variable) and part.name in CLOCK_VARIABLES for part in walk(condition)
    )
    return words.say("obstacle.time" if timely else "obstacle.other_reason")


def name_of(scope: TrueScope, subject: str) -> str:
    state, holder = scope.ctx.state, scope.subjects.get(subject, "")
    thing = state.objects.get(object_in(holder))
    return scope.ctx.the(thing.name) if thing else character_in(holder) or (holder and state.name)


def _argument(scope: TrueScope, kind: str, node: Node) -> object:
    """None where it names nobody or nothing that is in the world now."""
    if kind in ("text", "claim"):
        return _with_fields(scope, str(node))
    return scope.argument(kind, node)
