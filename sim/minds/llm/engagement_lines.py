"""What a character has promised or is invited to, and when, as lines of a prompt."""

import re
from itertools import takewhile

from agentlife.sim.engine.questions.types import Brief, KnownOccasion
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.llm.prompt import Prompt
from agentlife.sim.text.words import terms
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Memory, Promise

_WORD_GIVEN_MINUTES, _NOTABLE = 10 * MINUTES_A_DAY, 4


def promise_line(page: Prompt, brief: Brief, promise: Promise) -> str:
    mine = promise.by == brief.name
    starts = (each.start for each in brief.occasions if each.name == promise.subject)
    mirror = (promise.to, promise.by, promise.text, "open")
    both = any((p.by, p.to, p.text, p.status) == mirror for p in brief.promises)
    mutual = both and (promise.kind, promise.status) == ("attend", "open")
    start: int | None = next(starts, None)
    undated = promise.undated or (promise.kind == "attend" and start is None)
    status = "undated" if undated and promise.status == "open" else promise.status
    return page.say(
        "promise.mutual"
        if mutual and not undated
        else f"promise.{'mine' if mine else 'theirs'}.{status}",
        name=promise.to if mine else promise.by,
        what=promise.text,
        when=relative_time(page, brief, promise.due if start is None else start),
    )


def undertakings(page: Prompt, brief: Brief, memories: Memories) -> dict[Memory, Memory | None]:
    """A word given in the persona or to an outsider is a promise that only a memory holds.

    Each comes with the deed that has kept it, if one has.
    """
    since = brief.tick - brief.clock.ticks(_WORD_GIVEN_MINUTES)
    known = reversed(memories.of_type("background", "observation", "action"))
    lately = list(takewhile(lambda m: m.tick >= since, known))
    deeds = [m for m in lately if m.topic.startswith("action:") and m.topic != "action:attempt"]
    notable = (m for m in lately if m.importance >= _NOTABLE and m.topic != "promise")
    return {
        word: next((deed for deed in deeds if _keeps(page, deed, word)), None)
        for word in notable
        if page.shows("undertaken", word.text)
    }


def _keeps(page: Prompt, deed: Memory, word: Memory) -> bool:
    """Whether a later attempt that worked, or an action by its very name, is what was undertaken.

    An ordinary step's own words do not count, since to work on a thing is not to finish it.
    """
    *_, undertaken = re.split(page.sign("undertaken"), word.text, flags=re.IGNORECASE)
    attempted, told = deed.topic == "action:attempt:worked", terms(deed.text)
    done = told if attempted else terms(deed.topic.partition(":")[2].replace("_", " "))
    same_matter = len(terms(word.text) & (told | done)) > 1
    return deed.tick > word.tick and same_matter and frozenset() < terms(undertaken) <= done


def occasion_line(page: Prompt, brief: Brief, occasion: KnownOccasion) -> str:
    me = brief.name
    invites = occasion.host == me and not occasion.private
    stance: str = "host" if invites else "came" if occasion.came else occasion.stance
    party = occasion.private and me in (occasion.host, *occasion.guests)
    stance = "agreed" if party and stance == "going" else stance
    return page.say(
        "line.appointment" if party else "line.occasion",
        names=page.listed(name for name in (occasion.host, *occasion.guests) if name != me),
        name=occasion.name,
        host=occasion.host,
        place=occasion.place,
        when=relative_time(page, brief, occasion.start),
        stance=page.say(f"stance.{stance}"),
    )


def relative_time(page: Prompt, brief: Brief, tick: int) -> str:
    clock = brief.clock
    days = (clock.time(tick).date() - clock.time(brief.tick).date()).days
    named = {0: "today", -1: "yesterday", 1: "tomorrow"}
    key = named.get(days, "ago" if days < 0 else "ahead")
    return page.say(f"time.{key}", time=clock.hhmm(tick), days=abs(days))
