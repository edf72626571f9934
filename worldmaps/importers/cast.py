"""Character cards and personas, as the residents of a new town."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from agentlife.worldmaps.casts.acquaintances import among, by_any_name
from agentlife.worldmaps.casts.card import Card
from agentlife.worldmaps.casts.card_files import read_card
from agentlife.worldmaps.casts.vocabulary import main_language
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.common import Imported, as_name, unique
from agentlife.worldmaps.importers.new_town import town_for
from agentlife.worldmaps.limits import MAX_CHARACTERS
from agentlife.worldmaps.model import Attribute
from agentlife.worldmaps.names import Names

_SUFFIXES = (".json", ".png", ".charx", ".yaml", ".yml")  # YAML is only named as left out


def import_card_folder(folder: Path) -> Imported | None:
    """None if there is no card in it."""
    paths = [path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in _SUFFIXES]
    if len(paths) > MAX_CHARACTERS:
        raise InputError(f"{folder} has more than {MAX_CHARACTERS:,} cards, which is the limit.")
    cards, notes = [], []
    for path in paths:
        try:
            cards.append(read_card(path))
        except InputError as error:
            notes.append(f"Left out: {error}")
    # A card is often kept both as JSON and as an image.
    distinct = {(card.character.name, card.character.background): card for card in cards}
    return import_cards(list(distinct.values()), folder.resolve().name, notes) if cards else None


def import_cards(cards: Sequence[Card], name: str, notes: list[str]) -> Imported:
    taken = Names("character")
    people = [replace(c.character, name=unique(as_name(c.character.name), taken)) for c in cards]
    known = by_any_name(taken)
    for person, card in zip(people, cards, strict=True):
        notes += (f"{person.name}: {note}" for note in card.notes)
    language = main_language("".join(p.personality + p.background or p.name for p in people))
    world = town_for([among(person, known) for person in people], name, language, notes)
    attributes: dict[str, Attribute] = {}
    for key, value in (pair for person in people for pair in person.attributes.items()):
        lowest = min(value, attributes[key].min if key in attributes else 0)
        attributes[key] = Attribute(key, key.replace("_", " "), min=lowest)
    origin = cards[0].origin if len(cards) == 1 else f"{len(cards)} character cards"
    return Imported(replace(world, attributes=attributes), origin, notes)
