"""Telling a worldmap from what has to be imported, without loading the importers."""

import re
from pathlib import Path

from agentlife.worldmaps.casts.card_files import unpacked_text
from agentlife.worldmaps.files import unfenced

JSON = re.compile(r"\s*(\{|\[\s*[{\]])")
TABLES = (".csv", ".tsv")


def worldmap_text(path: Path) -> str | None:
    """The text of a worldmap, or None for a path that has to be imported."""
    if not path.exists() or path.is_dir() or path.suffix.lower() in TABLES:
        return None
    text = unfenced(unpacked_text(path))
    return None if JSON.match(text) else text
