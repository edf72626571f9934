"""A model is shown the week and the calls for care, and the household's limits hold for it too."""

from pathlib import Path

from agentlife.worldmaps.loader import load_world
from tests.support.model_runs import model_run
from tests.support.model_server import ModelServer


def test_a_model_is_told_what_is_fixed_and_cannot_make_a_child_cook(tmp_path):
    world, server = load_world(str(Path(__file__).with_name("launderette.toml"))), ModelServer()
    # The stand-in reads everyone as an adult with no timetable, but a stated age decides.
    with model_run(world, server, tmp_path / "run") as run:
        events = run.live(8)
    prompts = "\n".join(call.system + call.user for call in server.received)
    assert "08:45-15:00 school, at school (15 min away)" in prompts
    assert "You help to look after Hana" in prompts and "library (open 10:00-17:00)" in prompts
    assert "It is time Hana left for school." in prompts
    started = [event for event in events if event.kind == "action_started"]
    young = {event.action for event in started if event.agent != "Noor"}
    assert young and young.isdisjoint({"cook", "work"})
    assert not [event for event in events if event.kind == "said" and event.agent == "Idris"]
