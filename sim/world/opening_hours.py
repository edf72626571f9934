"""When a place is open."""

from agentlife.sim.world.clock import MINUTES_A_DAY


def minutes_open(
    hours: tuple[int, int] | None, days: tuple[int, ...], weekday: int, minute: int
) -> int:
    """For how much longer, at `minute` after that weekday's midnight; 0 if it is closed."""
    opens, closes = hours or (0, 0)
    length = (closes - opens) % MINUTES_A_DAY or MINUTES_A_DAY
    days_on, since = divmod(minute - opens, MINUTES_A_DAY)
    opened = not days or (weekday + days_on) % 7 in days
    return max(0, length - since) if opened else 0
