"""Which feeds a run reads, and the latest items of each."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from msgspec import Meta, structs

from agentlife.plugins.html_text import BROWSER, host_of
from agentlife.plugins.news.feeds import FeedItem, parse_feed, parse_juejin
from agentlife.plugins.news.opml import IMPORTED, read_opml
from agentlife.plugins.phrases import bundled_language
from agentlife.sim.extend import Feed, InputError, Setup, SourceError, Web, read_bytes

JUEJIN = "juejin"
MOST_FEEDS = 500
_FILE_LIMIT = 5_000_000


@dataclass(frozen=True)
class NewsSettings:
    feeds: tuple[str, ...] = ()
    defaults: bool | None = None
    poll_minutes: Annotated[float, Meta(ge=1, le=10_080)] = 15
    headlines: Annotated[int, Meta(ge=1, le=30)] = 8
    juejin_url: str = "https://api.juejin.cn"


@dataclass
class FeedSource:
    """`trusted` when the user typed this address; only then may it be private, or a file."""

    address: str
    name: str = ""
    trusted: bool = False
    file: Path | None = None
    juejin: bool = False
    label: str = ""
    items: list[FeedItem] = field(default_factory=list)
    _validators: dict[str, str] = field(default_factory=dict)
    _content: bytes = b""

    def refresh(self, web: Web) -> bool:
        """Whether there is anything new. On a SourceError the last items stay."""
        known = {item.id for item in self.items}
        if self.file:
            try:
                content = read_bytes(self.file, _FILE_LIMIT)
            except InputError as error:
                raise SourceError("invalid", str(error)) from None
            if not content or content != self._content:
                self._take(parse_feed(content, self.name))
                self._content = content
        elif self.juejin:
            url = f"{self.address}/content_api/v1/content/article_rank"
            params = {"category_id": "1", "type": "hot"}
            reply = web.get(url, params=params, headers=BROWSER, trusted=self.trusted)
            self._take(parse_juejin(reply, self.name))
        else:
            self._fetch(web)
        return any(item.id not in known for item in self.items)

    def _fetch(self, web: Web) -> None:
        reply = web.get(self.address, headers=self._validators, trusted=self.trusted)
        if reply.status == 304:
            return
        try:
            kind = reply.headers.get("content-type", "")
            self._take(parse_feed(reply.body, self.name, reply.url, kind))
        except SourceError as error:
            raise web.back_off(self.address, error) from None
        pairs = (("If-None-Match", "etag"), ("If-Modified-Since", "last-modified"))
        offered = {ask: reply.headers.get(told, "") for ask, told in pairs}
        self._validators = {ask: tag for ask, tag in offered.items() if tag and tag.isascii()}

    def _take(self, items: list[FeedItem]) -> None:
        self.items = [structs.replace(item, source=item.source or self.label) for item in items]


def sources_of(setup: Setup, settings: NewsSettings) -> list[FeedSource]:
    """`--feed` alone; else the worldmap's and the user's feeds; else the defaults."""
    if setup.user_feeds:
        found = [s for typed in setup.user_feeds for s in _typed(typed, Path(), setup, settings)]
    else:
        imported = setup.config_dir / IMPORTED
        listed = [*setup.feeds, *(_read_list(imported, setup) if imported.is_file() else ())]
        found = [
            s for typed in settings.feeds for s in _typed(typed, setup.config_dir, setup, settings)
        ]
        if settings.defaults or (settings.defaults is None and not (found or listed)):
            listed += _defaults(setup.language)
        found += [_listed(feed, settings) for feed in listed]
    sources: dict[str, FeedSource] = {}
    for source in found:
        sources.setdefault(source.address, source)
    if len(sources) > MOST_FEEDS:
        raise InputError(f"{len(sources)} feeds are named, and the limit is {MOST_FEEDS}")
    labels: set[str] = set()
    for number, source in enumerate(sources.values(), 1):
        # Never the whole address, which may hold a private token.
        label = source.name or (source.file.name if source.file else host_of(source.address))
        source.label = label if label and label not in labels else f"{label or 'feed'} ({number})"
        labels.add(source.label)
    return list(sources.values())


def _typed(typed: str, folder: Path, setup: Setup, settings: NewsSettings) -> list[FeedSource]:
    typed = typed.strip()
    if typed.lower() == JUEJIN:
        return [_listed(Feed(JUEJIN), settings)]
    if typed.lower().startswith(("http://", "https://")):
        if not host_of(typed):
            raise InputError(f"feed {typed}: the address has no host")
        return [FeedSource(typed, trusted=True)]
    if typed.startswith("file://"):
        from urllib.request import url2pathname

        typed = url2pathname(typed.removeprefix("file://"))
    path = folder / Path(typed).expanduser()
    if typed and path.is_dir():
        raise InputError(f"feed {typed} is a folder: name its files, as in {Path(typed, '*.xml')}")
    if not path.is_file():
        if not setup.kept_feeds:
            raise InputError(f"feed {typed}: no such file, and not an http(s) address")
        setup.notify(
            f"The feed {path} has gone, so the run goes on without it. --feed names others."
        )
    elif path.suffix.lower() == ".opml":
        return [_listed(feed, settings) for feed in _read_list(path, setup)]
    return [FeedSource(str(path.resolve()), trusted=True, file=path.resolve())]


def _read_list(path: Path, setup: Setup) -> list[Feed]:
    notes: list[str] = []
    feeds = read_opml(path, notes.append)
    if notes:
        setup.report(path.name, "invalid", "; ".join(notes))
    return feeds


def _listed(feed: Feed, settings: NewsSettings) -> FeedSource:
    if feed.url == JUEJIN:
        return FeedSource(settings.juejin_url.rstrip("/"), feed.name or "Juejin", True, juejin=True)
    return FeedSource(feed.url, feed.name)


def _defaults(language: str) -> list[Feed]:
    table = tomllib.loads((files(__package__) / "defaults.toml").read_text(encoding="utf-8"))
    return [Feed(**feed) for feed in table[bundled_language(language)]]
