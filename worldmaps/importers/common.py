"""What the importers share: reading foreign JSON, matching furniture, and the final check."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from agentlife.sim.text.messages import word_list
from agentlife.worldmaps.check.problems import Problem
from agentlife.worldmaps.check.reach import Reach
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import parse_json, read_text
from agentlife.worldmaps.limits import MAX_NAME
from agentlife.worldmaps.model import Kind, Tile, World
from agentlife.worldmaps.names import Names, slug
from agentlife.worldmaps.parse.areas import tiles_of
from agentlife.worldmaps.parse.kinds import curiosity, is_scenery, kind_names, stock_kinds
from agentlife.worldmaps.text import clean, normalize
from agentlife.worldmaps.write.plan_writer import drawable

T = TypeVar("T")

_SEARCH_RADIUS = 40


@dataclass(frozen=True)
class Imported:
    """`notes` tell what was changed or left behind."""

    world: World
    origin: str
    notes: list[str]
    warnings: list[Problem] = field(default_factory=list)


def read_json(path: Path, shape: type[T]) -> T:
    return converted(parse_json(read_text(path), str(path)), shape, path)


def converted(data: Any, shape: type[T], path: Path) -> T:
    try:
        return msgspec.convert(data, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{path}: {clean(str(error), 300)}.") from None


def as_name(text: str) -> str:
    # Half the limit, since two names may be joined into one.
    name = unicodedata.normalize("NFC", clean(text, MAX_NAME // 2 - 4))
    return name if normalize(name) else ""


def unique(name: str, taken: Names) -> str:
    candidate, number = name, 1
    while taken.find(candidate):
        number += 1
        candidate = f"{name} {number}"
    taken.add(candidate)
    return candidate


def listing(names: list[str] | dict[str, Any], most: int = 12) -> str:
    shown = list(dict.fromkeys(names))
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if shown[most:] else "")


class Furniture:
    """Matches a foreign name to a stock kind by its ending, where both languages put the noun."""

    def __init__(self, language: str) -> None:
        self.kinds = stock_kinds(language)
        self.language = language
        self._stock = kind_names(self.kinds)
        for kind in self.kinds:
            for ending in word_list(__package__, f"ending.{kind}", "wording"):
                self._stock.add(ending, kind)
        self._unknown = Names("kind")
        self._matched: dict[str, str] = {}

    def kind_of(self, name: str) -> Kind:
        text = normalize(name)
        for start in (found.start() for found in re.finditer(r"\b\w|[^\x00-\x7f]", text)):
            ending = text[start:]
            if stock := self._stock.find(ending) or self._stock.find(ending.removesuffix("s")):
                if normalize(self.kinds[stock].label) != text:
                    self._matched[name] = self.kinds[stock].label
                return self.kinds[stock]
        if not self._unknown.find(name):
            self._unknown.add(name)
            self.kinds[name] = curiosity(name, self.language)
        return self.kinds[self._unknown.find(name)]

    def notes(self) -> list[str]:
        notes = []
        if self._matched:
            pairs = [f"{name} → {label}" for name, label in self._matched.items()]
            notes.append(f"Matched to stock kinds: {listing(pairs, 60)}.")
        if unknown := list(self._unknown):
            notes.append(f"Unknown, and kept as things to look at: {listing(unknown)}.")
        return notes


def made_reachable(world: World, notes: list[str]) -> World:
    """Stand everyone on the main stretch of floor, and let boxed-in objects be used from it."""
    reach = Reach(world)
    if not reach.zones:
        raise InputError(f'"{world.name}" has no free tile to stand on.')
    sizes = [sum(end - start for _, start, end in zone) for zone in reach.zones]
    main = sizes.index(max(sizes))

    def nearest(tile: Tile) -> Tile:
        for radius in range(_SEARCH_RADIUS):
            for dx in range(-radius, radius + 1):
                for dy in (abs(dx) - radius, radius - abs(dx)):
                    if reach.zone_at[near := (tile[0] + dx, tile[1] + dy)] == main:
                        return near
        return next(tiles_of(reach.zones[main]))

    people, things, moved, boxed = [], [], [], []
    for person in world.characters:
        if person.starts_at and reach.zone_at[person.starts_at] != main:
            moved.append(person.name)
            person = replace(person, starts_at=nearest(person.starts_at))
        people.append(person)
    for thing in world.objects:
        if main not in reach.sides(thing) and not is_scenery(world.kinds[thing.kind]):
            boxed.append(f"{thing.name} in {thing.place}")
            thing = replace(thing, use_from=())
            if main not in reach.sides(thing):
                thing = replace(thing, use_from=(nearest(thing.tiles[0]),))
        things.append(thing)
    if moved:
        notes.append(f"Moved off furniture or walls to the nearest free tile: {listing(moved)}.")
    if boxed:
        notes.append(f"Boxed in, so now used from the nearest free tile: {listing(boxed)}.")
    return replace(world, characters=tuple(people), objects=tuple(things))


def numbered(world: World) -> World:
    """Order and number the objects as loading the saved plan will."""
    in_plan = drawable(world)
    drawn = set(map(id, in_plan))
    counts: Counter[str] = Counter()
    ordered = []
    for thing in (*in_plan, *(thing for thing in world.objects if id(thing) not in drawn)):
        stem = slug(thing.kind)
        counts[stem] += 1
        ordered.append(replace(thing, id=f"{stem}-{counts[stem]}"))
    return replace(world, objects=tuple(ordered))
