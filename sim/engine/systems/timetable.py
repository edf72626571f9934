"""Someone's week as the engine keeps it: what is fixed when and where, and when they sleep."""

from dataclasses import dataclass

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text.schedules.marks import EVERY_DAY, WEEKDAYS
from agentlife.sim.text.words import mentions
from agentlife.sim.world.clock import MINUTES_A_DAY as DAY
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Commitment
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.limits import MAX_NAME
from agentlife.worldmaps.model import TRAVEL_MINUTES, Character
from agentlife.worldmaps.parse.places import SERVING
from agentlife.worldmaps.text import clean

_HOUR = 60
_EARLY_TO_BED, _EARLY_TO_RISE, _GETTING_READY = 45, 20, 20
_SLEEP, _SCHOOL_AGE = 7 * _HOUR, range(5, 18)
# The usual start and length of what has no hours of its own.
_USUAL = {"work": (9 * _HOUR, 8 * _HOUR), "school": (8 * _HOUR + 45, 6 * _HOUR + 15)}
_OUTING = 11 * _HOUR, 90
_UNSAID = Character("")
_CHILD_BEDTIME = 19 * _HOUR + 30  # up to the age of five, and a quarter of an hour later each year
# Fields of work that need no workplace.
DONE_AT_HOME = frozenset(("", "computing", "writing", "art", "music", "study", "craft", "office"))


@dataclass(frozen=True, slots=True)
class Week:
    """Times are minutes after the midnight of each weekday, and run on past the next one."""

    commitments: tuple[Commitment, ...]
    nights: tuple[tuple[int, int], ...]  # by weekday: going to bed, and getting up again


def week_of(ctx: EngineContext, agent: Agent) -> Week:
    key = "week", agent.name
    if key not in ctx.derived:
        fixed = tuple(_settled(ctx, agent, each) for each in _with_defaults(ctx, agent))
        ctx.derived[key] = Week(fixed, tuple(_night(ctx, agent, fixed, d) for d in EVERY_DAY))
    week: Week = ctx.derived[key]
    return week


def workdays(ctx: EngineContext, agent: Agent) -> tuple[int, ...]:
    """The days of a job for which none are given. A shop, a cafe or a bar is open all week."""
    workplace = ctx.state.places.get(agent.persona.works_at)
    if workplace is None:
        return WEEKDAYS
    serves = any(t.kind in SERVING for t in ctx.objects_in(*ctx.space.family(workplace.name)))
    return workplace.days or (EVERY_DAY if workplace.hours or serves else WEEKDAYS)


def general_outside(ctx: EngineContext) -> str:
    """Where whatever has no place of its own happens."""
    name = ctx.words.say("away.outside")
    while name in ctx.state.places and not ctx.state.places[name].away:
        name = ctx.words.say("away.further", name=name)
    return name


