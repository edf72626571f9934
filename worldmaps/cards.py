"""Character cards and dated histories: a person's past, carried from elsewhere into a world."""

import csv
import io
import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from agentlife.worldmaps.check.problems import Problem, Problems, TooManyProblems, WorldError
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import parse_json, read_text, unfenced
from agentlife.worldmaps.limits import MAX_ENTRIES
from agentlife.worldmaps.model import Backstory, Character, Record
from agentlife.worldmaps.parse.personas import read_memory, read_persona
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.parse.toml_positions import plain_key
from agentlife.worldmaps.times import format_time_of_day

_CARD_FORMAT = 1
_OF_ONE_WORLD = ("home", "works_at", "starts_in", "starts_at", "needs", "played_by_human")
_COLUMNS = {
    **dict.fromkeys(("time", "date", "datetime", "timestamp", "when", "时间", "日期"), "time"),
    **dict.fromkeys(("text", "memory", "event", "description", "content", "内容", "事件"), "text"),
    **dict.fromkeys(("importance", "poignancy", "重要性"), "importance"),
    **dict.fromkeys(("type", "类型"), "type"),
}


class Card(Record):
    """A character with their `self_views` and `memories`, and the moment of a run they are from."""

    character: Character
    world: str = ""
    tick: int = 0
    head: str = ""


def write_card(card: Card) -> str:
    """The card as JSON. Homes, workplaces and needs stay behind in the old world."""
    person = card.character
    persona = msgspec.to_builtins(person)
    for key in _OF_ONE_WORLD:
        persona.pop(key, None)
    persona |= {key: format_time_of_day(getattr(person, key)) for key in ("wakes", "sleeps")}
    past = {key: persona.pop(key, []) for key in ("self_views", "memories")}
    origin = {"card": _CARD_FORMAT, "world": card.world, "tick": card.tick, "head": card.head}
    return json.dumps(origin | {"persona": persona} | past, ensure_ascii=False, indent=2) + "\n"


def read_card(path: Path | str) -> Card:
    data = parse_json(read_text(path), str(path))
    if not isinstance(data, dict) or not isinstance(data.get("persona"), dict):
        raise InputError(f"{path} is not a character card: it has no `persona`.")
    if data.get("card", _CARD_FORMAT) != _CARD_FORMAT:
        raise InputError(f"{path} is a card of a newer format. Upgrade agentlife-tui.")
    problems = Problems()
    with suppress(TooManyProblems):
        top = Table(data, (), problems)
        past = {key: data[key] for key in ("self_views", "memories") if key in data}
        persona = Table(data["persona"] | past, ("persona",), problems)
        persona.require("name")
        person = read_persona(persona, Character(""))
        card = Card(person, top.name("world"), top.integer("tick", 0, 0, 2**53), top.text("head"))
    if problems.errors:
        raise WorldError(str(path), problems.located())
    return card


def read_history(path: Path | str) -> tuple[Backstory, ...]:
    """Dated memories, oldest first, from JSON Lines or CSV with `time` and `text`."""
    text, source = unfenced(read_text(path)), str(path)
    rows = _json_rows(text, source) if text.lstrip()[:1] in "{[" else _csv_rows(text, source)
    memories: list[Backstory] = []
    for line, row in rows:
        if len(memories) == MAX_ENTRIES:
            raise InputError(f"{source} has more than {MAX_ENTRIES:,} entries, which is the limit.")
        problems = Problems()
        table = Table(_by_column(row), (), problems)
        memories.append(read_memory(table))
        found = [Problem(problem.message, problem.mend, line) for problem in problems.located()]
        if found or not memories[-1].text:
            raise WorldError(source, found or [Problem("This entry has no `text`.", "", line)])
    if not memories:
        raise InputError(f"{source} holds no entries.")
    return tuple(sorted(memories, key=lambda memory: memory.time or datetime.min))


def _by_column(row: dict[str, Any]) -> dict[str, Any]:
    given = {plain_key(k): v for k, v in row.items() if v is not None and str(v).strip()}
    if "date" in given and "time" in given:
        given["time"] = f"{given.pop('date')} {given['time']}"
    return {column: given[key] for key, column in reversed(_COLUMNS.items()) if key in given}


def _json_rows(text: str, source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    if text.lstrip().startswith("["):
        rows = ((0, row) for row in parse_json(text, source))
    else:
        lines = enumerate(text.split("\n"), 1)
        rows = ((n, parse_json(line, source, n)) for n, line in lines if line.strip())
    for line, row in rows:
        if not isinstance(row, dict):
            mend = 'Write {"time": "2025-11-02", "text": "..."}.'
            raise WorldError(source, [Problem("An entry is not a JSON object.", mend, line)])
        yield line, row


def _csv_rows(text: str, source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    lines = text.split("\n")
    skipped, delimiter, header = _csv_header(lines, source)
    body = io.StringIO("\n".join(lines[skipped:]))
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            line = skipped + reader.line_num
            if any(cell.strip() for cell in cells[len(header) :]):
                mend = f'Put text that holds "{delimiter}" in double quotes.'
                raise WorldError(source, [Problem("This row has too many cells.", mend, line)])
            if any(cell.strip() for cell in cells) and cells != header:
                yield line, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        line = skipped + reader.line_num
        raise InputError(f"{source}, line {line}: {error}. Check its quotes.") from None


def _csv_header(lines: list[str], source: str) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:20], 1):
        for delimiter in ",;\t|":
            header = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            if {"time", "text"} <= {_COLUMNS.get(plain_key(cell)) for cell in header}:
                return number, delimiter, header
    raise InputError(f"{source} has no header row. Start it with the line: time,text")
