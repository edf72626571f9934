"""Imported and edited worlds, run by the real engine and the built-in mind."""

import json
from collections import defaultdict

from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.worldmaps.loader import load_world, parse_world
from agentlife.worldmaps.write.saver import save_world
from tests.support.hosts import cli, saved_run
from tests.support.worldmaps import EVERYTHING, rooms

DAY = 8640


def doings(path, days):
    """Each person's set of (action, target, place)."""
    done = defaultdict(set)
    log = cli("log", saved_run(str(path), days * DAY), "--json").stdout
    for event in map(json.loads, log.splitlines()):
        if event["kind"] == "action_started":
            done[event["agent"]].add((event["action"], event["target"], event["place"]))
    return done


def test_a_boxed_in_room_is_lived_in(tmp_path):
    (tmp_path / "rooms.json").write_text(json.dumps(rooms()))
    actions = {action for action, _, _ in doings(tmp_path / "rooms.json", 1)["林夏"]}
    assert actions >= {"cook", "sleep", "freshen_up"}


def test_the_agentlife_sample_cooks_and_sleeps(shared):
    (done,) = doings(shared / "samples/agentlife/rooms.json", 1).values()
    assert {action for action, _, _ in done} >= {"cook", "sleep"}


def test_smallville_lives_as_its_personas_say(shared):
    done = doings(shared / "samples/smallville", 2)
    own_beds = {
        o.owner: o.id for o in load_world(shared / "samples/smallville").objects if o.kind == "bed"
    }
    assert len(done) == 3
    for name, deeds in done.items():
        assert {target for action, target, _ in deeds if action == "sleep"} == {own_beds[name]}
        assert "Hobbs Cafe" in {place for _, _, place in deeds}
    for name, workplace in [("Isabella Rodriguez", "Hobbs Cafe"), ("Klaus Mueller", "library")]:
        assert workplace in {place for action, _, place in done[name] if action == "work"}


def test_a_world_edited_live_loads_back_the_same():
    edits = ("remove bed", "break stove", "add piano in kitchen", "move table to 8,5", "cut power")
    edits += ("wall 5,2", "floor 5,1", "add character Cy in kitchen", "set Bo fun 3", "remove Bo")
    with open_run(parse_world(EVERYTHING), Options()) as run:
        for edit in edits:
            run.simulation.command(edit)
            run.simulation.step()
            world = run.simulation.world()
            assert parse_world(save_world(world)) == world, edit
