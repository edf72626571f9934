"""Reading a character from a file, in whichever format it is."""

from pathlib import Path
from typing import Any

from agentlife.worldmaps.casts import containers
from agentlife.worldmaps.casts.card import Card, from_card_data
from agentlife.worldmaps.casts.character_card import from_character_card, is_character_card
from agentlife.worldmaps.casts.other_formats import (
    refuse_known_binary,
    refuse_known_json,
    refuse_yaml_card,
)
from agentlife.worldmaps.casts.tinytroupe import from_tinytroupe, is_tinytroupe
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import decode, parse_json, read_bytes, unfenced

_READ = "Cards of agentlife-tui, Character Cards V1 to V3 and TinyTroupe personas are read."


def read_card(path: Path | str) -> Card:
    text = unpacked_text(path)
    if unfenced(text).lstrip()[:1] not in ("{", "[", "/"):
        raise InputError(f"{path} is not a character card: it is not JSON, PNG or charx. {_READ}")
    if card := card_in(parse_json(text, str(path)), str(path)):
        return card
    raise InputError(f"{path} is JSON, but not a character card. {_READ}")


def unpacked_text(path: Path | str) -> str:
    """A file's text or, for a PNG image or a charx archive, that of the card in it."""
    data, source = read_bytes(path), str(path)
    if data.startswith(containers.PNG):
        data = containers.from_png(data, source)
    elif data.startswith(containers.ZIP):
        data = containers.from_charx(data, source) or data
    refuse_known_binary(data, source)
    text = decode(data, source)
    refuse_yaml_card(unfenced(text), source)
    return text


def card_in(data: Any, source: str) -> Card | None:
    """None for JSON of no format that is known."""
    if not isinstance(data, dict):
        return None
    if is_tinytroupe(data):
        return from_tinytroupe(data, source)
    if not is_character_card(data, surely=True):
        refuse_known_json(data, source)
        if isinstance(data.get("persona"), dict):
            return from_card_data(data, source)
    return from_character_card(data, source) if is_character_card(data) else None
