import pytest

from agentlife.sim import api
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.detect import import_world
from agentlife.worldmaps.loader import load_world
from tests.support.casts import PEOPLE
from tests.support.hosts import cli


def imported(tmp_path, text):
    (tmp_path / "people.csv").write_text(text, "utf-8")
    return import_world(tmp_path / "people.csv")


def test_each_row_gets_a_home_and_its_numbers_as_attributes(tmp_path):
    result = imported(tmp_path, PEOPLE)
    nan, pim, quil = people = result.world.characters
    assert result.warnings == []
    assert (nan.age, nan.job, nan.hobbies) == (34, "joiner", ("rowing", "chess"))
    assert [memory.text for memory in nan.memories] == ["My party is Green."]
    assert nan.works_at == quil.works_at != pim.works_at == ""
    beds = {thing.owner: thing.place for thing in result.world.objects if thing.kind == "bed"}
    assert beds == {person.name: person.home for person in people} and len({*beds.values()}) == 3
    assert cli("import", tmp_path / "people.csv", "-o", tmp_path / "town.toml").exit_code == 0
    assert "verbatim" not in (tmp_path / "town.toml").read_text("utf-8")
    with api.load(tmp_path / "town.toml") as world:
        agents = {agent["name"]: agent for agent in world.state()["agents"]}
    assert agents["Pim"]["attributes"] == {"savings": -300, "trust": 2}


def test_a_spreadsheets_way_of_saving_changes_nothing(tmp_path):
    saved = (
        "Wave 1;;;\n\nName;Age;Occupation;Savings;Trust;Party;Hobbies;\n"
        ";years;;EUR;\n"
        "Nan Oak;34,0;joiner;12.500,00 €;4;Green;rowing, chess;\n;;;;\n"
        "Pim;71;retired joiner;(300);2;N/A;;\n"
        "Quil;29;Joiner;1.040.000;5;Blue\nTotal;134;;1.052.200;11\n"
    )
    assert imported(tmp_path, saved).world == imported(tmp_path, PEOPLE).world


def test_what_cannot_be_kept_as_it_is_is_reported(tmp_path):
    result = imported(tmp_path, "id,age,weight,energy\n7,18-24,0.75,3\n8,40,1.5,NA\n9,41,2,9")
    first, second, _ = result.world.characters
    assert first.attributes == {"id": 7, "weight": 75, "energy_value": 3}
    assert (first.name, first.age, first.background) == ("Resident 1", 0, "Age: 18-24.")
    assert "energy_value" not in second.attributes
    for told in ("weight × 100", "is `energy_value`", "missing in 1 of the rows"):
        assert told in "\n".join(result.notes)


def test_a_chinese_table_makes_a_chinese_town(tmp_path):
    world = imported(tmp_path, "姓名,职业,收入,性别\n林夏,编辑,9000,女\n林夏,退休,4000,男").world
    assert (world.language, world.characters[0].home) == ("zh", "林夏的家")
    assert [person.pronouns for person in world.characters] == ["she", "he"]
    assert [(p.name, p.attributes) for p in world.characters][1] == ("林夏 2", {"收入": 4000})


def test_a_larger_table_has_several_neighbourhoods_in_which_all_can_live(tmp_path):
    result = imported(tmp_path, "name,job\n" + "".join(f"P{n},job {n % 3}\n" for n in range(60)))
    assert result.warnings == []
    assert sum(thing.kind == "cafe counter" for thing in result.world.objects) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,pay\nA,1\nB,2\nC,3\nD,lots", 'line 5.*"lots" is not a number'),
        ("name,pay\nA,1.250\nB,3", "line 2.*could be 1.250 or 1250"),
        ("name,trust (1-5)\nA,1\nB,99\nC,3", "line 3.*99 is outside that range"),
        ("name,wakes\nA,soon", "line 2.*not a time of day"),
        ("name,age\n", "no rows"),
        ("A,31\nB,32", "header row"),
        ('Name,Whisper\nA,"You are late"', "is a history"),
        ("name\n" + "A\n" * 10_001, "more than 10,000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_names_the_cause(tmp_path, text, cause):
    (tmp_path / "people.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_world(tmp_path / "people.csv")
