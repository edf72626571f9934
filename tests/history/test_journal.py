"""Writing and reading a journal, and what it does when the disk or the format is wrong."""

import resource
import signal
import sqlite3
from contextlib import closing, contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentlife.sim.history.exchanges import Exchange
from agentlife.sim.history.fork import fork
from agentlife.sim.history.journal import FILE_NAME, Journal, JournalFull
from agentlife.sim.history.replay import state_at
from agentlife.sim.history.verify import verify
from agentlife.sim.runs.open import open_run
from agentlife.sim.world import events as e
from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.errors import InputError
from tests.support.hosts import cli, saved_run

AGENTS = ("Ada", "小梅", 'O"Neil', "")


def chatter(count):
    """Enough bytes for several blocks, with texts that look like the fields around them."""
    for n in range(count):
        tick, agent, text = n // 3, AGENTS[n % 4], f'{n},"agent":"Ada"\n' * 60
        if n % 5:
            yield e.Thought(text, tick=tick, agent=agent)
        else:
            yield e.ToolUsed("post", notes={"a": "b", "agent": "Ada"}, tick=tick, agent=agent)


@contextmanager
def no_room():
    """No file of this process can take another byte."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@settings(max_examples=20)
@given(st.integers(1, 120), st.integers(0, 300), st.integers(0, 100), st.sampled_from(AGENTS))
def test_events_read_back_the_same_however_they_were_committed(
    tmp_path_factory, group, seq, tick, agent
):
    events = list(chatter(300))
    numbered = list(enumerate(events, 1))
    with Journal.create(tmp_path_factory.mktemp("run")) as journal:
        for start in range(0, len(events), group):
            journal.append(events[start : start + group])
            journal.commit(events[start : start + group][-1].tick)
        assert list(journal.events(seq, tick)) == [p for p in numbered[seq:] if p[1].tick <= tick]
        assert list(journal.events_before(seq)) == numbered[: max(0, seq - 1)][::-1]
        assert list(journal.events(agent=agent)) == [p for p in numbered if p[1].agent == agent]
        assert list(journal.events(kinds=[e.ToolUsed])) == numbered[::5]
        assert journal.seq_at(tick) == min(300, 3 * tick + 3)
        with Journal.create(tmp_path_factory.mktemp("run")) as at_once:
            at_once.append(events[:seq])
            at_once.commit(100)
            assert at_once.head == journal.head_at(seq)


def test_a_reader_sees_what_is_committed_even_while_blocks_are_repacked(tmp_path):
    events = list(chatter(300))
    with Journal.create(tmp_path) as writer, Journal.open(tmp_path, readonly=True) as reader:
        writer.append(events[:10])
        assert list(reader.events()) == []
        writer.commit(3)
        reading = reader.events()
        seen = [next(reading)]
        writer.append(events[10:])
        writer.commit(500)
        assert [*seen, *reading] == list(enumerate(events, 1))
        assert reader.tick == 500


def test_a_full_disk_harms_nothing_and_the_commit_can_be_tried_again():
    with open_run("studio") as run:
        journal, simulation = run.journal, run.simulation
        head = journal.head
        for _ in range(800):
            simulation.step()
        with no_room(), pytest.raises(JournalFull, match="Free some space"):
            simulation.commit()
        assert (journal.tick, journal.head) == (0, head)
        assert verify(journal).sound
        simulation.commit()
        assert state_hash(state_at(journal, 800)) == state_hash(simulation.state)
        assert verify(journal).sound


def test_a_fork_onto_a_full_disk_leaves_nothing_behind(tmp_path):
    with Journal.open(saved_run()) as parent, no_room(), pytest.raises((InputError, JournalFull)):
        fork(parent, 0, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [["state"], ["verify"], ["fork"], ["do", "break stove"]])
def test_a_newer_format_is_refused_untouched(arguments):
    folder = saved_run()
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 99")
    before = {file.name: file.read_bytes() for file in folder.glob("journal*")}
    result = cli(arguments[0], folder, *arguments[1:])
    assert result.exit_code == 2
    assert "newer format" in result.stderr
    assert {file.name: file.read_bytes() for file in folder.glob("journal*")} == before


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_file_that_is_no_journal_is_named(tmp_path, content):
    (tmp_path / FILE_NAME).write_bytes(content)
    with pytest.raises(InputError, match=FILE_NAME):
        Journal.open(tmp_path)


def test_only_calls_that_were_paid_for_count_as_spent(tmp_path):
    paid = Exchange("a", "plan", "prompt", "reply", prompt_tokens=9, reply_tokens=1, microdollars=7)
    with Journal.open(saved_run()) as parent:
        parent.exchanges.record(paid)
        parent.exchanges.record(Exchange("b", "tool", "read_news", "{}"))
        parent.exchanges.record(Exchange("c", "plan", "", "", prompt_tokens=5, reused=True))
        assert (parent.exchanges.find("a"), parent.exchanges.spent()) == (paid, (1, 10, 7))
        assert [each.key for _, each in parent.exchanges.since(1)] == ["b", "c"]
        with fork(parent, 0, tmp_path) as child:
            inherited = child.exchanges.find("a")
            assert (inherited.reply, inherited.reused) == ("reply", True)
            assert (child.exchanges.spent(), list(child.exchanges.since())) == ((0, 0, 0), [])
