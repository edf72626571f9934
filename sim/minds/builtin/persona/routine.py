"""Reading times, places and doings out of a routine written in plain words."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from agentlife.sim.minds.builtin.cues import cued, first_cued
from agentlife.sim.text import grammar
from agentlife.sim.text.sentences import clauses

MEALS = ("breakfast", "lunch", "dinner")

_PARTS = {"dawn": 6 * 60, "morning": 9 * 60, "noon": 12 * 60, "afternoon": 14 * 60}
_PARTS |= {"evening": 19 * 60, "night": 21 * 60}
_LANDMARKS = {"breakfast": "8:00", "lunch": "12:30", "dinner": "19:00", "supper": "19:00"}
_LANDMARKS |= {"early afternoon": "13:30", "dusk": "18:00", "dark": "18:00", "late": "22:30"}
_LANDMARKS |= {"the light goes": "17:30", "late morning": "10:30", "the afternoon": "14:00"}
_LANDMARK = re.compile(rf"\b(until|till|after|from) ({'|'.join(reversed(_LANDMARKS))})\b")
_COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBERS = {word: n for n, word in enumerate([*_COUNTS, "eleven", "twelve"], 1)}
_NUMBERS |= {word: n for n, word in enumerate([*"一二三四五六七八九十", "十一", "十二"], 1)}
_NUMBERS |= {"两": 2, "an": 1, "noon": 12, "midday": 12, "midnight": 24}
_NUMBER = rf"\d{{1,2}}|{'|'.join(sorted(_NUMBERS, key=lambda word: (-len(word), word)))}"
_TIME = re.compile(
    rf"(?:\b(?P<lead>at|around|about|by|from|until|till|to|between|and|after) (?:about |around )?"
    rf"|(?P<dash>[-–到至])|(?<![\w:])(?=\d\d?(?::\d| ?[ap]m))|(?=(?:{_NUMBER})[点:]))"
    rf"(?P<hour>{_NUMBER})(?:[:.](?P<minute>\d\d)|点(?P<half>半)?)?(?: ?(?P<noon>[ap])\.?m\b)?"
    rf"(?: o'clock)?(?![a-z\d])(?! hours?)",
    re.IGNORECASE,
)
_LENGTH = re.compile(
    rf"(?:spends? |for )?(?:at least |about )?({_NUMBER})(?: hours?(?: a day)?|个?小时|个时辰)"
)
_FILLER = re.compile(
    r"\b(?:just about |almost )?(?:every ?(?:day|morning|afternoon|evening|night)|daily|usually"
    r"|always|often|most \w+s|first|afterwards|all (?:morning|afternoon|evening)"
    r"|(?:early |late )?in the (?:morning|afternoon|evening)s?"
    r"|at (?:night|dawn|dusk)|all day|at which point|then|spends? \w+ (?:day|morning|evening)s"
    r"|(?:after|before) (?:work|lunch|dinner|supper|breakfast|school|dawn))\b"
    r"|^(?:mornings|afternoons|evenings)\b"
    r"|每天|每日|天不亮|天亮|清晨|清早|一早|早上|上午|中午|晌午|午后|下午|傍晚|黄昏|晚上|入夜|夜里|白天|常常",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Custom:
    """One thing that someone does most days. Times are minutes after midnight."""

    text: str
    what: str  # without the times: "walking by the river"
    start: int | None = None
    end: int | None = None
    minutes: int = 0
    exact: bool = False
    meal: str = ""  # one of MEALS, or `any`


@lru_cache(maxsize=2048)
def customs(routine: str, name: str) -> tuple[Custom, ...]:
    found: list[Custom] = []
    for clause in clauses(routine)[:24]:
        for part in _split_on_verbs(clause):
            if cued("routine.sleep", part):
                continue
            custom = _read(part, name)
            last = found[-1] if found else None
            if last and last.exact and not last.end and custom.end and custom.start is None:
                found[-1] = replace(last, text=f"{last.text} {part}", end=custom.end)
            elif not cued("routine.close", part) or custom.exact:
                found.append(custom)
    return tuple(found)


def _split_on_verbs(clause: str) -> list[str]:
    parts = [""]
    for piece in clause.split(" and "):
        verb = piece.partition(" ")[0]
        if parts[-1] and verb.endswith("s") and grammar.starts_with_verb(verb):
            parts.append(piece)
        else:
            parts[-1] += f" and {piece}" if parts[-1] else piece
    return parts


def _read(written: str, name: str) -> Custom:
    text = _LANDMARK.sub(_in_figures, written)
    text = re.sub(rf"half past ({_NUMBER})", lambda hit: f"{_count(hit[1])}:30", text)
    part = first_cued("daypart", tuple(_PARTS), text)
    meal = first_cued("meal", (*MEALS, "any"), text)
    late = part in ("afternoon", "evening", "night") or meal == "dinner"
    start = end = None
    for hit in _TIME.finditer(text):
        minute = _minute(hit, late, early=part in ("dawn", "morning") or meal == "breakfast")
        closes = (hit["lead"] or "").lower() in ("until", "till") or start is not None
        if closes:
            end = minute + 720 if minute <= (start or 8 * 60) else minute
        else:
            start = minute
    length = _LENGTH.search(text)
    minutes = _count(length[1]) * (120 if "时辰" in length[0] else 60) if length else 0
    what = " ".join(_FILLER.sub("", _TIME.sub("", _LENGTH.sub("", text))).split())
    what = grammar.predicate(what, name) if what else ""
    what = re.sub("^去", "在", what)
    return Custom(
        text=written,
        what=grammar.observed(grammar.gerund(what)) if grammar.is_verb_phrase(what) else what,
        start=_PARTS.get(part) if start is None else start,
        end=end,
        minutes=minutes or 6 * 60 * cued("routine.all_day", text),
        exact=start is not None,
        meal=meal,
    )


def _in_figures(hit: re.Match[str]) -> str:
    hour, minute = map(int, _LANDMARKS[hit[2]].split(":"))
    return f"{hit[1]} {hour + (hit[1] == 'after')}:{minute:02}"


def _count(word: str) -> int:
    return int(word) if word.isdigit() else _NUMBERS[word.lower()]


def _minute(hit: re.Match[str], late: bool, early: bool) -> int:
    hour, half = _count(hit["hour"]), (hit["noon"] or "").lower()
    if half:
        hour = hour % 12 + 12 * (half == "p")
    elif hour < 12 and not early and (late or (hour < 5 and not hit["minute"])):
        hour += 12
    return hour * 60 + (30 if hit["half"] else int(hit["minute"] or 0))
