"""What the residents of a world can get to."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from agentlife.worldmaps.model import WALKABLE, Character, Tile, World, WorldObject
from agentlife.worldmaps.parse.areas import Layer, areas, beside, runs_of
from agentlife.worldmaps.parse.places import outwards


class Reach:
    """Zones are the connected stretches of free tiles. Locked doors count as open."""

    def __init__(self, world: World) -> None:
        free = str.maketrans(dict.fromkeys(WALKABLE, "o"))
        rows = [list(row.translate(free)) for row in world.plan]
        for thing in world.objects:
            if thing.blocks and thing.state != "removed":
                for x, y in thing.tiles:
                    rows[y][x] = "x"
        self.zones = areas(["".join(row) for row in rows], "o+")
        self.zone_at = Layer(world.plan, self.zones)
        places = {place.name: place for place in world.places}
        self.by_place: dict[str, Counter[int]] = defaultdict(Counter)
        for place in world.places:
            zones: Counter[int] = Counter()
            for y, start, end in runs_of(place.rects):
                zones.update(self.zone_at.rows[y][start:end])
            del zones[-1]
            for name in outwards(place.name, places):
                self.by_place[name].update(zones)

    def zone_of(self, person: Character) -> int:
        if person.starts_at and self.zone_at[person.starts_at] >= 0:
            return self.zone_at[person.starts_at]
        zones = self.by_place[person.starts_in or person.home]
        return max(zones, key=zones.__getitem__, default=-1)

    def sides(self, thing: WorldObject) -> set[int]:
        """The zones from which an object can be used."""
        tiles: Iterable[Tile] = thing.use_from or (
            near for tile in thing.tiles for near in (tile, *beside(tile))
        )
        return {self.zone_at[tile] for tile in tiles} - {-1}
