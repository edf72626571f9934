"""Reading what a goal or a wish asks for, by the patterns in `intents/<language>.toml`."""

import re
from datetime import datetime, time, timedelta
from functools import cache

from agentlife.sim.text.languages import language_of
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.normalize import normalize
from agentlife.sim.text.schedules import timed_clauses

_MORNING, _EVENING, _FRIDAY, _SUNDAY, _FURTHEST_DAYS = 9 * 60, 21 * 60, 4, 6, 365
_DAWN, _MEALS_END = 7 * 60, {"breakfast": 11 * 60, "lunch": 15 * 60, "dinner": _EVENING}
_PARTS_END = {"forenoon": 12 * 60, "dusk": 18 * 60}
_MEALTIME, _TEATIME = timedelta(hours=5), timedelta(hours=16)
_STRETCHES = ("week", "weekend", "next_week", "month")
_AT_ONCE = 3  # the hours that are allowed for it
_SPANS = {"minutes": 1, "hours": 60, "double_hours": 120}


@cache
def _pattern(key: str, code: str) -> re.Pattern[str]:
    source = load_messages("agentlife.sim.text", code, "intents").get(key, "(?!)")
    return re.compile(source.replace("\n", ""), re.IGNORECASE)


def found(key: str, text: str) -> re.Match[str] | None:
    return _pattern(key, language_of(text).code).search(normalize(text))


def replaced(key: str, text: str, new: str = "") -> str:
    """The text, with its capitals, and with `new` in place of what the pattern finds."""
    return _pattern(key, language_of(text).code).sub(lambda _: new, text).strip()


def as_own(text: str) -> str:
    """What is said to somebody, as they would say it: `your bed` becomes `my bed`."""
    language = language_of(text)
    book = load_messages("agentlife.sim.text", language.code, "intents")
    words = dict(pair.split(":") for pair in book.say("wish.own").split())
    edge = r"\b" if language.word_gap else ""
    pattern = f"{edge}(?:{'|'.join(words)}){edge}"
    return re.sub(pattern, lambda hit: words.get(hit[0].lower(), hit[0]), text, flags=re.IGNORECASE)


def number_in(text: str) -> int:
    """The first number, in digits or in words such as `two hundred`, or else 0."""
    if digits := re.search(r"\d[\d,]{0,10}", text):
        return int(digits[0].replace(",", ""))
    language = language_of(text)
    book = load_messages("agentlife.sim.text", language.code, "intents")
    words = dict(pair.split(":") for pair in book.say("number.words").split())
    total = units = 0
    for word in normalize(text).split() if language.word_gap else text:
        if (value := int(words.get(word, 0))) >= 10:
            total, units = total + (units or 1) * value, 0
        elif value:
            units = value
        elif total or units:
            break
    return total + units


def days_in(text: str) -> int:
    """How many days the words speak of, as in `two days off`, or else 0."""
    span = found("time.span", text)
    return number_in(span[1]) if span else 7 * bool(found("time.week_long", text))


def deadline(text: str, now: datetime) -> datetime | None:
    """When something is wanted by: `by Friday`, `this week`, `in three days`."""
    clauses = [] if found("time.recurring", text) else timed_clauses(text)
    weekday = next((min(each.days) for each in clauses if len(each.days) == 1), None)
    days = _days_ahead(text, now, weekday)
    if days is None:
        return None
    readings = next((t.readings() for c in clauses if (t := c.start or c.end)), ())
    # `At nine` on another day is in the morning, and `at seven` in the evening.
    by_day = (minute for minute in readings if days and minute > _DAWN)
    stated = next(by_day, readings[-1] if readings else None)
    near = next((60 * each.near + 120 for each in clauses if each.near), None)
    usual = _MORNING if weekday is not None and found("time.before", text) else _EVENING
    minutes = stated or near or usual
    due = datetime.combine(now.date(), time()) + timedelta(days=days, minutes=minutes)
    if due <= now + timedelta(hours=1):
        missed = weekday is not None and minutes != _EVENING
        due = due + timedelta(days=7) if missed else now + timedelta(hours=3)
    return due


