"""A day as quarter hours to be filled."""

from collections.abc import Sequence
from itertools import groupby

from agentlife.sim.minds.builtin.planning.activity_matching import Pursuit
from agentlife.sim.world.clock import MINUTES_A_DAY, Clock
from agentlife.sim.world.records import Block

SLOT = 15
MEALS = ("breakfast", "lunch", "dinner")


def with_block(blocks: Sequence[Block], new: Block) -> tuple[Block, ...]:
    """A plan from one more block on, with room made for it."""
    later = (block for block in blocks if block.end > new.end)
    return (
        new,
        *(Block(max(b.start, new.end), b.end, b.what, b.place, b.action, b.goal) for b in later),
    )


class DaySlots:
    """From tick `start` to tick `end`. Other times are minutes after the midnight before waking."""

    def __init__(self, clock: Clock, start: int, end: int, wakes: int) -> None:
        self.clock, self.start, self.end = clock, start, end
        self.now = clock.minute_of_day(start)
        if self.now < wakes - 6 * 60:
            self.now += MINUTES_A_DAY
        self.first = round(self.now / SLOT) * SLOT
        count = -(-(self.now + clock.minutes(end - start) - self.first) // SLOT)
        self.slots: list[Pursuit | None] = [None] * max(1, count)
        self.last = self.first + SLOT * len(self.slots)

    def is_open(self, place: str, start: int, end: int) -> bool:
        return True

    def put(self, pursuit: Pursuit, start: int, end: int) -> None:
        """Take whichever of these slots are free."""
        for slot in range(max(0, (start - self.first) // SLOT), (end - self.first) // SLOT):
            minute = self.first + slot * SLOT
            free = slot < len(self.slots) and self.slots[slot] is None
            if free and self.is_open(pursuit.place, minute, minute + SLOT):
                self.slots[slot] = pursuit

    def fit(self, pursuit: Pursuit, near: int, minutes: int, slack: int) -> int:
        """Take the free stretch that is nearest to `near`, and give its end; or else `near`."""
        length = max(1, -(-minutes // SLOT))
        wanted = (near - self.first) // SLOT
        shifts = sorted(range(-slack // SLOT, slack // SLOT + 1), key=lambda n: (abs(n), -n))
        for slot in (wanted + shift for shift in shifts):
            start = self.first + slot * SLOT
            free = slot >= 0 and self.slots[slot : slot + length] == [None] * length
            if free and self.is_open(pursuit.place, start, start + length * SLOT):
                self.slots[slot : slot + length] = [pursuit] * length
                return self.first + (slot + length) * SLOT
        return near

    def minute(self, tick: int) -> int:
        return self.now + self.clock.minutes(tick - self.start)

    def blocks(self) -> tuple[Block, ...]:
        blocks, minute = [], self.first
        for pursuit, run in groupby(self.slots):
            start, minute = minute, minute + SLOT * len(list(run))
            ticks = [min(self.end, self._tick(time)) for time in (start, minute)]
            if pursuit and ticks[0] < ticks[1]:
                what, place, action = pursuit.what, pursuit.place, pursuit.action
                blocks.append(Block(ticks[0], ticks[1], what, place, action, pursuit.goal))
        return tuple(blocks)

    def _tick(self, minute: int) -> int:
        if minute <= max(self.now, self.first):
            return self.start
        return self.clock.next_at(minute % MINUTES_A_DAY, self.start + 1)
