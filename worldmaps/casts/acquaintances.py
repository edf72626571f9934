"""Finding, among a world's people, those whom a card or a history names."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from agentlife.sim.text.lexicon import familiar
from agentlife.worldmaps.casts.vocabulary import wording
from agentlife.worldmaps.model import Backstory, Character
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.text import normalize


def by_any_name(people: Iterable[str]) -> Names:
    """People by their full names, and by a first name that only one of them has."""
    people = list(people)
    uses = Counter(normalize(familiar(name)) for name in people)
    names = Names("character")
    for name in people:
        if uses[normalize(familiar(name))] == 1:
            names.add(familiar(name), name)
    for name in people:
        names.add(name)
    return names


def among(person: Character, people: Names) -> Character:
    """With ties to those who live in this world, and only memories of the others."""
    ties, memories = {}, list(person.memories)
    for name, view in person.relationships.items():
        if (found := people.find(name)) and found != person.name:
            ties[found] = view
        elif view:
            memories.append(Backstory(wording(view).say("about", name=name, view=view)))
    kinds = {
        people.find(name): kind for name, kind in person.tie_kinds.items() if people.find(name)
    }
    return replace(person, relationships=ties, tie_kinds=kinds, memories=tuple(memories))
