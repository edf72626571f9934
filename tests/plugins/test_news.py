import json
import socket
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlife.plugins.html_text import main_text, plain, soup_of
from agentlife.plugins.news.feeds import parse_feed
from agentlife.plugins.news.opml import read_opml
from agentlife.sim.extend import SourceError
from agentlife.sim.extend.manager import PluginManager
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Feed
from tests.plugins.reader import Reader, plugin_manager, states
from tests.support.hosts import cli
from tests.support.web import reply, rss

STORIES = [(f"Story {n}", f"What happened in story {n}.") for n in range(10)]
ARTICLE = """<html><head><script>var tracker = 1;</script></head><body>
<nav><a href="/">Front page of the gazette</a></nav>
<div><p>The harbour bridge reopened on Monday after two years of repairs.</p>
<p>Cyclists get <a href="/lane">a lane of their own</a> on the seaward side.</p></div>
<div class="comments"><p>First! This comment is really very long indeed, and goes on and on and on
and on, so that it is longer than all of the article that it is written under.</p></div></body>"""
OPML = """<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0"><body>
  <outline text="美食"><outline text="Café &amp; 面条馆" xmlUrl="https://a.example/rss?x=1&copy=2"/>
  </outline>
  <!-- <outline xmlUrl="https://old.example/"/> -->
  <outline title='Tech' XMLURL=" feed://b.example/atom "></outline>
</body></opml>
"""
SCRAPS = """<item> </item> <title> </title> <link> </link> <description> <content:encoded> <pubDate>
<p> <![CDATA[ ]]> <![ <!-- &#27; &#xD800; &lt; &amp;#27; http://[ //a:b <sup> <div <a href=' '>"""


def polled(url, **more):
    manager = plugin_manager("news", user_feeds=[url], **more)
    manager.poll_once()
    return manager


def test_no_item_is_offered_twice_and_the_feed_is_then_shown_as_dry(server):
    server.routes["/rss"] = reply(rss(*STORIES))
    manager = polled(f"{server.url}/rss")
    noor = Reader(manager)
    offered = noor.does("read_news").offered("headline") + noor.does("read_news").offered(
        "headline"
    )
    assert sorted(offered) == [title for title, _ in STORIES]
    assert noor.does("read_news").failure == "there are no new headlines"
    assert manager.summary() == {"news": "dry"}

    server.routes["/rss"] = reply(rss(*STORIES, ("Late news", "It is late.")))
    manager.poll_once()
    assert manager.summary() == {"news": "ok"}
    assert noor.does("read_news").offered("headline") == ["Late news"]
    assert len(Reader(manager, "Teo").does("read_news").offered("headline")) == 8


def test_polls_are_conditional_and_an_outage_keeps_the_last_items(server):
    stamp = "Mon, 02 Mar 2026 08:00:00 GMT"
    server.routes["/rss"] = reply(rss(*STORIES), etag='"v1"', last_modified=stamp)
    manager = polled(f"{server.url}/rss")
    server.routes["/rss"] = reply(status=304)
    manager.poll_once()
    assert server.received[1].headers["if-none-match"] == '"v1"'
    assert server.received[1].headers["if-modified-since"] == stamp
    assert manager.summary() == {"news": "ok"}
    server.routes["/rss"] = reply("oops", 500)
    manager.poll_once()
    assert Reader(manager).does("read_news").remembered
    assert manager.summary() == {"news": "outage"}


def test_the_main_text_is_read_and_what_matters_is_kept(server):
    server.routes = {"/rss": reply(rss(STORIES[0], base=server.url)), "/0": reply(ARTICLE)}
    noor = Reader(polled(f"{server.url}/rss", web={"allow": server.host}))
    noor.does("read_news", article="The bridge is open.")
    assert noor.asked("article")[0].text == (
        "The harbour bridge reopened on Monday after two years of repairs.\n"
        "Cyclists get a lane of their own on the seaward side."
    )
    (memory,) = noor.streams.view("Noor").recent(5)
    assert (memory.fact, memory.sources) == (
        "Story 0: The bridge is open.",
        (f"read:{server.url}/0",),
    )
    assert len(server.at("/0")) == 1 and noor.log.count("reads") == 1


def test_a_feed_or_a_worldmap_cannot_name_a_private_address_or_a_file(server, tmp_path):
    server.routes = {"/rss": reply(rss(STORIES[0], base=server.url)), "/0": reply(ARTICLE)}
    (file := tmp_path / "feed.xml").write_bytes(rss(*STORIES))
    manager = plugin_manager(
        "news", feeds=[Feed(f"{server.url}/rss"), Feed(str(file)), Feed(file.as_uri())]
    )
    manager.poll_once()
    assert list(states(manager).values()) == ["refused"] * 3
    assert "read_news" in manager.unavailable() and not server.received
    noor = Reader(polled(f"{server.url}/rss")).does("read_news")
    assert noor.asked("article")[0].text == STORIES[0][1] and not server.at("/0")


