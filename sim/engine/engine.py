"""The engine: state and inputs in, events out. It does no I/O and reads no clock."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.agent_loop import STIRRING_MINUTES, carry_on, stir
from agentlife.sim.engine.claims import upkeep
from agentlife.sim.engine.commands import CommandInterpreter
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.editing import population
from agentlife.sim.engine.goals import judging, lifecycle
from agentlife.sim.engine.household import care
from agentlife.sim.engine.mood import upkeep as mood
from agentlife.sim.engine.procedures import transitions
from agentlife.sim.engine.questions import apply, apply_reading, build
from agentlife.sim.engine.questions.answers import AnyAnswer
from agentlife.sim.engine.questions.types import AnyQuestion
from agentlife.sim.engine.rules import triggers
from agentlife.sim.engine.social import conversations, occasions, promises
from agentlife.sim.engine.storyteller import pacing
from agentlife.sim.engine.systems import outside
from agentlife.sim.engine.together import gatherings
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Ask, Memory
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import World


class Engine:
    """`listener` gets every event just after it is applied, and `memories` gives an agent's."""

    def __init__(
        self,
        state: State,
        actions: Iterable[ActionSpec] = (),
        listener: Callable[[e.Event], None] = lambda event: None,
        memories: Callable[[str], Sequence[Memory]] = lambda name: (),
    ) -> None:
        self.state = state
        self._ctx = EngineContext(state, actions)
        self._ctx.listener = listener
        self._started = False
        self.god = CommandInterpreter(self._ctx, memories)

    def populate(self, world: World) -> None:
        population.populate(self._ctx, world)
        self._ctx.touched = {}  # the first tick looks at every rule

    def rebuild(self, world: World) -> None:
        population.rebuild(self._ctx, world)
        triggers.follow_up(self._ctx, look=True)

    def replay(self, event: e.Event) -> None:
        self._ctx.absorb(event)

    def question(self, ask: Ask) -> AnyQuestion:
        """What a mind is shown. Call it as the `Asked` event reaches the listener."""
        return build.question(self._ctx, ask)

    def due(self) -> list[Ask]:
        """The questions whose answers the next tick needs."""
        return [ask for ask in self.state.questions.values() if ask.due <= self.state.tick + 1]

    def step(self, answers: Mapping[str, AnyAnswer]) -> None:
        ctx, state = self._ctx, self.state
        due = self.due()
        state.tick += 1
        tick = state.tick
        for ask in due:
            # An earlier answer may have made this one stale.
            if ask.id in state.questions:
                apply.take(ctx, ask, answers[ask.id])
        if not self._started:
            self._started = True
            apply_reading.ask_for_unread(ctx)
        if state.schedule:
            self.god.run_schedule()
        if ctx.people_changed:
            outside.provide(ctx)
            lifecycle.read_all(ctx)
        if state.pending or tick == 1 or ctx.clock.turns_a_minute(tick):
            triggers.keep_time(ctx)
        mood.keep_time(ctx)
        if state.occasions:
            occasions.keep_time(ctx)
            gatherings.keep_time(ctx)
        soon = ctx.after(STIRRING_MINUTES)
        for agent in [a for a in state.agents.values() if a.until <= tick or a.until == soon]:
            if agent.until <= tick:
                carry_on(ctx, agent)
            else:
                stir(ctx, agent)
        care.keep_time(ctx)
        conversations.mingle(ctx)
        if state.promises:
            promises.keep_time(ctx)
        if state.claims:
            upkeep.keep_time(ctx)
        if state.procedures:
            transitions.keep_time(ctx)
        if state.upcoming or state.settings.storyteller != "off":
            pacing.keep_time(ctx)
        if tick % ctx.clock.ticks(1) == 0:
            judging.judge_all(ctx)
        if state.rules or ctx.objects_changed or ctx.leaving:
            triggers.follow_up(ctx)

    def note(self, command: str, key: str, **fields: object) -> None:
        """Record a god command that changes nothing in the world."""
        self._ctx.emit(
            e.GodCommanded(command, "schedule", text=self._ctx.say(key, command=command, **fields))
        )

    def set_unavailable(self, reasons: Mapping[str, str]) -> None:
        """Say which tool actions have nothing behind them."""
        ctx, before = self._ctx, self.state.unavailable
        if reasons != before:
            news = dict.fromkeys(why for name, why in reasons.items() if why not in before.values())
            text = ctx.say("unavailable", why="; ".join(news)) if news else ""
            ctx.emit(e.SourcesChanged(dict(reasons), text=text))
