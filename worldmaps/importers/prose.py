"""Facts drawn from the English prose of a Generative Agents persona."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from agentlife.sim.text.sentences import sentences
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Occasion
from agentlife.worldmaps.text import normalize
from agentlife.worldmaps.times import parse_datetime, parse_time_of_day

_TIME = r"(\d{1,2}(?::\d\d)? ?[ap]\.?m|\d{1,2}:\d\d|midnight|noon)"
_BEDTIME = r"(?:to bed|to sleep|sleeps)"
_RISING = r"(?:a?wakes?|gets up|rises)"
_DATE = r"((?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]* \d{1,2})(?:st|nd|rd|th)?"
_GATHERING = r"\ban? ((?:[\w'’-]+ ){0,3}(?:party|meeting|gathering|concert|dinner|festival|show))\b"
_HABIT = re.compile(r"\b(every ?day|daily|every (morning|evening|night)|often|usually)\b", re.I)


def facts(text: str, name: str) -> list[str]:
    """Its sentences, each able to stand alone."""
    return [re.sub(r"^S?[Hh]e\b", lambda _: name, sentence) for sentence in sentences(text)]


def habits(text: str) -> list[str]:
    return [sentence for sentence in sentences(text) if _HABIT.search(sentence)]


def waking_hours(lifestyle: str) -> tuple[int | None, int | None]:
    wakes, sleeps = _time_after(_RISING, lifestyle), _time_after(_BEDTIME, lifestyle)
    hours = re.search(r"sleeps for (?:about )?(\d\d?) hours", lifestyle)
    if wakes is None and sleeps is not None and hours:
        wakes = (sleeps + 60 * int(hours[1])) % (24 * 60)
    return wakes, sleeps


def _time_after(cue: str, text: str) -> int | None:
    if found := re.search(rf"{cue}[a-z ]{{1,24}}?{_TIME}", text, re.I):
        with suppress(InputError):
            return parse_time_of_day(found[1])
    return None


def job(learned: str) -> str:
    """`cafe owner`, from "She is a cafe owner of Hobbs Cafe who ..."."""
    found = re.search(r"\b(?:is|works as) (?:an?|the) ([^.,;]{3,200})", learned)
    return re.split(r" (?:who|at|and|with|that|of(?= [A-Z]))\b", found[1])[0] if found else ""


def interests(learned: str) -> tuple[str, ...]:
    cue = r"(?:passionate about|interested in|studying|loves|enjoys|likes)"
    found = re.findall(rf"\b{cue} (?!to )([^.,;]{{3,60}}?)(?= and | who |[.,;]|$)", learned)
    return tuple(dict.fromkeys(found))


def goals(currently: str, name: str) -> tuple[str, ...]:
    """What they are in the middle of: "Writing a paper", from "Klaus is writing a paper"."""
    subject = rf"(?:{re.escape(name)}|{re.escape(name.split()[0])}|He|She|They)"
    found = (
        re.fullmatch(rf"{subject} (?:is|are) (?:also |currently )?((?!living)\w+ing\b.*)", sentence)
        for sentence in sentences(currently)
    )
    return tuple(match[1][0].upper() + match[1][1:] for match in found if match)


def place_named(text: str, places: Mapping[tuple[str, str], str]) -> str:
    """The first building that the text names; one of its rooms, if that is named too."""
    text = normalize(text)
    buildings = [
        (text.find(short), sector)
        for sector, room in places
        if not room and (short := normalize(sector).removeprefix("the ")) in text
    ]
    if not buildings:
        return ""
    first = min(buildings)[1]
    for (sector, room), name in places.items():
        if sector == first and room and re.search(rf"\b{re.escape(normalize(room))}\b", text):
            return name
    return places[first, ""]


def occasion(
    currently: str, host: str, places: Mapping[tuple[str, str], str], now: datetime
) -> Occasion | None:
    """A gathering that they are planning, if its place, day and hour are all given."""
    what = re.search(rf"\b(?:plann|host|organi[sz]|throw)ing\b.{{0,30}}?{_GATHERING}", currently)
    if not what:
        return None
    rest = currently[what.end() :]
    day = re.search(rf"{_DATE}(?:,? (\d{{4}}))?,? (?:at|from) {_TIME}", rest, re.I)
    until = re.search(rf"from {_TIME} (?:to|until) {_TIME}", rest, re.I)
    if not day or not (place := place_named(rest, places)):
        return None
    try:
        start = parse_datetime(f"{day[1]} {day[2] or now.year} {day[3]}")
        end = parse_datetime(until[2], start) if until else start + timedelta(hours=2)
    except (InputError, OverflowError):
        return None
    return Occasion(what[1], host, place, start, end) if now <= start < end else None
