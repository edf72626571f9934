"""Towns of Generative Agents and its Chinese fork, with personas as people write them."""

import json
from datetime import datetime

import pytest

from agentlife.sim import api
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.detect import import_world
from agentlife.worldmaps.model import Occasion
from tests.support.worldmaps import write_village


def village(folder, workplace="Reed Cafe", **persona):
    write_village(folder / "matrix", folder / "base")
    for table in (folder / "matrix/special_blocks").iterdir():
        table.write_text(table.read_text().replace("Reed Cafe", workplace))
    path = folder / "base/personas/Nell Ash/bootstrap_memory/scratch.json"
    blank = {"currently": "", "daily_plan_req": "", "learned": ""}
    path.write_text(json.dumps(json.loads(path.read_text()) | blank | persona))
    return import_world(folder)


@pytest.mark.parametrize(
    "written",
    ["The Heron Bakery and Cafe", "Herons Bakery & Café", "the Heron Bakery", "Heron's Bakery"],
)
def test_a_place_that_is_nearly_named_is_found_and_reported(tmp_path, written):
    daily = f"Nell opens {written} at 8am."
    imported = village(tmp_path, "The Herons Bakery and Cafe", daily_plan_req=daily)
    (nell,) = imported.world.characters
    assert nell.works_at == "The Herons Bakery and Cafe"
    assert "Herons Bakery and Cafe at 8am" in nell.routine
    assert "→ Herons Bakery and Cafe" in " ".join(imported.notes)


@pytest.mark.parametrize(
    ("learned", "daily", "job", "works_at"),
    [
        ("Nell is a cafe cook.", "", "cafe cook", "Reed Cafe"),
        ("Nell is in 10th grade at Reed Cafe.", "", "student", "Reed Cafe"),
        ("Nell is a retired judge.", "Nell tends the plants at Reed Cafe.", "retired judge", ""),
        ("Nell is a poet.", "Nell eats lunch at Reed Cafe.", "poet", ""),
    ],
)
def test_people_work_where_they_are_said_to(tmp_path, learned, daily, job, works_at):
    (nell,) = village(tmp_path, learned=learned, daily_plan_req=daily).world.characters
    assert (nell.job, nell.works_at) == (job, works_at)


def test_what_is_not_understood_is_reported(tmp_path):
    imported = village(
        tmp_path,
        learned="Nell is a clerk at Harbour Bank.",
        currently="Nell is planning a birthday party at Reed Cafe.",
        living_area="Fen:Ashs house:main rooms",
    )
    assert (imported.world.characters[0].home, imported.world.occasions) == ("Ash's house", ())
    for told in (
        "not on the map: Harbour Bank",
        "workplace was not found",
        "birthday party is no occasion",
        "is taken as Ash's house",
    ):
        assert told in " ".join(imported.notes)


def test_concerns_and_the_history_that_fits_become_first_person_memories(tmp_path):
    (tmp_path / "agent_history_init_n1.csv").write_text(
        'Name,Whisper\nNell Ash,"You owe Bo; Bo is your son"'
    )
    (tmp_path / "agent_history_init_n2.csv").write_text("Name,Whisper\nNell Ash,No\nBo Ash,No")
    imported = village(tmp_path, currently="Nell Ash is saving for a van and hides her debts.")
    (nell,) = imported.world.characters
    assert [memory.text for memory in nell.memories] == [
        "I am saving for a van and hide my debts.",
        "I owe Bo.",
        "Bo is my son.",
    ]
    assert nell.pronouns == "she"


def test_a_shift_and_a_kinship_reach_the_reader_of_personas(tmp_path):
    write_village(tmp_path / "matrix", tmp_path / "base", ["Nell Ash", "Bo Fenn"])
    (tmp_path / "history.csv").write_text("Name,Whisper\nNell Ash,Bo is your brother")
    learned = "Bo Fenn is a porter. He works the night shift at Reeds Cafe from 9pm to 4am."
    scratch = {"learned": learned, "lifestyle": "Bo stays up sketching until 5am."}
    (tmp_path / "base/personas/Bo Fenn/bootstrap_memory/scratch.json").write_text(
        json.dumps(scratch)
    )
    with api.load(tmp_path, embeddings="lexical") as world:
        world.step(4)
        *_, profile = (e["profile"] for e in world.events(agent="Bo Fenn") if "profile" in e)
        ties = [e["tie"] for e in world.events("tie_changed", agent="Nell Ash")]
    shift, sketching, sleep = profile["timetable"]
    assert (sketching["start"], sketching["end"]) == (4 * 60, 5 * 60)
    assert (shift["start"], shift["end"], shift["place"]) == (21 * 60, 4 * 60, "Reed Cafe")
    assert (sleep["kind"], sleep["start"], ties[-1]["kind"]) == ("sleep", 5 * 60, "sibling")


_CHINESE_MAP = """\
############
#a1aa#bb3bb#
#a2aa#bbbb4#
##a#####b###
............
""".splitlines()


def write_chinese_village(folder, **scratch):
    things = {"1": "床", "2": "冰箱", "3": "面馆柜台后面", "4": "面馆顾客座位"}
    tiles = []
    for y, row in enumerate(_CHINESE_MAP[:-1]):
        for x, char in enumerate(row):
            address = ["林家", "卧室"] if x < 5 else ["桥头面馆", "面馆"]
            address += [things[char]] if char in things else []
            tiles.append(
                {"coord": [x, y]} | ({"collision": True} if char == "#" else {"address": address})
            )
    agent = {
        "name": "林夏",
        "coord": [1, 1],
        "currently": "林夏计划于2月14日下午5点在桥头面馆举行生日派对。她告诉大家下午5点至8点来。",
        "scratch": {"age": 30, "learned": "林夏是一名厨师，她喜欢书法。", **scratch},
        "spatial": {"address": {"living_area": ["桥头村", "林家", "卧室"]}},
    }
    (folder / "agents/林夏").mkdir(parents=True)
    (folder / "agents/林夏/agent.json").write_text(json.dumps(agent))
    (folder / "maze.json").write_text(
        json.dumps({"world": "桥头村", "size": [5, 12], "tiles": tiles})
    )


def test_the_chinese_fork_imports_as_a_chinese_world(tmp_path):
    folder = tmp_path / "generative_agents/frontend/static/assets/village"
    write_chinese_village(folder, daily_plan="林夏每天早上8点去桥头面店上班。")
    world = import_world(tmp_path).world
    assert world == import_world(folder).world == import_world(folder / "maze.json").world
    assert (world.language, [place.name for place in world.places]) == (
        "zh",
        ["户外", "林家", "桥头面馆"],
    )
    assert {thing.kind for thing in world.objects} == {"bed", "fridge", "cafe counter", "chair"}
    (lin,) = world.characters
    assert (lin.job, lin.hobbies, lin.home, lin.works_at) == ("厨师", ("书法",), "林家", "桥头面馆")
    assert lin.memories[1].text == "我告诉大家下午5点至8点来。"
    evening = datetime(2024, 2, 14, 17), datetime(2024, 2, 14, 20)
    assert world.occasions == (Occasion("生日派对", "林夏", "桥头面馆", *evening),)


def test_a_damaged_maze_is_named(tmp_path):
    write_chinese_village(tmp_path)
    (tmp_path / "maze.json").write_text('{"size": [3, 3], "tiles": [{"coord": [1]}]}')
    with pytest.raises(InputError, match=r"maze\.json: .*tiles\[0\]\.coord"):
        import_world(tmp_path)
