"""File names as people type them."""

import os
from itertools import islice
from pathlib import Path

_WORLD_FILES = (".toml", ".json")
_MOST = 2000


def unquoted(typed: str) -> str:
    """Without the quotes that dragging a file into a terminal adds."""
    return typed.strip().strip("'\"")


def expand(typed: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(unquoted(typed))))


def matching_paths(typed: str) -> list[str]:
    """The folders and worldmaps whose paths start as `typed` does."""
    start = typed.rpartition("/")[2]
    folder = typed.removesuffix(start)
    try:
        with os.scandir(expand(folder)) as entries:
            return sorted(
                folder + entry.name + "/" * entry.is_dir()
                for entry in islice(entries, _MOST)
                if entry.name.startswith(start)
                and (start or not entry.name.startswith("."))
                and (entry.is_dir() or entry.name.lower().endswith(_WORLD_FILES))
            )
    except (OSError, ValueError):
        return []


async def suggest_paths(typed: str) -> list[str]:
    return matching_paths(typed)
