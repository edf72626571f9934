from datetime import datetime
from pathlib import Path

import pytest

from agentlife.worldmaps.diff import describe_changes
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import bundled_worlds, load_world, parse_world
from agentlife.worldmaps.model import WALKABLE, Condition
from agentlife.worldmaps.parse.areas import runs_of, tiles_of
from agentlife.worldmaps.parse.report import inspect_text
from tests.support.worldmaps import EVERYTHING, HUT


def test_glyphs_become_objects_on_the_ground_around_them():
    world = parse_world(HUT)
    bed = world.objects[0]
    assert (bed.id, bed.tiles, bed.owner, bed.place) == (
        "bed-1",
        ((1, 1), (2, 1)),
        "Zoë",
        "bedroom",
    )
    assert world.plan[1] == "#....#....#"
    outside = parse_world(HUT.replace(",,,,,,,,,,,", ",D,,,,,,,,,"))
    assert outside.plan[5] == "," * 11
    assert (outside.objects[-1].id, outside.objects[-1].place) == ("table-2", "open ground")


@pytest.mark.parametrize("name", bundled_worlds())
def test_every_walkable_tile_is_in_exactly_one_place(name):
    world = load_world(name)
    covered = [tile for place in world.places for tile in tiles_of(runs_of(place.rects))]
    rows = enumerate(world.plan)
    walkable = {(x, y) for y, row in rows for x, char in enumerate(row) if char in WALKABLE}
    assert len(covered) == len(set(covered))
    assert walkable <= set(covered)


@pytest.mark.parametrize(
    ("language", "names"),
    [("en", ["bedroom", "kitchen", "open ground"]), ("zh", ["卧室", "厨房", "空地"])],
)
def test_unnamed_rooms_are_named_by_their_furniture(language, names):
    text = HUT.replace("#.1..+..2.#", "#....+....#").replace(
        "plan =", f"language = '{language}'\nplan ="
    )
    text = "\n".join(x for x in text.splitlines() if "place =" not in x and "home =" not in x)
    world = parse_world(text)
    assert [place.name for place in world.places] == names
    assert world.characters[0].home == names[0]


def test_every_section_is_resolved():
    world = parse_world(EVERYTHING)
    zoe, bo = world.characters
    assert zoe.relationships == {"Bo": "My brother."}
    assert (zoe.memories[1].time, zoe.memories[1].importance) == (datetime(2025, 11, 2), 9)
    assert (bo.starts_at, bo.needs, bo.planning) == ((3, 2), {"food": 30}, False)
    hammock = world.kinds["hammock"]
    assert (hammock.base, hammock.seats, hammock.blocks) == ("bed", 2, False)
    assert world.items[0].hidden
    assert world.occasions[0].end == datetime(2026, 3, 3, 21, 30)
    assert world.events[0].at == datetime(2026, 3, 2, 17, 30)
    assert (world.settings.recency_weight, world.settings.talk_frequency) == (29, 200)
    meeting = world.procedures[0]
    assert meeting.roles == {"chair": ("Zoë",), "member": ("Bo",)}
    assert meeting.states[0].transitions[0].when == Condition(turns=4, time=21 * 60)


def test_like_inherits_data_actions_through_a_chain():
    text = HUT + '[kinds.spinet]\nlike = "Old Piano"\n[kinds."old piano"]\nlike = "钢琴"'
    spinet = parse_world(text).kinds["spinet"]
    assert (spinet.base, [action.name for action in spinet.actions]) == ("piano", ["play_piano"])


def test_a_shop_in_a_home_is_public_and_the_rest_is_not():
    house = HUT + "".join(
        f'[[places]]\nname = "{n}"\ninside = "hut"\n' for n in ("bedroom", "kitchen")
    )

    def public(text):
        return {place.name for place in parse_world(text).places if place.public}

    assert public(house) == {"open ground"}
    assert public(house.replace('"table"', '"shop counter"')) == {"open ground", "kitchen"}
    staffed = house + '[[characters]]\nname = "Bo"\nhome = "open ground"\nworks_at = "{}"'.replace(
        "{}", "kitchen"
    )
    assert public(staffed) == {"kitchen"}
    assert public(staffed.replace('works_at = "kitchen"', 'works_at = "bedroom"')) == set()


def test_the_sample_worldmaps_load(shared):
    flat = load_world(shared / "worlds/flat.toml")
    assert (flat.objects[-1].id, flat.objects[-1].place) == ("old-piano-1", "lounge")
    harbour = load_world(shared / "worlds/harbour.toml")
    assert [thing.name for thing in harbour.objects[:3]] == ["炉灶", "桌子", "床"]
    assert all(place.public for place in harbour.places)


def test_an_unknown_world_suggests_a_bundled_one():
    with pytest.raises(InputError, match='Did you mean "studio"'):
        load_world("stdio")


def test_changes_are_described_by_what_moved_and_not_by_id():
    edited = (
        HUT.replace("#BB..#K.F.#", "#BB.D#K..F#")
        .replace("#H.T.#", "#H...+")
        .replace('T = "toilet"', "")
        .replace("08:00", "9am")
    )
    assert describe_changes(parse_world(HUT), parse_world(HUT)) == []
    assert describe_changes(parse_world(HUT), parse_world(edited)) == [
        "~ plan: door at [5, 3]",
        "~ place bedroom: its outline changes",
        "~ fridge in kitchen: its position changes",
        "- toilet in bedroom",
        "+ table in bedroom",
        "~ character Zoë: wakes 08:00 → 09:00",
    ]


def test_the_first_example_in_the_manual_has_no_problems():
    manual = (Path(__file__).parents[2] / "docs/worldmaps.md").read_text("utf-8")
    assert inspect_text(manual.split("```toml\n")[1].split("```")[0]).problems == []
