"""Turning what a source sent into items."""

import json
import re
from collections import Counter
from datetime import datetime
from hashlib import blake2b
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple

from agentlife.plugins.decoding import decode
from agentlife.plugins.html_text import READING_LENGTH, plain, web_address
from agentlife.plugins.records import Record
from agentlife.sim.extend import Reply, SourceError, clean, normalize

MOST_ITEMS = 200

_MOST_PARSED = 1000
_NO_FEED = "not an RSS, Atom or JSON feed"
_PROLOGUE = re.compile(r"\A\s*<\?xml[^>]*>")
_ROOT = re.compile(r"<(?:\w+:)?(?:rss|feed|RDF)[\s>]")
_ENTRY_END = re.compile(r"</(?:item|entry)>")
_REFERENCE = re.compile(r"&#(?:[xX]([0-9a-fA-F]+)|([0-9]+));")
_TRACKING = re.compile(r"[?&](?:utm_\w+|at_\w+|fbclid)=[^&#]*")


class FeedItem(Record):
    """`text` is all that the feed itself carries of the article."""

    id: str
    title: str
    text: str
    url: str
    source: str

    @property
    def summary(self) -> str:
        return clean(self.text, 240)


class _Entry(NamedTuple):
    title: str
    text: str
    link: str


def parse_feed(content: bytes, name: str, base: str = "", content_type: str = "") -> list[FeedItem]:
    """Newest first. With no `name`, the items' source is the feed's own title."""
    text = decode(content, content_type)
    read = _read_json if text.lstrip().startswith("{") else _read_xml
    title, entries = read(text, base)
    uses = Counter(entry.link for entry in entries)
    items = {}
    for heading, body, link in entries:
        if heading := heading or clean(body, 80):
            shared = not link or uses[link] > 1
            key = _key(
                _TRACKING.sub("", link).partition(":")[2] + (normalize(heading) if shared else "")
            )
            items[key] = FeedItem(key, heading, body, link, name or title)
    return list(items.values())


def _read_xml(text: str, base: str) -> tuple[str, list[_Entry]]:
    import feedparser

    text = _REFERENCE.sub(_valid_reference, _PROLOGUE.sub("", text))
    root = _ROOT.search(text, 0, 20_000)
    if root is None:
        if re.search(r"<(?:!doctype html|html|body)", text[:2000], re.IGNORECASE):
            raise SourceError("blocked" if base else "invalid", "a web page in place of a feed")
        raise SourceError("invalid", _NO_FEED)
    if surplus := next(islice(_ENTRY_END.finditer(text), _MOST_PARSED, None), None):
        text = text[: surplus.end()]
    # Starting at the root drops any DOCTYPE, and with it entities that expand without end.
    document = BytesIO(text[root.start() :].encode("utf-8", "replace"))
    try:
        parsed = feedparser.parse(document, sanitize_html=False, resolve_relative_uris=False)
    except Exception as error:  # feedparser lets through whatever its helpers raise
        raise SourceError("invalid", f"a feed that cannot be read: {error}") from None
    if parsed.bozo and not parsed.entries:
        raise SourceError("invalid", "a damaged feed with no readable entry")
    entries = []
    for entry in sorted(parsed.entries, key=_date_of, reverse=True)[:MOST_ITEMS]:
        bodies = [*entry.get("content", ()), entry.get("summary_detail")]
        body = max((_text_of(part, READING_LENGTH, lines=True) for part in bodies), key=len)
        link = web_address(entry.get("link", ""), base)
        entries.append(_Entry(_text_of(entry.get("title_detail"), 200), body, link))
    return _text_of(parsed.feed.get("title_detail"), 60), entries


def _read_json(text: str, base: str) -> tuple[str, list[_Entry]]:
    """A JSON Feed, which feedparser does not read. An odd item or field is left out."""
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise SourceError("invalid", "a damaged feed with no readable entry") from None
    if "jsonfeed.org" not in _field(feed, "version") or not isinstance(feed.get("items"), list):
        raise SourceError("invalid", _NO_FEED)
    entries = []
    for item in sorted(feed["items"][:_MOST_PARSED], key=_time_of, reverse=True)[:MOST_ITEMS]:
        html = plain(_field(item, "content_html"), READING_LENGTH, lines=True)
        body = html or clean(_field(item, "content_text", "summary"), READING_LENGTH, lines=True)
        link = web_address(_field(item, "url", "external_url"), base)
        entries.append(_Entry(clean(_field(item, "title"), 200), body, link))
    return clean(_field(feed, "title"), 60), entries


def _field(item: object, *keys: str) -> str:
    values = (item.get(key) for key in keys) if isinstance(item, dict) else ()
    return next((value for value in values if value and isinstance(value, str)), "")


def _time_of(item: object) -> float:
    try:
        return datetime.fromisoformat(_field(item, "date_published", "date_modified")).timestamp()
    except (ValueError, OverflowError):
        return 0


class _Content(Record):
    content_id: str
    title: str
    brief: str = ""


class _Ranked(Record):
    content: _Content


class _HotList(Record):
    err_no: int
    err_msg: str = ""
    data: list[_Ranked] | None = None


def parse_juejin(reply: Reply, name: str) -> list[FeedItem]:
    hot = reply.json(_HotList)
    if hot.err_no:
        raise SourceError("outage", f"Juejin reports error {hot.err_no}: {hot.err_msg}")
    return [
        FeedItem(
            _key(f"juejin{entry.content_id}"),
            clean(entry.title, 200),
            clean(entry.brief, READING_LENGTH),
            f"https://juejin.cn/post/{entry.content_id}",
            name,
        )
        for entry in (ranked.content for ranked in (hot.data or [])[:MOST_ITEMS])
        if entry.content_id.isalnum() and clean(entry.title)
    ]


def _key(identity: str) -> str:
    return "news:" + blake2b(identity.encode("utf-8", "replace"), digest_size=8).hexdigest()


def _date_of(entry: Any) -> tuple[int, ...]:
    return tuple(dict.get(entry, "published_parsed") or dict.get(entry, "updated_parsed") or ())


def _text_of(detail: Any, limit: int, *, lines: bool = False) -> str:
    if not detail:
        return ""
    convert = plain if "html" in detail.get("type", "") else clean
    return convert(detail.get("value", ""), limit, lines=lines)


def _valid_reference(match: re.Match[str]) -> str:
    """One reference to no character makes feedparser give up on the whole feed."""
    digits = match[1] or match[2]
    code = int(digits, 16 if match[1] else 10) if len(digits) < 9 else 0
    return match[0] if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else ""
