from datetime import datetime

import pytest
from msgspec.structs import replace

from agentlife.sim import api
from agentlife.worldmaps.casts.card import Card, write_card
from agentlife.worldmaps.casts.card_files import read_card
from agentlife.worldmaps.casts.histories import read_history
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import inspect_world, load_world, parse_world
from agentlife.worldmaps.model import Backstory
from tests.support.worldmaps import EVERYTHING, HUT

PAST = (
    Backstory("I left, at last.", datetime(2024, 5, 1), 8),
    Backstory("我回来了。", datetime(2025, 1, 20, 9, 30)),
)


def test_a_card_that_was_edited_by_hand(tmp_path):
    card = tmp_path / "zoe.json"
    text = (
        '{"card": "1", "persona": {"name": "Zoe"}, "memories": [{"text": "x", "type": "Secret"}]}'
    )
    card.write_text(text)
    assert read_card(card).character.memories[0].type == "secret"
    for typed, cause in {
        text.replace('"1"', "2"): "newer format",
        text.replace("}]", "},\n]"): "no comma may follow",
        f"// mine\n{text}": "cannot hold comments",
    }.items():
        card.write_text(typed)
        with pytest.raises(InputError, match=cause):
            read_card(card)


def test_a_card_brings_a_person_into_another_world(tmp_path):
    zoe = replace(parse_world(EVERYTHING).characters[0], self_views=("I am braver now.",))
    (tmp_path / "zoe.json").write_text(write_card(Card(zoe, "The hut", 90, "ab12")), "utf-8")
    assert read_card(tmp_path / "zoe.json") == Card(replace(zoe, home=""), "The hut", 90, "ab12")

    guest = '[[characters]]\ncard = "zoe.json"\nname = "Zed"\nhome = "kitchen"'
    (tmp_path / "hut.toml").write_text(HUT + guest, "utf-8")
    zed = load_world(tmp_path / "hut.toml").characters[1]
    *past, absent = zed.memories
    assert absent.text == "About {}: {}".format(*next(iter(zoe.relationships.items())))
    assert replace(zed, memories=tuple(past)) == replace(
        zoe, name="Zed", home="kitchen", relationships={}
    )


@pytest.mark.parametrize(
    "text",
    [
        '{"time": "2025-01-20T09:30", "text": "我回来了。"}\n\n'
        '{"date": "2024-05-01", "text": "I left, at last.", "importance": 8}',
        'time,text,importance\n2024-05-01,"I left, at last.",8\n2025-01-20 09:30,我回来了。,\n',
        "My life\nDate;Time;Event;Importance\n2024/5/1;;I left, at last.;8\n;;;\n"
        "20/01/2025;9:30am;我回来了。",
    ],
)
def test_a_dated_history_becomes_memories(tmp_path, text):
    (tmp_path / "past.txt").write_text(text, "utf-8")
    (tmp_path / "hut.toml").write_text(HUT + 'history = "past.txt"', "utf-8")
    assert load_world(tmp_path / "hut.toml").characters[0].memories == PAST


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,text\n2024-05-01,ok\n03/04/2025,no", "line 3.*ambiguous"),
        ("time,text\n2024-05-01,I left, at last", "line 2.*too many cells"),
        ('{"text": "ok"}\n{"text": ', "line 2.*not valid JSON"),
        ("2024-05-01,ok", "no header"),
    ],
)
def test_a_bad_history_names_the_line(tmp_path, text, cause):
    (tmp_path / "past.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_history(tmp_path / "past.csv")


def test_a_worldmap_reads_nothing_outside_its_folder(tmp_path):
    outside, folder = tmp_path / "past.csv", tmp_path / "world"
    outside.write_text("time,text\n2024-05-01,private")
    folder.mkdir()
    (folder / "link.csv").symlink_to(outside)
    for name in ("../past.csv", outside, "link.csv"):
        (folder / "hut.toml").write_text(f"{HUT}history = '{name}'", "utf-8")
        with pytest.raises(InputError, match="outside the worldmap's folder"):
            load_world(folder / "hut.toml")


@pytest.mark.parametrize(
    "text",
    [
        '{"created_at": "2025-11-02 08:30", "text": "a"}',
        '{"loggedOn": "2 Nov 2025 08:30", "message": "a"}',
        '{"stamp": "2025-11-02T08:30:00Z", "text": "a"}',
        '{"ts": 1762072200000, "text": "a"}',
        '{"created_at": "Sun Nov 02 08:30:00 +0000 2025", "full_text": "a"}',
        'Posted date,text\n"Sunday, November 2, 2025 8:30 AM",a',
        "time,text\n02/11/2025 08:30,a\n25/11/2025,b",
        "time,text\n11/25/25,b\n11/2/25 8:30,a",
        "时间,内容\n2025年11月2日 星期日 上午8点半,a",
    ],
)
def test_a_historys_dates_are_found_and_kept(tmp_path, text):
    (tmp_path / "past").write_text(text, "utf-8")
    assert read_history(tmp_path / "past").of("Ada")[0] == Backstory(
        "a", datetime(2025, 11, 2, 8, 30)
    )


def test_dates_that_disagree_on_their_order_settle_nothing(tmp_path):
    (tmp_path / "past").write_text("time,text\n25/11/2025,a\n11/26/2025,b\n02/11/2025,c")
    with pytest.raises(InputError, match=r"line 4.*ambiguous"):
        read_history(tmp_path / "past")


def test_a_history_with_no_dates_is_warned_of(tmp_path):
    (tmp_path / "past.jsonl").write_text('{"text": "a"}')
    (tmp_path / "hut.toml").write_text(HUT + 'history = "past.jsonl"', "utf-8")
    assert "no dates" in inspect_world(tmp_path / "hut.toml").problems[0].message


def test_whispers_go_to_those_whom_they_name(tmp_path):
    path = tmp_path / "whispers.csv"
    rows = (
        "Name,Whisper",
        'Mira,"Sam is your cousin; You owe Sam a vase"',
        "Sam,You paint",
        "Una,x",
    )
    path.write_text("\n".join(rows))
    with api.load("studio") as world:
        world.command('add character "Sam Reed"')

        def given(name):
            events = world.events("remembered", agent=name)
            return [e["memory"]["text"] for e in events if e["memory"]["type"] == "background"]

        world.command(f'add history Mira "{path}"')
        assert given("Mira")[-2:] == ["Sam is my cousin.", "I owe Sam a vase."]
        assert "I paint." not in given("Mira") + given("Sam Reed")
        world.command(f'add history "{path}"')
        assert given("Sam Reed")[-1] == "I paint."
        said = list(world.events("god"))[-1]["text"]
    assert "No date was found for 3" in said and "left out: Una." in said
    with pytest.raises(InputError, match=r"no row for Ada\. It names Mira, Sam, Una"):
        read_history(path).of("Ada")
