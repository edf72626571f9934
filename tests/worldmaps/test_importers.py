import json
from datetime import datetime

import pytest

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.detect import import_world
from agentlife.worldmaps.loader import load_world, parse_world
from agentlife.worldmaps.model import Occasion
from agentlife.worldmaps.write.saver import save_world
from tests.support.worldmaps import rooms, write_village


@pytest.fixture
def room_file(tmp_path):
    path = tmp_path / "rooms.json"
    path.write_text(json.dumps(rooms(), ensure_ascii=False), "gbk")
    return path


def test_an_agentlife_room_carries_over(room_file):
    imported = import_world(room_file)
    world, notes = imported.world, "\n".join(imported.notes)
    things = {thing.kind: thing for thing in world.objects}
    assert set(things) == {"sink", "stove", "fridge", "bed", "sofa", "rug", "猫爬架"}
    bed = things["bed"]
    assert (bed.name, bed.owner, bed.tiles[0], bed.tiles[-1]) == (
        "蓝色单人床",
        "林夏",
        (5, 7),
        (8, 8),
    )
    assert things["stove"].use_from == ((4, 2),)
    assert things["sink"].use_from and not things["rug"].blocks
    assert world.kinds["猫爬架"].actions[0].does == "看看猫爬架"
    (person,) = world.characters
    assert (world.language, person.needs) == ("zh", {"food": 40, "energy": 90})
    assert person.memories[0].text == "昨天搬了家。"
    assert person.starts_at not in bed.tiles
    for told in ("1 (空房)", "猫爬架", "洗菜池 in 小屋", "free tile: 林夏"):
        assert told in notes


def test_a_room_can_be_chosen(room_file):
    assert load_world(room_file).name == "小屋"
    assert load_world(f"{room_file}#空房") == import_world(room_file, "1").world
    with pytest.raises(InputError, match=r"Choose from: 1 \(空房\), 2"):
        import_world(room_file, "3")


def test_a_generative_agents_town_carries_over(tmp_path):
    write_village(tmp_path / "matrix", tmp_path / "base")
    world = load_world(tmp_path)
    assert (world.name, world.start) == ("Fen", datetime(2023, 5, 4, 5))
    assert world.plan[4] == "###+######+#####"
    assert {place.name: place.public for place in world.places} == {
        "outdoors": True,
        "Ash's house": False,
        "Reed Cafe": True,
    }
    things = {thing.kind: thing for thing in world.objects}
    assert set(things) == {"bed", "sink", "cafe counter", "jukebox"}
    assert (things["bed"].owner, things["cafe counter"].tiles) == ("Nell Ash", ((10, 1), (11, 1)))
    (nell,) = world.characters
    assert (nell.job, nell.home, nell.works_at) == ("baker", "Ash's house", "Reed Cafe")
    assert nell.starts_at == (2, 2) and "goes to bed around 9:30pm" in nell.routine
    assert nell.goals[0].startswith("Planning a harvest party")
    evening = datetime(2023, 5, 5, 18), datetime(2023, 5, 5, 20)
    assert world.occasions == (Occasion("harvest party", "Nell Ash", "Reed Cafe", *evening),)


def test_a_checkout_gives_its_largest_base_simulation_or_the_one_named(tmp_path):
    server = tmp_path / "environment/frontend_server"
    matrix = server / "static_dirs/assets/the_ville/matrix"
    for name, residents in [("base_1", "A"), ("base_2", "AB"), ("run_3", "ABC")]:
        write_village(matrix, server / "storage" / name, list(residents))
    paths = (tmp_path, f"{tmp_path}#base_1", server / "storage/run_3")
    assert [len(load_world(path).characters) for path in paths] == [2, 1, 3]


def test_damaged_files_are_named(tmp_path, room_file):
    room_file.write_text('[{"size": [4, 4], "items": [{"name": "床"}]}]', "utf-8")
    with pytest.raises(InputError, match=r"rooms.json: .*gridPosition.*items\[0\]"):
        load_world(room_file)
    write_village(tmp_path / "matrix", tmp_path / "base")
    (tmp_path / "matrix/maze/arena_maze.csv").write_text("0, 0")
    with pytest.raises(InputError, match=r"arena_maze\.csv has 2 tiles, but the map is 16 × 7"):
        load_world(tmp_path)


@pytest.mark.parametrize("sample", ["smallville", "agentlife/rooms.json"])
def test_the_samples_import_save_and_load_the_same(shared, sample):
    world = load_world(shared / "samples" / sample)
    text = save_world(world)
    assert parse_world(text) == world
    assert "verbatim" not in text
    beds = {thing.owner: thing.place for thing in world.objects if thing.kind == "bed"}
    assert all(beds[person.name] == person.home for person in world.characters)