@pytest.mark.parametrize(
    ("served", "state"),
    [
        (reply("<!doctype html><html><body>Please sign in</body></html>"), "blocked"),
        (reply({"feed": []}), "invalid"),
        (reply(b"<rss><channel><ite"), "invalid"),
        (reply(b""), "invalid"),
        (reply("wait", 429), "limited"),
        (reply(rss()), "dry"),
    ],
)
def test_a_bad_source_is_named_and_offers_nothing(server, served, state):
    server.routes["/rss"] = served
    manager = polled(f"{server.url}/rss?token=hunter2")
    assert manager.summary() == {"news": state} and "read_news" in manager.unavailable()
    assert "hunter2" not in repr(manager.statuses())


@pytest.mark.parametrize("title", ["面条涨价了，大家都在说", "Café société"])
@pytest.mark.parametrize("declared", ["utf-8", "gb2312", "iso-8859-1", "nonsense"])
@pytest.mark.parametrize("actual", ["utf-8", "utf-8-sig", "utf-16", "legacy"])
def test_text_survives_a_wrongly_declared_encoding(title, declared, actual):
    actual = actual if actual != "legacy" else "cp1252" if title[0] == "C" else "gbk"
    feed = rss((title, "x")).decode().replace("utf-8", declared).encode(actual)
    assert parse_feed(feed, "")[0].title == title


@pytest.mark.parametrize(
    ("title", "encoding"), [("Новости", "koi8-r"), ("麵條漲價", "big5"), ("Łódź", "iso-8859-2")]
)
def test_a_feed_is_read_in_the_rarer_encoding_that_it_declares(title, encoding):
    feed = rss((title, "x")).decode().replace("utf-8", encoding).encode(encoding)
    assert parse_feed(feed, "")[0].title == title


def test_outside_text_loses_markup_and_control_characters():
    feed = b"""<!DOCTYPE rss [<!ENTITY a "aaaa">]><rss version="2.0"><channel><item>
    <title>Red &#27;[31malert&#8238; &#99999999999;</title><link>javascript:alert(1)</link>
    <description>&lt;p&gt;One&lt;script&gt;x()&lt;/script&gt;&lt;/p&gt;&lt;p&gt;two &amp;amp; three
    &lt;/p&gt;</description></item></channel></rss>"""
    (item,) = parse_feed(feed, "")
    assert (item.title, item.summary, item.url) == ("Red alert", "One two & three", "")


@given(st.lists(st.sampled_from(SCRAPS.split()) | st.text(max_size=4), max_size=25))
def test_any_jumble_is_read_or_refused(scraps):
    jumble = "".join(scraps)
    assert "\x1b" not in plain(jumble)
    main_text(soup_of(jumble), "https://a.example/")
    with suppress(SourceError):
        for item in parse_feed(f"<rss><channel><item>{jumble}".encode(), "", "https://a.example"):
            assert item.title and "\x1b" not in item.title + item.text + item.url


def test_juejins_hot_list(server):
    path = "/content_api/v1/content/article_rank"
    entry = {"content": {"content_id": "71", "title": "前端工程化"}, "author": {"name": "某人"}}
    server.routes[path] = reply({"err_no": 0, "err_msg": "success", "data": [entry]})
    manager = polled("juejin", table={"juejin_url": server.url})
    assert [(item.title, item.url) for item in manager.plugin("news").items()] == [
        ("前端工程化", "https://juejin.cn/post/71")
    ]
    assert server.received[0].query == {"category_id": "1", "type": "hot"}
    server.routes[path] = reply({"err_no": 2, "err_msg": "参数错误", "data": None})
    assert "参数错误" in manager.check()[0].detail


