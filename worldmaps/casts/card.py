"""This program's own character card: a person and their past, as JSON."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from agentlife.worldmaps.check.problems import Problems, TooManyProblems, WorldError
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Character
from agentlife.worldmaps.parse.personas import read_persona
from agentlife.worldmaps.parse.profile_keys import written_profile_keys
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.times import format_time_of_day

_CARD_FORMAT = 1
_OF_ONE_WORLD = ("home", "works_at", "starts_in", "starts_at", "needs", "played_by_human")


@dataclass(frozen=True)
class Card:
    """A character, and the moment of a run they are from. `notes` tell what was left behind."""

    character: Character
    world: str = ""
    tick: int = 0
    head: str = ""
    origin: str = "a character card"
    notes: tuple[str, ...] = ()


def card_data(card: Card) -> dict[str, Any]:
    """Homes, workplaces and needs stay behind in the old world."""
    person = card.character
    persona = msgspec.to_builtins(person)
    for key in (*_OF_ONE_WORLD, "goal_terms", "tie_kinds"):
        persona.pop(key, None)
    persona |= {key: format_time_of_day(getattr(person, key)) for key in ("wakes", "sleeps")}
    persona |= written_profile_keys(person)
    past = {key: persona.pop(key, []) for key in ("self_views", "memories")}
    origin = {"card": _CARD_FORMAT, "world": card.world, "tick": card.tick, "head": card.head}
    return origin | {"persona": persona} | past


def write_card(card: Card) -> str:
    return json.dumps(card_data(card), ensure_ascii=False, indent=2) + "\n"


def from_card_data(data: dict[str, Any], source: str) -> Card:
    problems = Problems()
    with suppress(TooManyProblems):
        top = Table(data, (), problems)
        if top.integer("card", _CARD_FORMAT, 1, 2**53) > _CARD_FORMAT:
            raise InputError(f"{source} is a card of a newer format. Upgrade agentlife-tui.")
        past = {key: data[key] for key in ("self_views", "memories") if key in data}
        persona = Table(data["persona"] | past, ("persona",), problems)
        persona.require("name")
        person = read_persona(persona, Character(""))
        card = Card(person, top.name("world"), top.integer("tick", 0, 0, 2**53), top.text("head"))
    if problems.errors:
        raise WorldError(source, problems.located())
    return card
