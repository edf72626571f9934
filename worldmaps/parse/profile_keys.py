"""The keys that say outright what would otherwise be read from a persona's prose."""

import re
from collections.abc import Iterable
from typing import Any, cast, get_args

from msgspec.structs import replace

from agentlife.sim.text import people
from agentlife.sim.text.schedules import says, timed_clauses
from agentlife.sim.text.sentences import sentences
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.limits import MAX_NAME
from agentlife.worldmaps.model import (
    MANNERS,
    Character,
    Commitment,
    CommitmentKind,
    LifeStage,
    TieKind,
)
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.text import clean, normalize
from agentlife.worldmaps.times import WEEKDAYS, format_time_of_day, parse_weekdays

_MOST_COMMITMENTS, _NAMED_TRAIT = 32, 70
_HOURS: dict[str, CommitmentKind] = {"wakes": "wake", "sleeps": "sleep"}


def read_profile_keys(table: Table, base: Character) -> Character:
    """`base`, with those of the keys that the table gives."""
    kinds = {
        clean(name, MAX_NAME): kind
        for key, short in (("relationships", "view"), ("ties", "kind"))
        for name, entry in table.table(key).entries(short=short)
        if (kind := entry.convert("kind", _tie_kind, None))
    }
    timetable = tuple(map(_commitment, table.tables("timetable", _MOST_COMMITMENTS)))
    species = table.name("species", base.species)
    return replace(
        base,
        pronouns=people.pronouns_of(table.name("pronouns", base.pronouns)),
        species=people.plain_species(species),
        stage=table.choice("stage", get_args(LifeStage), "") or base.stage,
        traits=base.traits | _traits(table),
        manner=table.choice("manner", MANNERS, base.manner),
        likes=table.texts("likes", base.likes),
        dislikes=table.texts("dislikes", base.dislikes),
        timetable=timetable if "timetable" in table else base.timetable,
        tie_kinds=base.tie_kinds | kinds,
    )


def keeping_hour(person: Character, key: str) -> Character:
    """Make a `wakes` or `sleeps` that was given win over the routine.

    An hour that equals the default cannot be told from none, so it goes into the timetable.
    """
    kind, hour = _HOURS[key], getattr(person, key)
    stated = any(each.kind == kind for each in person.timetable)
    clauses = (each for text in sentences(person.routine)[:24] for each in timed_clauses(text))
    if (
        stated
        or hour != getattr(Character(""), key)
        or not any(says(kind, c.words) for c in clauses)
    ):
        return person
    return replace(person, timetable=(*person.timetable, Commitment(kind, start=hour)))


def written_profile_keys(person: Character) -> dict[str, object]:
    """The timetable and the kinds of tie, as a worldmap or a card spells them."""
    written = {
        "timetable": list(map(written_commitment, person.timetable)),
        "ties": person.tie_kinds,
    }
    return {key: value for key, value in written.items() if value}


def written_commitment(commitment: Commitment) -> dict[str, object]:
    usual = Commitment(commitment.kind)
    fields: dict[str, object] = {"kind": commitment.kind}
    for key in commitment.__struct_fields__:
        if (value := getattr(commitment, key)) != getattr(usual, key):
            if key == "days":
                value = [WEEKDAYS[day] for day in value]
            fields[key] = format_time_of_day(value) if key in ("start", "end") else value
    return fields


def _tie_kind(value: Any) -> TieKind:
    typed = clean(str(value), MAX_NAME)
    word = people.tie_word(typed)
    if not word:
        raise InputError(f'"{typed}" is not one of {", ".join(get_args(TieKind))}.')
    return cast("TieKind", word.kind)


def _traits(table: Table) -> dict[str, int]:
    """Either a table of amounts or a list of words."""
    if isinstance(table.raw("traits"), dict):
        return table.numbers("traits", -100, 100)
    return trait_words(table.texts("traits"))


def trait_words(texts: Iterable[str]) -> dict[str, int]:
    words = (word for text in texts for word in re.split("[,;、]", normalize(text)))
    return dict.fromkeys(filter(None, (clean(word, MAX_NAME) for word in words)), _NAMED_TRAIT)


def _commitment(table: Table) -> Commitment:
    table.require("kind")
    usual = Commitment(table.choice("kind", get_args(CommitmentKind), "other"))
    if usual.kind in _HOURS.values():
        table.require("start")
    commitment = Commitment(
        usual.kind,
        table.text("what", limit=200),
        table.convert("days", parse_weekdays, ()) or usual.days,
        table.time_of_day("start"),
        table.time_of_day("end"),
        table.name("place"),
        table.flag("away"),
        table.integer("minutes", 0, 0, 24 * 60),
        table.flag("loose"),
    )
    table.finish()
    return commitment
