"""A table of people, such as a survey's sample: one resident for each row."""

import keyword
import re
from itertools import islice
from pathlib import Path
from statistics import median_low
from typing import Any

from msgspec.structs import replace

from agentlife.sim.text.languages import language_of
from agentlife.worldmaps.casts import prose
from agentlife.worldmaps.casts.histories import history_columns
from agentlife.worldmaps.casts.number_columns import is_number, read_numbers
from agentlife.worldmaps.casts.rows import Header, find_header, rows_under
from agentlife.worldmaps.casts.vocabulary import (
    as_text,
    field_named,
    is_missing,
    items_in,
    label_key,
    listed_as,
    main_language,
    pronouns_for,
    wording,
)
from agentlife.worldmaps.check.problems import Problem, Problems, WorldError
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.common import Imported, as_name, listing, unique
from agentlife.worldmaps.importers.new_town import town_for
from agentlife.worldmaps.limits import MAX_ATTRIBUTES, MAX_CHARACTERS, MAX_NUMBER
from agentlife.worldmaps.model import NEEDS, Attribute, Backstory, Character
from agentlife.worldmaps.names import Names, slug
from agentlife.worldmaps.parse.personas import read_persona
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules.vocabulary import FACTS

Cells = dict[int, str]  # by line, without those that are missing

_MOST_COLUMNS = MAX_ATTRIBUTES - len(NEEDS)
_RANGE = re.compile(r" ?[(\[（] ?(-?\d{1,9}) ?(?:[-–~]|to|到|至) ?\+?(\d{1,9}) ?[)\]）]$")


def import_population(path: Path, text: str) -> Imported:
    source, notes = str(path), list[str]()
    header = _header(text, source)
    rows = dict(islice(rows_under(header, text, source), MAX_CHARACTERS + 1))
    if len(rows) > MAX_CHARACTERS:
        raise InputError(f"{source} has more than {MAX_CHARACTERS:,} rows, which is the limit.")
    rows = _without_remarks(rows, notes)
    if not rows:
        raise InputError(f"{source} has a header, but no rows of people.")
    sheet = _Sheet(source, header.delimiter, notes)
    for index, label in enumerate(header.cells):
        sheet.add(as_name(label), {line: as_text(row[index]) for line, row in rows.items()})
    sample = "".join(cell for row in islice(rows.values(), 50) for cell in row)
    language = main_language(sample)
    names = Names("character")
    people = [sheet.person(line, n, names, language) for n, line in enumerate(rows, 1)]
    world = replace(town_for(people, path.stem, language, notes), attributes=sheet.attributes)
    return Imported(world, "a table of people", sheet.summary() + notes)


def _header(text: str, source: str) -> Header:
    def score(cells: list[str]) -> int:
        named = [cell for cell in cells if cell]
        return 1000 * len({field_named(cell) for cell in named} - {""}) + len(named) * (
            len(named) > 1 and not any(map(is_number, named))
        )

    header = find_header(text, score)
    if header and history_columns(header.cells) > 1 and _is_history(header.cells):
        raise InputError(
            f"{source} is a history, not a table of people. Give it to a running world with the "
            "god command `add history`, or put it in the folder of a Generative Agents town."
        )
    if not header or (
        not any(map(field_named, header.cells)) and "id" not in map(label_key, header.cells)
    ):
        raise InputError(
            f"{source} is not in a format that can be imported. A table of people starts with a "
            "header row such as: name,age,job"
        )
    if len(header.cells) > _MOST_COLUMNS:
        raise InputError(f"{source} has more than {_MOST_COLUMNS} columns, which is the limit.")
    return header


def _without_remarks(rows: dict[int, list[str]], notes: list[str]) -> dict[int, list[str]]:
    """Spreadsheets add rows of totals, and survey tools put units or questions under the header."""
    opening, body = list(rows)[:2], list(rows.values())[2:50]
    numeric = [n for n, cells in enumerate(zip(*body, strict=True)) if all(map(is_number, cells))]
    remarks = []
    for line in opening:
        said = [cell for n in numeric if not is_missing(cell := rows[line][n])]
        if not said or any(cell[0].isdecimal() or is_number(cell) for cell in said):
            break
        remarks.append(line)
    totals = listed_as("value.total")
    remarks += (
        line
        for line, row in rows.items()
        if label_key(next(filter(None, row))) in totals or not any(map(str.isalnum, "".join(row)))
    )
    if remarks:
        notes.append(f"Left out, as they describe no person: line {listing([*map(str, remarks)])}.")
    return {line: row for line, row in rows.items() if line not in remarks}


def _is_history(cells: list[str]) -> bool:
    keys = set(map(label_key, cells))
    whispered, dated = (not keys.isdisjoint(listed_as(f"history.{k}")) for k in ("whisper", "time"))
    return whispered or (dated and set(map(field_named, cells)) <= {"", "name", "memories"})


