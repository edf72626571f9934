"""Threads and recaps. They need only the journal, so they work whether or not the run is live."""

from typing import Any

from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import check_tick
from agentlife.sim.protocol.story import ListThreads, Recap, Recount, Thread
from agentlife.sim.service.context import Context
from agentlife.sim.service.saved import plain
from agentlife.sim.story.cache import finder_of
from agentlife.sim.story.recap import paragraphs, recap
from agentlife.sim.story.templates import phrases
from agentlife.sim.story.threads import threads
from agentlife.worldmaps.errors import InputError


def list_threads(context: Context, request: ListThreads) -> tuple[Thread, ...]:
    tick = context.tick
    with finder_of(context.run.journal) as finder:
        return threads(finder, tick, request.first)


def recount(context: Context, request: Recount) -> Recap:
    tick = context.tick
    return recap_of(context.run.journal, min(request.first, tick), tick, request.words)


def recap_of(
    journal: Journal, first: int = 0, tick: int | None = None, words: int = 0, agent: str = ""
) -> Recap:
    last = journal.tick if tick is None else tick
    check_tick(journal, last)
    if not 0 <= first <= last:
        raise InputError(f"The first tick must be between 0 and {last}.")
    with finder_of(journal) as finder:
        return recap(finder, first, last, words, agent)


def has_had_storyteller(journal: Journal) -> bool:
    with finder_of(journal) as finder:
        return finder.register.paced


def as_paragraphs(told: Recap) -> list[tuple[str, str]]:
    """Each heading with its running text."""
    space = phrases(told.language).say("space")
    found = [
        (title, space.join(s.text for s in sentences)) for title, sentences in paragraphs(told)
    ]
    return [(told.heading, space.join(filter(None, (told.setting, told.quiet)))), *found]


def story_record(journal: Journal, first: int = 0, tick: int | None = None) -> dict[str, Any]:
    """The record of `story --json`."""
    told = recap_of(journal, first, tick)
    with finder_of(journal) as finder:
        found = threads(finder, told.last, first)
    return {
        "from": first,
        "tick": told.last,
        "recap": "\n\n".join("\n".join(filter(None, part)) for part in as_paragraphs(told)),
        "passages": plain(told.passages),
        "still_open": plain(told.still_open),
        "threads": plain(found),
    }
