"""Times and dates as people type them."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean, normalize

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY_NAMES = (
    ("monday", "周一", "星期一"), ("tuesday", "周二", "星期二"), ("wednesday", "周三", "星期三"),
    ("thursday", "周四", "星期四"), ("friday", "周五", "星期五"), ("saturday", "周六", "星期六"),
    ("sunday", "周日", "星期日", "星期天", "周天"),
)  # fmt: skip
WEEKDAYS = tuple(names[0][:3] for names in _DAY_NAMES)
_GROUPS_OF_DAYS = dict.fromkeys(("weekdays", "weekday", "工作日"), range(5))
_GROUPS_OF_DAYS |= dict.fromkeys(("weekends", "weekend", "周末"), range(5, 7))
_NAMED = {"noon": "12:00", "midday": "12:00", "midnight": "0:00", "中午": "12:00", "午夜": "0:00"}
_CLOCK = re.compile(
    r"(?P<part>凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里)? ?(?P<hour>\d{1,2})"
    r"(?:[:.h点时](?:(?P<minute>\d\d)分?(?::(?P<second>\d\d)(?:\.\d+)?)?|(?P<half>半))?)?"
    r" ?(?:(?P<meridiem>[ap])\.?m\.?)?(?: ?(?:z|utc|[+-]\d\d:?\d\d))?"
)
_REST = r"(?:(?:t|,? at |,? ?)(?P<rest>.+))?"
_DATES = tuple(
    re.compile(pattern + _REST)
    for pattern in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d{1,2})[-/.月](?P<day>\d{1,2})(?!\d)[日号]?",
        r"(?P<month>[a-z]{3,9})\.? (?P<day>\d{1,2})(?:st|nd|rd|th)?,? (?P<year>\d{4})",
        r"(?P<day>\d{1,2})(?:st|nd|rd|th)?[ -](?P<month>[a-z]{3,9})\.?,?[ -](?P<year>\d{4})",
    )
)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})" + _REST)
_UNTIL = r"\s*(?:[-–—~到至]|\bto\b|\buntil\b|\btill\b)\s*"
_NTH_DAY = re.compile(r"(?:day ?|第)(?P<day>\d{1,4})(?!\d)天?" + _REST)


def parse_time_of_day(value: object) -> int:
    """Minutes after midnight, from `8:00`, `8am`, `晚上8点半`, an hour or a TOML time."""
    return _seconds(value) // 60


def parse_datetime(
    value: object, after: datetime | None = None, *, first_day: datetime | None = None
) -> datetime:
    """A moment on the simulated clock, which has no time zone.

    With `after`, a bare time of day is its next occurrence at or after that moment, and
    `day 2 19:00` counts from `first_day`, which is `after` unless given.
    """
    if isinstance(value, datetime):
        return value.replace(tzinfo=None, microsecond=0)
    if isinstance(value, date):
        return datetime.combine(value, time())
    text = _normal(value)
    try:
        if dated := _date_in(text):
            return dated[0] + timedelta(seconds=_seconds(dated[1] or 0))
        if after and (nth := _NTH_DAY.fullmatch(text)):
            midnight = datetime.combine(first_day or after, time())
            return midnight + timedelta(int(nth["day"]) - 1, _seconds(nth["rest"] or 0))
        if after and _CLOCK.fullmatch(_NAMED.get(text, text)):
            moment = datetime.combine(after, time()) + timedelta(seconds=_seconds(value))
            return moment if moment >= after else moment + timedelta(days=1)
    except (ValueError, OverflowError):
        raise InputError(
            f'"{text}" is not a date in the calendar. Write it as 2026-03-02.'
        ) from None
    raise InputError(f'"{text}" is not a date and time. Write it as "2026-03-02 19:00".')


def parse_weekdays(value: object) -> tuple[int, ...]:
    """Days such as `["mon", "Friday"]`, `"Mon-Fri"` or `"weekends"`, with Monday as 0."""
    days: set[int] = set()
    for part in value if isinstance(value, list) else [value]:
        for typed in filter(None, re.split(r"\s*[,、]\s*", normalize(clean(str(part), 100)))):
            if typed in _GROUPS_OF_DAYS:
                days.update(_GROUPS_OF_DAYS[typed])
                continue
            ends = [_weekday(end) for end in re.split(r"\s*[-–到至]\s*| to | ", typed, maxsplit=1)]
            days.update((ends[0] + n) % 7 for n in range((ends[-1] - ends[0]) % 7 + 1))
    return tuple(sorted(days))


def parse_hours(value: object) -> tuple[int, int]:
    """A stretch of the day, such as `9:00-17:30`, `9am to 5pm` or `["18:00", "2:00"]`."""
    ends = value if isinstance(value, list) else re.split(_UNTIL, _normal(value))
    if len(ends) != 2:
        raise InputError(f'"{_normal(value)}" is not a stretch of time. Write it as "09:00-17:00".')
    opens, closes = map(parse_time_of_day, ends)
    # In "9-5" and "9:00-5:30" the closing time is in the afternoon.
    plain = re.fullmatch(r"[1-9](?:[:.]\d\d|点半?)?", _normal(ends[1]))
    return opens, closes + 12 * 60 * bool(plain and closes < opens < 12 * 60)


def _weekday(typed: str) -> int:
    for number, names in enumerate(_DAY_NAMES):
        if typed in names[1:] or (
            len(typed) >= 2 and names[0].startswith(typed.rstrip("s.") or "?")
        ):
            return number
    raise InputError(f'"{typed}" is not a day of the week. Write {", ".join(WEEKDAYS)}.')


def format_time_of_day(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def format_datetime(moment: datetime) -> str:
    return moment.isoformat(" ", "seconds" if moment.second else "minutes")


def _normal(value: object) -> str:
    return unicodedata.normalize("NFKC", clean(str(value), 60)).lower()


def _date_in(text: str) -> tuple[datetime, str | None] | None:
    for pattern in _DATES:
        if found := pattern.fullmatch(text):
            month = found["month"]
            number = int(month) if month.isdecimal() else _MONTHS.index(month[:3]) + 1
            return datetime(int(found["year"]), number, int(found["day"])), found["rest"]
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups()[:3])
        if first != second and max(first, second) <= 12:
            raise InputError(
                f'"{text}" is ambiguous: the day or the month could come first. '
                f"Write {year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}."
            )
        return datetime(year, min(first, second), max(first, second)), found["rest"]
    return None


def _seconds(value: object) -> int:
    if isinstance(value, time):
        return value.hour * 3600 + value.minute * 60 + value.second
    text = _normal(value)
    found = None if isinstance(value, float) else _CLOCK.fullmatch(_NAMED.get(text, text))
    if found:
        hour, second = int(found["hour"]), int(found["second"] or 0)
        minute = 30 if found["half"] else int(found["minute"] or 0)
        if found["meridiem"] == "a" and hour > 12:
            hour = 99
        elif hour <= 12:
            hour = _on_24_hour_clock(hour, found["meridiem"] or found["part"])
        if minute < 60 and second < 60 and (hour < 24 or (hour, minute) == (24, 0)):
            return hour % 24 * 3600 + minute * 60 + second
    raise InputError(f'"{text}" is not a time of day. Write it as "08:00" or "8am".')


def _on_24_hour_clock(hour: int, part: str | None) -> int:
    if part in ("a", "凌晨"):
        return hour % 12
    if part in ("晚上", "夜里") and hour % 12 < 5:
        return hour % 12
    if part in ("p", "下午", "傍晚", "晚上", "夜里") or (part == "中午" and hour < 3):
        return hour % 12 + 12
    return hour
