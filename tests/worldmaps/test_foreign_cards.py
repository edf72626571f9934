import json

import pytest

from agentlife.sim import api
from agentlife.worldmaps.casts.card import Card
from agentlife.worldmaps.casts.card_files import read_card
from agentlife.worldmaps.casts.character_card import write_character_card
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import load_world, parse_world
from tests.support.casts import ORDER, TINY, archive, card, png
from tests.support.hosts import cli
from tests.support.worldmaps import EVERYTHING, HUT


@pytest.mark.parametrize(
    "content",
    [
        card(1),
        card(2),
        card(4, unheard_of=1),
        png(Chara=card(2)),
        png(chara=card(2, name="Stale"), ccv3=card(3)),
        archive("card.json", card(3)),
    ],
    ids=["v1", "v2", "newer", "png", "png of two", "charx"],
)
def test_every_version_and_container_gives_the_same_person(tmp_path, content):
    (tmp_path / "card").write_bytes(content)
    (tmp_path / "hut.toml").write_text(HUT + '[[characters]]\ncard = "card"', "utf-8")
    for person in (
        load_world(tmp_path / "hut.toml").characters[1],
        *load_world(tmp_path / "card").characters,
    ):
        assert (person.name, person.age, person.job) == ("Isolde", 38, "glass blower")
        assert (person.personality, person.hobbies) == ("wry, stubborn", ("comets",))
        assert person.goals == ("Open a shop",)
        assert [memory.text for memory in person.memories][1:] == [
            "I trust someone.",
            "I have lost my best pipe.",
            "The kiln cracked in May.",
        ]


def test_a_cards_instructions_reach_no_run_and_are_reported(tmp_path):
    (tmp_path / "isolde.png").write_bytes(png(chara=card(2)))
    with api.load("studio") as world:
        world.command(f'add card "{tmp_path / "isolde.png"}"')
        events = json.dumps(list(world.events()))
    assert "glass blower" in events and ORDER not in events
    result = cli("import", tmp_path / "isolde.png")
    assert ORDER not in result.output
    assert "never followed: system_prompt, post_history_instructions, depth_prompt" in result.stderr


def test_a_tinytroupe_persona_joins_and_knows_those_who_live_here(tmp_path):
    (tmp_path / "ruth.json").write_text(json.dumps(TINY))
    ruth = read_card(tmp_path / "ruth.json").character
    assert (ruth.age, ruth.job, ruth.hobbies) == (51, "piano tuner", ("sea swimming",))
    assert (ruth.pronouns, ruth.dislikes) == ("she", ("loud bars", "rain"))
    assert ruth.personality == "I am exact. Quiet and reserved."
    assert ruth.routine == "In the morning, wakes at 6:15 AM. At weekends, I swim."
    assert (ruth.goals, "Nationality: Welsh." in ruth.background) == (("Buy a workshop.",), True)
    with api.load("studio") as world:
        world.command(f'add card "{tmp_path / "ruth.json"}"')
        known = {e["memory"]["text"] for e in world.events("remembered", agent="Ruth Vane")}
        ties = json.dumps(list(world.events("tie_changed", agent="Ruth Vane")))
    assert {"Things I dislike: loud bars and rain.", "About Gethin: My old teacher."} <= known
    assert "My niece." in ties and "Gethin" not in ties


def test_a_folder_of_cards_makes_one_town(tmp_path):
    (tmp_path / "ruth.json").write_text(json.dumps(TINY))
    (tmp_path / "mira.json").write_bytes(card(2, name="Mira Holt"))
    (tmp_path / "mira.png").write_bytes(png(chara=card(2, name="Mira Holt")))
    (tmp_path / "photo.png").write_bytes(png())
    mira, ruth = load_world(tmp_path).characters
    assert (mira.home, ruth.relationships) == ("Mira Holt's home", {"Mira Holt": "My niece."})
    assert "photo.png is a PNG image with no character card" in cli("import", tmp_path).stderr


def test_an_export_as_v2_loses_nothing(tmp_path):
    run = tmp_path / "run"
    assert cli("run", "studio", "--hours", 1, "--run-dir", run).exit_code == 0
    for name, flags in {"own.json": (), "v2.json": ("--format", "card-v2"), "v2.png": ()}.items():
        assert cli("export", run, "--agent", "Mira", "-o", tmp_path / name, *flags).exit_code == 0
    own, v2, image = (read_card(tmp_path / name) for name in ("own.json", "v2.json", "v2.png"))
    assert own.character == v2.character == image.character and own.character.memories
    assert (v2.tick, v2.head) == (360, own.head)
    data = json.loads((tmp_path / "v2.json").read_text("utf-8"))
    assert data["spec"] == "chara_card_v2" and own.character.job in data["data"]["description"]


def test_edits_made_to_our_v2_card_elsewhere_win(tmp_path):
    zoe = parse_world(EVERYTHING).characters[0]
    data = json.loads(write_character_card(Card(zoe)))
    data["data"] |= {"personality": "{{char}} is merry."}
    data["data"]["character_book"]["entries"].append({"content": "The roof leaks."})
    (tmp_path / "zoe.json").write_text(json.dumps(data))
    edited = read_card(tmp_path / "zoe.json").character
    assert (edited.personality, edited.secrets) == (f"{zoe.name} is merry.", zoe.secrets)
    assert [m.text for m in edited.memories] == [*(m.text for m in zoe.memories), "The roof leaks."]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (png(), "PNG image with no character card"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "JPEG image"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "WebP image"),
        (archive("xl/workbook.xml", "<x/>"), "Excel workbook.*Save it as CSV"),
        (archive("card.json", card(3))[:60], "damaged"),
        (b'{"name": "A", "bio": [], "style": {}}', "ElizaOS"),
        (b"# Ann\nname: Ann\ngreeting: Hello.\ncontext: |\n  A baker.\n", "card in YAML.*Export"),
        (b"---\nspec: chara_card_v2\ndata:\n  name: Ann\n", "card in YAML"),
        (b'{"entries": {}}', "lorebook"),
        (b'{"type": "Fragment", "persona": {}}', "TinyTroupe fragment"),
        (b'{"spec": "chara_card_v2", "data": {"description": "x"}}', "no `name`"),
        (b'{"colour": "red"}', "JSON, but not a character card"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named(tmp_path, content, named):
    (tmp_path / "file").write_bytes(content)
    for read in (read_card, load_world):
        with pytest.raises(InputError, match=named):
            read(tmp_path / "file")
