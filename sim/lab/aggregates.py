"""What statistics need from a journal, gathered in one pass and then kept up to date."""

from collections import defaultdict
from sys import intern
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.history.indexes import Index
from agentlife.sim.history.journal import Journal
from agentlife.sim.protocol.stats import IDLE, WALK
from agentlife.sim.text.words import content_words
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.needs import Needs, Rates
from agentlife.sim.world.state import ScheduledOccasion

ABSENT = ""


class ActivitySpan(NamedTuple):
    """What someone does from `tick` on, and how their needs run meanwhile."""

    tick: int
    action: str
    needs: Needs


class CountedAction(NamedTuple):
    """Something that is counted. A puzzle has a `grade`: its difficulty and verdict."""

    tick: int
    kind: str
    words: tuple[str, ...] = ()
    grade: tuple[str, str] | None = None


class CountedAnswer(NamedTuple):
    tick: int
    agent: str
    kind: str
    mind: str


class CountedCall(NamedTuple):
    tick: int
    agent: str
    kind: str
    model: str
    tokens: int
    microdollars: int | None
    reused: bool


class Aggregates(Index):
    KINDS = (
        *(e.WorldCreated, e.AgentJoined, e.AgentLeft, e.NeedsSet, e.SetOut, e.Waited, e.Abandoned),
        *(e.ActionStarted, e.ActionFinished, e.ActionFailed, e.ToolUsed, e.Reflected),
        *(e.ConversationChanged, e.OccasionChanged, e.RsvpChanged),
        *(e.Asked, e.Answered, e.Withdrawn, e.NeedsRedefined),
    )
    clock: Clock

    def __init__(self) -> None:
        super().__init__()
        self.world, self.seed = "", 0
        self.turns: dict[str, list[ActivitySpan]] = {}
        self.deeds: dict[str, list[CountedAction]] = defaultdict(list)
        self.occasions: dict[str, list[tuple[int, ScheduledOccasion | None]]] = defaultdict(list)
        self.learned: dict[str, dict[str, int]] = defaultdict(dict)
        self.replies: list[CountedAnswer] = []
        self._calls: list[CountedCall] = []
        self._last_call = 0
        self._open: dict[str, str] = {}
        self._talkers: dict[str, set[str]] = defaultdict(set)

    def absorb(self, seq: int, event: e.Event) -> None:
        match event:
            case e.Asked():
                self._open[event.ask.id] = intern(event.ask.kind)
            case e.Answered():
                kind = self._open.pop(event.question, "tool")
                if kind != "tool":
                    agent, mind = intern(event.agent), intern(event.mind)
                    self.replies.append(CountedAnswer(event.tick, agent, kind, mind))
            case e.Withdrawn():
                self._open.pop(event.question, None)
            case e.SetOut():
                self._turn(event, WALK)
            case e.ActionStarted():
                self._turn(event, event.action, event.rates)
            case e.ActionFinished():
                self._turn(event, IDLE, event.rates)
            case e.ActionFailed():
                self._turn(event, IDLE, event.rates)
                self.deeds[event.agent].append(CountedAction(event.tick, "failures"))
            case e.Abandoned() | e.Waited(queued=True):
                self._turn(event, IDLE)
            case e.AgentLeft():
                self._turn(event, ABSENT)
            case e.AgentJoined():
                needs = event.first_needs
                self.turns.setdefault(event.agent, []).append(ActivitySpan(event.tick, IDLE, needs))
            case e.NeedsSet():
                turns = self.turns[event.agent]
                needs = turns[-1].needs.with_values(event.values, event.tick, self.clock)
                turns.append(ActivitySpan(event.tick, turns[-1].action, needs))
            case e.NeedsRedefined():
                turns = self.turns[event.agent]
                turns.append(ActivitySpan(event.tick, turns[-1].action, event.needs))
            case e.ToolUsed(facts={"type": _}):
                self._use_tool(event)
            case e.Reflected():
                self.deeds[event.agent].append(CountedAction(event.tick, "reflections"))
            case e.ConversationChanged():
                self._converse(event)
            case e.OccasionChanged():
                self.occasions[event.name].append((event.tick, event.occasion))
            case e.RsvpChanged():
                self.learned[event.occasion].setdefault(event.agent, event.tick)
            case e.WorldCreated(world=world):
                self.clock = Clock(world.start, world.settings.tick_seconds)
                self.world, self.seed = world.name, event.seed

    def calls(self, journal: Journal) -> list[CountedCall]:
        """Every model call of the run, those whose answers were never needed too."""
        for row, x in journal.exchanges.since(self._last_call):
            self._last_call = row
            if x.kind not in ("tool", "human"):
                tokens = x.prompt_tokens + x.reply_tokens
                call = CountedCall(
                    x.tick, x.agent, x.kind, x.model, tokens, x.microdollars, x.reused
                )
                self._calls.append(call)
        return self._calls

    def _turn(self, event: e.Event, action: str, rates: Rates | None = None) -> None:
        turns = self.turns[event.agent]
        needs = turns[-1].needs
        if rates is not None:
            needs = replace(needs.at(event.tick, self.clock), rates=rates)
        if turns[-1].tick == event.tick:
            turns.pop()
        turns.append(ActivitySpan(event.tick, intern(action), needs))

    def _use_tool(self, event: e.ToolUsed) -> None:
        facts = event.facts
        kind, text, grade = facts["type"], facts.get("content", ""), None
        if kind == "read" and event.display:
            text += f" {event.display.text}"
        if kind == "puzzle":
            text, grade = "", (facts.get("difficulty", "unknown"), facts.get("verdict", "none"))
        words = tuple(map(intern, content_words(text)))
        self.deeds[event.agent].append(CountedAction(event.tick, kind, words, grade))

    def _converse(self, event: e.ConversationChanged) -> None:
        for name in set(event.members) - self._talkers[event.id]:
            self.deeds[name].append(CountedAction(event.tick, "conversations"))
        self._talkers[event.id].update(event.members)
        if not event.members:
            del self._talkers[event.id]
