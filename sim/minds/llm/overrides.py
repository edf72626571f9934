"""A user's folder of prompt wording: files like the bundled ones, holding only what differs."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from string import Formatter
from typing import Any

from agentlife.sim.minds.llm.prompt import PACKAGE, Wording
from agentlife.sim.text.messages import MessageCatalog, load_messages
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import parse_toml, read_text

_LARGEST = 200_000


def read_overrides(folder: Path) -> Wording:
    """Raises InputError, naming the file and the key."""
    files = sorted(folder.glob("*.[tT][oO][mM][lL]"))
    if not files:
        raise InputError(f"{folder} is not a folder with prompt files, such as en.toml.")
    wording = {}
    for file in files:
        language = file.stem.lower()
        if not re.fullmatch("[a-z]{2,3}", language):
            raise InputError(f"{file}: name a prompt file after its language, like en.toml.")
        bundled = load_messages(PACKAGE, language)
        entries = _entries(parse_toml(read_text(file, _LARGEST), str(file)))
        wording[language] = {key: _checked(file, key, value, bundled) for key, value in entries}
    return wording


def _entries(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _entries(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _checked(file: Path, key: str, value: Any, bundled: MessageCatalog) -> tuple[str, ...]:
    if key not in bundled:
        near = "".join(f" Did you mean {k}?" for k in get_close_matches(key, list(bundled), 1))
        raise InputError(f"{file}: no prompt has the key {key}.{near}")
    usual, texts = bundled.variants(key), tuple(value) if isinstance(value, list) else (value,)
    if len(texts) != len(usual) or not all(isinstance(text, str) for text in texts):
        wanted = "text" if len(usual) == 1 else f"a list of {len(usual)} texts"
        raise InputError(f"{file}: {key} must be {wanted}.")
    try:
        if key.startswith("sign."):
            re.compile(texts[0])
        elif unknown := _blanks(texts) - _blanks(usual):
            known = ", ".join(sorted(_blanks(usual))) or "none"
            raise ValueError(f"{min(unknown)} is not one of its blanks ({known})")
    except (ValueError, re.error) as error:
        raise InputError(f"{file}: {key}: {error}.") from None
    return texts


def _blanks(texts: tuple[str, ...]) -> set[str]:
    parts = (part for text in texts for part in Formatter().parse(text))
    return {
        "{" + name + (f"!{how}" if how else "") + (f":{form}" if form else "") + "}"
        for _, name, form, how in parts
        if name is not None
    }
