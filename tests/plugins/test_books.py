import pytest

from agentlife.plugins.books.book import Book, Passage, open_book
from agentlife.worldmaps.errors import InputError
from tests.plugins.reader import Reader, plugin_manager, states

MARKDOWN = """# 面条 Café

## One

It was *late*, and the [shop](https://a.example)
was shut. 面馆已经
关门了。

## Two

> They went home.
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_book_as_people_save_it(tmp_path, encoding, newline):
    (file := tmp_path / "book.md").write_text(MARKDOWN, encoding, newline=newline)
    first = Passage("One", "It was late, and the shop was shut. 面馆已经关门了。")
    assert open_book(file) == Book("面条 Café", (first, Passage("Two", "They went home.")))


def test_a_plain_texts_title_page_gives_its_title(tmp_path):
    (file := tmp_path / "x.txt").write_text("The Walk\n\nChapter 1\n\nIt rained.\n")
    assert open_book(file) == Book("The Walk", (Passage("Chapter 1", "It rained."),))


def test_a_long_text_is_cut_between_sentences_and_loses_nothing(tmp_path):
    story = " ".join(f"This is sentence {number}." for number in range(500))
    (file := tmp_path / "pg1.txt").write_text(
        "Title: The Count\n\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\nCHAPTER I.\n\n"
        f"{story}\n\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\nLicence."
    )
    book = open_book(file)
    assert book.title == "The Count" and len(book.passages) > 4
    assert " ".join(passage.text for passage in book.passages) == story
    assert all(p.heading == "CHAPTER I." and p.text.endswith(".") for p in book.passages)


def test_each_agent_keeps_its_place_and_moves_on_when_finished(tmp_path):
    for name in ("Alpha", "Beta"):
        (tmp_path / f"{name}.md").write_text(f"## One\n{name} begins.\n## Two\n{name} ends.")
    noor = Reader(plugin_manager("books", {"folder": str(tmp_path)}))
    title = noor.does("read_book").offered("book")[0]
    assert Reader(noor.manager, "Teo").does("read_book").asked("chapter")[0].title == "One"
    noor.manager = plugin_manager("books", {"folder": str(tmp_path)})
    assert [consult.text for consult in noor.does("read_book").consults] == [f"{title} ends."]
    assert f"finishes {title}" in noor.log
    assert noor.does("read_book").offered("book") == list({"Alpha", "Beta"} - {title})


def test_unreadable_and_vanished_books_are_passed_over(tmp_path):
    (tmp_path / "picture.txt").write_bytes(b"\x89PNG\x00\x00\x01" * 9)
    (tmp_path / "empty.md").touch()
    (tmp_path / "good.txt").write_text("A short book.")
    (tmp_path / "gone.txt").write_text("Soon gone.")
    noor = Reader(plugin_manager("books", {"folder": str(tmp_path)}))
    (tmp_path / "gone.txt").unlink()
    assert noor.does("read_book").offered("book") == ["good"]
    bad = {source for source, state in states(noor.manager).items() if state == "invalid"}
    assert bad == {"picture.txt", "empty.md", "gone.txt"}


def test_an_empty_shelf_is_not_offered_and_a_missing_one_is_an_error(tmp_path):
    assert "read_book" in plugin_manager("books", {"folder": str(tmp_path)}).unavailable()
    with pytest.raises(InputError, match="not a folder"):
        plugin_manager("books", {"folder": str(tmp_path / "none")})


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_default_shelf_is_in_the_worlds_language(language):
    noor = Reader(plugin_manager("books", language=language), language=language).does("read_book")
    assert [title.isascii() for title in noor.offered("book")] == [language == "en"] * 5
