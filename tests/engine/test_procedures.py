"""Procedures: turns, transitions, and the bundled ones."""

from msgspec.structs import replace

from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.answers import Decision, Direction, Line
from agentlife.worldmaps.loader import load_world
from agentlife.worldmaps.model import Condition, ProcedureState, Transition
from tests.support.stage import Play, lived_in


def states(play, procedure):
    return [event.state for event in play.find("procedure_moved", procedure=procedure)]


class Player:
    def answer(self, question, memories):
        if isinstance(question, q.Choose):
            return Decision(mind="human")  # abstains
        return Line("I rest my case.", mind="human")


def test_the_built_in_mind_takes_the_debate_to_its_verdict(tmp_path):
    play = lived_in(tmp_path / "run", load_world("debate"))
    play.run(3 * 60)
    moves = play.find("procedure_moved")
    assert play.state.clock.minutes(moves[0].tick) < 60
    assert states(play, "debate")[-2:] == ["verdict", ""]
    spoken = [said for said in play.find("said") if said.conversation == moves[0].id]
    assert {said.agent for said in spoken} == set(moves[0].run.cast)
    assert not any(agent.duty for agent in play.state.agents.values())


def test_a_person_can_hold_a_role(tmp_path):
    play = Play(tmp_path / "run", load_world("debate"), player=Player())
    play.run(6)
    name = next(
        name
        for name, role in next(iter(play.state.running.values())).cast.items()
        if role == "proposer"
    )
    play.god(f"play {name}")
    while play.state.running:
        play.run(ticks=1)
    assert {(said.agent, said.mind) for said in play.find("said")} == {(name, "human")}
    assert "verdict" in states(play, "debate")


def test_a_controller_chooses_the_speaker_and_adds_only_sound_states(tmp_path):
    world = load_world("debate")
    world = replace(world, procedures=(replace(world.procedures[0], may_add_states=True),))
    cast = world.procedures[0].roles
    chosen = cast["opposer"][0]
    unsound = ProcedureState("detour", transitions=(Transition("nowhere"),))
    sound = ProcedureState("recess", transitions=(Transition("verdict", Condition(turns=1)),))
    play = Play(tmp_path / "run", world)
    directions = [Direction(actor=chosen), Direction(new_state=unsound), Direction(new_state=sound)]
    play.mind.queued["", q.Direct].extend(directions)
    play.run(2 * 60)
    first = next(n for n, asked in enumerate(play.mind.asked) if isinstance(asked, q.Direct))
    assert chosen in play.mind.asked[first].candidates
    assert next(x for x in play.mind.asked[first:] if isinstance(x, q.Speak)).brief.name == chosen
    assert states(play, "debate")[-3:] == ["recess", "verdict", ""]
    assert "detour" not in states(play, "debate")


def test_the_house_has_a_morning_routine_and_meets_when_the_stove_breaks(tmp_path):
    play = lived_in(tmp_path / "run", load_world("house"))
    play.run(6 * 60)
    assert states(play, "morning routine").count("") == 4
    assert not states(play, "house meeting")
    play.god("break stove")
    play.run(2 * 60)
    meeting = play.find("procedure_moved", procedure="house meeting")
    assert meeting[-1].state == ""
    assert {said.agent for said in play.find("said", conversation=meeting[0].id)} == set(
        play.state.agents
    )
