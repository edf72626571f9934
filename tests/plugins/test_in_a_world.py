"""The plugins with the engine, the built-in mind, the commands and the screen."""

import json
from collections import defaultdict

import pytest

from agentlife.sim.extend.outbox import Outbox
from agentlife.sim.runs.folders import config_file
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.world.events import Posted, Remembered, ToolUsed
from tests.plugins.tastes import READERS, flat_share, mixed_feed, stories
from tests.support.hosts import cli
from tests.support.screen import live_screen
from tests.support.web import reply

DAY = 8640


def run_until(run, wanted, ticks):
    """The events up to the first that is `wanted`."""
    events = []
    for _ in range(ticks):
        events += (new := run.simulation.step())
        if any(map(wanted, new)):
            return events
    raise AssertionError("it never happened")


def with_a_post(language="en"):
    with open_run(flat_share(language)) as run:
        run_until(run, lambda event: isinstance(event, Posted), 4 * DAY)
        return run.folder, run.simulation.state.board[0]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("embeddings", ["lexical", pytest.param(None, marks=pytest.mark.real)])
def test_different_tastes_read_and_search_for_different_things(
    tmp_path, monkeypatch, language, embeddings
):
    monkeypatch.delenv("AGENTLIFE_EMBEDDINGS")
    (feed := tmp_path / "mixed.xml").write_bytes(mixed_feed(language))
    topics = {headline: topic for topic, headline, _ in stories(language)}
    read, searched = defaultdict(list), defaultdict(set)
    with open_run(flat_share(language), Options(feeds=(str(feed),), embeddings=embeddings)) as run:
        run.embedder.wait()
        for event in (event for _ in range(4 * DAY) for event in run.simulation.step()):
            if isinstance(event, ToolUsed) and event.facts:
                if event.action == "read_news":
                    read[event.agent].append(topics[event.facts["content"]])
                elif event.facts["type"] == "search":
                    searched[event.agent].add(event.facts["content"])
    (geek, _), (fan, _) = READERS[language]
    assert read[geek].count("technology") >= 2 and "gossip" not in read[geek]
    assert read[fan].count("gossip") >= 2 and "technology" not in read[fan]
    assert len(searched[geek] - searched[fan]) >= 2 and len(searched[fan] - searched[geek]) >= 2
    assert len(searched[geek] & searched[fan]) < len(searched[geek] | searched[fan]) / 4


@pytest.mark.parametrize(
    ("language", "comment", "subject"),
    [
        ("en", "You should try rock climbing some day.", "climbing"),
        ("zh", "建议你有空去试试攀岩。", "攀岩"),
    ],
)
def test_a_typed_comment_is_read_remembered_and_answered(language, comment, subject):
    folder, post = with_a_post(language)
    assert cli("board", "comment", folder, post.id, comment).exit_code == 0
    with open_run(folder) as run:
        own = run.simulation.state.board[-1].id
        events = run_until(run, lambda e: isinstance(e, Posted) and e.post.reply_to == own, DAY)
    memories = [
        e.memory.text for e in events if isinstance(e, Remembered) and e.agent == post.author
    ]
    assert any(comment in text for text in memories)
    board = json.loads(cli("board", folder, "--json").stdout)
    answer = next(entry for entry in board if entry["reply_to"] == own)
    assert (answer["author"], answer["depth"]) == (post.author, 2) and subject in answer["text"]
    assert f"  #{own} you" in cli("board", folder).stdout
    assert cli("board", "comment", folder, 999, "Hello").exit_code == 2


@pytest.mark.parametrize("plugin", ["books", "news"])
def test_only_a_world_that_has_the_news_fetches_it(server, tmp_path, plugin):
    server.routes["/feed"] = reply(mixed_feed("en"))
    (world := tmp_path / "hut.toml").write_text(
        f'format = 1\nname = "Hut"\nplugins = ["{plugin}"]\n'
        '[[places]]\nname = "hut"\n[[characters]]\nname = "Ove"\n'
    )
    assert cli("run", world, "--hours", 1, "--feed", f"{server.url}/feed").exit_code == 0
    assert bool(server.received) == (plugin == "news")


def test_a_run_posts_for_real_once_and_its_replay_and_fork_never(server, tmp_path):
    account = {"id": "1", "acct": "kai"}
    server.routes["/api/v1/statuses"] = reply({"id": "100", "account": account})
    config_file().parent.mkdir(parents=True)
    config_file().write_text(
        "[plugins.social]\npost_for_real = true\napprove = false\nminutes_between = 0\n"
        "[[plugins.social.accounts]]\nagent = 'Kai'\nservice = 'mastodon'\n"
        f"server = '{server.url}'\ntoken = 'sesame-token'\n"
    )

    def by_kai(event):
        return isinstance(event, Posted) and event.agent == "Kai" and not event.post.reply_to

    with open_run(flat_share("en"), may_post=True) as run:
        run_until(run, by_kai, 4 * DAY)
    assert len(server.at("/api/v1/statuses")) == 1
    assert (verified := cli("verify", run.folder)).exit_code == 0, verified.output
    assert cli("fork", run.folder, "--tick", 1, "--run-dir", tmp_path / "fork").exit_code == 0
    with open_run(tmp_path / "fork", may_post=True) as fork:
        run_until(fork, by_kai, 4 * DAY)
        run_until(fork, by_kai, 6 * DAY)
    assert len(server.at("/api/v1/statuses")) == 1
    assert not any(b"sesame" in f.read_bytes() for f in run.folder.rglob("*") if f.is_file())


async def test_commenting_and_approving_on_the_board_screen():
    folder, post = with_a_post()
    for key in ("first", "second"):
        Outbox().add(key, "run", "Kai on a.example", "Kai", f"[bold]{key}[/", "", "waiting")
    async with live_screen(folder, size=(80, 24)) as screen:
        await screen.press("b")
        await screen.sees("[bold]first[/", "waits for your approval", post.text[:30])
        await screen.press("a")
        await screen.sees("approved")
        await screen.press("down", "x")
        await screen.sees("rejected")
        await screen.press("down", "c")
        await screen.type("A [/b] quax?\n")
        await screen.sees("You", "A [/b] quax?", "comments 1")
    assert [post.stage for post in Outbox().posts()] == ["queued", "rejected"]