def night(ctx: EngineContext, agent: Agent, tick: int) -> tuple[int, int]:
    """The ticks of going to bed and getting up, for the night that is under way or comes next."""
    weekday, minute = _waking_day(ctx, agent, tick)
    midnight = ctx.clock.next_at(0, tick + 1) - ctx.clock.ticks(DAY * (1 + minute // DAY))
    bed, rise = week_of(ctx, agent).nights[weekday]
    return midnight + ctx.clock.ticks(bed), midnight + ctx.clock.ticks(rise)


def past_bedtime(ctx: EngineContext, agent: Agent, tick: int) -> int:
    """In minutes, which are below 0 during the day."""
    weekday, minute = _waking_day(ctx, agent, tick)
    return minute - week_of(ctx, agent).nights[weekday][0]


def is_bedtime(ctx: EngineContext, agent: Agent, tick: int) -> bool:
    return past_bedtime(ctx, agent, tick) >= -_EARLY_TO_BED


def morning(ctx: EngineContext, agent: Agent, tick: int) -> int:
    """The tick at which the next bedtime, or the present one, ends."""
    return night(ctx, agent, tick)[1] - ctx.clock.ticks(_EARLY_TO_RISE)


def hours_today(ctx: EngineContext, agent: Agent, tick: int) -> tuple[int, int]:
    """When the agent gets up and goes to bed on the day that it is living, as times of day."""
    weekday, nights = _waking_day(ctx, agent, tick)[0], week_of(ctx, agent).nights
    return nights[weekday - 1][1] % DAY, nights[weekday][0] % DAY


def minutes_up(ctx: EngineContext, agent: Agent, tick: int) -> int:
    """Since the last bedtime ended."""
    weekday, minute = _waking_day(ctx, agent, tick)
    return minute - (week_of(ctx, agent).nights[weekday - 1][1] - DAY - _EARLY_TO_RISE)


def today(ctx: EngineContext, agent: Agent, tick: int) -> tuple[Commitment, ...]:
    """What is fixed between getting up and going to bed, timed from the midnight before."""
    week, weekday = week_of(ctx, agent), _waking_day(ctx, agent, tick)[0]
    found = []
    for days_on in (0, 1):
        after, before = (week.nights[weekday - 1][0] - DAY, week.nights[weekday][0])
        for each in week.commitments:
            if (weekday + days_on) % 7 not in each.days:
                continue
            if each.start is None:
                found += [each] * (not days_on)
            elif after <= (start := each.start + days_on * DAY) < before:
                end = None if each.end is None else each.end + days_on * DAY
                found.append(replace(each, start=start, end=end))
    return tuple(each for each in found if not _is_shirked(agent, each, tick))


def commitment_at(
    ctx: EngineContext, agent: Agent, tick: int, *, early: bool = False
) -> Commitment | None:
    """The one with fixed hours that is on. With `early`, also one that it is time to leave for."""
    due = expected_at(ctx, agent, tick, early=early)
    return None if due and _is_shirked(agent, due, tick) else due


def _is_shirked(agent: Agent, commitment: Commitment, tick: int) -> bool:
    duty = bool(agent.wishes) and commitment.kind in _USUAL
    return duty and any(wish.kind == "day_off" for wish in agent.heeds(tick))


def expected_at(
    ctx: EngineContext, agent: Agent, tick: int, *, early: bool = False
) -> Commitment | None:
    """The same, whether or not the agent means to keep it."""
    time = ctx.clock.time(tick)
    minute, weekday = time.hour * _HOUR + time.minute, time.weekday()
    for each in week_of(ctx, agent).commitments:
        if each.start is not None and each.end is not None and each.kind != "meal":
            lead = _travel(ctx, each) + _GETTING_READY if early else 0
            days_on, since = divmod(minute - each.start + lead, DAY)
            if (weekday + days_on) % 7 in each.days and since < each.end - each.start + lead:
                return each
    return None


def is_due_out(ctx: EngineContext, agent: Agent, tick: int) -> bool:
    """Whether the agent should be somewhere other than at home, or on the way there."""
    due = commitment_at(ctx, agent, tick + ctx.clock.ticks(TRAVEL_MINUTES))
    due = due or commitment_at(ctx, agent, tick)
    rooms = household_of(ctx.state, agent.name).rooms
    return due is not None and due.kind != "other" and bool(due.place) and due.place not in rooms


def _waking_day(ctx: EngineContext, agent: Agent, tick: int) -> tuple[int, int]:
    """The weekday on which the agent last got up, and the minutes since its midnight."""
    time, nights = ctx.clock.time(tick), week_of(ctx, agent).nights
    weekday, minute = time.weekday(), time.hour * _HOUR + time.minute
    if minute + DAY < nights[weekday - 1][1] - _EARLY_TO_RISE:
        return (weekday - 1) % 7, minute + DAY
    if minute >= nights[weekday][1] - _EARLY_TO_RISE:
        return (weekday + 1) % 7, minute - DAY
    return weekday, minute


def _travel(ctx: EngineContext, commitment: Commitment) -> int:
    place = ctx.state.places.get(commitment.place)
    return place.travel if place else TRAVEL_MINUTES * commitment.away


def _with_defaults(ctx: EngineContext, agent: Agent) -> list[Commitment]:
    persona, profile = agent.persona, agent.profile
    fixed = [each for each in profile.timetable if each.kind not in ("wake", "sleep")]
    if profile.is_animal:
        return []
    if profile.stage not in ("child", "teen"):
        # A grown-up's studies are their work.
        fixed = [replace(each, kind="work") if each.kind == "school" else each for each in fixed]
    if any(each.kind in ("work", "school") for each in fixed):
        return fixed
    workplace = ctx.state.places.get(persona.works_at)
    if profile.stage in ("child", "teen") and persona.age in _SCHOOL_AGE and not profile.occupation:
        fixed.append(Commitment("school", days=WEEKDAYS))
    elif profile.occupation:
        opens, closes = workplace.hours if workplace and workplace.hours else (None, None)
        fixed.append(Commitment("work", "", workdays(ctx, agent), opens, closes))
    return fixed


def _settled(ctx: EngineContext, agent: Agent, commitment: Commitment) -> Commitment:
    """With the place at which it is kept and, if that is off the map, with all its hours."""
    place = _place(ctx, agent, commitment)
    known = ctx.state.places.get(place)
    away = known.away if known else bool(place)
    start, end = commitment.start, commitment.end
    if away or commitment.kind == "school":
        usual, length = _USUAL.get(commitment.kind, _OUTING)
        length = commitment.minutes or (_HOUR if commitment.kind == "meal" else length)
        if commitment.kind != "meal" or start is not None:
            start = start if start is not None else usual if end is None else (end - length) % DAY
            end = start + length if end is None else end
    if start is not None and end is not None:
        end = start + ((end - start) % DAY or DAY // 2)
    return replace(commitment, place=place, away=away, start=start, end=end)


def _place(ctx: EngineContext, agent: Agent, commitment: Commitment) -> str:
    """It is "" for what can be done anywhere."""
    kind, works_at = commitment.kind, agent.persona.works_at
    if commitment.place in ctx.state.places and not (works_at and commitment.away):
        return commitment.place
    if kind in _USUAL and works_at:
        return works_at if commitment.away or kind == "school" or works_at in ctx.space.away else ""
    if commitment.away and commitment.place:
        return clean(commitment.place, MAX_NAME)
    if kind == "school":
        return ctx.words.say("away.school")
    from_home = any(mentions(commitment.what, word) for word in ctx.words.variants("away.home"))
    if kind == "work" and (commitment.away or (not from_home and _needs_a_workplace(ctx, agent))):
        return ctx.words.say("away.work", name=agent.name)
    return general_outside(ctx) if commitment.away else ""


def _needs_a_workplace(ctx: EngineContext, agent: Agent) -> bool:
    """Whether the map is mostly the agent's home, and the job cannot be done there."""
    rooms = household_of(ctx.state, agent.name).rooms
    furnished = {place for place in ctx.space.objects_in if place not in ctx.space.away}
    mostly_home = len(furnished & rooms) >= 2 * len(furnished - rooms)
    return agent.profile.field not in DONE_AT_HOME and bool(rooms) and mostly_home


def _night(
    ctx: EngineContext, agent: Agent, fixed: tuple[Commitment, ...], weekday: int
) -> tuple[int, int]:
    """The usual hours, moved out of the way of a late or an early shift."""
    tomorrow = (weekday + 1) % 7
    wakes, wakes_next = (_stated(agent, "wake", day) for day in (weekday, tomorrow))
    bed = wakes + ((_stated(agent, "sleep", weekday) - wakes) % DAY or DAY)
    rise = max(DAY + wakes_next, bed + _HOUR)
    shifts = sorted(
        (
            each.start + days_on * DAY - _travel(ctx, each),
            each.end + days_on * DAY + _travel(ctx, each),
        )
        for each in fixed
        for days_on in (0, 1)
        if each.kind in _USUAL or (each.away and not each.loose)
        if each.start is not None and each.end is not None
        if (weekday + days_on) % 7 in each.days
    )
    free_from = 0
    for leaves, back in shifts:
        if leaves <= bed + 2 * _HOUR and back > bed:
            bed = back + _HOUR
            rise = max(rise, bed + _SLEEP)
        elif bed < leaves < rise + _GETTING_READY:
            rise = leaves - _EARLY_TO_BED
            bed = max(free_from, min(bed, rise - _SLEEP))
        free_from = back + _HOUR
    return bed, max(rise, bed + _HOUR)


def _stated(agent: Agent, kind: str, weekday: int) -> int:
    """When the persona wakes or goes to bed on a weekday. A later entry beats an earlier one."""
    persona = agent.persona
    time = persona.wakes if kind == "wake" else persona.sleeps
    if kind == "sleep" and time == _UNSAID.sleeps and agent.profile.stage == "child":
        time = _CHILD_BEDTIME + 15 * max(0, (persona.age or 8) - 5)
    for each in agent.profile.timetable:
        if each.kind == kind and weekday in each.days and each.start is not None:
            time = each.start
        elif kind == "wake" and each.kind == "sleep" and each.end is not None:
            overnight = each.start is not None and each.end < each.start
            time = each.end if (weekday - overnight) % 7 in each.days else time
    return time
