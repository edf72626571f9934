"""Lists of feeds, as feed readers export them."""

import re
from collections.abc import Callable, Iterable
from html import escape, unescape
from pathlib import Path

from agentlife.plugins.html_text import web_address
from agentlife.sim.extend import Feed, InputError, clean, decode, read_bytes

IMPORTED = "feeds.opml"

_LIMIT = 2_000_000
_QUOTES = 'each value in an <outline> needs a pair of straight quotes (")'
# Exports are often not well-formed XML (a bare & in an address), so tags are read one by one.
_OUTLINE = re.compile(r"<(/?)outline\b(.*?)(?=</?outline\b|</body|\Z)", re.IGNORECASE | re.DOTALL)
_TAG = re.compile(r"""((?:"[^"]*"|'[^']*'|[^<>"'])*+)>""")
_ATTRIBUTE = re.compile(r"""(?<!\w)(\w++)\s*+=\s*+(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&#?\w{1,10};")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def read_opml(path: Path, skipped: Callable[[str], object] = lambda note: None) -> list[Feed]:
    """A folder's name becomes the topic of the feeds in it. `skipped` hears of each odd entry."""
    text = decode(read_bytes(path, _LIMIT), str(path))
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    if "<opml" not in text.lower():
        raise InputError(f"{path} is not an OPML file: it has no <opml> element")
    if "</opml" not in text.lower():
        raise InputError(f"{path} is cut short: it has no </opml>")
    feeds: dict[str, Feed] = {}
    folders: list[str] = []
    odd: list[str] = []
    line, counted = 1, 0
    for outline in _OUTLINE.finditer(text):
        if outline[1]:
            del folders[-1:]
            continue
        tag = _TAG.match(outline[2])
        inside = tag[1] if tag else outline[2].rpartition(">")[0]
        attributes = {
            key.lower(): clean(_ENTITY.sub(lambda entity: unescape(entity[0]), double or single))
            for key, double, single in _ATTRIBUTE.findall(inside if tag else "")
        }
        name = clean(attributes.get("title") or attributes.get("text", ""), 60)
        typed = attributes.get("xmlurl", "")
        url = web_address(re.sub(r"^feed:(//)?(?=https?:)", "", typed).replace("feed:/", "http:/"))
        if url:
            topic = attributes.get("category") or (folders[-1] if folders else "")
            feeds.setdefault(url, Feed(url, name, topic))
        elif "xmlurl" in outline[2].lower() and attributes.get("xmlurl") != "":
            line, counted = line + text.count("\n", counted, outline.start()), outline.start()
            cause = f"`{clean(typed, 60)}` is not an http(s) address" if typed else _QUOTES
            odd.append(f"line {line}: {cause}")
        if not inside.rstrip().endswith("/"):
            folders.append(name)
    if odd and not feeds:
        raise InputError(f"{path}, {odd[0]}")
    for note in odd:
        skipped(f"skipped {note}")
    return list(feeds.values())


def as_opml(feeds: Iterable[Feed]) -> str:
    outlines = "".join(
        f'    <outline type="rss" text="{escape(feed.name)}" category="{escape(feed.topic)}"'
        f' xmlUrl="{escape(feed.url)}"/>\n'
        for feed in feeds
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n'
        f"  <head><title>agentlife-tui</title></head>\n  <body>\n{outlines}  </body>\n</opml>\n"
    )
