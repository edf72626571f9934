"""The search engines. Each gives pages whose text is a snippet."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar
from urllib.parse import parse_qs, quote, urlsplit

from agentlife.plugins.html_text import (
    BROWSER,
    READING_LENGTH,
    Article,
    host_of,
    open_article,
    page_of,
    plain,
    web_address,
)
from agentlife.plugins.phrases import say
from agentlife.plugins.records import Record
from agentlife.sim.extend import Page, SourceError, Web, clean

if TYPE_CHECKING:
    from bs4 import Tag

RESULTS = 6


class SearchEngine:
    key: ClassVar[str]
    usual_url: ClassVar[str] = ""

    def __init__(self, web: Web, url: str, language: str, site: str = "") -> None:
        self._web = web
        self._language = language.partition("-")[0].lower()
        self._site = site
        # A worldmap chooses the language, so only a well-formed code may become part of a host.
        code = self._language if re.fullmatch("[a-z]{2,3}", self._language) else "en"
        self.url = url or self.usual_url.format(language=code)
        self.name = say(language, f"search.engine.{self.key}")
        self._trusted = bool(url)

    def find(self, query: str) -> list[Page]:
        raise NotImplementedError

    def open(self, page: Page) -> Article:
        return open_article(self._web, page.address)

    def _within_site(self, query: str) -> str:
        return f"{query} site:{self._site}" if self._site else query


class _WikiError(Record):
    code: str = ""
    info: str = ""


class _WikiLink(Record):
    title: str
    snippet: str = ""


class _WikiPage(Record):
    extract: str = ""
    links: list[_WikiLink] = []


class _WikiQuery(Record):
    search: list[_WikiLink] = []
    pages: list[_WikiPage] = []


class _WikiReply(Record):
    query: _WikiQuery | None = None
    error: _WikiError | None = None


class Wikipedia(SearchEngine):
    key = "wikipedia"
    usual_url = "https://{language}.wikipedia.org/w/api.php"

    def find(self, query: str) -> list[Page]:
        found = self._ask(list="search", srsearch=query, srlimit=str(RESULTS), srwhat="text")
        return [self._page(hit.title, plain(hit.snippet, 240)) for hit in found.search[:RESULTS]]

    def open(self, page: Page) -> Article:
        found = self._ask(
            titles=page.title,
            redirects="1",
            prop="extracts|links",
            exintro="1",
            explaintext="1",
            plnamespace="0",
            pllimit="max",
        )
        if not found.pages or not found.pages[0].extract.strip():
            raise SourceError("invalid", f"{self.name} has no text for {page.title}")
        text = clean(found.pages[0].extract, READING_LENGTH, lines=True)
        # Links come in alphabetical order. Those named in the text are the ones a reader meets.
        places = {
            link.title: text.lower().find(link.title.lower()) for link in found.pages[0].links
        }
        met = sorted((place, title) for title, place in places.items() if place >= 0)
        return Article(text, tuple(self._page(title) for _, title in met[:8]))

    def _page(self, title: str, snippet: str = "") -> Page:
        address = f"{self.url.removesuffix('api.php')}index.php?title={quote(title)}"
        return Page(clean(title, 255), snippet, address, self.name)

    def _ask(self, **params: str) -> _WikiQuery:
        params |= {"action": "query", "format": "json", "formatversion": "2"}
        if variant := say(self._language, "edition.wiki"):
            params["variant"] = variant
        reply = self._web.get(self.url, params=params, trusted=self._trusted).json(_WikiReply)
        if reply.error and reply.error.code in ("ratelimited", "maxlag"):
            raise self._web.back_off(self.url, SourceError("limited", reply.error.info))
        if reply.error or reply.query is None:
            detail = f"{reply.error.code}: {reply.error.info}" if reply.error else "an empty reply"
            raise SourceError("invalid", detail)
        return reply.query


class _SearxResult(Record):
    url: str = ""
    title: str = ""
    content: str | None = None


class _SearxReply(Record):
    results: list[_SearxResult]
    unresponsive_engines: list[list[str]] = []


class Searxng(SearchEngine):
    key = "searxng"

    def find(self, query: str) -> list[Page]:
        url = self.url.rstrip("/").removesuffix("/search") + "/search"
        words = self._within_site(_without_bangs(query))
        params = {"q": words, "format": "json", "language": self._language}
        # Its limiter takes a client that names no language, or does not accept HTML, for a bot.
        language = self._language if self._language.isascii() else "en"
        headers = {"Accept": "application/json, text/html;q=0.9", "Accept-Language": language}
        try:
            reply = self._web.get(url, params=params, headers=headers, trusted=True).json(
                _SearxReply
            )
        except SourceError as error:
            if error.status == 403:
                detail = "the server refuses JSON (403): add json to its search.formats"
                raise self._web.back_off(url, SourceError("blocked", detail)) from None
            raise
        if not reply.results and reply.unresponsive_engines:
            failures = ", ".join(" ".join(pair) for pair in reply.unresponsive_engines)
            raise SourceError("outage", f"its engines failed: {failures}")
        return _pages([(hit.title, hit.content or "", hit.url) for hit in reply.results])


class DuckDuckGo(SearchEngine):
    key = "duckduckgo"
    usual_url = "https://html.duckduckgo.com/html/"

    def find(self, query: str) -> list[Page]:
        form = {"q": self._within_site(_without_bangs(query))[:499], "b": "", "kl": "wt-wt"}
        reply = self._web.post(self.url, form=form, headers=BROWSER, trusted=self._trusted)
        soup = page_of(reply)
        if reply.status == 202 or soup.select_one("form#challenge-form, .anomaly-modal__title"):
            raise self._web.back_off(self.url, SourceError("blocked", "it shows a bot check"), 900)
        if not soup.select_one("#links, .no-results"):
            raise SourceError("invalid", "its page has no list of results")
        hits = []
        for result in soup.select("#links > div.web-result:not(.result--ad)"):
            if link := result.select_one("h2 > a.result__a"):
                address = web_address(str(link.get("href", "")), self.url)
                target = parse_qs(urlsplit(address).query).get("uddg", [address])[0]
                hits.append((link.get_text(), _text(result, "a.result__snippet"), target))
        return _pages(hits)


class Sogou(SearchEngine):
    key = "sogou"
    usual_url = "https://www.sogou.com"

    def find(self, query: str) -> list[Page]:
        url = self.url.rstrip("/") + ("/sogou" if self._site else "/web")
        params = {"query": query} | ({"insite": self._site} if self._site else {"page": "1"})
        soup = page_of(self._web.get(url, params=params, headers=BROWSER, trusted=self._trusted))
        hits = []
        for result in soup.select(".vrwrap, .rb"):
            if link := result.select_one("h3.vr-title > a, h3.pt > a") or result.select_one("a"):
                direct = result.select_one("[data-url]")
                address = str(direct["data-url"] if direct else link.get("href", ""))
                snippet = _text(result, "p.star-wiki, .fz-mid.space-txt, .ft")
                body = snippet.replace("最佳答案", "").lstrip(":： ")
                hits.append((link.get_text(), body, web_address(address, url)))
        return _pages(hits)


ENGINES = {engine.key: engine for engine in (Wikipedia, Searxng, DuckDuckGo, Sogou)}


def _without_bangs(query: str) -> str:
    """A word that starts with ! or : is a command to the engine."""
    return " ".join(word.lstrip("!:") for word in query.split())


def _text(result: Tag, selector: str) -> str:
    found = result.select_one(selector)
    return found.get_text() if found else ""


def _pages(hits: list[tuple[str, str, str]]) -> list[Page]:
    return [
        Page(clean(title, 200), clean(snippet, 240), address, host_of(address))
        for title, snippet, link in hits
        if clean(title) and (address := web_address(link))
    ][:RESULTS]
