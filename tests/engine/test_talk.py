"""Conversations, what they carry, and occasions."""

import pytest

from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.answers import Line, Meeting, Telling
from agentlife.sim.world.records import Step
from agentlife.worldmaps.loader import load_world
from tests.support.stage import COTTAGE, Play, lived_in

MILL = Telling("Ann#1", "Ann#1", "The mill is closing.", 7)


@pytest.fixture
def three(tmp_path):
    play = Play(tmp_path / "run", COTTAGE + "[settings]\ntalk_frequency = 0.01\n")
    play.god("add character Cy in lounge", "move Ann to 7,5", "move Bo to 8,5")
    play.tell("Ann", Step("talk", "Bo"))
    yield play
    play.close()


def test_both_sides_remember_and_a_bystander_overhears(three):
    three.lines("Ann", Line("They're closing the mill.", tells=(MILL,)))
    three.lines("Bo", Line("No!", tone="warm", leave=True))
    three.run(10)
    assert [(e.agent, e.to) for e in three.find("said")] == [("Ann", ("Bo",)), ("Bo", ("Ann",))]
    told = three.recalls("Bo", "Ann told me")[0]
    assert (told.origin, told.sources) == ("Ann#1", (f"said:{three.find('said')[0].id}", "Ann#1"))
    assert three.recalls("Cy", "overheard Ann")
    assert three.recalls("Ann", "I talked with Bo")
    assert three.state.agents["Ann"].ties["Bo"].talks == 1
    assert not three.state.conversations


def test_a_confidence_is_not_overheard(three):
    three.lines("Ann", Line("Between us, the mill is closing.", candour="confide", tells=(MILL,)))
    three.run(10)
    assert three.recalls("Bo", "mill")
    assert not three.recalls("Cy", "mill")


def test_a_listener_cannot_tell_that_a_line_is_a_lie(three):
    three.lines("Ann", Line("The mill is thriving.", candour="lie", tells=(MILL,), act="tell"))
    three.run(10)
    heard = next(x for x in three.mind.asked if isinstance(x, q.Speak) and x.brief.name == "Bo")
    assert [line.candour for line in heard.lines] == ["open"]
    (lie,) = heard.brief.claims.values()
    assert (lie.text, lie.belief.stance) == ("The mill is thriving.", "believes")
    assert three.state.claims[lie.id].true is False
    assert not any(memory.fact == MILL.fact for memory in three.memories("Bo"))


def test_a_speaker_cannot_pass_on_a_memory_that_is_not_theirs(three):
    three.lines("Ann", Line("Hello."))
    three.lines("Bo", Line("Guess what.", tells=(MILL,)))
    three.run(10)
    assert three.find("said", agent="Bo")[0].about == ()


def test_talk_does_not_go_on_for_ever(three):
    for name in ("Ann", "Bo"):
        three.lines(name, *(Line(f"And another thing, {n}.") for n in range(20)))
    three.run(30)
    assert len(three.find("said")) == three.state.settings.talk_lines


def test_one_may_decline(three):
    three.lines("Ann", Line("Got a minute?"))
    three.run(10)
    assert any("Bo does not stop" in event.text for event in three.events)


def test_angry_words_lower_liking(three):
    before = three.state.agents["Bo"].ties["Ann"].liking
    three.lines("Ann", Line("You never wash up!", tone="angry"))
    three.lines("Bo", Line("Nor do you.", tone="cold", leave=True))
    three.run(10)
    assert three.state.agents["Bo"].ties["Ann"].liking < before
    assert three.recalls("Bo", "quarrelled with Ann")


def test_a_plan_to_meet_becomes_an_occasion_if_its_place_is_real(three):
    three.lines("Ann", Line("Tea at the Ritz?", meeting=Meeting("high tea", "the Ritz", 300, 600)))
    three.lines("Bo", Line("The garden, rather.", meeting=Meeting("tea", "garden", 300, 600)))
    three.run(45)
    assert list(three.state.occasions) == ["tea"]
    three.tell("Ann", Step("attend", "tea", minutes=30))
    three.run(60)
    assert three.state.occasions["tea"].attended == ("Ann",)
    assert three.state.agents["Bo"].occasions["tea"].stance == "going"


def test_an_invented_name_is_a_rumour_until_a_god_makes_it_real(three):
    three.lines("Ann", Line("Bo, have you met Mrs Quill?", names=("Bo", "Mrs Quill")))
    three.run(10)
    assert list(three.state.invented_names) == ["Mrs Quill"]
    assert "Mrs Quill" not in three.state.agents
    three.god("realise mrs quill in lounge")
    assert three.state.agents["Mrs Quill"].place == "lounge"
    assert not three.state.invented_names


@pytest.mark.parametrize(("world", "seed"), [("town", 1), ("house", 2), ("jianghu", 3)])
def test_every_memory_traces_to_something_heard_read_seen_or_given(tmp_path, world, seed):
    play = lived_in(tmp_path / "run", load_world(world), seed)
    play.god('announce "a storm is coming"')
    earshot, within = play.state.settings.earshot, {}
    for _ in range(play.state.clock.ticks(6 * 60)):
        # Speakers and listeners stand still, so where they were a tick ago is where they heard it.
        stood = {a.name: (a.place, a.tile) for a in play.state.agents.values()}
        events = play.simulation.step()
        play.events += events
        for said in (event for event in events if event.kind == "said"):
            place, tile = stood[said.agent]
            for name in (*said.to, *said.overheard):
                near = (
                    not tile
                    or max(abs(a - b) for a, b in zip(tile, stood[name][1], strict=True)) <= earshot
                )
                assert stood[name][0] == place and (near or "@" in said.id), said
            within[said.id] = {said.agent, *said.to, *said.overheard}
    memories = {e.memory.id: e for e in play.find("remembered")}
    second_hand = 0
    for event in memories.values():
        sources = event.memory.sources
        assert sources
        lines = [source.removeprefix("said:") for source in sources if source.startswith("said:")]
        assert all(event.agent in within[line] for line in lines)
        for source in sources:
            if source in memories and memories[source].agent != event.agent:
                second_hand += 1
                assert any(
                    source in said.about for line in lines for said in play.find("said", id=line)
                )
            elif source not in memories:
                assert source.partition(":")[0] in (
                    "said",
                    "read",
                    "seen",
                    "did",
                    "thought",
                    "worldmap",
                    "god",
                )
    assert second_hand
