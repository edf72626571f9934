"""The god-command language."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentlife.sim.engine.commands import VERBS, check_command, complete
from agentlife.sim.history.replay import state_at
from agentlife.sim.world.space import space_of, whereabouts
from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import load_world, parse_world
from agentlife.worldmaps.write.saver import save_world
from tests.support.commands import random_command
from tests.support.stage import COTTAGE, Play, lived_in


@pytest.mark.parametrize(
    "command",
    [
        "break stove",
        "  BREAK  the Stove ",
        "break stove-1",
        "break stove in kitchen",
        "break 燃气灶",
        "break “stove”",
    ],
)
def test_an_object_answers_to_its_names(play, command):
    play.god(command)
    assert play.state.objects["stove-1"].state == "broken"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "Give a command"),
        ("brek stove", 'Did you mean "break"'),
        ("break stoev", 'Did you mean "stove"'),
        ("remove bed", "bed-1 (Ann's room), bed-2 (Bo's room)"),
        ("repair stove", "in working order"),
        ("set Ann energy 500", "from 0 to 100"),
        ("set Ann luck 5", 'no need called "luck"'),
        ("whisper Zed hello", 'no character called "Zed"'),
        ("whisper Ann", "Write: whisper NAME"),
        ("add piano in attic", 'no place called "attic"'),
        ("wall 99,99", "off the map"),
        ("wall 13,1", "The stove (stove-1) is in the way"),
        ("at 2026-03-01 10:00 break stove", "has passed"),
        ("at 10:00 break kettle", 'no object called "kettle"'),
        ("undo", "nothing to undo"),
        ("announce " + "x" * 3000, "at most 2,000"),
    ],
)
def test_a_bad_command_names_its_cause_and_changes_nothing(play, command, cause):
    before = state_hash(play.state)
    with pytest.raises(InputError) as refusal:
        play.god(command)
    assert cause in str(refusal.value)
    assert state_hash(play.state) == before


@pytest.mark.parametrize(
    "command",
    [
        "remove Ann's bed",
        "add piano in lounge",
        "move sofa to 8,4",
        "wall 5,4 to 5,6",
        "floor 4,1 to 4,2",
        "lock kitchen",
        "cut water",
        'add character Cy "Shy."',
        "remove Ann",
        "move Bo to garden",
        'edit Ann job "pilot"',
        'edit Ann goals "Fly; Land"',
        "set Bo food 3",
        'plant Ann "I can fly."',
        'erase Ann "mill"',
        'occasion "picnic" by Bo in garden at 15:00',
        "at 12:00 break tv",
    ],
)
def test_an_edit_changes_the_world_and_undo_takes_it_back(play, command):
    def world():
        saved = play.simulation.world()
        present = [thing for thing in saved.objects if thing.state != "removed"]
        people = sorted(saved.characters, key=lambda character: character.name)
        return (
            saved.plan,
            saved.locked,
            saved.cut,
            present,
            people,
            saved.items,
            saved.occasions,
            saved.events,
        )

    before = world()
    play.god(command)
    assert world() != before
    play.god("undo")
    assert world() == before


@pytest.mark.parametrize(
    "typed",
    [
        'he said "hi" to me',
        '"he said "hi" to me"',
        '“he said "hi" to me”',
        r'"he said \"hi\" to me"',
    ],
)
def test_free_text_keeps_its_own_quotes(play, typed):
    play.god(f"plant Ann {typed}")
    assert play.memories("Ann")[-1].text == 'he said "hi" to me'


def test_a_command_waits_for_its_time_unless_cancelled(play):
    play.god("at 9:30am break stove", "at 2026-03-02 09:40 remove tv", "cancel remove tv")
    play.run(29)
    assert play.state.objects["stove-1"].state == "ok"
    play.run(20)
    assert play.find("god", command="break stove", source="schedule", tick=180)
    assert play.state.objects["tv-1"].state == "ok"


def test_a_scheduled_command_that_no_longer_fits_is_reported(play):
    play.god("at 09:01 break stove", "remove stove")
    play.run(2)
    assert "could not be done" in play.find("god", source="schedule")[0].text


def test_a_worldmaps_events_may_name_what_its_other_events_add():
    world = parse_world(COTTAGE + '[[events]]\nat = "10:00"\ndo = "add piano in lounge"\n')
    assert check_command(world, "break piano") is None
    assert check_command(world, "repair stove") is None
    assert "harp" in check_command(world, "break harp")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("bre", "break"),
        ("break st", "break stove"),
        ("set ann e", "set Ann energy"),
        ("add piano in lo", "add piano in lounge"),
        ("at 10:00 cut p", "at 10:00 cut power"),
    ],
)
def test_completion(play, typed, offered):
    assert offered in complete(play.state, typed)


def test_a_reloaded_worldmap_keeps_the_clock_memories_and_ties(play):
    play.run(30)
    memories, ties = play.memories("Ann"), dict(play.state.agents["Ann"].ties)
    edited = (
        COTTAGE.replace("#BB.#bb.#", "#BB##bb.#").replace("translator", "poet").replace("Bo", "Cy")
    )
    play.simulation.rebuild(parse_world(edited))
    play.run(30)
    assert (play.state.tick, list(play.state.agents)) == (360, ["Ann", "Cy"])
    assert play.state.agents["Ann"].persona.job == "poet"
    assert play.memories("Ann")[: len(memories)] == memories
    assert play.state.agents["Ann"].ties["Bo"] == ties["Bo"]


@pytest.mark.parametrize(
    ("world", "seed"), [("house", 1), ("house", 2), ("studio", 3), ("jianghu", 4), ("debate", 5)]
)
def test_random_commands_leave_a_sound_world_that_replays_and_saves(tmp_path, world, seed):
    play, dice, done = lived_in(tmp_path / "run", load_world(world), seed), Random(seed), 0
    for _ in range(150):
        try:
            play.god(random_command(play.state, dice))
            done += 1
        except InputError:
            pass
        play.run(ticks=dice.randrange(25))
        state, grid = play.state, space_of(play.state).grid
        for agent in state.agents.values():
            place, tile = whereabouts(state, agent)
            assert place in state.places
            assert tile is None if state.places[place].away else not grid or grid.is_open(tile)
        assert all(item.holder in ("", *state.agents) for item in state.items.values())
    assert done > 50
    play.simulation.commit()
    assert state_hash(state_at(play.journal, play.state.tick)) == state_hash(play.state)
    saved = play.simulation.world()
    assert parse_world(save_world(saved)) == saved


def test_any_text_is_carried_out_or_refused_clearly(tmp_path):
    play = Play(tmp_path / "run")
    words = st.sampled_from(
        [verb.name for verb in VERBS]
        + [
            "Ann",
            "Bo",
            "stove",
            "bed",
            "lounge",
            "in",
            "to",
            "at",
            "by",
            "for",
            "3,2",
            "0,0",
            "10:00",
            "food",
            "5",
            "５",
            "²",
            "power",
            "job",
            '"',
            "'",
            "“",
            "'s",
        ]
    )
    lines = st.lists(words | st.text(max_size=6), max_size=7).map(" ".join)

    @settings(max_examples=600)
    @given(st.sampled_from([verb.name for verb in VERBS]), lines)
    def check(verb, rest):
        complete(play.state, f"{verb} {rest}")
        try:
            assert play.simulation.command(f"{verb} {rest}")[0].kind == "god"
        except InputError as refusal:
            assert str(refusal).endswith((".", "?")) or "Write:" in str(refusal)

    check()
