"""Whatever the input, the end is a world that saves and loads back, or an InputError."""

import copy
import json
import os
import random
import tomllib
from contextlib import suppress

import pytest

from agentlife.sim.engine.commands import check_command
from agentlife.worldmaps.casts.card import Card, write_card
from agentlife.worldmaps.casts.card_files import read_card
from agentlife.worldmaps.casts.character_card import write_character_card
from agentlife.worldmaps.casts.histories import read_history
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import load_world, parse_world
from agentlife.worldmaps.write.saver import save_world
from agentlife.worldmaps.write.toml_emitter import table_lines
from tests.support.casts import FIELDS, PEOPLE, TINY, archive, card, png
from tests.support.worldmaps import EVERYTHING, rooms, write_village

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
JUNK = [
    *(
        "",
        " ",
        "x",
        "床",
        "\x1b[31m",
        "Bo",
        "bed",
        "kitchen",
        "the hut",
        "mend",
        "1",
        "²",
        "#",
        "_",
    ),
    *("9999-12-31 23:59", "0001-01-01", "day 9999", "y" * 200, "'''", "\u0301", "everyone"),
    *(
        0,
        -1,
        1,
        3,
        7,
        10**30,
        0.5,
        1e300,
        True,
        False,
        [],
        {},
        [[]],
        [1, 1],
        [[9, 3]],
        [0, 0, 11, 6],
    ),
    *(["x"], [{}], {"name": "x"}, {"kind": "bed"}, {"place": ""}, {"": ""}),
]
KEYS = (
    "name kind place at rect id inside marker like home verbatim order plan on tiles objects card"
)


def mutated(data, chance):
    data = copy.deepcopy(data)
    for _ in range(chance.choice((1, 1, 1, 2, 4))):
        containers = [data]
        for container in containers:
            parts = container.values() if isinstance(container, dict) else container
            containers += (part for part in parts if isinstance(part, dict | list))
        container = chance.choice(containers)
        keys = list(container if isinstance(container, dict) else range(len(container)))
        roll, junk = chance.random(), copy.deepcopy(chance.choice(JUNK))
        if roll < 0.2 or not keys:
            if isinstance(container, dict):
                container[chance.choice(KEYS.split())] = junk
            else:
                container.append(copy.deepcopy(chance.choice([*container, junk])))
        elif roll < 0.4:
            del container[chance.choice(keys)]
        else:
            container[chance.choice(keys)] = junk
    return data


def garbled(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 6))):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        splice = data[other : other + chance.choice((1, 1, 1, 20))]
        data[at : at + chance.choice((0, 1, 1, 9))] = chance.choice(
            (splice, b"", chance.randbytes(1))
        )
    return bytes(data)


def opens(path):
    try:
        world = load_world(path, check_command=check_command)
    except InputError as error:
        assert str(error).strip() and "\x1b" not in str(error)
        return False
    assert parse_world(save_world(world)) == world
    return True


@pytest.mark.parametrize("verbatim", [False, True])
def test_worldmaps(tmp_path, verbatim):
    chance, path, opened = random.Random(verbatim), tmp_path / "w.toml", 0
    text = f"verbatim = {str(verbatim).lower()}\n{EVERYTHING}"
    data = tomllib.loads(text)
    for _ in range(ROUNDS):
        path.write_text("\n".join(table_lines(mutated(data, chance))), "utf-8")
        opened += opens(path)
        path.write_bytes(garbled(text.encode(), chance))
        opened += opens(path)
    assert 0 < opened < 2 * ROUNDS


def test_agentlife_rooms(tmp_path):
    chance, path, opened = random.Random(2), tmp_path / "rooms.json", 0
    for _ in range(ROUNDS):
        path.write_text(json.dumps(mutated(rooms(), chance)))
        opened += opens(path)
        path.write_bytes(garbled(json.dumps(rooms()).encode(), chance))
        opened += opens(path)
    assert 0 < opened < 2 * ROUNDS


def test_generative_agents(tmp_path):
    chance, opened = random.Random(3), 0
    write_village(tmp_path / "matrix", tmp_path / "base")
    files = {path: path.read_bytes() for path in sorted(tmp_path.rglob("*.*"))}
    for _ in range(ROUNDS):
        path, good = chance.choice(list(files.items()))
        if path.suffix == ".json" and chance.random() < 0.7:
            path.write_text(json.dumps(mutated(json.loads(good), chance)))
        elif path.parent.name == "maze":
            ids = good.split(b",")
            for _ in range(chance.choice((1, 5, 60))):
                ids[chance.randrange(len(ids))] = chance.choice(ids)
            path.write_bytes(b",".join(ids))
        else:
            path.write_bytes(garbled(good, chance))
        opened += opens(tmp_path)
        path.write_bytes(good)
    assert 0 < opened < ROUNDS


def test_cards_and_histories(tmp_path):
    chance, path, read = random.Random(4), tmp_path / "file", 0
    own = json.loads(write_card(Card(parse_world(EVERYTHING).characters[0])))
    pasts = (b'time,text\n2024-05-01,"a, b"\n2025-01-01,c', b'{"time": "2024-05-01", "text": "a"}')
    for _ in range(ROUNDS):
        for reader, content in (
            (read_card, json.dumps(mutated(own, chance)).encode()),
            (read_history, json.dumps(mutated(own["memories"], chance)).encode()),
            (read_history, garbled(chance.choice(pasts), chance)),
        ):
            path.write_bytes(content)
            with suppress(InputError):
                read += bool(reader(path))
    assert 0 < read < 3 * ROUNDS


def test_other_tools_people(tmp_path):
    chance, path, opened = random.Random(5), tmp_path / "file", 0
    own = json.loads(write_character_card(Card(parse_world(EVERYTHING).characters[0])))
    for _ in range(ROUNDS // 3):
        cards = (own, {"spec": "chara_card_v3", "data": FIELDS}, TINY)
        for content in (
            json.dumps(mutated(chance.choice(cards), chance)).encode(),
            garbled(chance.choice((png(chara=card(2)), archive("card.json", card(3)))), chance),
            garbled(PEOPLE.encode(), chance),
        ):
            path.write_bytes(content)
            opened += opens(path)
    assert 0 < opened < ROUNDS
