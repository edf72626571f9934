"""`observe`, `act` and `say` for the Python API, and how they go on a world that it drives."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from agentlife.sim.minds.outside.replies import as_text
from agentlife.sim.protocol.acting import Act, Observe, Say
from agentlife.sim.runs.names import quoted
from agentlife.sim.runs.run import Run
from agentlife.sim.service.acting import Order

_LONGEST_WAIT_MINUTES = 24 * 60
_NAP_SECONDS = 0.0005


class Player(ABC):
    def observe(self, name: str) -> dict[str, Any]:
        """What this character knows, and what they can do. It changes nothing."""
        return self._play(Observe(name))

    def act(
        self,
        name: str,
        action: str,
        target: str | None = None,
        amount: int | None = None,
        *,
        minutes: int | None = None,
        args: Mapping[str, str] | None = None,
        thought: str = "",
    ) -> dict[str, Any]:
        """Take the character over and do this. Returns what they know at their next turn."""
        given = {"action": action, "target": target, "amount": amount, "minutes": minutes}
        reply: dict[str, Any] = {key: as_text(value) for key, value in given.items()}
        reply["args"] = {key: as_text(value) for key, value in (args or {}).items()}
        return self._play(Act(name, reply | {"thought": as_text(thought)}))

    def say(
        self, name: str, words: str, *, to: str | None = None, leave: bool = False
    ) -> dict[str, Any]:
        """As `act`, for the next line of a conversation, or the first of a new one."""
        return self._play(Say(name, as_text(words), as_text(to), bool(leave)))

    @abstractmethod
    def _play(self, request: Observe | Act | Say) -> dict[str, Any]: ...


def play_out(run: Run, order: Order) -> None:
    """Seat the caller, and run on to the tick that needs their next move, or for a day."""
    state = run.simulation.state
    if run.human.seated != {order.name} or not state.agents[order.name].played:
        stand_up(run)
        run.human.hold(True)  # a script is never idle
        run.human.sit(order.name)
        if not state.agents[order.name].played:
            run.simulation.command(f"play {quoted(order.name)}")

    def over() -> bool:
        while (agent := state.agents.get(order.name)) and agent.played:
            if order.play() and order.turn_is_due():
                break
            if run.simulation.ready():
                return False
            time.sleep(_NAP_SECONDS)
        return True

    run.advance(state.tick + state.clock.ticks(_LONGEST_WAIT_MINUTES), over)


def stand_up(run: Run) -> None:
    """Hand the caller's character back to its usual mind."""
    for name in run.human.seated:
        agent = run.simulation.state.agents.get(name)
        if agent and agent.played:
            run.simulation.command(f"release {quoted(name)}")
        run.human.stand(name)
