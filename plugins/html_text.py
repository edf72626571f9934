"""Plain text from HTML."""

from __future__ import annotations

import html
import re
import warnings
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin, urlsplit

from agentlife.plugins.decoding import decode
from agentlife.plugins.records import Record
from agentlife.sim.extend import Page, Reply, SourceError, Web, clean

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

# Unofficial interfaces turn away anything that does not call itself a browser.
BROWSER = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"}
READING_LENGTH = 2400

_PAGE_LIMIT = 3_000_000
_PAGE_SECONDS = 4  # the world waits for a page that an agent has opened
_MOST_TAGS = 12_000
_NEVER_TEXT = ("script", "style", "noscript", "template", "svg", "iframe")
_FURNITURE = ("nav", "aside", "footer", "header", "button", "select", "figure")
_FURNITURE_CLASS = re.compile(
    r"(comments?|sidebar|related|share|cookie|newsletter|promo|advert|ads?)([-_].*)?", re.IGNORECASE
)
_BLOCKS = ("p", "div", "li", "br", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4")


class Article(Record):
    text: str
    links: tuple[Page, ...] = ()


def soup_of(markup: str) -> BeautifulSoup:
    from bs4 import BeautifulSoup, ParserRejectedMarkup, UnusualUsageWarning

    warnings.filterwarnings("ignore", category=UnusualUsageWarning)
    # The closing comment ends any tag, quote or comment left open, on which the parser crawls.
    bounded = "<".join(markup.split("<", _MOST_TAGS)[:_MOST_TAGS]) + "<!--\"'-->"
    try:
        return BeautifulSoup(bounded, "html.parser")
    except (ParserRejectedMarkup, ValueError):
        return BeautifulSoup("", "html.parser")


def page_of(reply: Reply) -> BeautifulSoup:
    return soup_of(decode(reply.body, reply.headers.get("content-type", "")))


def plain(markup: str, limit: int | None = None, *, lines: bool = False) -> str:
    """The words of an HTML fragment."""
    if "<" not in markup:
        with suppress(ValueError):  # a character reference with thousands of digits
            markup = html.unescape(markup)
        return clean(markup, limit, lines=lines)
    return clean(_words(soup_of(markup[:30_000])), limit, lines=lines)


def web_address(link: str, base: str = "") -> str:
    """`link` as a whole http(s) address, or nothing."""
    with suppress(ValueError):
        address = urljoin(base, link.strip()) if link.strip() else ""
        parts = urlsplit(address)
        usable = len(address) <= 2000 and address.isprintable()
        if parts.scheme in ("http", "https") and parts.hostname and usable:
            return address
    return ""


def host_of(address: str) -> str:
    with suppress(ValueError):
        return (urlsplit(address).hostname or "").removeprefix("www.")
    return ""


def open_article(web: Web, address: str) -> Article:
    """The main text of a page, and the links within it."""
    reply = web.get(address, limit=_PAGE_LIMIT, seconds=_PAGE_SECONDS)
    kind = reply.headers.get("content-type", "text/html")
    if kind.startswith("text/plain"):
        article = Article(clean(decode(reply.body, kind), READING_LENGTH, lines=True))
    elif "html" in kind:
        article = main_text(page_of(reply), reply.url)
    else:
        raise SourceError("invalid", f"{host_of(address)} sent something other than a page")
    if len(article.text) < 40:
        raise SourceError("invalid", f"the page at {host_of(address)} has no text")
    return article


def main_text(soup: BeautifulSoup, address: str) -> Article:
    for tag in soup.find_all(_is_furniture):
        tag.extract()
    body = soup.select_one(".article-viewer, [itemprop=articleBody]") or _densest(soup)
    links: dict[str, Page] = {}
    for anchor in body.select("a[href]", limit=40):
        target = urldefrag(web_address(str(anchor["href"]), address)).url
        title = clean(anchor.get_text(), 100)
        if target and target != urldefrag(address).url and len(title) > 1 and len(links) < 8:
            links[target] = Page(title, "", target, host_of(target))
    return Article(clean(_words(body), READING_LENGTH, lines=True), tuple(links.values()))


def _is_furniture(tag: Tag) -> bool:
    if tag.name in _NEVER_TEXT or tag.name in _FURNITURE or tag.has_attr("hidden"):
        return True
    names = (*tag.get_attribute_list("class"), str(tag.get("id", "")))
    return tag.name in ("div", "section", "ul", "p") and any(map(_FURNITURE_CLASS.fullmatch, names))


def _densest(soup: BeautifulSoup) -> Tag:
    """The element that holds the most running text, links aside."""
    weights: Counter[int] = Counter()
    holders: dict[int, Tag] = {}
    for string in soup.strings:
        block = string.parent
        if block is None or block.name in ("a", "title") or len(string.strip()) < 12:
            continue
        holder = block if block.name in ("div", "td", "article", "body") else block.parent
        # Half counts one level up, for pages that wrap every paragraph or two in a box.
        for share, tag in ((5, holder), (3, holder.parent if holder else None)):
            if tag is not None:
                holders[id(tag)] = tag
                weights[id(tag)] += share * len(string)
    return holders[weights.most_common(1)[0][0]] if weights else soup


def _is_number(node: object) -> bool:
    return isinstance(node, str) and node.isdecimal()


def _words(root: Tag) -> str:
    """One line a block. Exponents keep their meaning."""
    from bs4 import Tag

    for tag in root.find_all(_NEVER_TEXT):
        tag.extract()
    pieces = []
    texts = {id(string) for string in root.strings}
    for node in root.descendants:
        before = node.previous_sibling
        if any(isinstance(tag, Tag) and tag.name in _BLOCKS for tag in (node, before)):
            pieces.append("\n")
        if isinstance(node, Tag) and node.name == "sup" and _is_number(node.next_element):
            pieces.append("^")
        elif id(node) in texts:
            preformatted = node.parent is not None and node.parent.name == "pre"
            pieces.append(str(node) if preformatted else str(node).replace("\n", " "))
    return "\n".join(filter(None, map(clean, "".join(pieces).split("\n"))))
