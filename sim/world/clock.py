"""Simulated time: ticks, and the dates they stand for."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import lru_cache

from agentlife.worldmaps.model import Record

MINUTES_A_DAY = 24 * 60


@lru_cache(maxsize=256)
def _after(start: datetime, seconds: int) -> datetime:
    return start + timedelta(seconds=seconds)


class Clock(Record):
    start: datetime
    tick_seconds: int = 10

    def time(self, tick: int) -> datetime:
        return _after(self.start, tick * self.tick_seconds)

    def tick_at(self, time: datetime) -> int:
        """The first tick at or after `time`."""
        return -(-int((time - self.start).total_seconds()) // self.tick_seconds)

    def ticks(self, minutes: int) -> int:
        """How many ticks last at least `minutes`."""
        return -(-minutes * 60 // self.tick_seconds)

    def minutes(self, ticks: int) -> int:
        return ticks * self.tick_seconds // 60

    def turns_a_minute(self, tick: int) -> bool:
        """Whether a minute has just been completed, since the start or on the clock's face."""
        seconds = tick * self.tick_seconds
        return min(seconds % 60, (seconds + self.start.second) % 60) < self.tick_seconds

    def minute_of_day(self, tick: int) -> int:
        return self._second_of_day(tick) // 60

    def next_at(self, minute_of_day: int, tick: int) -> int:
        """The first tick from `tick` on at which the clock has just reached `minute_of_day`."""
        wait = (minute_of_day * 60 - self._second_of_day(tick)) % (MINUTES_A_DAY * 60)
        return tick - (-wait // self.tick_seconds)

    def variables(self, tick: int) -> Mapping[str, int]:
        """The time as conditions read it. Monday and the first day are both 1."""
        return _variables(self.start, tick * self.tick_seconds)

    def hhmm(self, tick: int) -> str:
        return "{:02}:{:02}".format(*divmod(self.minute_of_day(tick), 60))

    def _second_of_day(self, tick: int) -> int:
        offset = self.start.hour * 3600 + self.start.minute * 60 + self.start.second
        return (offset + tick * self.tick_seconds) % (MINUTES_A_DAY * 60)


@lru_cache(maxsize=64)
def _variables(start: datetime, seconds: int) -> Mapping[str, int]:
    time = _after(start, seconds)
    day = (time.date() - start.date()).days + 1
    return {"hour": time.hour, "weekday": time.isoweekday(), "day": day, "month": time.month}
