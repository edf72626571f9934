"""One running world: the engine, with its minds and tools, written to a journal."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from agentlife.sim.engine.commands.parser import one_of
from agentlife.sim.engine.editing.export_world import world_of
from agentlife.sim.engine.engine import Engine
from agentlife.sim.engine.questions import build
from agentlife.sim.engine.questions.answers import InterviewAnswer
from agentlife.sim.engine.questions.types import Choose, Speak
from agentlife.sim.engine.rules import plugins
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import creation, state_at
from agentlife.sim.memory.stream import MEMORY_KINDS, Streams
from agentlife.sim.runner.dispatcher import Minds, QuestionDispatcher
from agentlife.sim.runner.focus import FOLLOWED, STORY, Focus
from agentlife.sim.runner.god_commands import carry_out
from agentlife.sim.runner.inherited_inputs import InheritedInputs
from agentlife.sim.runner.ports import Tools
from agentlife.sim.story.cache import finder_of
from agentlife.sim.story.featured import Featured
from agentlife.sim.world import events as e
from agentlife.sim.world.answer_form import AnswerForm
from agentlife.sim.world.records import Ask, Memory
from agentlife.sim.world.reducers import first_state
from agentlife.sim.world.state import State
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import World
from agentlife.worldmaps.text import clean

__all__ = ["Minds", "Simulation"]

_SNAPSHOT_TICKS, _SOURCE_CHECK_TICKS, _LONGEST_QUESTION = 720, 6, 2000
_FEW_PEOPLE = 4


class Simulation:
    """A new run of `world`, or else the journal's run carried on. Use it from one thread."""

    def __init__(
        self,
        journal: Journal,
        streams: Streams,
        minds: Minds,
        tools: Tools | None = None,
        world: World | None = None,
        seed: int = 0,
    ) -> None:
        self._journal, self._streams, self._tools = journal, streams, tools
        self._actions = tuple(tools.actions()) if tools else ()
        self._inherited = InheritedInputs(journal)
        self._focus = Focus(journal)
        self._featured: Featured | None = None
        self._in_stories: tuple[str, ...] | None = None
        self._dispatcher = QuestionDispatcher(minds, tools, journal.exchanges, self._inherited)
        self._fresh: list[e.Event] = []
        self._worth_asking: set[str] | None = None
        if world is None:
            self._resume()
        else:
            self._create(plugins.with_declared(world, self._actions), seed)

    @property
    def state(self) -> State:
        return self._engine.state

    def ready(self) -> bool:
        """Whether `step` would return without waiting. It starts whatever that step needs."""
        self._dispatcher.send()
        return not self._dispatcher.missing(self._engine.due(), start=True)

    def awaited(self) -> list[Ask]:
        """The questions that the next tick is waiting for."""
        return self._dispatcher.missing(self._engine.due())

    def step(self) -> list[e.Event]:
        """One tick. If it raises Halted, nothing has changed, and it can be called again."""
        engine = self._engine
        self._follow_stories()
        self._dispatcher.send()
        due = engine.due()
        engine.step(self._dispatcher.answers(due) if due else {})
        tick = engine.state.tick
        if tick % _SOURCE_CHECK_TICKS == 0 and not self._inherited.on_record(tick):
            self._check_sources()
        for change in self._inherited.changes_due(tick):
            if isinstance(change, e.WorldRebuilt):
                engine.rebuild(change.world)
            else:
                engine.set_unavailable(change.unavailable)
        for command in self._inherited.commands_due(tick):
            try:
                carry_out(engine, self._inherited, command)
            except InputError as error:
                engine.note(command, "god.failed", why=error)
        events = self._flush()
        # Few people make few events to replay, and would fill a journal with copies of the rules.
        spacing = max(1, _FEW_PEOPLE // max(1, len(engine.state.agents)))
        if tick % (_SNAPSHOT_TICKS * spacing) == 0:
            self._journal.snapshot(engine.state)
        return events

    def command(self, text: str) -> list[e.Event]:
        """Carry out a god command at this tick. If it raises InputError, nothing has changed."""
        carry_out(self._engine, self._inherited, text)
        for event in self._fresh:
            if isinstance(event, e.PlayerChanged):
                self._inherited.drop_moves(event.agent)
        return self._flush()

    def rebuild(self, world: World) -> list[e.Event]:
        """Take on an edited worldmap, keeping the clock, memories and relationships."""
        if world.language != self.state.language:
            raise InputError("A running world cannot change its language. Start a new run.")
        self._engine.rebuild(plugins.with_declared(world, self._actions))
        return self._flush()

    def world(self) -> World:
        """The world as it stands, to save as a worldmap."""
        pasts = {
            n: self._streams.view(n).of_type("background", "secret") for n in self.state.agents
        }
        return world_of(self.state, pasts)

    def replays_moves(self, name: str) -> bool:
        """Whether this fork still has moves to replay that a player made for the character."""
        return self._inherited.has_moves(name)

    def inherited(self) -> list[str]:
        """The god commands and player moves that this fork is yet to replay."""
        return sorted(self._inherited.cancellable(self.state))

    def interview(
        self,
        name: str,
        question: str,
        earlier: Sequence[tuple[str, str]] = (),
        tick: int | None = None,
        form: AnswerForm | None = None,
        saved: State | None = None,
    ) -> InterviewAnswer:
        """Ask an agent something, now or as it was at a committed tick. It leaves no trace.

        Whoever has the `saved` state of that tick gives it instead, which spares a replay.
        """
        if not clean(question) or len(question) > _LONGEST_QUESTION:
            raise InputError(f"A question has from 1 to {_LONGEST_QUESTION:,} characters.")
        state = saved or (self.state if tick is None else state_at(self._journal, tick))
        name = one_of(name, state.agents, "character")
        asked = build.interview(state, name, clean(question), earlier, form)
        answer = self._dispatcher.minds.of(name, "interview").answer(
            asked, self._streams.view(name, saved.tick if saved else tick)
        )
        assert isinstance(answer, InterviewAnswer)
        return answer

    def situation(self, name: str) -> tuple[Choose] | tuple[Choose, Speak]:
        """What an agent would be shown if it were asked now to act and, in a talk, to speak."""
        agent, tick = self.state.agents[name], self.state.tick
        ask = Ask(f"{name}?now", "choose", name, tick, tick)
        asked = [each for each in self.state.questions.values() if each.agent == name]
        duty = agent.duty if agent.conversation or any(each.about for each in asked) else ""
        posed = (a for a in asked if a.kind == "decide" and a.about in self.state.upcoming)
        choice = self._engine.question(next(posed, replace(ask, about=duty)))
        assert isinstance(choice, Choose)
        if not agent.conversation:
            return (choice,)
        talk = self._engine.question(replace(ask, kind="speak", about=agent.conversation))
        assert isinstance(talk, Speak)
        return choice, talk

    def focus_on(self, reason: str, names: Iterable[str]) -> None:
        """Put these in focus from the next tick on, in place of those who were for this reason."""
        self._focus.set(reason, names, self.state.tick + 1)

    def hold(self, held: bool) -> None:
        """While held, no call starts unless a step needs it."""
        self._dispatcher.hold(held)

    def set_minds(self, minds: Minds) -> None:
        self._dispatcher.set_minds(minds)

    def commit(self) -> None:
        self._journal.commit(self.state.tick)

    def close(self) -> None:
        """Stop thinking. The journal stays open, and is its owner's to commit and close."""
        self._dispatcher.close()

    def _create(self, world: World, seed: int) -> None:
        created = e.WorldCreated(world, seed, text=world.description)
        first = [character.name for character in world.characters[:1]]
        self._focus.set(FOLLOWED, first, 0)  # as a viewer does on arriving
        self._start_engine(first_state(created))
        self._hear(created)
        self._engine.populate(world)
        self._check_sources()
        self._flush()
        self.commit()

    def _resume(self) -> None:
        """Replay from before the oldest open question, so that each is asked again identically."""
        journal = self._journal
        last = state_at(journal, journal.tick)
        oldest = min((ask.asked for ask in last.questions.values()), default=last.tick + 1)
        seq, state = journal.latest_snapshot(oldest - 1) or (1, first_state(creation(journal)))
        for number, event in journal.events(until_tick=state.tick, kinds=MEMORY_KINDS):
            if number <= seq:
                self._streams.absorb(event)
        self._start_engine(state)
        self._worth_asking = set(last.questions)
        for _, event in journal.events(seq, last.tick):
            self._engine.replay(event)
        state.tick, self._worth_asking, self._fresh = last.tick, None, []

    def _start_engine(self, state: State) -> None:
        self._engine = Engine(state, self._actions, self._hear, self._memories)

    def _hear(self, event: e.Event) -> None:
        self._fresh.append(event)
        self._streams.absorb(event)
        if isinstance(event, e.Asked):
            ask, agent = event.ask, self.state.agents.get(event.agent)
            if self._worth_asking is None or ask.id in self._worth_asking:
                question, memories = self._engine.question(ask), self._streams.view(ask.agent)
                self._dispatcher.receive(
                    ask,
                    question,
                    memories,
                    played=bool(agent and agent.played),
                    in_focus=self._is_in_focus(ask),
                )
        elif isinstance(event, e.Answered | e.Withdrawn):
            self._dispatcher.forget(event.question)

    def _is_in_focus(self, ask: Ask) -> bool:
        """Where stories are followed, so is the other side of a conversation."""
        talk = self.state.conversations.get(ask.about) if ask.kind == "speak" else None
        names = talk.members if talk and self._dispatcher.minds.featured else (ask.agent,)
        return any(self._focus.has(name, ask.asked) for name in names)

    def _follow_stories(self) -> None:
        """A fork has stories of its own, so this is worked out anew and not replayed."""
        most = self._dispatcher.minds.featured
        if not most:
            self._featured = None
        elif self._featured is None:
            self.commit()
            with finder_of(self._journal) as finder:
                self._featured = Featured(finder.copy())
        names = self._featured.at(self.state.tick)[:most] if self._featured else ()
        if names != self._in_stories:
            self._in_stories = names
            self._focus.overrule(STORY, names, self.state.tick + 1)

    def _memories(self, name: str) -> Sequence[Memory]:
        view = self._streams.view(name)
        return view.recent(len(view))

    def _check_sources(self) -> None:
        if self._tools:
            barred = {
                a.name for a in self._actions if not plugins.admitted(a.plugin, self.state.plugins)
            }
            reasons = self._tools.unavailable().items()
            self._engine.set_unavailable({name: why for name, why in reasons if name not in barred})

    def _flush(self) -> list[e.Event]:
        events, self._fresh = self._fresh, []
        if events:
            self._journal.append(events)
            if self._featured:
                self._featured.follow(events)
            self._dispatcher.send()
        return events
