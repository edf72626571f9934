"""What comes of an attempt. Its effects are checked first, and only what happened is told."""

import re

from msgspec.structs import replace

from agentlife.sim.engine.actions import items
from agentlife.sim.engine.actions.finish import interrupt
from agentlife.sim.engine.actions.start import sent_key
from agentlife.sim.engine.attempts import limits, scenes, trespass
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging
from agentlife.sim.engine.questions.answers import Effect, Resolution
from agentlife.sim.engine.questions.scene import Scene
from agentlife.sim.engine.rules import effects, values, visits
from agentlife.sim.engine.rules.named_effects import HANDLERS
from agentlife.sim.engine.rules.scope import TrueScope, subjects_of
from agentlife.sim.engine.social import promises
from agentlife.sim.engine.systems.perception import witness
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.words import names_person
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Ask
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Later
from agentlife.worldmaps.text import clean

_LONGEST_TELLING, _NEED_PAUSE, _FEELING_HOURS, _LEAD_MINUTES = 300, 120, 6, 20
_ON_THE_WAY_MINUTES = 60


def resolve(ctx: EngineContext, agent: Agent, ask: Ask, resolution: Resolution) -> None:
    scene, language = scenes.scene_of(ctx, agent), ctx.state.language
    fields = {"name": agent.name, "what": scene.what}
    succeeded = scenes.roll(ctx, ask) < min(limits.BEST_CHANCE, resolution.chance)
    outcome = "success" if succeeded else "failure"
    prose = clean(resolution.success if succeeded else resolution.failure, _LONGEST_TELLING)
    if any(names_person(prose, n) and not names_person(scene.what, n) for n in scene.absent):
        prose = ""  # it was written while they were still here
    try:
        possible = limits.checked(resolution.effects, scene)
    except limits.Impossible as obstacle:
        # That the referee went beyond the attempt is nothing that a character could notice.
        outcome = "failure" if obstacle.reason == "own_words" else "blocked"
        possible, succeeded, fields["reason"] = (), False, obstacle.words(language)
        prose = ctx.say(f"attempt.{outcome}", **fields)
    if possible and possible[0].kind == "enter":
        _go_and_try_there(ctx, agent, possible[0].subject)
        return
    if ctx.on_cooldown(agent, sent_key(agent.place)):
        ctx.start_cooldown(agent, sent_key(agent.place), 0)
    happened = possible if succeeded else ()
    told = [prose or ctx.say(f"attempt.{outcome}", **fields)]
    told += limits.told(happened, scene, language)
    if any(effect.kind == "find_hidden" for effect in happened):
        outcome = "searched"  # what turns up need not be what was sought
    if outcome == "blocked" and not scene.currencies:
        promises.note_try(ctx, agent, scene.what)
    fact = language_of(told[0]).word_gap.join(told)
    ctx.emit(e.Attempted(scene.what, succeeded, agent=agent.name, text=fact))
    text = ctx.say(f"attempt.i_{outcome}", told=fact, **fields).strip()
    topic = "action:attempt" + ":worked" * succeeded
    ctx.remember(agent, "action", text, 5 + succeeded, "did", topic=topic, fact=fact)
    witness(ctx, agent, fact, 5)
    trespass.risk(ctx, agent, scene.what, resolution.effects)
    for effect in happened:
        _bring_about(ctx, agent, effect, scene)
    if succeeded:
        promises.note_attempt(ctx, agent, scene.what, happened)
        for message in (each for each in happened if each.kind == "send_message"):
            judging.note_message(ctx, agent, message.to)


def _go_and_try_there(ctx: EngineContext, agent: Agent, place: str) -> None:
    if activity := agent.activity:
        interrupt(ctx, agent)
        ctx.start_cooldown(agent, sent_key(place), _ON_THE_WAY_MINUTES)
        there = (replace(activity.step, place=place, thought=""),)
        ctx.emit(e.StepsSet(there, len(agent.steps), agent.steps_until, agent=agent.name))


