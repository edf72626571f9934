"""A text or Markdown file, cut into sittings."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from agentlife.sim.extend import InputError, SourceError, clean, decode, read_bytes

LIMIT = 20_000_000
SITTING = 2000
_TITLE_PAGE = 80  # anything shorter before the first heading is the title and the author

_MARKED_HEADING = re.compile(r"(#{1,6})\s+(.+)")
_PLAIN_HEADING = re.compile(
    r"(?:chapter|part|book)\s+(?:\d+|[ivxlc]+|one|two|three|four|five|six|seven|eight|nine|ten)"
    r"(?:\s*[.:—-].{0,60})?|第[\d零〇一二三四五六七八九十百千两]+[章回卷节](?:[\s:：].{0,40})?",
    re.IGNORECASE,
)
_RULE = re.compile(r"([-=*_])(?:\s?\1){2,}|```.*")
_FRONT_MATTER = re.compile(r"\A---\n(.{0,4000}?)\n---\n", re.DOTALL)
_LABELLED_TITLE = re.compile(r"^title\s*:\s*(.+)$", re.IGNORECASE | re.MULTILINE)
_GUTENBERG = re.compile(r"^\*\*\* ?(?:START|END) OF TH.{0,200}\*\*\*$", re.MULTILINE)
_IMAGE = re.compile(r"!\[[^\[\]]{0,300}\]\([^()]{0,500}\)")
_LINK = re.compile(r"\[([^\[\]]{0,300})\]\([^()]{0,500}\)")
_EMPHASIS = re.compile(r"(?<![A-Za-z0-9])(\*{1,2}|_{1,2}|`)(?=\S)([^*_`]{1,300})\1")
_SENTENCE_END = re.compile(r"[.!?][\"”’']?\s|[。！？][”」]?|\n")
_BREAK_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff])")


@dataclass(frozen=True)
class Passage:
    heading: str
    text: str


@dataclass(frozen=True)
class Book:
    title: str
    passages: tuple[Passage, ...]


def open_book(path: Path) -> Book:
    try:
        text = decode(read_bytes(path, LIMIT), str(path))
    except InputError as error:
        raise SourceError("invalid", str(error)) from None
    text = unicodedata.normalize("NFC", clean(text, lines=True))
    title, text = _without_wrapping(text)
    chapters: list[tuple[str, list[str]]] = [("", [])]
    lines = [line.strip() for line in text.split("\n")]
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        marked = _MARKED_HEADING.fullmatch(line)
        underlined = line and len(line) < 100 and re.fullmatch("===+|---+", below)
        if marked or underlined or _PLAIN_HEADING.fullmatch(line):
            heading = clean(_prose(marked[2].rstrip("# ") if marked else line), 100)
            topmost = marked[1] == "#" if marked else below.startswith("=")
            first = len(chapters) == 1 and not any(chapters[0][1])
            if topmost and first and not title and not _PLAIN_HEADING.fullmatch(heading):
                title = heading
            else:
                chapters.append((heading, []))
        elif not _RULE.fullmatch(line):
            chapters[-1][1].append(line.lstrip("> "))
    passages = [
        Passage(heading, part)
        for heading, body in chapters
        for part in _sittings(_paragraphs(body))
    ]
    if not passages:
        raise SourceError("invalid", f"{path.name} has no text")
    if len(passages) > 1 and not passages[0].heading and len(passages[0].text) < _TITLE_PAGE:
        title_page = passages.pop(0).text
        title = title or title_page.partition("\n")[0]
    return Book(clean(title or path.stem.replace("_", " "), 100), tuple(passages))


def _without_wrapping(text: str) -> tuple[str, str]:
    """The title that front matter or a Project Gutenberg header gives, and the text itself."""
    header = ""
    if matter := _FRONT_MATTER.match(text):
        header, text = matter[1], text[matter.end() :]
    elif len(parts := _GUTENBERG.split(text)) > 1:
        header, text = parts[:2]
    labelled = _LABELLED_TITLE.search(header)
    return (labelled[1].strip("\"' ") if labelled else ""), text


def _paragraphs(lines: list[str]) -> str:
    blocks = re.split(r"\n{2,}|\n(?=[-*+] |\d{1,3}\. )", "\n".join(lines))
    joined = (_BREAK_IN_CHINESE.sub("", " ".join(_prose(block).split())) for block in blocks)
    return "\n".join(filter(None, joined))


def _prose(markdown: str) -> str:
    return _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", _IMAGE.sub("", markdown)))


def _sittings(text: str) -> list[str]:
    parts, start = [], 0
    while len(text) - start > SITTING * 1.2:
        ends = [
            end.end() for end in _SENTENCE_END.finditer(text, start + SITTING // 2, start + SITTING)
        ]
        stop = ends[-1] if ends else start + SITTING
        parts.append(text[start:stop].strip())
        start = stop
    return [part for part in (*parts, text[start:].strip()) if part]
