"""The event behind a feeling. It is looked up for display, and the state never holds it."""

from itertools import islice, takewhile

from agentlife.sim.history.journal import Journal
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Feeling

# A rule that has a line says it on the same tick as its effects.
_AT_ONCE = ("rule_fired", "pending_changed")
_FARTHEST = 2000


def cause_of(journal: Journal, name: str, feeling: Feeling) -> tuple[int, e.Event] | None:
    """With its `seq`. A feeling that renews an earlier one, with no cause of its own, has that
    one's. Failing all else, it is the event in which it was first felt.
    """
    found: tuple[int, e.Event] | None = None
    for seq, felt in journal.events_before(journal.seq_at(feeling.since) + 1, (e.Felt,), name):
        if not isinstance(felt, e.Felt) or felt.feeling.key != feeling.key:
            continue
        if found and felt.feeling.until <= found[1].tick:
            break
        if behind := _behind(journal, seq, felt):
            return behind
        found = seq, felt
    return found


def _behind(journal: Journal, seq: int, felt: e.Felt) -> tuple[int, e.Event] | None:
    """The last line about them that is of the kind it names, or else of that moment."""
    if felt.cause == felt.kind:
        return None
    earlier = journal.events_before(seq, (felt.cause,) if felt.cause else None)
    if felt.cause in ("", *_AT_ONCE):
        earlier = takewhile(lambda pair: pair[1].tick == felt.tick, earlier)
    for pair in islice(earlier, _FARTHEST):
        event = pair[1]
        own = event.agent in (felt.agent, felt.feeling.about) or felt.agent in event.text
        if own and event.text and getattr(event, "object", "") in felt.feeling.key:
            return pair
    return None
