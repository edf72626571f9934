"""A column of dates, in the forms that logs, exports and spreadsheets write."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import normalize
from agentlife.worldmaps.times import parse_datetime

_YEAR_LAST = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d\d)(?!\d)(.*)")
_WEEKDAY = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?(?:星期|周)[一二三四五六日天]"
)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?z?)?")
_PERIOD = re.compile(r"(\d{4})(?:年|[-/年](\d\d?)月?)?|([a-z]{3,9}),? (\d{4})")
_UNIX = re.compile(r"(\d{9,10})(?:\d{3}|\d{6}|\.\d+)?")


class DateColumn:
    """Any one date such as 25/11/2025 settles, for all of them, whether the day comes first."""

    def __init__(self, values: Iterable[str]) -> None:
        found = [hit for value in values if (hit := _YEAR_LAST.fullmatch(_plain(value)))]
        self._day_first = next((hit[0] for hit in found if int(hit[1]) > 12), "")
        self._month_first = next((hit[0] for hit in found if int(hit[2]) > 12), "")

    def read(self, value: str) -> datetime:
        text = _plain(value)
        if hit := _YEAR_LAST.fullmatch(text):
            text = self._ordered(*hit.groups())
        elif hit := _PERIOD.fullmatch(text):
            text = f"{hit[1]}-{hit[2] or 1}-1" if hit[1] else f"1 {hit[3]} {hit[4]}"
        elif hit := _COMPACT.fullmatch(text):
            text = "{}-{}-{} {}:{}:{}".format(*hit.groups("00"))
        elif hit := _UNIX.fullmatch(text):
            return datetime(1970, 1, 1) + timedelta(seconds=int(hit[1]))
        try:
            return parse_datetime(text)
        except InputError:
            if re.search(r"[a-z]{3} .*\d:\d\d:\d\d (?![ap]m)", text):  # as mail and feeds write it
                with suppress(ValueError, OverflowError):
                    return parsedate_to_datetime(text).replace(tzinfo=None)
            raise

    def _ordered(self, first: str, second: str, year: str, rest: str) -> str:
        if len(year) == 2:
            year = str(datetime.strptime(year, "%y").year)
        if bool(self._day_first) == bool(self._month_first):
            return f"{first}/{second}/{year}{rest}"  # refused, unless it can be read only one way
        return (
            f"{year}-{second}-{first}{rest}"
            if self._day_first
            else f"{year}-{first}-{second}{rest}"
        )


def _plain(value: str) -> str:
    return _WEEKDAY.sub(" ", normalize(value[:80])).strip()