def _bring_about(ctx: EngineContext, agent: Agent, effect: Effect, scene: Scene) -> None:
    kind, subject, amount = effect.kind, effect.subject, effect.amount
    other, me = ctx.state.agents.get(effect.to, agent), of_character(agent.name)
    if kind == "need":
        # Or else the same attempt, over and over, would feed and rest anyone.
        if amount < 0 or not ctx.on_cooldown(agent, f"attempt:{subject}"):
            ctx.start_cooldown(agent, f"attempt:{subject}", _NEED_PAUSE)
            values.add(ctx, me, {subject: amount})
    elif kind == "transfer":
        values.add(ctx, me, {subject: -amount}, "attempt")
        if effect.to:
            values.add(ctx, scenes.holders(ctx, agent)[effect.to], {subject: amount}, "attempt")
    elif kind == "find_hidden":
        for name in items.search(ctx, agent, chance=100):
            text = ctx.say("search.found", things=ctx.the(name), place=agent.place)
            ctx.remember(agent, "action", text, 8, "did")
    elif kind == "put_down":
        items.put_down(ctx, agent, subject, hidden=False)
    elif kind == "place_object":
        _order(ctx, agent, effect, scene)
    elif kind == "visit":
        about = ctx.say("visit.invited", host=agent.name, what=scene.what)
        if effect.hours:
            call = f"visit(self, {_quoted(subject)}, {_quoted(about)}, {amount})"
            _later(ctx, agent, kind, Later(effect.hours, (call,)))
        else:
            visits.visit(ctx, agent, agent, subject, about, amount)
    elif kind != "send_message" or effect.to in ctx.state.agents:
        claim = ctx.state.claims.get(subject) if kind == "dissuade" else None
        if claim and claim.true:
            ctx.emit(e.ClaimChanged(claim.id, replace(claim, true=False), agent=agent.name))
        HANDLERS[kind](ctx, agent, *_arguments(ctx, agent, other, effect))
        if kind == "give_item":
            promises.note_gift(ctx, agent, subject)


def _arguments(ctx: EngineContext, agent: Agent, other: Agent, effect: Effect) -> list[object]:
    subject, amount = effect.subject, effect.amount
    things = ctx.objects_in(agent.place)
    thing = [each for each in things if each.name == subject and each.state != "removed"][-1:]
    claim = f"{agent.name} {agent.activity_count}"
    by_kind: dict[tuple[str, ...], list[object]] = {
        ("make_item", "use_up_item", "take_item"): [subject],
        ("build_object",): [subject, effect.to],
        ("break_object", "mend_object"): [*thing],
        ("give_item",): [subject, other],
        ("please", "upset"): [other, amount],
        ("add_trust",): [other, agent, amount],
        ("set_tie",): [other, agent, subject],
        ("owe",): [agent, other, amount],
        ("lose_job", "regain_job"): [agent],
        ("court", "part_from"): [other],
        ("host_evening",): [agent, subject, effect.hours // 24],
        ("drop_goal",): [agent, subject],
        ("start_claim", "start_rumour"): [agent, claim, subject],
        ("convince", "dissuade", "rethink", "send_message"): [other, subject],
        ("feel",): [other, subject, amount, _FEELING_HOURS],
        ("give_goal",): [other, subject, "", effect.hours],
        ("lead",): [other, subject, _LEAD_MINUTES],
    }
    return next(arguments for kinds, arguments in by_kind.items() if effect.kind in kinds)


def _order(ctx: EngineContext, agent: Agent, order: Effect, scene: Scene) -> None:
    """It is paid for now. It takes the place of one that has gone from the home, if one has."""
    kind, rooms = ctx.state.kinds[order.subject], household_of(ctx.state, agent.name).rooms
    price = scene.prices.get(kind.name, {})
    values.add(ctx, of_character(agent.name), {n: -cost for n, cost in price.items()}, "attempt")
    gone = (
        thing.id
        for thing in ctx.state.objects.values()
        if (thing.kind, thing.state) == (kind.name, "removed") and thing.place in rooms
        if not thing.owner or agent.name in thing.owners
    )
    target = next(gone, "")
    call = "restore_object(target)" if target else f"place_object(self, {_quoted(kind.name)})"
    says = ctx.say("attempt.delivered", name=agent.name, thing=kind.label)
    calls = (call, f"send_message(self, {_quoted(says)})")
    _later(ctx, agent, order.kind, Later(order.hours, calls, says), target)
    clock, due = ctx.clock, ctx.after(60 * order.hours)
    day = ctx.words.say("weekdays", clock.time(due).weekday())
    text = ctx.say("attempt.expected", thing=kind.label, day=day, time=clock.hhmm(due))
    ctx.remember(agent, "action", text, 6, "did", topic="action:attempt", fact=text)


def _later(ctx: EngineContext, agent: Agent, cause: str, later: Later, target: str = "") -> None:
    scope = TrueScope(ctx, subjects_of(ctx, of_character(agent.name), target))
    effects.postpone(scope, later, cause)


def _quoted(text: str) -> str:
    """As an argument in an effect, which the text cannot break out of."""
    return '"' + clean(re.sub(r'["“”\\{}]', "", text), _LONGEST_TELLING) + '"'
