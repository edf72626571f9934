"""The search plugin: a query, a result, and perhaps a link or two further."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from agentlife.plugins.html_text import Article, web_address
from agentlife.plugins.phrases import say, wording
from agentlife.plugins.reading import mark_of, on_the_mind, read_and_keep, unread
from agentlife.plugins.records import Record
from agentlife.plugins.search.engines import ENGINES, RESULTS
from agentlife.sim.extend import (
    InputError,
    Offer,
    Page,
    Plugin,
    Poll,
    Setup,
    SourceError,
    Visit,
    action,
    clean,
)

_EARLIER = "search.earlier"
_WORTH_GOING_ON = 4
# A firewall shows as a timeout, a reset, or a false address or certificate.
_UNREACHABLE = ("offline", "outage", "refused")


@dataclass(frozen=True)
class SearchSettings:
    engine: Literal["wikipedia", "searxng", "duckduckgo", "sogou", "shelf"] = "wikipedia"
    url: str = ""
    site: str = ""
    depth: Annotated[int, Meta(ge=0, le=3)] = 1
    standing: Annotated[tuple[str, ...], Meta(max_length=8)] = ()
    poll_minutes: Annotated[float, Meta(ge=1, le=10_080)] = 60


class Results(Record):
    query: str
    engine: str
    pages: list[Page]
    shelf: bool = False


@action(
    at=("computer",),
    minutes=20,
    gains={"fun": 10},
    when=lambda situation: situation.minutes_since("search") >= 240,
    tags=("leisure",),
    wording=wording("search"),
    tool=True,
)
def search(visit: Visit[Search]) -> None:
    """Look something up online."""
    for standing in visit.once(list[Results], lambda: visit.plugin.standing_for(visit)):
        visit.mark(*(mark_of(page) for page in standing.pages))
        if _browse(visit, standing, "search.standing"):
            return
    context = visit.once(str, lambda: on_the_mind(visit))
    earlier = visit.once(list[str], lambda: visit.notes.get(_EARLIER, "").splitlines())
    task, offers = say(visit.language, "search.task"), [Offer(query) for query in earlier]
    query = visit.write("query", task, text=context, offers=offers, limit=80).strip("\"'“”「」 ")
    if not query:
        visit.fail(say(visit.language, "search.no_query"))
    visit.note(_EARLIER, "\n".join([*earlier[-7:], query]))
    _browse(visit, visit.once(Results, lambda: visit.plugin.find(query, visit)), "search.log")


def _browse(visit: Visit[Search], results: Results, line: str) -> bool:
    """Whether the agent opened any result."""
    language, pages = visit.language, results.pages
    fields = {"name": visit.agent, "query": results.query, "engine": results.engine}
    visit.log(say(language, line, **fields))
    visit.count("search", results.query, engine=results.engine)
    listing = "\n".join(f"- {page.title}" for page in pages)
    visit.show(say(language, "search.heading", **fields), results.query, listing)
    purpose, opened = "result", False
    for _ in range(1 + visit.plugin.settings.depth):
        offers = [Offer(page.title, page.text) for page in pages]
        index = visit.pick(purpose, say(language, f"search.pick_{purpose}", **fields), offers)
        if index is None:
            break
        page, opened = pages[index], True
        article = _open(visit, page, results.shelf)
        read = Page(page.title, article.text, page.address, page.source)
        if read_and_keep(visit, "page", read) < _WORTH_GOING_ON:
            break
        purpose, pages = "link", [link for link in article.links if link.address != page.address]
    if not opened:
        visit.log(say(language, "search.nothing", **fields))
    return opened


def _open(visit: Visit[Search], page: Page, shelf: bool) -> Article:
    def work() -> Article:
        article = visit.plugin.open(page, shelf)
        return Article(article.text, tuple(unread(visit, article.links)))

    return visit.once(Article, work)


class Search(Plugin):
    actions = (search,)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.settings = settings = setup.settings(SearchSettings)
        if (settings.url or settings.engine == "searxng") and not web_address(settings.url):
            raise InputError("config, plugins.search.url: give the engine's http(s) address")
        kind = ENGINES.get(settings.engine)
        engine = kind(setup.web, settings.url, setup.language, settings.site) if kind else None
        self._engine = engine if engine and setup.web.permits(engine.url) else None
        self._standing: dict[str, list[Page]] = {}
        if self._engine:
            setup.report(settings.engine, "waiting", "not used yet")
        else:
            setup.report("shelf", "ok", "searches only the books and the feeds on this machine")

    def polls(self) -> Iterable[Poll]:
        if self._engine and self.settings.standing:
            yield Poll("standing", self.settings.poll_minutes * 60, self._poll_standing)

    def check(self) -> None:
        if self._engine:
            with suppress(SourceError):
                self._ask_engine(say(self.setup.language, "search.probe"))

    def standing_for(self, visit: Visit[Search]) -> list[Results]:
        """At most one standing query, with results that this agent has not been offered."""
        for query, pages in list(self._standing.items()):
            if self._engine and (fresh := unread(visit, pages)):
                return [Results(query, self._engine.name, fresh)]
        return []

    def find(self, query: str, visit: Visit[Search]) -> Results:
        if self._engine:
            try:
                return Results(query, self._engine.name, unread(visit, self._ask_engine(query)))
            except SourceError as error:
                if error.state not in _UNREACHABLE:
                    raise
        found = visit.search(query, self.setup.shelved())
        pages = [
            Page(page.title, clean(page.text, 240), page.address, page.source)
            for page in unread(visit, found)[:RESULTS]
        ]
        return Results(query, say(visit.language, "search.engine.shelf"), pages, shelf=True)

    def open(self, page: Page, shelf: bool) -> Article:
        """A result's text. Where its page cannot be had, the snippet has to do."""
        if shelf or not self._engine:
            whole = (held.text for held in self.setup.shelved() if held.address == page.address)
            return Article(next(whole, page.text) or page.title)
        try:
            return self._engine.open(page)
        except SourceError:
            if page.text:
                return Article(page.text)
            raise

    def _ask_engine(self, query: str) -> list[Page]:
        assert self._engine is not None
        with self.setup.using(self.settings.engine, "answers"):
            return self._engine.find(query)

    def _poll_standing(self) -> None:
        for query in self.settings.standing:
            with suppress(SourceError):
                self._standing[query] = self._ask_engine(query)