def test_with_no_network_it_says_so_once_and_invents_nothing(monkeypatch):
    def nothing(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", nothing)
    manager = PluginManager()
    manager.poll_once()
    assert len(manager.notices()) == 1
    assert "no network" in manager.unavailable()["read_news"]
    assert "offline shelf" in Reader(manager).does("search", query="bread").log
    manager.poll_once()
    assert not manager.notices() and not manager.plugin("news").items()


def test_defaults_go_by_language_and_give_way_to_named_feeds():
    assert "Variety" in states(plugin_manager("news"))
    assert "掘金" in states(plugin_manager("news", language="zh"))
    named = [Feed("https://a.example/rss", "Ours")]
    assert list(states(plugin_manager("news", feeds=named))) == ["Ours"]
    assert {"Ours", "Variety"} < set(
        states(plugin_manager("news", {"defaults": True}, feeds=named))
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_opml_as_people_save_it(tmp_path, encoding):
    (file := tmp_path / "my.opml").write_text(OPML, encoding, newline="\r\n")
    assert read_opml(file) == [
        Feed("https://a.example/rss?x=1&copy=2", "Café & 面条馆", "美食"),
        Feed("http://b.example/atom", "Tech"),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<opml>\n<outline xmlUrl="file:///home"/></opml>', "line 2.*not an http"),
        (OPML[:-30], "cut short"),
        ("<html></html>", "not an OPML"),
    ],
)
def test_bad_opml_names_the_cause(tmp_path, text, words):
    (file := tmp_path / "my.opml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=words):
        read_opml(file)


def test_imported_feeds_are_kept_once_and_used(tmp_path):
    (file := tmp_path / "my.opml").write_text(OPML, "utf-8")
    assert "Added 2 of 2" in cli("news", "--import", file).stderr
    assert "Added 0 of 2" in cli("news", "--import", file).stderr
    assert cli("news").stderr.splitlines() == [
        f"{name}: off, the web is switched off" for name in ("Café & 面条馆", "Tech")
    ]


def test_the_news_command(tmp_path):
    (file := tmp_path / "feed.xml").write_bytes(rss(("Bridge opens", "<b>At last</b>.")))
    assert json.loads(cli("news", "--feed", file, "--json").stdout) == [
        {
            "title": "Bridge opens",
            "summary": "At last.",
            "url": "https://gazette.example/0",
            "source": "Test Gazette",
        }
    ]
    file.write_text("<html><body>Hello</body></html>")
    faults = {file: "web page in place", tmp_path / "none.xml": "no such file", tmp_path: "*.xml"}
    for path, words in faults.items():
        result = cli("news", "--feed", path)
        assert result.exit_code == 2 and words in result.stderr


def test_real_feeds(shared):
    manager = plugin_manager(
        "news", user_feeds=sorted(map(str, (shared / "samples/feeds").glob("*.xml")))
    )
    items = manager.plugin("news").items()
    assert len(items) == 30 and set(states(manager).values()) == {"ok"}
    assert any("Glasfaserförderung" in item.title for item in items)
    assert all(item.title and "</" not in item.summary for item in items)


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        ('xmlUrl="query:Unread:unread = &quot;yes&quot;"', "not an http"),
        ("xmlUrl=“https://c.example”", "straight quotes"),
        ('description="It is "the town\'s best" show" xmlUrl="https://c.example"', "straight"),
        ('text="Unclosed xmlUrl="https://c.example"', "straight quotes"),
    ],
)
def test_one_odd_entry_of_an_opml_file_is_skipped_with_a_note(tmp_path, odd, words):
    text = OPML.replace("<body>", f"<body>\n<outline {odd} />")
    (file := tmp_path / "my.opml").write_text(text, "utf-8")
    result = cli("news", "--import", file)
    assert [feed.topic for feed in read_opml(file)] == ["美食", ""]
    assert "Added 2 of 2" in result.stderr
    for told in (result.stderr, cli("news", "--feed", file).stderr):
        assert "skipped line 3" in told and words in told


def test_a_json_feed_is_read_newest_first_whatever_odd_items_it_has(server):
    items = [
        {
            "id": 1,
            "title": "Old",
            "content_text": "1 < 2",
            "date_published": "2026-01-01T08:00:00Z",
        },
        {"content_html": "<p>No <b>title</b></p>", "url": "/2", "date_published": "2026-02-01"},
        {"title": None, "url": "javascript:x", "summary": "Brief", "date_published": "soon"},
        "not an item",
    ]
    feed = {"version": "https://jsonfeed.org/version/1.1", "title": "Tides", "items": items}
    server.routes["/feed"] = reply(feed)
    found = polled(f"{server.url}/feed").plugin("news").items()
    assert [(item.title, item.text, item.url, item.source) for item in found] == [
        ("No title", "No title", f"{server.url}/2", "Tides"),
        ("Old", "1 < 2", "", "Tides"),
        ("Brief", "Brief", "", "Tides"),
    ]
    for other in (b'{"error": "no"}', json.dumps(feed).encode()[:-9]):
        with pytest.raises(SourceError):
            parse_feed(other, "")
