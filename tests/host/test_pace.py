"""Ticks from time, and time to read."""

import pytest

from agentlife.sim.host.pace import Pace, Reading, reading_seconds
from agentlife.sim.runs.open import open_run


@pytest.fixture
def state():
    with open_run("house") as run:
        return run.simulation.state


@pytest.mark.parametrize(
    ("speed", "ticks"), [("real", 6), ("0.25", 150), ("1", 600), ("30", 18000)]
)
def test_a_minute_at_each_speed(speed, ticks):
    pace = Pace(10, speed)
    assert pace.interval >= 1 / 20
    grants = range(round(60 / pace.interval))
    jitter = [0, 0.004, -0.003]
    total = sum(pace.grant(n * pace.interval + jitter[n % 3]) for n in grants)
    assert total == pytest.approx(ticks, abs=1)


def test_a_long_wait_is_not_made_up_for():
    pace = Pace(10)
    pace.grant(0)
    assert pace.grant(600) <= 2


def test_the_clock_hurries_only_while_everyone_sleeps(state):
    pace = Pace(10)
    *others, last = state.agents.values()
    last.asleep = False
    for agent in others:
        agent.asleep = True
    assert not pace.note_lull(state) and pace.rate == 10
    last.asleep = True
    assert pace.note_lull(state) and pace.rate == 300


def test_the_world_waits_only_when_words_would_go_unread(state):
    followed, other = list(state.agents.values())[:2]
    reading, names = Reading(), frozenset([followed.name])
    followed.thought = first = "The stove is dead. Something cold, then I will look at it."
    assert reading.wait(state, names, 0, "1") == 0
    other.thought = "Nobody is reading this."
    assert reading.wait(state, names, 0.5, "1") == 0
    followed.thought = "Bread."
    assert reading.wait(state, names, 1, "1") == pytest.approx(reading_seconds(first) - 1)
    followed.thought = "Later."
    assert reading.wait(state, names, 60, "1") == 0


def test_chinese_takes_longer_to_read_by_the_character():
    assert reading_seconds("炉子坏了，先吃点凉的") > reading_seconds("ten letter")
