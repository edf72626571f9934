"""Characters, with the cards and histories that they refer to."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from agentlife.worldmaps.casts.acquaintances import among, by_any_name
from agentlife.worldmaps.casts.card_files import read_card
from agentlife.worldmaps.casts.histories import read_history
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import MAX_BYTES
from agentlife.worldmaps.model import Backstory, Character, Commitment, TieKind, World
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.floor_plan import read_tiles
from agentlife.worldmaps.parse.personas import read_persona
from agentlife.worldmaps.parse.profile_keys import keeping_hour
from agentlife.worldmaps.parse.table_reader import Table

T = TypeVar("T")


class Cast:
    """Names come first, since objects have owners; places are settled once they are known."""

    def __init__(self, tables: list[Table], folder: Path | None) -> None:
        self._folder = folder
        self._bytes_left = MAX_BYTES
        self.names = Names("character")
        self.tables: dict[str, Table] = {}
        self._people: list[Character] = []
        for table in tables:
            card = self._attached(table, "card", read_card)
            if "card" not in table:
                table.require("name")
            person = read_persona(table, card.character if card else Character(""))
            if past := self._past(table, person.name):
                person = replace(person, memories=person.memories + past)
            if self.names.find(person.name):
                message = f'Two characters are called "{person.name}".'
                table.error("name", message, "Rename one of them, or add a surname.")
            elif person.name:
                self.names.add(person.name)
                self.tables[person.name] = table
                self._people.append(person)

    def _past(self, table: Table, name: str) -> tuple[Backstory, ...]:
        past = self._attached(table, "history", lambda path: read_history(path).of(name)) or ()
        if past and not any(memory.time for memory in past):
            table.warn("history", "`history`: no dates were found, so it all counts as recent.")
        return past

    def _attached(self, table: Table, key: str, read: Callable[[Path], T]) -> T | None:
        if not (name := table.text(key)):
            return None
        try:
            if self._folder is None:
                raise InputError("only a worldmap that is a file can refer to other files.")
            path = (self._folder / name.replace("\\", "/")).resolve()
            if not path.is_relative_to(self._folder.resolve()):
                raise InputError(f"{name} is outside the worldmap's folder. Copy it in there.")
            if not path.is_file():
                raise InputError(f"there is no file {name} beside the worldmap.")
            self._bytes_left -= path.stat().st_size
            if self._bytes_left < 0:
                raise InputError(f"cards and histories come to over {MAX_BYTES / 1e6:g} MB in all.")
            return read(path)
        except (InputError, OSError, RuntimeError) as error:
            table.error(key, f"`{key}`: {error}")
            return None

    def settle(self, world: World, places: Names) -> tuple[Character, ...]:
        beds: dict[str, str] = {}
        for thing in world.objects:
            if (world.kinds[thing.kind].base or thing.kind) == "bed":
                for owner in thing.owners or ("",):
                    beds.setdefault(owner, thing.place)
        anywhere = next((p.name for p in world.places if p.rects or not (world.plan or p.away)), "")
        people, known = [], by_any_name(self.names)
        for person in self._people:
            table = self.tables[person.name]
            if "card" in table:
                person = _fitted(person, table, world, known)
            for key in ("wakes", "sleeps"):
                person = keeping_hour(person, key) if key in table else person
            home = table.reference("home", places)
            starts_in = table.reference("starts_in", places)
            starts_at = next(iter(read_tiles(table, "starts_at", world.plan)), None)
            if "home" not in table:
                home = beds.get(person.name) or beds.get("", "")
                if not (home or starts_in or starts_at):
                    starts_in = anywhere
            settled = replace(
                person,
                home=home,
                works_at=table.reference("works_at", places),
                starts_in=starts_in,
                starts_at=starts_at,
                relationships=self._ties(person, table),
                tie_kinds=self._tie_kinds(person, table),
                timetable=tuple(_in_world(each, table, places) for each in person.timetable),
            )
            people.append(settled)
            table.finish()
        return tuple(people)

    def _ties(self, person: Character, table: Table) -> dict[str, str]:
        return {
            table.resolve("relationships", name, self.names): view
            for name, view in person.relationships.items()
        }

    def _tie_kinds(self, person: Character, table: Table) -> dict[str, TieKind]:
        return {
            self.names.find(name)
            if name in person.relationships
            else table.resolve("ties", name, self.names): kind
            for name, kind in person.tie_kinds.items()
        }


def _in_world(commitment: Commitment, table: Table, places: Names) -> Commitment:
    if commitment.away or "timetable" not in table:
        return replace(commitment, place=places.find(commitment.place) or commitment.place)
    otherwise = "Add away = true if it is off the map."
    return replace(
        commitment, place=table.resolve("timetable", commitment.place, places, otherwise)
    )


def _fitted(person: Character, table: Table, world: World, people: Names) -> Character:
    """A card comes from elsewhere, so its friends and attributes may not be in this world."""
    typed, attributes = table.table("attributes"), {}
    for name, value in person.attributes.items():
        if name in typed:
            attributes[name] = value
        elif known := world.attributes.get(name):
            attributes[name] = max(known.min, min(known.max, value))
    person = replace(person, attributes=attributes)
    stated = {
        name for key in ("relationships", "ties") for name, _ in table.table(key).entries("-")
    }
    kinds = {n: kind for n, kind in person.tie_kinds.items() if n in stated or people.find(n)}
    person = replace(person, tie_kinds={people.find(n) or n: kind for n, kind in kinds.items()})
    return person if "relationships" in table else among(person, people)
