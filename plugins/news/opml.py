"""Lists of feeds, as feed readers export them."""

import re
from collections.abc import Iterable
from html import escape, unescape
from pathlib import Path

from agentlife.plugins.html_text import web_address
from agentlife.sim.extend import Feed, InputError, clean, decode, read_bytes

IMPORTED = "feeds.opml"

_LIMIT = 2_000_000
_QUOTES = 'each value in an <outline> needs a pair of straight quotes (")'
# Exports are often not well-formed XML (a bare & in an address), so tags are read one by one.
_TAG = re.compile(r"""<(/?)outline\b((?:"[^"]*"|'[^']*'|[^<>"'])*+)(>?)""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<!\w)(\w++)\s*+=\s*+(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&#?\w{1,10};")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def read_opml(path: Path) -> list[Feed]:
    """A folder's name becomes the topic of the feeds in it."""
    text = decode(read_bytes(path, _LIMIT), str(path))
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    if "<opml" not in text.lower():
        raise InputError(f"{path} is not an OPML file: it has no <opml> element")
    feeds: dict[str, Feed] = {}
    folders: list[str] = []
    for tag in _TAG.finditer(text):
        if tag[1]:
            del folders[-1:]
            continue
        attributes = {
            key.lower(): clean(_ENTITY.sub(lambda entity: unescape(entity[0]), double or single))
            for key, double, single in _ATTRIBUTE.findall(tag[2])
        }
        name = clean(attributes.get("title") or attributes.get("text", ""), 60)
        typed = attributes.get("xmlurl", "")
        url = web_address(re.sub(r"^feed:(//)?(?=https?:)", "", typed).replace("feed:/", "http:/"))
        if not tag[3] or (
            not url and "xmlurl" in tag[2].lower() and attributes.get("xmlurl") != ""
        ):
            cause = f"`{typed}` is not an http(s) address" if typed else _QUOTES
            raise InputError(f"{path}, line {text.count(chr(10), 0, tag.start()) + 1}: {cause}")
        if url:
            topic = attributes.get("category") or (folders[-1] if folders else "")
            feeds.setdefault(url, Feed(url, name, topic))
        if not tag[2].rstrip().endswith("/"):
            folders.append(name)
    if "</opml" not in text.lower():
        raise InputError(f"{path} is cut short: it has no </opml>")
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
