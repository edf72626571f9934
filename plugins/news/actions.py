"""The news plugin: polls fill a cache, and agents choose from it."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import zip_longest

from agentlife.plugins.html_text import open_article
from agentlife.plugins.news.feeds import FeedItem
from agentlife.plugins.news.sources import FeedSource, NewsSettings, sources_of
from agentlife.plugins.phrases import say, wording
from agentlife.plugins.reading import read_and_keep
from agentlife.sim.extend import Offer, Page, Plugin, Poll, Setup, SourceError, Visit, action

_AT_ONCE = 6
_TIMEOUT = 90
_FULL_TEXT = 1500  # a feed that carries this much of an article spares the visit to its page


@action(
    at=("computer",),
    minutes=20,
    gains={"fun": 12},
    when=lambda situation: situation.minutes_since("read_news") >= 180,
    tags=("leisure",),
    wording=wording("read_news"),
    tool=True,
)
def read_news(visit: Visit[News]) -> None:
    """Read the news."""
    news, language = visit.plugin, visit.language
    headlines = visit.once(list[FeedItem], lambda: news.headlines_for(visit))
    if not headlines:
        visit.fail(say(language, "news.dry"), retry_minutes=600)
    visit.mark(*(item.id for item in headlines))
    listing = "\n".join(f"- {item.title}" for item in headlines)
    visit.show(say(language, "news.heading"), text=listing)
    offers = [Offer(item.title, item.text) for item in headlines]
    index = visit.pick("headline", say(language, "news.task"), offers)
    if index is None:
        visit.log(say(language, "news.none", name=visit.agent))
        return
    item = headlines[index]
    text = visit.once(str, lambda: news.text_of(item))
    read_and_keep(visit, "article", Page(item.title, text, item.url or item.id, item.source))


class News(Plugin):
    actions = (read_news,)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._settings = setup.settings(NewsSettings)
        self._sources = sources_of(setup, self._settings)
        self._faults: dict[str, SourceError | None] = {}
        self._lock = threading.Lock()
        for source in self._sources:
            # Files are read at once, so that what an agent is offered never depends on timing.
            if source.file or not setup.web.permits(source.address):
                self._refresh(source)
            else:
                setup.report(source.label, "waiting", "not fetched yet")
        self._offer_or_withhold()
        setup.shelve(lambda: [Page(i.title, i.text, i.url or i.id, i.source) for i in self.items()])

    def polls(self) -> Iterable[Poll]:
        return [Poll("feeds", self._settings.poll_minutes * 60, self.check)]

    def check(self) -> None:
        """Refresh every feed. Any that are left after a while carry on by themselves."""
        waiting = iter(self._sources)

        def work() -> None:
            for source in waiting:
                self._refresh(source)
                self._offer_or_withhold()

        workers = [threading.Thread(target=work, daemon=True) for _ in self._sources[:_AT_ONCE]]
        deadline = time.monotonic() + _TIMEOUT
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join(max(0, deadline - time.monotonic()))

    def items(self) -> list[FeedItem]:
        """Everything on offer: the newest of each feed, then the next of each."""
        return _interleaved([source.items for source in self._sources])

    def headlines_for(self, visit: Visit[News]) -> list[FeedItem]:
        """Items that this agent was never offered, each with its summary as its text."""
        unseen = []
        for source in self._sources:
            unseen.append([item for item in source.items if not visit.memories.marked(item.id)])
        visit.dice().shuffle(order := list(unseen))
        offered = _interleaved(order)[: self._settings.headlines]
        for source, items in zip(self._sources, unseen, strict=True):
            if source.items and not self._faults.get(source.address):
                if all(item in offered for item in items):
                    self.setup.report(source.label, "dry", f"nothing new for {visit.agent}")
                else:
                    self.setup.report(source.label, "ok", _count(source))
        return [FeedItem(i.id, i.title, i.summary, i.url, i.source) for i in offered]

    def text_of(self, headline: FeedItem) -> str:
        """The article's main text or, if its page cannot be had, what the feed says of it."""
        text = next((item.text for item in self.items() if item.id == headline.id), headline.text)
        if headline.url and len(text) < _FULL_TEXT:
            with suppress(SourceError):
                text = max(text, open_article(self.setup.web, headline.url).text, key=len)
        return text or headline.title

    def _refresh(self, source: FeedSource) -> None:
        was_fine = source.address in self._faults and self._faults[source.address] is None
        try:
            fresh = source.refresh(self.setup.web)
        except SourceError as error:
            self._faults[source.address] = error
            self.setup.report(source.label, error.state, error.detail)
            return
        self._faults[source.address] = None
        if not source.items:
            self.setup.report(source.label, "dry", "the feed is empty")
        elif fresh or not was_fine:
            self.setup.report(source.label, "ok", _count(source))

    def _offer_or_withhold(self) -> None:
        with self._lock:
            states = {fault.state if fault else "ok" for fault in list(self._faults.values())}
            if any(source.items for source in self._sources):
                why = ""
            elif len(self._faults) < len(self._sources):
                why = say(self.setup.language, "news.waiting")
            else:
                cause = states.pop() if states in ({"off"}, {"offline"}) else "empty"
                why = say(self.setup.language, f"news.{cause}")
            self.setup.withhold("read_news", why)


def _interleaved(feeds: list[list[FeedItem]]) -> list[FeedItem]:
    items: dict[str, FeedItem] = {}
    for row in zip_longest(*feeds):
        for item in filter(None, row):
            items.setdefault(item.id, item)
    return list(items.values())


def _count(source: FeedSource) -> str:
    return f"{len(source.items)} item{'s' * (len(source.items) != 1)}"
