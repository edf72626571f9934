"""Whether to accept an invitation, and whether then to go."""

from agentlife.sim.engine.questions.types import KnownOccasion
from agentlife.sim.minds.builtin.context import MindContext

_ACCEPTS_FROM = 0.5
_GOES_FROM = 0.6
_CLOSE = 0.3


def _pulls(ctx: MindContext, occasion: KnownOccasion) -> dict[str, float]:
    """What draws this person to the occasion, or keeps them from it."""
    clock, persona = ctx.brief.clock, ctx.brief.persona
    starts = clock.minute_of_day(occasion.start)
    usual = [
        block
        for block in ctx.brief.blocks
        if 0 <= starts - clock.minute_of_day(block.start) < clock.minutes(block.end - block.start)
    ]
    busy = any(b.action == "work" and not ctx.within(b.place, occasion.place) for b in usual)
    clash = any(
        other.stance == "going" and other.start < occasion.end and occasion.start < other.end
        for other in ctx.brief.occasions
        if other.name != occasion.name
    )
    asleep = (starts - persona.wakes) % 1440 >= (persona.sleeps - persona.wakes) % 1440 - 30
    avoided = any((w.kind, w.subject) == ("avoid_person", occasion.host) for w in ctx.brief.wishes)
    bed = 0.8 if ctx.brief.doer == "adult" else 3.0  # a child has no say in its bedtime
    return {
        "host": ctx.fondness(occasion.host) / 130 + 0.4 * ctx.at_home(occasion.place) - 2 * avoided,
        "interest": 0.6 * ctx.interest(occasion.description or occasion.name)[0],
        "company": 0.25 * ctx.profile.sociable,
        "busy": -(1.0 if occasion.private else 0.35) * busy - 3.0 * clash - bed * asleep,
    }


def _keenness(ctx: MindContext, occasion: KnownOccasion) -> float:
    whim = 0.6 * ctx.settled("occasion", occasion.name)
    if occasion.private:
        whim = 0.05 + 0.6 * ctx.settled("occasion", occasion.start) + ctx.brief.mood / 300
    return 0.15 + whim + sum(_pulls(ctx, occasion).values())


def accepts(ctx: MindContext, occasion: KnownOccasion) -> bool:
    if occasion.host == ctx.name or occasion.stance != "heard":
        return occasion.stance != "declined"
    return ctx.rsvps.get(occasion.name, _keenness(ctx, occasion) >= _ACCEPTS_FROM)


def answer_aloud(ctx: MindContext, occasion: KnownOccasion) -> bool:
    if occasion.stance == "heard":
        ctx.rsvps[occasion.name] = ctx.is_moved(_keenness(ctx, occasion) - _ACCEPTS_FROM, _CLOSE)
    return accepts(ctx, occasion)


def reason(ctx: MindContext, occasion: KnownOccasion) -> str:
    """The strongest pull towards the answer given: host, interest, company or busy."""
    pulls = _pulls(ctx, occasion)
    choose = max if accepts(ctx, occasion) else min
    return choose(pulls, key=lambda name: pulls[name])


def means_to_go(ctx: MindContext, occasion: KnownOccasion) -> bool:
    """Saying yes is easier than going, so the lukewarm accept and stay at home."""
    if occasion.host == ctx.name:
        return True
    if occasion.private:
        forgets = ctx.settled("forget", occasion.start) < 0.05 - 0.05 * ctx.profile.diligent
        return accepts(ctx, occasion) and not forgets
    resolve = 0.1 * ctx.profile.diligent + 0.3 * (ctx.settled("mood", occasion.name) - 0.5)
    return accepts(ctx, occasion) and _keenness(ctx, occasion) + resolve >= _GOES_FROM
