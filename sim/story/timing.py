"""The words that place a sentence in time."""

from agentlife.sim.story.finder import Step
from agentlife.sim.story.prose import Writer
from agentlife.sim.world.clock import Clock

_PARTS_OF_DAY = ((5, "night"), (12, "morning"), (18, "afternoon"), (22, "evening"), (24, "night"))


class Timing:
    def __init__(self, writer: Writer, clock: Clock, first: int, last: int) -> None:
        self._writer, self._clock, self._first, self._last = writer, clock, first, last
        self.next_day = writer.words.say("lead.next_day")

    def when(self, group: list[Step], previous: list[Step] | None) -> str:
        """When it was, as seen from the sentence before."""
        say, time = self._writer.words.say, self._clock.time(group[0].tick)
        long = self._clock.minutes(self._last - self._first) >= 8 * 24 * 60
        dated = long or (self._clock.time(self._last) - time).days >= 7
        day, end = (self._writer.day(step.tick, dated=dated) for step in (group[0], group[-1]))
        if span := self.days(group[0], group[-1]):
            return say("lead.between" if span > 1 else "lead.both", day=day, end=end)
        if previous is None or self.days(previous[0], previous[-1]):
            return say("lead.on", day=day)
        if days := self.days(previous[0], group[0]):
            return self.next_day if days == 1 else say("lead.on", day=day)
        now, then, last = (self.part_of_day(s) for s in (group[0], previous[-1], group[-1]))
        return say("lead.same_day") if now != last else "" if now == then else say(f"lead.{now}")

    def days(self, earlier: Step, later: Step) -> int:
        return (self._clock.time(later.tick).date() - self._clock.time(earlier.tick).date()).days

    def part_of_day(self, step: Step) -> str:
        return next(part for hour, part in _PARTS_OF_DAY if self._clock.time(step.tick).hour < hour)