def promised_by(text: str, now: datetime) -> datetime | None:
    """When a promise falls due. One that names only an hour or a meal means the next such."""
    for unit, length in _SPANS.items():
        if span := found(f"time.{unit}", text):
            count = 0.5 if found("time.half", span[1]) else number_in(span[1]) or 1
            return now + timedelta(minutes=length * min(count, _FURTHEST_DAYS))
    clauses = [] if found("time.recurring", text) else timed_clauses(text)
    stated = next((t.readings() for c in clauses if (t := c.end or c.start)), ())
    part = next((end for name, end in _PARTS_END.items() if found(f"time.{name}", text)), 0)
    minutes = stated or tuple(filter(None, [meal_ends(text) or part]))
    day = deadline(text, now)
    if not minutes:
        return day or (now + timedelta(hours=_AT_ONCE) if found("time.at_once", text) else None)
    midnight = datetime.combine((day or now).date(), time())
    times = (midnight + timedelta(days=n, minutes=m) for n in (0, 1) for m in _waking(minutes))
    return next(due for due in times if due > now)


def meal_opens(text: str, due: datetime) -> datetime | None:
    """The earliest that a meal can be the promised one: lunch is not `stew tonight`."""
    midnight = datetime.combine((due - timedelta(minutes=1)).date(), time())
    if meal_ends(text):
        return due - _MEALTIME
    if any(found(f"time.{key}", text) for key in ("limit", *_STRETCHES)):
        return None
    if found("time.evening", text):
        return min(midnight + _TEATIME, due - _MEALTIME / 2)
    at_an_hour = any(clause.start or clause.end for clause in timed_clauses(text))
    return due - _MEALTIME / 2 if at_an_hour else midnight


def dated(text: str, now: datetime) -> str:
    """With weekdays for `today` and `tomorrow`, so that the words stay true on another day."""
    language = language_of(text)
    book = load_messages("agentlife.sim.text", language.code, "intents")
    edge = r"\b" if language.word_gap else ""
    for word, ahead, wording in (each.split(":") for each in book.variants("promise.days")):
        day = book.variants("time.weekdays")[(now.weekday() + int(ahead)) % 7]
        named, relative = wording.format(day=day), f"{edge}{word}{edge}"
        alone = f"{book.say('promise.needs_on')}{relative}(?!['’])"
        text = re.sub(alone, book.get("promise.on", "") + named, text, flags=re.IGNORECASE)
        text = re.sub(relative, named, text, flags=re.IGNORECASE)
    return text


def meal_ends(text: str) -> int:
    """The minute of the day by which the meal that the text names is over, or else 0."""
    return next((end for meal, end in _MEALS_END.items() if found(f"time.{meal}", text)), 0)


def _waking(readings: tuple[int, ...]) -> tuple[int, ...]:
    """`At three` is not in the night."""
    return tuple(minute for minute in readings if minute >= _DAWN) or readings


def _days_ahead(text: str, now: datetime, weekday: int | None) -> int | None:
    today = now.weekday()
    if weekday is not None:
        return (weekday - today) % 7
    for key, unit in (("days", 1), ("weeks", 7), ("months", 30)):
        if (span := found(f"time.{key}", text)) and (count := number_in(span[1])):
            return min(_FURTHEST_DAYS, count * unit)
    next_month = (now.replace(day=28) + timedelta(days=4)).replace(day=1)
    named = {
        "tomorrow": 1,
        "today": 0,
        "weekend": _SUNDAY - today,
        "next_week": _FRIDAY + 7 - today,
        "week": (_FRIDAY if today < _FRIDAY - 1 else _SUNDAY) - today,
        "month": (next_month - now).days - 1,
    }
    return next((days for key, days in named.items() if found(f"time.{key}", text)), None)
