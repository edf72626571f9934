"""Histories: a past kept as JSON Lines or CSV, for one person or, by name, for several."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from agentlife.sim.text.grammar import closed, first_person
from agentlife.worldmaps.casts.acquaintances import by_any_name
from agentlife.worldmaps.casts.history_dates import DateColumn
from agentlife.worldmaps.casts.other_formats import refuse_known_binary
from agentlife.worldmaps.casts.rows import find_header, rows_under
from agentlife.worldmaps.casts.vocabulary import as_text, is_missing, label_key, listed_as
from agentlife.worldmaps.check.problems import Problem, Problems, WorldError
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import decode, parse_json, read_bytes, unfenced
from agentlife.worldmaps.limits import MAX_ENTRIES, MAX_NAME
from agentlife.worldmaps.model import Backstory
from agentlife.worldmaps.parse.personas import read_memory
from agentlife.worldmaps.parse.table_reader import Table

Row = dict[str, Any]

_WHISPER_IMPORTANCE = 7
_SOUNDS_DATED = re.compile(r"\b(?:date|time|datetime|timestamp)\b| (?:at|on)$|时间|日期")
_LOOKS_DATED = re.compile(r"\d{1,4}[-/.年]\d\d?[-/.月]\d.{0,30}")
_key = lru_cache(maxsize=256)(label_key)


@dataclass(frozen=True)
class History:
    """Memories, oldest first, each with the name in its row, if it has one.

    Whispers are those of Generative Agents: undated, and addressed to the person named.
    """

    source: str
    entries: list[tuple[str, Backstory]]
    whispers: bool

    def of(self, name: str) -> tuple[Backstory, ...]:
        """The rows that name this person or, if none does, a history that is all theirs."""
        if own := self.shared_among([name])[0]:
            return own[name]
        if self.whispers and any(who for who, _ in self.entries):
            raise InputError(f"{self.source} has no row for {name}. It names {self.named()}.")
        return tuple(self._told(memory, name) for _, memory in self.entries)

    def shared_among(
        self, people: Iterable[str]
    ) -> tuple[dict[str, tuple[Backstory, ...]], list[str]]:
        """Each person's memories, and the names that are nobody's."""
        names, pasts, strangers = by_any_name(people), dict[str, list[Backstory]](), []
        for who, memory in self.entries:
            if name := names.find(who):
                pasts.setdefault(name, []).append(self._told(memory, name))
            else:
                strangers.append(who or '""')
        return {name: tuple(past) for name, past in pasts.items()}, list(dict.fromkeys(strangers))

    def named(self) -> str:
        return ", ".join(islice(dict.fromkeys(who for who, _ in self.entries if who), 12))

    def _told(self, memory: Backstory, name: str) -> Backstory:
        if not self.whispers:
            return memory
        text = closed(first_person(memory.text, name))
        return replace(memory, text=text, importance=memory.importance or _WHISPER_IMPORTANCE)


def read_history(path: Path | str) -> History:
    data, source = read_bytes(path), str(path)
    refuse_known_binary(data, source)
    text = unfenced(decode(data, source))
    found = _json_rows(text, source) if text.lstrip()[:1] in "{[" else _csv_rows(text, source)
    rows = [(line, _given(row)) for line, row in islice(found, MAX_ENTRIES + 1)]
    if len(rows) > MAX_ENTRIES:
        raise InputError(f"{source} has more than {MAX_ENTRIES:,} entries, which is the limit.")
    if not rows:
        raise InputError(f"{source} holds no entries.")
    whispers = any(_first(row, "history.whisper") for _, row in rows)
    moments = [_moment(row) for _, row in rows]
    dates, entries = DateColumn(moments), []
    for (line, row), moment in zip(rows, moments, strict=True):
        memory = _memory(row, moment, dates, source, line)
        who = as_text(str(_first(row, "field.name") or ""), MAX_NAME)
        parts = re.split("[;；]", memory.text) if whispers else [memory.text]
        entries += [(who, replace(memory, text=part.strip())) for part in parts if part.strip()]
    return History(source, sorted(entries, key=lambda e: e[1].time or datetime.min), whispers)


def _memory(row: Row, moment: str, dates: DateColumn, source: str, line: int) -> Backstory:
    fields = {key: _first(row, f"history.{key}") for key in ("text", "importance", "type")}
    if is_missing(str(fields["importance"])):
        del fields["importance"]
    try:
        fields["time"] = dates.read(moment) if moment else None
    except InputError as error:
        raise WorldError(source, [Problem(f"`time`: {error}", "", line)]) from None
    problems = Problems()
    memory = read_memory(Table(fields, (), problems))
    found = [Problem(problem.message, problem.mend, line) for problem in problems.located()]
    if found or not memory.text:
        raise WorldError(source, found or [Problem("This entry has no `text`.", "", line)])
    return memory


def _given(row: Row) -> Row:
    return {
        _key(key): value for key, value in row.items() if value is not None and str(value).strip()
    }


def _first(row: Row, column: str) -> Any:
    return next((row[key] for key in listed_as(column) if key in row), None)


def _moment(row: Row) -> str:
    """From the columns with the usual names or else any that is named like, or holds, a date."""
    for day, hour in (("date", "time"), ("日期", "时间")):
        if day in row and hour in row:
            return f"{row[day]} {row[hour]}"
    if "year" in row and "date" not in row and not _LOOKS_DATED.match(str(row.get("time"))):
        return "-".join(str(row[key]) for key in ("year", "month", "day") if key in row)
    if (usual := _first(row, "history.time")) is not None:
        return str(usual)
    for key, value in row.items():
        if key not in listed_as("history.text"):
            if _LOOKS_DATED.fullmatch(text := str(value)) and not re.search(r"\.\d+\.\d+\.", text):
                return text
            with suppress(InputError):
                if _SOUNDS_DATED.search(key) and DateColumn(()).read(text):
                    return text
    return ""


def _json_rows(text: str, source: str) -> Iterator[tuple[int, Row]]:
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


def history_columns(cells: list[str]) -> int:
    """How much a row looks like the header of a history."""
    keys = dict.fromkeys(map(_key, cells), True)
    others = ("history.time", "history.importance", "field.name")
    return int(bool(_first(keys, "history.text")) and 1 + any(_first(keys, c) for c in others))


def _csv_rows(text: str, source: str) -> Iterator[tuple[int, Row]]:
    if not (header := find_header(text, history_columns)):
        raise InputError(f"{source} has no header row. Start it with the line: time,text")
    for line, cells in rows_under(header, text, source):
        yield line, dict(zip(header.cells, cells, strict=True))
