"""How fast the clock goes. Times are seconds on any steady clock."""

import math
import unicodedata

from agentlife.sim.protocol.frames import Speed
from agentlife.sim.world.state import State

TICKS_A_SECOND = 10
HURRY = 30
SHORTEST_INTERVAL = 0.05

_GLANCE_SECONDS = 0.8
_LETTERS_A_SECOND = 20
_LONGEST_READ = 8.0


class Pace:
    """Turns passing time into ticks."""

    def __init__(self, tick_seconds: int, speed: Speed = "1") -> None:
        self.speed = speed
        self.hurrying = False
        self._tick_seconds = tick_seconds
        self._credit = 0.0
        self._counted: float | None = None

    @property
    def rate(self) -> float:
        """Ticks a second."""
        if self.speed == "full":
            return math.inf
        if self.speed == "real":
            return 1 / self._tick_seconds
        return TICKS_A_SECOND * max(float(self.speed), HURRY if self.hurrying else 0)

    @property
    def interval(self) -> float:
        """Seconds between grants."""
        return max(SHORTEST_INTERVAL, 1 / self.rate)

    def grant(self, now: float) -> int:
        """The ticks that are due. Time spent waiting for something else is not made up for."""
        passed = self.interval if self._counted is None else now - self._counted
        self._counted = now
        self._credit += min(passed, 2 * self.interval) * self.rate
        ticks = round(self._credit)
        self._credit -= ticks
        return ticks

    def restart(self) -> None:
        self._credit, self._counted = 0.0, None

    def note_lull(self, state: State, routine: bool = False) -> bool:
        """Hurry through `routine`, and while everyone sleeps. Returns whether that has changed."""
        asleep = bool(state.agents) and all(agent.asleep for agent in state.agents.values())
        hurrying = self.speed not in ("real", "full") and (routine or asleep)
        changed, self.hurrying = hurrying != self.hurrying, hurrying
        return changed


class Reading:
    """Keeps followed agents' words on screen until they can have been read.

    The world goes on while they stay, and waits only when the next words would come too soon.
    """

    def __init__(self) -> None:
        self._shown: dict[tuple[str, str], tuple[str, float]] = {}

    def wait(self, state: State, followed: frozenset[str], now: float, speed: Speed) -> float:
        """The seconds to wait before showing `state`, which is taken to be shown then."""
        haste = math.inf if speed == "full" else 1 if speed == "real" else max(1, float(speed))
        words = {key: text for name in followed for key, text in _words(state, name).items()}
        kept = {key: shown for key, shown in self._shown.items() if words.get(key) == shown[0]}
        replaced = (end for key, (_, end) in self._shown.items() if key in words.keys() - kept)
        start = max([now, *replaced])
        self._shown = {
            key: kept.get(key, (text, start + reading_seconds(text) / haste))
            for key, text in words.items()
        }
        return start - now

    def forget(self) -> None:
        self._shown = {}


def reading_seconds(text: str) -> float:
    if not text:
        return 0
    letters = sum(3 if unicodedata.east_asian_width(char) == "W" else 1 for char in text)
    return min(_LONGEST_READ, _GLANCE_SECONDS + letters / _LETTERS_A_SECOND)


def _words(state: State, name: str) -> dict[tuple[str, str], str]:
    agent = state.agents.get(name)
    if agent is None:
        return {}
    talk = state.conversations.get(agent.conversation)
    heard = talk.lines[-1].words if talk and talk.lines else ""
    return {(name, "thought"): agent.thought, (name, "speech"): heard}
