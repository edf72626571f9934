"""Finding a map's places in prose, which often spells them a little differently."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from agentlife.sim.text.languages import language_of
from agentlife.sim.text.words import mentions, terms
from agentlife.worldmaps.casts.vocabulary import cue
from agentlife.worldmaps.importers.town_plan import TownPlan
from agentlife.worldmaps.text import normalize

_WORD = re.compile(r"\w+(?:['’]\w+)?|&")
_COUNTERS = ("cafe counter", "bar counter", "shop counter")
_LONGEST_NAME = 8  # in words
# A name of four Chinese characters with one of them wrong is as near as this.
_NEAR, _NEAR_UNSPACED = 0.84, 0.75


class PlaceFinder:
    def __init__(self, plan: TownPlan) -> None:
        self._names = names = plan.names
        self._buildings = {sector: _key(sector) for sector, room in names if sector and not room}
        self._public = [sector for sector in self._buildings if sector not in plan.dwellings]
        building_of = {name: sector for (sector, _), name in names.items()}
        signs = [(sector, room or sector) for sector, room in names]
        signs += ((building_of[t.place], t.name) for t in plan.things if t.kind in _COUNTERS)
        self._signs = [(b, _roots(sign)) for b, sign in signs if b in self._public]

    def corrected(self, text: str) -> tuple[str, dict[str, str]]:
        """The text with the map's names in place of near misses, and what was changed to what."""
        guesses = sorted(self._guesses(text), reverse=True)
        taken, changes = list[tuple[int, int]](), {}
        for likeness, _, start, end, building in guesses:
            if not any(start < after and before < end for before, after in taken):
                taken.append((start, end))
                if likeness < 1 and building in self._public:
                    changes[text[start:end]] = re.sub("(?i)^the ", "", building)
        pattern = "|".join(
            map(
                re.escape, (text[slice(*span)] for span in sorted(taken, key=lambda s: s[0] - s[1]))
            )
        )
        return re.sub(pattern, lambda hit: changes.get(hit[0], hit[0]), text), changes

    def _guesses(self, text: str) -> Iterator[tuple[float, int, int, int, str]]:
        spans, spaced = _spans(text), bool(language_of(text).word_gap)
        for n, (start, _) in enumerate(spans):
            initial = normalize(text[start])
            for building, key in self._buildings.items():
                for _, end in spans[n : n + _LONGEST_NAME] if key.startswith(initial) else ():
                    written = text[start:end]
                    typed = normalize(written)
                    if typed == key:
                        yield 1, len(key), start, end, building
                    elif spaced and not (written[0].isupper() and written.split()[-1][0].isupper()):
                        continue
                    elif not re.search("[,.;，。；]", written.replace("St.", "")):
                        likeness = SequenceMatcher(None, typed, key).ratio()
                        if likeness >= (_NEAR if spaced else _NEAR_UNSPACED) and len(typed) > 3:
                            yield likeness, len(key), start, end, building
                        elif self._shortens(typed) == [building]:
                            yield 0.5, len(typed), start, end, building

    def _shortens(self, typed: str) -> list[str]:
        """The buildings whose names start with these two or more words."""
        count = len(typed.split())
        starts = {name: " ".join(self._buildings[name].split()[:count]) for name in self._public}
        near = (
            b for b, start in starts.items() if SequenceMatcher(None, typed, start).ratio() > 0.9
        )
        return list(near) if count > 1 else []

    def building_in(self, text: str, but: str = "") -> str:
        """The first that the text names, other than `but`."""
        folded = normalize(text)
        named = [
            (folded.find(key), -len(key), building)
            for building, key in self._buildings.items()
            if mentions(text, building)
        ]
        own = self._buildings.get(but, "")
        within = range(at := folded.find(own), at + len(own)) if own and own in folded else ()
        return next((building for at, _, building in sorted(named) if at not in within), "")

    def building_like(self, text: str) -> str:
        """The one public building that the text suggests, as "cafe owner" or "the pub" does."""
        wanted = _roots(text)
        found = {building for building, sign in self._signs if wanted & sign}
        return found.pop() if len(found) == 1 else ""

    def place(self, building: str, text: str) -> str:
        """The building or, if the text names one, a room of it."""
        rooms = (
            name
            for (b, room), name in self._names.items()
            if b == building and mentions(text, room)
        )
        return next(rooms, self._names[building, ""]) if building else ""

    def unknown(self, text: str) -> list[str]:
        """What the text gives as a place's name, but the map does not have."""
        named = re.findall(cue("proper_place", text), text)
        rooms = [room for _, room in self._names]
        return [
            name
            for name in named
            if not self.building_in(name) and not any(_key(name) == _key(room) for room in rooms)
        ]


def _key(name: str) -> str:
    return normalize(name).removeprefix("the ")


def _roots(text: str) -> set[str]:
    """Cut short, so that `grocer` meets `grocery`, and `pharmacist` meets `pharmacy`."""
    return {term[:6] for term in terms(text)}


def _spans(text: str) -> list[tuple[int, int]]:
    spans = []
    for run in _WORD.finditer(text):
        at = run.start()
        for word in language_of(run[0]).segment(run[0]):
            spans.append((at, at := at + len(word)))
    return spans
