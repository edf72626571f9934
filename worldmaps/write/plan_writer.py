"""Drawing a world's objects back into its plan, with a glyph for each sort."""

import string
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from agentlife.worldmaps.model import Tile, World, WorldObject
from agentlife.worldmaps.names import slug
from agentlife.worldmaps.parse.areas import beside
from agentlife.worldmaps.parse.floor_plan import NAME_OF_TERRAIN, Shape, grounds
from agentlife.worldmaps.parse.rooms import PlaceMap

Fields = dict[str, object]

# After ASCII come Latin, Greek and Cyrillic letters, which are one cell wide, and then Han.
_LETTERS = (range(0xC0, 0x17F), range(0x391, 0x3CA), range(0x410, 0x450), range(0x4E00, 0x9FA0))


class PlanWriter:
    """`listed` holds the objects that a plan cannot show, such as one that lies on another."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._where = PlaceMap(world.plan, {place.name: place for place in world.places})
        self._glyphs: dict[str, list[str]] = {}
        self._glyph_at: dict[Tile, str] = {}
        self._spare = _spare_glyphs()
        self.legend: dict[str, Fields] = {}

        drawn = drawable(world)
        numbered = _numbered_in_order(drawn, {thing.id for thing in world.objects})
        guessed = grounds(self._rows({t: "x" for o in drawn for t in o.tiles}), _shapes(drawn), {})
        shown = []
        for thing in drawn:
            fields = self.fields(thing, with_id=thing.id not in numbered)
            x, y = thing.tiles[0]
            if any(guessed[y][x] != world.plan[y][x] for x, y in thing.tiles):
                fields["on"] = NAME_OF_TERRAIN[world.plan[y][x]]
            if glyph := self._glyph_for(thing, fields):
                self._glyph_at.update(dict.fromkeys(thing.tiles, glyph))
                shown.append(thing.id)
        in_plan = set(shown)
        self.rows = self._rows(self._glyph_at)
        self.listed = [thing for thing in world.objects if thing.id not in in_plan]
        self.order = shown + [thing.id for thing in self.listed]

    def fields(self, thing: WorldObject, with_id: bool = True) -> Fields:
        """What has to be said of an object, its tiles aside."""
        kind = self._world.kinds[thing.kind]
        optional: tuple[tuple[str, object, object], ...] = (
            ("id", thing.id if with_id else "", ""),
            ("name", thing.name, kind.label),
            ("owner", thing.owners if thing.co_owners else thing.owner, ""),
            ("state", thing.state, "ok"),
            ("blocks", thing.blocks, kind.blocks),
            ("attributes", thing.attributes, {}),
            ("use_from", thing.use_from, ()),
            ("place", thing.place, self._where.place_of(thing.tiles)),
        )
        return {"kind": thing.kind} | {k: value for k, value, usual in optional if value != usual}

    def _glyph_for(self, thing: WorldObject, fields: Fields) -> str:
        """One that means these fields, and that no object beside this one has."""
        touching = {self._glyph_at.get(near) for tile in thing.tiles for near in beside(tile)}
        known = self._glyphs.setdefault(repr(fields), [])
        for glyph in known:
            if glyph not in touching:
                return glyph
        words = slug(thing.kind).split("-")[::-1]
        letters = "".join(word[0] for word in words) + words[0][1:]
        initials = [case for c in letters if c.isascii() for case in (c.upper(), c)]
        glyph = next((c for c in chain(initials, self._spare) if c not in self.legend), "")
        if glyph:
            known.append(glyph)
            self.legend[glyph] = fields
        return glyph

    def _rows(self, glyphs: dict[Tile, str]) -> list[str]:
        rows = [list(row) for row in self._world.plan]
        for (x, y), glyph in glyphs.items():
            rows[y][x] = glyph
        return ["".join(row) for row in rows]


def drawable(world: World) -> list[WorldObject]:
    """The objects that glyphs can show, in reading order."""
    plan, covered, drawn = world.plan, set[Tile](), []
    for thing in sorted(world.objects, key=lambda thing: not thing.blocks):
        if (
            thing.state != "removed"
            and covered.isdisjoint(thing.tiles)
            and len({plan[y][x] for x, y in thing.tiles}) == 1
            and thing.tiles == _in_one_piece(thing.tiles)
        ):
            covered.update(thing.tiles)
            drawn.append(thing)
    return sorted(drawn, key=lambda thing: thing.tiles[0][::-1])


def _shapes(things: list[WorldObject]) -> list[Shape]:
    return [Shape("x", thing.tiles) for thing in things]


def _in_one_piece(tiles: tuple[Tile, ...]) -> tuple[Tile, ...]:
    """The tiles that are joined to the first, in reading order."""
    left, joined = set(tiles[1:]), [tiles[0]]
    for tile in joined:
        joined += left.intersection(beside(tile))
        left.difference_update(beside(tile))
    return tuple(sorted(set(joined), key=lambda tile: tile[::-1]))


def _numbered_in_order(drawn: list[WorldObject], ids: set[str]) -> set[str]:
    """The ids that loading would give anyway, if all the others are spelt out."""
    waiting = {thing.id for thing in drawn}
    counts: Counter[str] = Counter()
    numbered = set()
    for thing in drawn:
        stem = slug(thing.kind)
        while (expected := f"{stem}-{counts[stem] + 1}") in ids and expected not in waiting:
            counts[stem] += 1
        waiting.discard(thing.id)
        if thing.id == expected:
            numbered.add(thing.id)
    return numbered


def _spare_glyphs() -> Iterator[str]:
    yield from string.digits + string.ascii_letters[::-1] + "@$%&*!?^<>/;:"
    yield from (chr(code) for codes in _LETTERS for code in codes if chr(code).isalpha())
