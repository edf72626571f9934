"""Branches and their differences in words, for the screen and the command line alike."""

from collections.abc import Iterator
from typing import NamedTuple

from agentlife.sim.protocol.compare import AgentDifference, Difference, Pair, Parting
from agentlife.sim.protocol.timeline import Branch
from agentlife.sim.world.clock import Clock
from agentlife.tui.drawing.page import lasting

_MOST_ACTIONS, _MOST_TIES, _MOST_PARTS = 6, 6, 5


class Contrast(NamedTuple):
    """One row of a comparison. `topic` is given in the first row of each."""

    topic: str
    left: str
    right: str
    change: int = 0  # whether the right side is better or worse off, where that has a meaning


def moment(clock: Clock, tick: int) -> str:
    return f"{clock.time(tick):%a %d %H:%M}"


def branch_cells(branch: Branch, clock: Clock) -> tuple[str, str, str, str]:
    """Its name on its twig, where it came from, how far it has run, and what it changed."""
    origin = "the original"
    if branch.forked_at is not None:
        origin = f"from {moment(clock, branch.forked_at)}"
    notes = (branch.change, branch.orphan_of and f"its parent {branch.orphan_of} is gone")
    reach = f"to {moment(clock, branch.tick)}" + (" live" if branch.live else "")
    return branch.twig + branch.name, origin, reach, " · ".join(filter(None, notes))


def world_contrasts(difference: Difference, clock: Clock) -> Iterator[Contrast]:
    if difference.parting:
        yield _parting("they part", difference.parting, clock, "nothing happens")
    rows = [(f"{name} {a}", f"{name} {b}", 0) for name, (a, b) in difference.objects.items()]
    yield from _under("objects", rows)
    rows = [
        _amounts(f"{holder}: {name}", pair)
        for holder, own in difference.attributes.items()
        for name, pair in own.items()
    ]
    yield from _under("values", rows)


def agent_contrasts(agent: AgentDifference, clock: Clock) -> Iterator[Contrast]:
    if not all(agent.present):
        left, right = ("lives here" if here else "is not in this world" for here in agent.present)
        yield Contrast("", left, right)
        return
    if agent.parting:
        yield _parting("first", agent.parting, clock, "between two things")
    yield from _under(
        "actions",
        [
            (f"{name} {lasting(a)}", f"{name} {lasting(b)} ({_signed_time(b - a)})", 0)
            for action, (a, b) in list(agent.minutes.items())[:_MOST_ACTIONS]
            if (name := action.replace("_", " "))
        ],
    )
    needs = [_levels(need, pair) for need, pair in agent.needs.items() if pair[0] != pair[1]]
    yield from _under("needs", needs)
    yield from _under("mood", _mood(agent))
    yield from _under("has", [_amounts(*each) for each in agent.attributes.items()])
    earned = list(agent.earned.items())[:_MOST_PARTS]
    yield from _under("through", [_parts(*each) for each in earned])
    beliefs = [(f"{what}: {a}", f"{what}: {b}", 0) for what, (a, b) in agent.beliefs.items()]
    yield from _under("believes", beliefs)
    known = [
        [*texts, f"and {count - len(texts)} more"] if count > len(texts) else list(texts)
        for texts, count in zip(agent.learned, agent.learned_counts, strict=True)
    ]
    longest = max(map(len, known))
    left_only, right_only = (side + [""] * (longest - len(side)) for side in known)
    yield from _under("knows", [(a, b, 0) for a, b in zip(left_only, right_only, strict=True)])
    ties = []
    for tie in agent.ties[:_MOST_TIES]:
        if tie.kinds[0] != tie.kinds[1]:
            ties.append((f"{tie.other}: {tie.kinds[0]}", f"{tie.other}: {tie.kinds[1]}", 0))
        if abs(tie.trust[0] - tie.trust[1]) >= 5:
            ties.append(_levels(f"trusts {tie.other}", tie.trust))
        if tie.liking[0] != tie.liking[1]:
            ties.append(_levels(f"likes {tie.other}", tie.liking))
        if tie.familiarity[0] != tie.familiarity[1]:
            ties.append(_levels(f"knows {tie.other}", tie.familiarity))
        if tie.views[0] != tie.views[1]:
            left, right = (view and f"{tie.other}: {view}" for view in tie.views)
            ties.append((left, right, 0))
    if (rest := len(agent.ties) - _MOST_TIES) > 0:
        ties.append(("", f"and {rest} more", 0))
    yield from _under("ties", ties)


def summary(agent: AgentDifference, clock: Clock) -> str:
    if not agent.changed:
        return "untouched so far"
    if not all(agent.present):
        return "on one side only"
    minutes = clock.minutes(sum(end - start for start, end in agent.apart))
    return f"{lasting(minutes)} spent otherwise" if minutes else "has done the same so far"


def _mood(agent: AgentDifference) -> list[tuple[str, str, int]]:
    rows = [_levels("mood", agent.mood)] * (agent.mood[0] != agent.mood[1])
    rows += [_parts(*each) for each in list(agent.feelings.items())[:_MOST_PARTS]]
    left, right = agent.pace
    pace = f"works at {left}%", f"works at {right}% ({right - left:+})", right - left
    return rows + [pace] * (left != right)


def _parts(what: str, pair: Pair) -> tuple[str, str, int]:
    """A part of a sum, on the sides that have it."""
    left, right = (f"{what} {amount:+}" if amount else "" for amount in pair)
    return left, right, pair[1] - pair[0]


def _parting(topic: str, parting: Parting, clock: Clock, idle: str) -> Contrast:
    left, right = (f"{moment(clock, parting.tick)} {line or idle}" for line in parting.lines)
    return Contrast(topic, left, right)


def _levels(what: str, pair: Pair) -> tuple[str, str, int]:
    left, right = pair
    return f"{what} {left}", f"{what} {right} ({right - left:+})", right - left


def _amounts(what: str, pair: Pair) -> tuple[str, str, int]:
    """More of an attribute is not always better."""
    return *_levels(what, pair)[:2], 0


def _signed_time(minutes: int) -> str:
    return ("+" if minutes > 0 else "-") + lasting(abs(minutes))


def _under(topic: str, rows: list[tuple[str, str, int]]) -> Iterator[Contrast]:
    for index, row in enumerate(rows):
        yield Contrast("" if index else topic, *row)
