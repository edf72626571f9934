"""The books plugin: an agent picks a book, reads on from its bookmark, and finishes it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from agentlife.plugins.books.book import Book, open_book
from agentlife.plugins.phrases import bundled_language, say, wording
from agentlife.plugins.reading import read_and_keep
from agentlife.plugins.records import Record
from agentlife.sim.extend import (
    InputError,
    Offer,
    Page,
    Plugin,
    Setup,
    SourceError,
    Visit,
    action,
    clean,
)

_BOOK, _PLACE, _FINISHED = "books.open", "books.place", "books.finished"
_SUFFIXES = (".txt", ".text", ".md", ".markdown")
_MOST_BOOKS = 2000
_OFFERED = 8
_SEARCHED_BYTES = 10_000_000


@dataclass(frozen=True)
class BookSettings:
    folder: str = ""


class Bookmark(Record):
    """`place` is the number of passages that the agent has read."""

    id: str
    title: str
    opening: str = ""
    place: int = 0


class Reading(Record):
    page: Page
    last: bool


@action(
    at=("bookshelf",),
    minutes=30,
    gains={"fun": 18},
    when=lambda situation: situation.minutes_since("read_book") >= 240,
    tags=("leisure",),
    wording=wording("read_book"),
    tool=True,
)
def read_book(visit: Visit[Books]) -> None:
    """Read a book."""
    books, language = visit.plugin, visit.language
    choices = visit.once(list[Bookmark], lambda: books.in_hand(visit) or books.choices(visit))
    if not choices:
        visit.fail(say(language, "books.empty"), retry_minutes=720)
    choice = choices[0]
    if not choice.place:
        offers = [Offer(choice.title, choice.opening) for choice in choices]
        index = visit.pick("book", say(language, "books.task"), offers)
        if index is None:
            visit.log(say(language, "books.none", name=visit.agent))
            return
        choice = choices[index]
    reading = visit.once(Reading, lambda: books.reading(choice))
    read_and_keep(visit, "chapter", reading.page)
    visit.note(_BOOK, "" if reading.last else choice.id)
    visit.note(_PLACE, "0" if reading.last else str(choice.place + 1))
    if reading.last:
        fields = {"name": visit.agent, "title": choice.title}
        visit.mark(f"book:{choice.id}")
        visit.note(_FINISHED, choice.id)
        visit.log(say(language, "books.finished", **fields))
        visit.remember(say(language, "books.memory", **fields), 4, source=f"book:{choice.id}")


class Books(Plugin):
    actions = (read_book,)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        typed = setup.settings(BookSettings).folder
        bundled = Path(__file__).parent / "shelf" / bundled_language(setup.language)
        folder = setup.path(typed) if typed else bundled
        if not folder.is_dir():
            raise InputError(f"config, plugins.books.folder: {folder} is not a folder")
        found = list(islice(_book_files(folder), _MOST_BOOKS + 1))
        if len(found) > _MOST_BOOKS:
            raise InputError(f"config, plugins.books.folder: {folder} has over {_MOST_BOOKS} books")
        self._files = {clean(path.relative_to(folder).as_posix()): path for path in found}
        self._open = lru_cache(maxsize=32)(self._read)
        self._searched: list[Page] | None = None
        if found:
            setup.report("shelf", "ok", f"{len(found)} book{'s' * (len(found) != 1)}")
        else:
            setup.report("shelf", "dry", f"no .txt or .md files in {folder}")
            setup.withhold("read_book", say(setup.language, "books.empty"))
        setup.shelve(self._pages)

    def check(self) -> None:
        for book_id in list(self._files)[:50]:
            self._open(book_id)

    def in_hand(self, visit: Visit[Books]) -> list[Bookmark]:
        """The book with the agent's bookmark in it, if that is still on the shelf."""
        book_id, place = visit.notes.get(_BOOK, ""), int(visit.notes.get(_PLACE) or 0)
        book = self._open(book_id) if book_id in self._files else None
        return (
            [Bookmark(book_id, book.title, "", place)]
            if book and place < len(book.passages)
            else []
        )

    def choices(self, visit: Visit[Books]) -> list[Bookmark]:
        """Unread books or, once there are none, any but the one just finished."""
        ids = list(self._files)
        visit.dice().shuffle(ids)
        unread = [book_id for book_id in ids if not visit.memories.marked(f"book:{book_id}")]
        others = [book_id for book_id in ids if book_id != visit.notes.get(_FINISHED)]
        for candidates in (unread, others, ids):
            readable = ((i, book) for i in candidates if (book := self._open(i)))
            if offered := list(islice(readable, _OFFERED)):
                return [Bookmark(i, b.title, clean(b.passages[0].text, 200)) for i, b in offered]
        return []

    def reading(self, choice: Bookmark) -> Reading:
        book = self._open(choice.id) if choice.id in self._files else None
        if book is None or choice.place >= len(book.passages):
            raise SourceError("invalid", f"{choice.id} has changed")
        return Reading(
            self._page(choice.id, book, choice.place), choice.place + 1 == len(book.passages)
        )

    def _read(self, book_id: str) -> Book | None:
        try:
            return open_book(self._files[book_id])
        except SourceError as error:
            self.setup.report(book_id, error.state, error.detail)
            return None

    def _page(self, book_id: str, book: Book, place: int) -> Page:
        passage = book.passages[place]
        part = say(self.setup.language, "books.part", number=place + 1, of=len(book.passages))
        return Page(
            passage.heading or part, passage.text, f"book:{book_id}#{place + 1}", book.title
        )

    def _pages(self) -> list[Page]:
        if self._searched is None:
            pages, room = [], _SEARCHED_BYTES
            for book_id, path in self._files.items():
                with suppress(OSError):
                    if (size := path.stat().st_size) <= room and (book := self._open(book_id)):
                        room -= size
                        pages += [self._page(book_id, book, n) for n in range(len(book.passages))]
            self._searched = pages
        return self._searched


def _book_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = Path(parent, name)
            if name.lower().endswith(_SUFFIXES) and name[0] not in ".~" and path.is_file():
                yield path
