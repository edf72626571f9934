"""The engine: state and inputs in, events out. It does no I/O and reads no clock."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from agentlife.sim.engine.actions.builtin import STOCK_ACTIONS
from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.agent_loop import STIRRING_MINUTES, carry_on, stir
from agentlife.sim.engine.commands import God
from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.editing import population
from agentlife.sim.engine.procedures import transitions
from agentlife.sim.engine.questions import apply, build
from agentlife.sim.engine.questions.answers import AnyAnswer
from agentlife.sim.engine.questions.types import AnyQuestion
from agentlife.sim.engine.social import conversations, occasions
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
        self._stage = Stage(state, (*STOCK_ACTIONS, *actions))
        self._stage.listener = listener
        self.god = God(self._stage, memories)

    def populate(self, world: World) -> None:
        population.populate(self._stage, world)

    def rebuild(self, world: World) -> None:
        population.rebuild(self._stage, world)

    def replay(self, event: e.Event) -> None:
        self._stage.absorb(event)

    def question(self, ask: Ask) -> AnyQuestion:
        """What a mind is shown. Call it as the `Asked` event reaches the listener."""
        return build.question(self._stage, ask)

    def due(self) -> list[Ask]:
        """The questions whose answers the next tick needs."""
        return [ask for ask in self.state.questions.values() if ask.due <= self.state.tick + 1]

    def step(self, answers: Mapping[str, AnyAnswer]) -> None:
        stage, state = self._stage, self.state
        due = self.due()
        state.tick += 1
        tick = state.tick
        for ask in due:
            # An earlier answer may have made this one stale.
            if ask.id in state.questions:
                apply.take(stage, ask, answers[ask.id])
        if state.schedule:
            self.god.run_schedule()
        if state.occasions:
            occasions.keep_time(stage)
        soon = stage.after(STIRRING_MINUTES)
        for agent in [a for a in state.agents.values() if a.until <= tick or a.until == soon]:
            if agent.until <= tick:
                carry_on(stage, agent)
            else:
                stir(stage, agent)
        conversations.mingle(stage)
        if state.procedures:
            transitions.keep_time(stage)

    def note(self, command: str, key: str, **fields: object) -> None:
        """Record a god command that changes nothing in the world."""
        self._stage.emit(
            e.God(command, "schedule", text=self._stage.say(key, command=command, **fields))
        )

    def set_unavailable(self, reasons: Mapping[str, str]) -> None:
        """Say which tool actions have nothing behind them."""
        stage, before = self._stage, self.state.unavailable
        if reasons != before:
            news = dict.fromkeys(why for name, why in reasons.items() if why not in before.values())
            text = stage.say("unavailable", why="; ".join(news)) if news else ""
            stage.emit(e.SourcesChanged(dict(reasons), text=text))
