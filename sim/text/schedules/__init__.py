"""The times and days in a routine that is written in plain words."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from agentlife.sim.text.languages import language_of
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.normalize import normalize
from agentlife.sim.text.schedules import chinese, english, marks
from agentlife.sim.text.schedules.marks import Half, Time
from agentlife.sim.text.sentences import bare

_MARKERS = {"en": english.mark, "zh": chinese.mark}


class TimedClause(NamedTuple):
    """A clause, and what it says of time. `words` is what is left of it without that."""

    words: str
    start: Time | None = None
    end: Time | None = None
    days: frozenset[int] = frozenset()
    days_off: frozenset[int] = frozenset()
    days_lead: bool = False  # the days open the clause, and so may govern those after it
    minutes: int = 0
    near: int | None = None  # the hour that `in the evening` suggests


def timed_clauses(sentence: str) -> list[TimedClause]:
    mark = _MARKERS.get(language_of(sentence).code, english.mark)
    marked = mark(marks.RESERVED.sub(" ", bare(sentence)))
    return [each for part in marked.split(marks.BREAK) if part.strip() for each in _read(part)]


def _read(part: str) -> Iterator[TimedClause]:
    """One clause for each span of time, as in `9 to 12 and 2 to 6`."""
    written = re.findall(r"⟦(-?)(\d*)⟧", part)
    length, near = re.search(r"⟪(\d+)⟫", part), re.search(r"⟬(\d+)⟭", part)
    gap = language_of(part).word_gap
    clause = TimedClause(
        " ".join(marks.ANY.sub(gap, part).split()).strip(" .:,"),
        days=frozenset(int(day) for off, days in written if not off for day in days),
        days_off=frozenset(int(day) for off, days in written if off for day in days),
        days_lead=part.lstrip().startswith("⟦"),
        minutes=int(length[1]) if length else 0,
        near=int(near[1]) if near else None,
    )
    spans: list[TimedClause] = []
    for until, hour, minute, half in re.findall(rf"({marks.UNTIL}?)⟨(\d+)/(\d+)/(\w*)⟩", part):
        time = Time(int(hour), int(minute), cast("Half", half))
        if until and spans and spans[-1].end is None:
            spans[-1] = spans[-1]._replace(end=time)
        else:
            spans.append(clause._replace(end=time) if until else clause._replace(start=time))
    yield from spans or [clause]


def says(key: str, words: str) -> bool:
    """Whether the words fit a pattern of `schedules/<language>.toml`, such as `wake`."""
    book = load_messages("agentlife.sim.text", language_of(words).code, "schedules")
    return bool(re.search(book.get(key, "(?!)").replace("\n", ""), normalize(words)))


def word(key: str, language: str) -> str:
    return load_messages("agentlife.sim.text", language, "schedules").say(f"word.{key}")