class _Sheet:
    """The columns, sorted into parts of a persona, attributes, and other facts."""

    def __init__(self, source: str, delimiter: str, notes: list[str]) -> None:
        self._source, self._delimiter, self._notes = source, delimiter, notes
        self.attributes: dict[str, Attribute] = {}
        self._fields: dict[str, Cells] = {}
        self._numbers: dict[str, dict[int, int]] = {}
        self._facts: dict[str, Cells] = {}
        self._labels = Names("column")
        self._renamed: list[str] = []
        self._ageless: list[str] = []

    def add(self, label: str, column: Cells) -> None:
        field = field_named(label)
        naming = field.endswith("name")  # Nan and Na are names
        cells = {n: cell for n, cell in column.items() if cell and (naming or not is_missing(cell))}
        numeric = 3 * sum(map(is_number, cells.values())) > 2 * len(cells)
        if not cells:
            self._notes += [f"`{label}` is empty, and is left out."] * bool(label)
        elif not label:
            self._notes.append("A column with no heading is left out.")
        elif (
            field
            and field not in self._fields
            and (not numeric or naming or field in ("age", "wakes", "sleeps"))
        ):
            self._fields[field] = cells
        elif not (numeric and self._attribute(unique(label, self._labels), cells, len(column))):
            self._facts[label if numeric else unique(label, self._labels)] = cells

    def _attribute(self, label: str, cells: Cells, rows: int) -> bool:
        values, scale, rounded = read_numbers(cells, label, self._delimiter, self._source)
        if max(map(abs, values.values())) > MAX_NUMBER:
            self._notes.append(f"`{label}` goes past {MAX_NUMBER:,}, so it is kept as text.")
            return False
        label, low, high = self._ranged(label, values, scale)
        name = slug(label, "_")
        name = name if name.isidentifier() else f"column_{len(self.attributes) + 1}"
        taken = (*NEEDS, *self.attributes, *(fact for facts in FACTS.values() for fact in facts))
        while name in taken or keyword.iskeyword(name):
            name += "_value"
        if name != slug(label, "_"):
            self._notes.append(f"`{label}` cannot name an attribute, so it is `{name}`.")
        if scale > 1:
            self._notes.append(f"Attributes are whole numbers, so `{name}` is {label} × {scale}.")
        if rounded:
            self._notes.append(f"`{name}` is rounded to whole numbers.")
        middle = median_low(values.values())
        if missing := rows - len(values):
            self._notes.append(
                f"`{name}` is missing in {missing} of the rows, which take its median, {middle}."
            )
        shown = label.replace("_", " ") + f" × {scale}" * (scale > 1)
        self.attributes[name] = Attribute(name, shown, start=middle, min=low, max=high)
        self._numbers[name] = values
        return True

    def _ranged(self, label: str, values: dict[int, int], scale: int) -> tuple[str, int, int]:
        """A heading such as "trust (1-5)" gives the range, but "income (2019-2020)" does not."""
        found = _RANGE.search(label, 1)
        low, high = (int(found[1]) * scale, int(found[2]) * scale) if found else (0, 0)
        outside = [line for line, value in values.items() if not low <= value <= high]
        if not (found and -MAX_NUMBER <= low < high <= MAX_NUMBER) or 2 * len(outside) > len(
            values
        ):
            return label, min(0, *values.values()), MAX_NUMBER
        if outside:
            raise InputError(
                f"{self._source}, line {outside[0]}: `{label}`: {values[outside[0]] / scale:g} is "
                "outside that range. Correct it, or leave it empty."
            )
        return label[: found.start()], low, high

    def person(self, line: int, number: int, names: Names, language: str) -> Character:
        given = {field: cells[line] for field, cells in self._fields.items() if line in cells}
        words = wording(language=language)
        first, last = given.pop("first_name", ""), given.pop("last_name", "")
        whole = f"{first} {last}" if language_of(first + last).word_gap else last + first
        name = as_name(given.pop("name", whole))
        if not name or is_number(name):
            name = words.say("nameless", number=name or number)
        if (distinct := unique(name, names)) != name:
            self._renamed.append(distinct)
        facts = {label: cells[line] for label, cells in self._facts.items() if line in cells}
        gender, works_at = given.pop("gender", ""), as_name(given.pop("works_at", ""))
        if gender and not pronouns_for(gender):
            facts[words.say("gender")] = gender
        values: dict[str, Any] = {**given, "name": distinct}
        values["hobbies"] = list(items_in(given.get("hobbies", "")))
        for key in ("goals", "secrets", "memories"):
            values[key] = [prose.joined(part) for part in items_in(given.get(key, ""), ";；|")]
        if (age := given.get("age", "")) and not (age.isdecimal() or self._is_whole(age)):
            facts[words.say("age")] = values.pop("age")
            self._ageless.append(distinct)
        elif age:
            values["age"] = read_numbers({line: age}, "age", ",", self._source).values[line]
        problems = Problems()
        person = read_persona(Table(values, (), problems), Character(""))
        if problems.errors:
            raise WorldError(
                self._source, [Problem(p.message, p.mend, line) for p in problems.located()]
            )
        told = [(label.replace("_", " "), value.rstrip(".。")) for label, value in facts.items()]
        background = prose.joined(
            person.background,
            *(words.say("fact", label=label, value=value) for label, value in told),
        )
        own = (
            words.say("fact", label=label[:1].upper() + label[1:], value=value)
            if label_key(value) in listed_as("value.yes_no")
            else words.say("own_fact", label=label_key(label), value=value)
            for label, value in told
        )
        return replace(
            person,
            works_at=works_at,
            pronouns=pronouns_for(gender),
            background=as_text(background),
            memories=(*person.memories, *map(Backstory, own)),
            attributes={
                key: values[line] for key, values in self._numbers.items() if line in values
            },
        )

    def _is_whole(self, cell: str) -> bool:
        return is_number(cell) and read_numbers({0: cell}, "age", ",", self._source).scale == 1

    def summary(self) -> list[str]:
        parts = (
            ("Read as parts of each persona", list(self._fields)),
            ("Read as attributes", list(self.attributes)),
            ("Kept as facts in each background and memory", list(self._facts)),
            ("Their age is no whole number, so it is kept as a fact", self._ageless),
            ("Numbered, as their names were taken", self._renamed),
        )
        return [f"{what}: {listing(names, 30)}." for what, names in parts if names]
