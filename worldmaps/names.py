"""Looking a name up as people type it, and suggesting the nearest one."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice

from agentlife.worldmaps.text import normalize

_MOST_COMPARED = 2_000


class Names:
    """The names of one sort of thing, such as "place"."""

    def __init__(self, noun: str, names: Iterable[str] = ()) -> None:
        self.noun = noun
        self._names: dict[str, str] = {}
        for name in names:
            self.add(name)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(self._names.values()))

    def add(self, name: str, means: str = "") -> None:
        if normalize(name):
            self._names[normalize(name)] = means or name

    def find(self, typed: str) -> str:
        """The name as it was declared, or "" if there is none like it."""
        return self._names.get(normalize(typed), "")

    def nearest(self, typed: str, cutoff: float = 0.6) -> str:
        wanted, known = normalize(typed), list(islice(self._names, _MOST_COMPARED))
        close = get_close_matches(wanted, known, 1, cutoff)
        if not close and cutoff <= 0.6:
            close = [name for name in known if wanted in name.split() or name in wanted.split()]
        return self._names[close[0]] if close else ""

    def suggest(self, typed: str, otherwise: str = "") -> str:
        """A way to mend a name that was not found."""
        if near := self.nearest(typed):
            return f'Did you mean "{near}"?'
        if otherwise:
            return otherwise
        some = list(islice(self, 25))
        if not some:
            return f"Declare that {self.noun} first."
        return f"Choose from: {', '.join(some[:24])}{', …' if len(some) > 24 else '.'}"


def slug(name: str, separator: str = "-") -> str:
    """A name as it stands in an id: `Old Piano` is `old-piano`."""
    return separator.join(re.findall(r"[^\W_]+", normalize(name).replace("'", ""))) or "object"


def secret_id(owner: str, number: int) -> str:
    """The id of the claim that a character's secret becomes. The first is number 0."""
    return f"{slug(owner)}-secret" + (f"-{number + 1}" if number else "")
