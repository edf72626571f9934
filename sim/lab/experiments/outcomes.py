"""Outcomes: expressions of the rule language, read off a run as it goes."""

from collections.abc import Callable, Sequence
from statistics import fmean

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.rules.scope import TrueScope, subjects_of
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import creation
from agentlife.sim.lab.experiments.design import Outcome
from agentlife.sim.world.attributes import WORLD, of_character
from agentlife.sim.world.reducers import apply, first_state
from agentlife.sim.world.state import State
from agentlife.worldmaps.rules.evaluation import evaluate
from agentlife.worldmaps.rules.syntax import Ref, Variable, parse_condition, walk

Course = list[tuple[int, float]]  # seconds from the start, and the value then

_MOST_READINGS = 48
_STEP_MINUTES = (5, 15, 30, 60, 120, 180, 360, 720, *(1440 * days for days in range(1, 9)))


def _equality(values: Sequence[int]) -> float:
    """100 × (1 − Gini), which is 100 when all have the same."""
    total, count = sum(map(abs, values)), len(values)
    spread = sum((2 * rank - count + 1) * value for rank, value in enumerate(sorted(values)))
    return 100 * (1 - spread / (count * total)) if total else 100


SUMMARIES: dict[str, Callable[[Sequence[int]], float]] = {
    "mean": fmean,
    "sum": sum,
    "min": min,
    "max": max,
    "equality": _equality,
}


def courses(
    journal: Journal, outcomes: Sequence[Outcome], end: int, focus: Sequence[str]
) -> dict[str, Course]:
    """Each outcome at round times, and last at the tick `end`."""
    if not outcomes:
        return {}
    state = first_state(creation(journal))
    seconds, clock = state.settings.tick_seconds, state.clock
    minutes = next(m for m in _STEP_MINUTES if m * _MOST_READINGS >= clock.minutes(end))
    found: dict[str, Course] = {f"outcomes.{each.name}": [] for each in outcomes}
    events = (event for _, event in journal.events(1, end))
    event = next(events, None)
    for elapsed in (*range(0, end * seconds, 60 * minutes), end * seconds):
        tick = -(-elapsed // seconds)
        while event and event.tick <= tick:
            apply(state, event)
            event = next(events, None)
        state.tick = tick
        for course, value in zip(found.values(), _read(state, outcomes, focus), strict=True):
            course.append((elapsed, round(value, 6)))
    return found


def _read(state: State, outcomes: Sequence[Outcome], focus: Sequence[str]) -> list[float]:
    ctx = EngineContext(state)
    people = [of_character(name) for name in state.agents if not focus or name in focus]

    def value(outcome: Outcome) -> float:
        node = parse_condition(outcome.value)
        personal = any(
            part == Variable("self") or (isinstance(part, Ref) and part.subject != WORLD)
            for part in walk(node)
        )
        scopes = (TrueScope(ctx, subjects_of(ctx, h)) for h in (people if personal else [WORLD]))
        return float(SUMMARIES[outcome.over]([evaluate(node, s) or 0 for s in scopes] or [0]))

    return list(map(value, outcomes))
