"""The town that a maze and its personas make, in Generative Agents or its Chinese fork."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace as changed
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.words import names_person
from agentlife.worldmaps.casts import prose
from agentlife.worldmaps.casts.histories import read_history
from agentlife.worldmaps.casts.vocabulary import as_text, main_language
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.common import Furniture, as_name, listing, made_reachable, unique
from agentlife.worldmaps.importers.maze import Maze
from agentlife.worldmaps.importers.residents import Persona, Residents
from agentlife.worldmaps.importers.town_plan import TownPlan
from agentlife.worldmaps.model import Character, World, WorldObject
from agentlife.worldmaps.names import Names


def maze_town(
    maze: Maze,
    personas: Sequence[Persona],
    start: datetime,
    folders: Iterable[Path],
    notes: list[str],
) -> World:
    """Histories are looked for in `folders`."""
    language = main_language(
        "".join(each.learned + each.currently for each in personas) or maze.name
    )
    furniture = Furniture(language)
    plan = TownPlan(maze, furniture, notes)
    notes += furniture.notes()
    residents = Residents(plan, start, notes)
    names, titles, people, occasions = Names("character"), Names("occasion"), [], []
    for persona in personas:
        person, party = residents.read(changed(persona, name=unique(as_name(persona.name), names)))
        people.append(person)
        if party:
            occasions.append(replace(party, name=unique(as_name(party.name), titles)))
    people = _with_history(people, folders, notes)
    everyone = list(names)
    people = [_with_views(person, everyone) for person in people]
    notes.append(
        "Jobs, workplaces, interests and goals are read from the personas' prose. Hours are read "
        "from `routine` when the world starts, and `check --people` shows how. Spawn points, "
        "spatial memory and generated schedules are left behind."
    )
    world = World(
        name=maze.name,
        start=start,
        language=language,
        plan=plan.rows,
        kinds=furniture.kinds,
        places=plan.places,
        objects=_with_owned_beds(plan.things, people),
        characters=tuple(people),
        occasions=tuple(occasions),
    )
    return made_reachable(world, notes)


def _with_history(
    people: list[Character], folders: Iterable[Path], notes: list[str]
) -> list[Character]:
    """A checkout has a history for each size of town, so take the one that fits best."""
    found = []
    for path in sorted(
        {file.resolve() for folder in folders for file in folder.glob("*history*.csv")}
    ):
        try:
            pasts, strangers = read_history(path).shared_among(person.name for person in people)
            found.append((pasts, strangers, path.name))
        except InputError as error:
            notes.append(f"A history is left out: {error}")
    if not found:
        return people
    pasts, strangers, file = max(found, key=lambda each: (len(each[0]), -len(each[1])))
    notes.append(f"{file} gives {sum(map(len, pasts.values()))} memories.")
    if strangers:
        notes.append(f"{file} also names people who do not live here: {listing(strangers)}.")
    if others := [name for _, _, name in found if name != file]:
        notes.append(f"Other histories are left behind: {listing(others)}.")
    return [replace(p, memories=p.memories + pasts.get(p.name, ())) for p in people]


def _with_views(person: Character, everyone: list[str]) -> Character:
    """What they know of one other resident, such as "Nell is my cousin", is their view of them."""
    views = defaultdict(list)
    for memory in person.memories:
        others = (name for name in everyone if name != person.name and not memory.time)
        if (
            len(
                named := [
                    n for n in others if familiar(n) in memory.text and names_person(memory.text, n)
                ]
            )
            == 1
        ):
            views[named.pop()].append(memory.text)
    return replace(person, relationships={k: as_text(prose.joined(*v)) for k, v in views.items()})


def _with_owned_beds(things: list[WorldObject], people: list[Character]) -> tuple[WorldObject, ...]:
    """A room's beds go to those who live in it. Where there are too few, they are shared."""
    residents, beds = defaultdict(list), defaultdict(list)
    for person in people:
        residents[person.home].append(person.name)
    for index, thing in enumerate(things):
        if thing.kind == "bed":
            beds[thing.place].append(index)
    owned = list(things)
    for place, names in residents.items():
        if len(beds[place]) >= len(names):
            for index, name in zip(beds[place], names, strict=False):
                owned[index] = replace(things[index], owner=name)
    return tuple(owned)
