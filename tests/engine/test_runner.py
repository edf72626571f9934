"""Latency, failures and resuming change how long a run takes, never what happens."""

import pickle
import threading
import time
from random import Random

import pytest

from agentlife.sim.history.fork import fork
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.protocol import Halted
from agentlife.sim.minds.registry import LLM
from agentlife.sim.runner.simulation import Minds
from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.loader import load_world, parse_world
from tests.support.stage import COTTAGE, Play, lived_in


class Unreliable:
    """The built-in mind's answers, late and out of order, and now and then not at all."""

    info = LLM

    def __init__(self):
        self.mind, self.dice = BuiltinMind(), Random(0)

    def answer(self, question, memories):
        time.sleep(self.dice.random() / 200)
        if self.dice.random() < 0.1:
            raise Halted("the line is down")
        return self.mind.answer(question, memories)


@pytest.mark.parametrize("world", ["house", "jianghu", "debate"])
def test_stopping_and_resuming_changes_nothing(tmp_path, world):
    steady, broken = (lived_in(tmp_path / name, load_world(world), 7) for name in "ab")
    dice = Random(world)
    for number in range(12):
        ticks = dice.randrange(1, 300)
        for play in (steady, broken):
            play.run(ticks=ticks)
            play.god(f'whisper {next(iter(play.state.agents))} "go for walk {number}"')
        broken.resume()
    assert broken.events == steady.events
    assert state_hash(broken.state) == state_hash(steady.state)


def test_equal_states_have_equal_hashes(tmp_path):
    play = lived_in(tmp_path / "run")
    play.run(60)
    assert state_hash(pickle.loads(pickle.dumps(play.state))) == state_hash(play.state)


def test_another_seed_gives_another_life(tmp_path):
    lives = [lived_in(tmp_path / str(seed), load_world("house"), seed) for seed in (1, 2)]
    for life in lives:
        life.run(4 * 60)
    assert len({tuple(e.text for e in life.find("action_started")) for life in lives}) == 2


def test_late_answers_and_halts_change_nothing(tmp_path):
    prompt = lived_in(tmp_path / "a", load_world("house"))
    late = Play(tmp_path / "b", load_world("house"), Unreliable())
    prompt.run(5 * 60)
    halts = 0
    while late.state.tick < prompt.state.tick:
        try:
            late.run(ticks=1)
        except Halted:
            halts += 1
    assert halts
    assert state_hash(late.state) == state_hash(prompt.state)


def test_the_world_holds_only_when_an_answer_is_due_and_a_pause_starts_no_call(tmp_path):
    calls, go_on = [], threading.Event()

    class Slow:
        info = LLM

        def answer(self, question, memories):
            calls.append(question.id)
            go_on.wait(60)
            return BuiltinMind().answer(question, memories)

    play = Play(tmp_path / "run", mind=BuiltinMind())
    play.simulation.hold(True)
    play.run(ticks=1)
    play.simulation.set_minds(Minds(Slow()))
    play.run(ticks=5)
    assert play.state.questions and not calls
    play.simulation.hold(False)
    assert not play.simulation.ready()
    assert {ask.kind for ask in play.simulation.awaited()} == {"choose"}
    go_on.set()
    play.run(ticks=1)
    assert len(play.find("answered")) > len(play.find("profile_read"))


def test_a_fork_replays_reloads_and_has_its_parents_sources(tmp_path):
    class Sources:
        down = {}

        def actions(self):
            return []

        def unavailable(self):
            return self.down

    sources = Sources()
    play = Play(tmp_path / "parent", mind=BuiltinMind(), tools=sources)
    play.run(30)
    play.simulation.rebuild(parse_world(COTTAGE.replace("translator", "poet")))
    sources.down = {"search": "it is down"}
    play.run(30)
    play.simulation.commit()
    expected = state_hash(play.state)
    sources.down = {"read_news": "it is down today"}
    fork(play.journal, 100, tmp_path / "fork").close()
    play.folder = tmp_path / "fork"
    play.resume()
    play.run(ticks=260)
    assert state_hash(play.state) == expected
    play.run(1)
    assert play.state.unavailable == sources.down


def test_an_interview_leaves_no_trace_and_a_past_one_knows_only_the_past(tmp_path):
    play = lived_in(tmp_path / "run")
    play.run(30)
    play.god('plant Ann "A heron landed on the roof."')
    play.simulation.commit()
    before = state_hash(play.state)
    assert "heron" in play.simulation.interview("ann", "What about the heron?").words
    assert not play.simulation.interview("Ann", "What about the heron?", tick=100).knows
    assert state_hash(play.state) == before
