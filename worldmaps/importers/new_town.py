"""Laying out a town for people who come without one.

A neighbourhood has a home for each of up to 24 people, their workplaces, a cafe and a park.
"""

import math
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.text.messages import MessageCatalog, load_messages
from agentlife.worldmaps.casts import prose
from agentlife.worldmaps.importers.common import as_name, unique
from agentlife.worldmaps.model import FLOOR, GRASS, ROAD, Character, Place, World, WorldObject
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.areas import rects_of
from agentlife.worldmaps.parse.document import DEFAULT_START
from agentlife.worldmaps.parse.kinds import stock_kinds
from agentlife.worldmaps.text import normalize

_NEIGHBOURS, _DESKS, _LOTS_ACROSS = 24, 6, 6
_WIDTH, _HEIGHT = 10, 6
_ACROSS, _DOWN = _WIDTH + 1, _HEIGHT + 1  # with the roads


class _Lot(NamedTuple):
    use: str
    name: str
    owner: str = ""


def town_for(people: Sequence[Character], name: str, language: str, notes: list[str]) -> World:
    """A person's `works_at`, or else their job, says whom they share a workplace with."""
    words, names = load_messages(__package__, language), Names("place")
    street = unique(words.say("street"), names)
    lots, settled = list[_Lot](), list[Character]()
    size = math.ceil(len(people) / math.ceil(len(people) / _NEIGHBOURS))
    for first in range(0, len(people), size):
        built, housed = _neighbourhood(people[first : first + size], words, names)
        lots += built
        settled += housed
    # Strips of lots stand side by side, so that a large town is roughly square.
    strips = max(1, round(math.sqrt(len(lots) * _DOWN / _ACROSS) / _LOTS_ACROSS))
    across = min(_LOTS_ACROSS, math.ceil(math.sqrt(len(lots))))
    down = math.ceil(len(lots) / across / strips)
    width, height = strips * across * _ACROSS + 1, down * _DOWN + 1
    rows = [[ROAD] * width for y in range(height)]
    designs = tomllib.loads((files(__package__) / "town_lots.toml").read_text("utf-8"))
    kinds, things = stock_kinds(language), []
    places = []
    for number, lot in enumerate(lots):
        strip, within = divmod(number, across * down)
        left, top = (strip * across + within % across) * _ACROSS + 1, within // across * _DOWN + 1
        places.append(
            Place(lot.name, public=lot.use != "home", rects=((left, top, _WIDTH, _HEIGHT),))
        )
        for y, row in enumerate(designs["lots"][lot.use].splitlines(), top):
            rows[y][left : left + _WIDTH] = re.sub(r"\w", GRASS if GRASS in row else FLOOR, row)
            for run in re.finditer(r"(\w)\1*", row):
                kind = kinds[designs["legend"][run[1]]]
                tiles = tuple((left + x, y) for x in range(*run.span()))
                thing = WorldObject("", kind.name, kind.label, lot.name, tiles, blocks=kind.blocks)
                things.append(replace(thing, owner=lot.owner * (kind.name == "bed")))
    plan = tuple(map("".join, rows))
    roads = ((y, *run.span()) for y, row in enumerate(plan) for run in re.finditer(f"{ROAD}+", row))
    places.append(Place(street, rects=rects_of(roads)))
    notes.append("The town is new: a home for each person, workplaces by job, and cafes and parks.")
    return World(
        name=as_name(name.replace("_", " ")) or words.say("town"),
        start=DEFAULT_START,
        language=language,
        plan=plan,
        kinds=kinds,
        places=tuple(places),
        objects=tuple(things),
        characters=tuple(settled),
    )


def _neighbourhood(
    people: Sequence[Character], words: MessageCatalog, names: Names
) -> tuple[list[_Lot], list[Character]]:
    shared = [_Lot(use, unique(words.say(use), names)) for use in ("cafe", "park")]
    works_at: dict[str, str] = {}
    for label, team in _teams(people, words):
        shared.append(_Lot("workplace", unique(label, names)))
        works_at |= dict.fromkeys(team, shared[-1].name)
    homes = [_Lot("home", unique(words.say("home", name=p.name), names), p.name) for p in people]
    housed = [
        replace(person, home=home.name, works_at=works_at.get(person.name, ""))
        for person, home in zip(people, homes, strict=True)
    ]
    middle = len(homes) // 2
    return [*homes[:middle], *shared, *homes[middle:]], housed


def _teams(people: Sequence[Character], words: MessageCatalog) -> Iterator[tuple[str, list[str]]]:
    labels, teams = dict[str, str](), defaultdict[str, list[str]](list)
    for person in people:
        if person.works_at or prose.has_work(person.job):
            studies = normalize(person.job) in words.variants("pupils")
            by_job = words.say("school" if studies else "workplace", job=as_name(person.job))
            label = person.works_at or by_job
            teams[labels.setdefault(normalize(label), label)].append(person.name)
    for label, team in teams.items():
        for first in range(0, len(team), _DESKS):
            yield label, team[first : first + _DESKS]
