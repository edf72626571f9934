"""Whether to accept an invitation, and whether then to go."""

from __future__ import annotations

from agentlife.sim.engine.questions.types import KnownOccasion
from agentlife.sim.minds.builtin.context import Outlook

_ACCEPTS_FROM = 0.5
_GOES_FROM = 0.6


def _pulls(outlook: Outlook, occasion: KnownOccasion) -> dict[str, float]:
    """What draws this person to the occasion, or keeps them from it."""
    clock, persona = outlook.brief.clock, outlook.brief.persona
    starts = clock.minute_of_day(occasion.start)
    usual = [
        block
        for block in outlook.brief.blocks
        if 0 <= starts - clock.minute_of_day(block.start) < clock.minutes(block.end - block.start)
    ]
    busy = any(b.action == "work" and not outlook.within(b.place, occasion.place) for b in usual)
    clash = any(
        other.stance == "going" and other.start < occasion.end and occasion.start < other.end
        for other in outlook.brief.occasions
        if other.name != occasion.name
    )
    asleep = (starts - persona.wakes) % 1440 >= (persona.sleeps - persona.wakes) % 1440 - 30
    return {
        "host": outlook.fondness(occasion.host) / 130 + 0.4 * outlook.at_home(occasion.place),
        "interest": 0.6 * outlook.interest(occasion.description or occasion.name)[0],
        "company": 0.25 * outlook.profile.sociable,
        "busy": -0.35 * busy - 0.8 * clash - 0.8 * asleep,
    }


def _keenness(outlook: Outlook, occasion: KnownOccasion) -> float:
    whim = 0.6 * outlook.settled("occasion", occasion.name)
    return 0.15 + whim + sum(_pulls(outlook, occasion).values())


def accepts(outlook: Outlook, occasion: KnownOccasion) -> bool:
    if occasion.host == outlook.name or occasion.stance != "heard":
        return occasion.stance != "declined"
    return _keenness(outlook, occasion) >= _ACCEPTS_FROM


def reason(outlook: Outlook, occasion: KnownOccasion) -> str:
    """The strongest pull towards the answer given: host, interest, company or busy."""
    pulls = _pulls(outlook, occasion)
    choose = max if accepts(outlook, occasion) else min
    return choose(pulls, key=lambda name: pulls[name])


def means_to_go(outlook: Outlook, occasion: KnownOccasion) -> bool:
    """Saying yes is easier than going, so the lukewarm accept and stay at home."""
    if occasion.host == outlook.name:
        return True
    resolve = 0.1 * outlook.profile.diligent + 0.3 * (outlook.settled("mood", occasion.name) - 0.5)
    return accepts(outlook, occasion) and _keenness(outlook, occasion) + resolve >= _GOES_FROM
