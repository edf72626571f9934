"""What a whisper asks for, as far as its wording and the world show."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import purchases
from agentlife.sim.engine.goals import reading as goals
from agentlife.sim.engine.goals.lifecycle import open_goals
from agentlife.sim.engine.questions.types import Whispered
from agentlife.sim.engine.social.kinship import COUPLE, may_pair
from agentlife.sim.engine.systems.knowledge import known_places
from agentlife.sim.text import grammar
from agentlife.sim.text.intentions import as_own, found, replaced
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.normalize import normalize
from agentlife.sim.text.sentences import bare, clauses, sentences
from agentlife.sim.text.words import terms
from agentlife.sim.world.records import Goal, Tie, Wish, WishKind
from agentlife.sim.world.state import Agent

# In the order in which they are tried.
_ABOUT_ANYTHING: tuple[WishKind, ...] = ("quit", "day_off", "dishearten", "cheer", "confess")
_ABOUT_SOMEBODY: tuple[WishKind, ...] = (
    "part", "turn_against", "warm_to", "avoid_person", "quarrel",
)  # fmt: skip
_INDISPENSABLE = frozenset(("sleep", "regular", "caring", "idle", "move", "work", "school"))
_NOT_LASTING = ("effort", "talk")
_OF_FOOD_TOO = ("make", "buy", "gather", "find")


def read(ctx: EngineContext, agent: Agent, words: str) -> Whispered:
    """The first part of the words that asks for something lasting, or else something to do."""
    whole = sentences(words.replace("’", "'")) or [words]
    parts = dict.fromkeys(part for each in whole for part in (each, *clauses(each)))
    readings = [_Reader(ctx, agent, words, part).whispered() for part in parts]
    return next((each for each in readings if each.wish.kind != "do"), readings[0])


def can_do_without(spec: ActionSpec) -> bool:
    return _INDISPENSABLE.isdisjoint(spec.tags) and spec.aim not in ("person", "occasion")


class _Reader:
    def __init__(self, ctx: EngineContext, agent: Agent, words: str, part: str) -> None:
        self.ctx, self.agent, self.words = ctx, agent, words
        text = bare(part)
        for name in (agent.name, familiar(agent.name)):
            text = text.removeprefix(f"{name},").removeprefix(f"{name}，").strip()
        self.text = replaced("wish.aside", replaced("wish.polite", text)) or text
        self.other = goals.person_in(ctx, agent, self.text)

    def whispered(self) -> Whispered:
        text, other = self.text, self.other
        if found("wish.love", text) and other:
            book = load_messages(__package__, language_of(text).code)
            return self._goal(book.say("to_court", other=other))
        kinds = (*_ABOUT_ANYTHING, *(_ABOUT_SOMEBODY if other else ()))
        if kind := next((kind for kind in kinds if found(f"wish.{kind}", text)), None):
            if kind == "part" and self.agent.ties.get(other, Tie()).kind not in COUPLE:
                kind = "avoid_person"
            return self._wish(kind, other if kind in ("confess", *_ABOUT_SOMEBODY) else "")
        if found("wish.forbid", text) and not found("wish.hinder", text):
            return self._forbidden(replaced("wish.forbid", text))
        return self._goal(as_own(text))

    def _wish(self, kind: WishKind, subject: str = "", obstacle: str = "") -> Whispered:
        if kind == "quit" and not self.agent.profile.occupation:
            obstacle = "jobless"
        return Whispered(Wish(kind, subject, words=self.words), self.text, obstacle=obstacle)

    def _forbidden(self, what: str) -> Whispered:
        ctx, agent = self.ctx, self.agent
        rest = terms(what.replace(self.other, " ") if self.other else what)
        rest -= terms(self.other)
        if found("wish.vital", what):
            return self._wish("avoid_action", obstacle="vital")
        if self.other and not rest:
            return self._wish("avoid_person", self.other)
        ahead = (n for n in agent.occasions if n in ctx.state.occasions)
        ahead = (n for n in ahead if ctx.state.occasions[n].phase != "over")
        if occasion := _likest(rest, {name: name for name in ahead}):
            return self._wish("skip", occasion)
        goal = _likest(rest, {goal.text: goal.text for goal in open_goals(agent)})
        akin = goal or next((g.text for g in open_goals(agent) if rest & terms(g.text)), "")
        if akin and found("wish.give_up", self.text):
            return self._wish("give_up", akin)
        if action := self._action(what, rest):
            return self._wish("avoid_action", action)
        if place := goals.named_in(what, known_places(ctx, agent).places):
            return self._wish("avoid_place", place, "vital" * (place == agent.persona.home))
        if goal:
            return self._wish("give_up", goal)
        return replace(self._wish("avoid_action"), phrase=what)

    def _action(self, what: str, wanted: frozenset[str]) -> str:
        """The one that the words describe, or that a thing which they name is for."""
        ctx, catalog = self.ctx, self.ctx.catalog
        kinds = [
            ctx.state.kinds[name] for name in sorted({t.kind for t in ctx.state.objects.values()})
        ]
        specs = [spec for kind in kinds for spec in catalog.offered_by(kind).values()]
        specs += [spec for spec in catalog.actions.values() if not spec.at]
        described = {s.name: catalog.wording(s).does for s in specs if can_do_without(s)}
        if wanted and normalize(what) in described:
            return normalize(what)
        names = {name: kind for kind in kinds for name in (*kind.aliases, kind.label)}
        kind = names.get(goals.named_in(what, names))
        offered = (name for name in catalog.offered_by(kind) if name in described) if kind else None
        named = {name: described[name] for name in offered or ()}
        return _likest(wanted, named) or next(iter(named), "") or _likest(wanted, described)

    def _goal(self, phrase: str) -> Whispered:
        """It is a goal if the engine has a test for it, or if it would leave something behind."""
        ctx, agent = self.ctx, self.agent
        goal = goals.read(ctx, agent, Goal(0, grammar.closed(phrase), source="whisper"))
        snack = goal.kind in _OF_FOOD_TOO and not goal.subject and found("wish.at_once", phrase)
        if goal.kind in _NOT_LASTING or snack or found("wish.statement", self.text):
            wish = self._wish("do", self.other)
            return replace(wish, goal=goal) if goal.kind == "talk" else wish
        obstacle = ""
        if goal.kind == "buy" and purchases.obstacle(ctx, agent, goal):
            obstacle = "money"
        elif goal.kind == "court" and not may_pair(ctx.state, agent, ctx.state.agents[goal.about]):
            obstacle = "unfit"
        return replace(self._wish("goal", goal.about, obstacle), goal=goal)


def _likest(wanted: frozenset[str], texts: dict[str, str]) -> str:
    """The key of the text that holds most of the terms, if it holds half of them."""

    def share(key: str) -> tuple[float, int]:
        own = terms(texts[key])
        return len(wanted & own) / max(1, min(len(wanted), len(own))), -len(own)

    best = max(texts, key=share, default="")
    return best if best and share(best)[0] > 0.5 - 0.01 * (len(wanted) > 2) else ""
