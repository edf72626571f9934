"""What happened, in the third person: hour by hour, and place by place."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import check_tick, creation, state_at
from agentlife.sim.text.messages import MessageCatalog, load_messages
from agentlife.sim.world import events as ev
from agentlife.sim.world.reducers import apply, first_state
from agentlife.sim.world.space import whereabouts
from agentlife.sim.world.state import State

_UNTOLD = (ev.WorldCreated, ev.SetOut, ev.Waited, ev.Planned, ev.SourcesChanged)
_MINDS = ("builtin", "llm", "picked", "fallback", "human")


class Paragraph(NamedTuple):
    """A paragraph of narration, a line of speech, or an act of god."""

    text: str
    kind: str = "narration"


@dataclass
class ChronicleHour:
    time: datetime
    day: str
    scenes: dict[str, list[Paragraph]] = field(default_factory=dict)


@dataclass
class Chronicle:
    """`cast` gives each person's job."""

    title: str
    description: str
    language: str
    cast: dict[str, str]
    hours: list[ChronicleHour]
    credits: list[str]
    span: str
    head: str

    @property
    def words(self) -> MessageCatalog:
        return _words(self.language)


def chronicle_of(journal: Journal, first: int, last: int, agent: str | None = None) -> Chronicle:
    """From tick `first` to `last`. With `agent`, only the scenes in which that person appears."""
    check_tick(journal, last)
    state = state_at(journal, first - 1) if first else first_state(creation(journal))
    words, teller = _words(state.language), _Teller(state, agent)
    minds = set()
    for _, event in journal.events(journal.seq_at(first - 1), last):
        apply(state, event)
        teller.take(event)
        if isinstance(event, ev.Answered):
            minds.add(event.mind)
    teller.finish()
    return Chronicle(
        state.name,
        state.description,
        state.language,
        {name: each.persona.job for name, each in (state.agents | state.departed).items()},
        teller.hours,
        [words.say(f"credit.{mind}") for mind in _MINDS if mind in minds]
        + [words.say("credit.other", mind=mind) for mind in sorted(minds - {*_MINDS, "tool"})],
        words.say("credit.head", first=first, last=last),
        journal.head_at(journal.seq_at(last)),
    )


def _words(language: str) -> MessageCatalog:
    return load_messages(__package__, language)


class _Scene:
    """One place in one hour. A person's doings run together until something else happens."""

    def __init__(self, words: MessageCatalog) -> None:
        self.people: set[str] = set()
        self._words = words
        self._passages: list[Paragraph] = []
        self._doings: dict[str, dict[str, None]] = {}
        self._told: set[tuple[str, str]] = set()

    def does(self, name: str, doing: str) -> None:
        if (name, doing) not in self._told:
            self._told.add((name, doing))
            self._doings.setdefault(name, {})[doing] = None

    def tell(self, passage: Paragraph) -> None:
        self._tell_doings()
        self._add(passage)

    def passages(self) -> list[Paragraph]:
        self._tell_doings()
        return self._passages

    def _tell_doings(self) -> None:
        then = self._words.say("chronicle.then")
        for name, doings in self._doings.items():
            self._add(
                Paragraph(self._words.say("chronicle.does", name=name, doings=then.join(doings)))
            )
        self._doings = {}

    def _add(self, passage: Paragraph) -> None:
        if self._passages and self._passages[-1].kind == passage.kind == "narration":
            joined = self._passages.pop().text + self._words.say("chronicle.space") + passage.text
            passage = Paragraph(joined)
        self._passages.append(passage)


class _Teller:
    def __init__(self, state: State, agent: str | None) -> None:
        self.hours: list[ChronicleHour] = []
        self._state, self._agent = state, agent
        self._words = _words(state.language)
        self._hour = state.clock.start
        self._scenes: dict[str, _Scene] = {}
        self._leaders: dict[str, str] = {}  # a procedure is told where its first member is
        self._command: ev.GodCommanded | None = None

    def take(self, event: ev.Event) -> None:
        self._tell_command(event)
        if not event.text or isinstance(event, _UNTOLD):
            return
        if isinstance(event, ev.GodCommanded):
            self._command = event
            return
        scene = self._scene(event, self._place_of(event))
        if isinstance(event, ev.ActionStarted):
            scene.does(event.agent, event.doing)
        else:
            scene.tell(
                Paragraph(event.text, "speech" if isinstance(event, ev.Said) else "narration")
            )

    def finish(self) -> None:
        self._tell_command(None)
        self._close_scenes()

    def _tell_command(self, effect: ev.Event | None) -> None:
        """Only the event after a command tells where it struck, or that it was merely put off."""
        command, self._command = self._command, None
        if command and not isinstance(effect, ev.ScheduleChanged):
            place = effect.thing.place if isinstance(effect, ev.ObjectChanged) else ""
            self._scene(command, place).tell(Paragraph(command.text, "god"))

    def _close_scenes(self) -> None:
        scenes = {
            place or self._words.say("chronicle.everywhere"): scene.passages()
            for place, scene in self._scenes.items()
            if self._agent is None or self._agent in scene.people or not scene.people
        }
        if scenes:
            time, say = self._hour, self._words.say
            weekday, month = (
                say("chronicle.weekdays", time.weekday()),
                say("chronicle.months", time.month - 1),
            )
            day = say("chronicle.day", weekday=weekday, day=time.day, month=month, year=time.year)
            self.hours.append(ChronicleHour(time, day, scenes))
        self._scenes = {}

    def _scene(self, event: ev.Event, place: str) -> _Scene:
        hour = self._state.clock.time(event.tick).replace(minute=0, second=0)
        if hour != self._hour:
            self._close_scenes()
            self._hour = hour
        scene = self._scenes.setdefault(place, _Scene(self._words))
        scene.people.update(filter(None, (event.agent, *getattr(event, "to", ()))))
        return scene

    def _place_of(self, event: ev.Event) -> str:
        if isinstance(event, ev.ActionStarted | ev.Said):
            return event.place
        if isinstance(event, ev.ObjectChanged):
            return event.thing.place
        name = event.agent
        if isinstance(event, ev.ProcedureMoved):
            if event.run:
                self._leaders[event.id] = next(iter(event.run.cast), "")
            name = name or self._leaders.get(event.id, "")
        agent = self._state.agents.get(name) or self._state.departed.get(name)
        return whereabouts(self._state, agent)[0] if agent else ""
