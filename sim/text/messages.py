"""Wording that lives in data files: one `<language>.toml` per language in a package's folder."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any


class MessageCatalog:
    """Templates by dotted key. A list in the file holds variants of one phrase."""

    def __init__(self, phrases: dict[str, tuple[str, ...]]) -> None:
        self._phrases = phrases

    def __contains__(self, key: str) -> bool:
        return key in self._phrases

    def __iter__(self) -> Iterator[str]:
        return iter(self._phrases)

    def overridden(self, phrases: Mapping[str, tuple[str, ...]]) -> "MessageCatalog":
        return MessageCatalog({**self._phrases, **phrases}) if phrases else self

    def get(self, key: str, default: str) -> str:
        return self._phrases.get(key, (default,))[0]

    def variants(self, key: str) -> tuple[str, ...]:
        return self._phrases[key]

    def say(self, key: str, pick: int = 0, /, **fields: object) -> str:
        """Fill in a template; `pick` chooses among its variants. Field values stay plain text."""
        variants = self._phrases[key]
        return variants[pick % len(variants)].format_map(fields)

    def join(self, parts: Iterable[str]) -> str:
        """A list in running text, by the file's `list.comma` and `list.and`."""
        *head, last = list(parts) or [""]
        return self.say("list.comma").join(head) + self.say("list.and") + last if head else last


def base_code(language: str) -> str:
    """`zh` for `zh-CN`."""
    return language.partition("-")[0].lower()


@cache
def load_messages(package: str, language: str, folder: str = "wording") -> MessageCatalog:
    """The phrases of `language`, or the English ones where the package has none for it."""
    root = files(package) / folder
    file = root / f"{base_code(language)}.toml"
    source = file if file.is_file() else root / "en.toml"
    return MessageCatalog(_flatten(tomllib.loads(source.read_text(encoding="utf-8"))))


@cache
def word_list(package: str, key: str, folder: str = "lexicon") -> tuple[str, ...]:
    """The words under a key in every language, since texts mix them. `_` joins a phrase's words."""
    names = sorted(file.name for file in (files(package) / folder).iterdir())
    books = (load_messages(package, name[:-5], folder) for name in names if name.endswith(".toml"))
    return tuple(word.replace("_", " ") for book in books for word in book.get(key, "").split())


def _flatten(table: dict[str, Any], prefix: str = "") -> dict[str, tuple[str, ...]]:
    flat: dict[str, tuple[str, ...]] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = (value,) if isinstance(value, str) else tuple(value)
    return flat
