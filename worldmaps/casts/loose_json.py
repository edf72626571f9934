"""Values from other tools' JSON, where a field may be missing, null, a text or a list."""

from typing import Any

from agentlife.worldmaps.casts.vocabulary import as_text
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.limits import MAX_NAME, MAX_NESTING
from agentlife.worldmaps.text import normalize

MOST_ITEMS = 2_000


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def texts(value: Any, depth: int = 0) -> list[str]:
    """Every text and number in it, however they are nested."""
    if isinstance(value, dict | list) and depth < MAX_NESTING:
        parts = value.values() if isinstance(value, dict) else value
        return [text for part in parts for text in texts(part, depth + 1)][:MOST_ITEMS]
    plain = isinstance(value, str | float) or (type(value) is int and value.bit_length() < 64)
    return [text] if plain and (text := as_text(str(value))) else []


def name_in(data: dict[str, Any], source: str) -> str:
    name = as_text(" ".join(texts(data.get("name"))), MAX_NAME // 2)
    if not normalize(name):
        raise InputError(f"{source}: this character has no `name`.")
    return name
