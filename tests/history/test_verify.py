"""Changing the record cannot go unseen, and being killed cannot damage it."""

import asyncio
import sqlite3
import subprocess
import zlib
from contextlib import closing, suppress
from random import Random

import pytest
from msgspec.structs import replace

from agentlife.sim.history.journal import FILE_NAME, Journal
from agentlife.sim.history.replay import state_at
from agentlife.sim.history.verify import verify
from agentlife.sim.host.launch import reach
from agentlife.sim.protocol.control import Command, SetSpeed
from agentlife.sim.protocol.errors import HostError
from agentlife.sim.runs.lock import holder
from agentlife.sim.runs.open import open_run
from tests.support.hosts import COMMAND, cli, saved_run, state_of, until


def execute(folder, sql, *values):
    with closing(sqlite3.connect(folder / FILE_NAME)) as database, database:
        return database.execute(sql, values).fetchall()


def alter(folder, seq, change):
    query = "SELECT last_seq, first_seq, packed, data FROM blocks WHERE last_seq >= ? LIMIT 1"
    ((last, first, packed, data),) = execute(folder, query, seq)
    lines = (zlib.decompress(data) if packed else data).split(b"\n")
    lines[seq - first : seq - first + 1] = change(lines[seq - first])
    data = zlib.compress(b"\n".join(lines)) if packed else b"\n".join(lines)
    execute(folder, "UPDATE blocks SET data = ? WHERE last_seq = ?", data, last)


def head_of(folder):
    return cli("verify", folder).stdout.split()[-1]


@pytest.mark.parametrize("seq", [2, 150, 500])
@pytest.mark.parametrize(
    "change",
    [lambda line: [line.replace(b"a", b"o")], lambda line: [], lambda line: [b"{}", line]],
    ids=["reworded", "removed", "inserted"],
)
def test_the_first_bad_event_is_named(house, seq, change):
    alter(house, seq, change)
    result = cli("verify", house)
    assert result.exit_code == 1
    assert f"Event {seq} is the first bad one" in result.stderr


def test_events_cut_from_the_end_are_missed(house):
    ((first,),) = execute(house, "SELECT max(first_seq) FROM blocks")
    execute(house, "DELETE FROM blocks WHERE first_seq = ?", first)
    assert f"Event {first} is the first bad one: it is missing" in cli("verify", house).stderr


def test_any_flipped_bit_in_a_packed_block_is_caught(house):
    ((last, data),) = execute(house, "SELECT last_seq, data FROM blocks WHERE packed LIMIT 1")
    for at in (0, 1, len(data) // 2, len(data) - 1):
        flipped = data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]
        execute(house, "UPDATE blocks SET data = ? WHERE last_seq = ?", flipped, last)
        assert "first bad one" in cli("verify", house).stderr
        assert "damaged" in cli("log", house).stderr


def rescued_from(folder, morning):
    """Follow the advice of `verify`, and return the tick that was saved."""
    assert "--rescue" in cli("verify", folder).stderr
    before = (folder / FILE_NAME).read_bytes()
    rescued = cli("verify", folder, "--rescue").stdout.strip()
    assert cli("verify", morning.folder, "--head", head_of(rescued)).exit_code == 0
    state = state_of(rescued)
    assert state["hash"] == morning.hashes[state["tick"]]
    assert state_of(rescued, "--tick", state["tick"] // 2)["hash"] in morning.hashes
    assert cli("do", rescued, 'announce "back"').exit_code == 0
    assert (folder / FILE_NAME).read_bytes() == before
    return state["tick"]


def test_the_sound_part_of_a_damaged_run_is_saved_as_a_new_run(morning, house):
    alter(house, 500, lambda line: [line[:20]])
    assert 0 < rescued_from(house, morning) < 1600


@pytest.mark.parametrize("lost", [1, 100, 4000, 4096, 9000])
def test_a_journal_cut_short_is_refused_everywhere_and_can_be_rescued(morning, house, lost):
    (house / FILE_NAME).write_bytes((house / FILE_NAME).read_bytes()[:-lost])
    for words in (["state"], ["log"], ["stats"], ["fork"], ["do", "break tv"]):
        assert "verify" in cli(words[0], house, *words[1:]).stderr
    assert rescued_from(house, morning) > 0


def test_no_lost_page_gives_a_traceback(house):
    whole = (house / FILE_NAME).read_bytes()
    for at in range(0, len(whole), 4096):
        for damaged in (whole[:at], whole[: at + 96] + bytes(4000) + whole[at + 4096 :]):
            (house / FILE_NAME).write_bytes(damaged)
            result = cli("verify", house, "--rescue")
            if "holds everything" in result.stderr:
                assert cli("verify", result.stdout.strip()).exit_code == 0
            else:
                assert "sound" in result.output or "Error" in result.stderr
            cli("state", house)


def test_a_published_head_holds_as_the_run_grows_and_exposes_a_rechained_history(house, tmp_path):
    head = head_of(house)
    cli("do", house, "break tv")
    assert head_of(house) != head
    assert cli("verify", house, "--head", f" {head[:20].upper()}\n").exit_code == 0
    with Journal.open(house) as true, Journal.create(tmp_path / "forged") as forged:
        forged.append(
            replace(e, text="Nothing.") if e.kind == "god" else e for _, e in true.events()
        )
        forged.commit(true.tick)
    assert cli("verify", forged.folder).exit_code == 0
    result = cli("verify", forged.folder, "--head", head)
    assert (result.exit_code, "No event has the hash" in result.stderr) == (1, True)
    assert [cli("verify", house, "--head", bad).exit_code for bad in ("", "abc", "z" * 64)] == [
        2
    ] * 3


def test_wrong_snapshots_are_found_and_can_be_dropped(morning, house):
    ((data,),) = execute(house, "SELECT data FROM snapshots WHERE tick = 720")
    forged = zlib.compress(zlib.decompress(data).replace(b"Quince", b"Medlar"))
    execute(house, "UPDATE snapshots SET data = ? WHERE tick = 720", forged)
    execute(house, "UPDATE snapshots SET data = x'00' WHERE tick = 1440")
    assert "720, 1440" in cli("verify", house).stderr
    assert cli("verify", house, "--mend").exit_code == cli("verify", house).exit_code == 0
    assert state_of(house)["hash"] == morning.hashes[-1]


async def told_until_killed(folder, seconds):
    """Watch and command a real host at full speed, kill it, and return all that it had told."""
    lines, ticks = [], [0]
    argv = [*COMMAND, "run", str(folder), "--days", "100"]
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as host:
        try:
            await until(
                lambda: (found := holder(folder)) and found.socket and found.pid == host.pid
            )
            viewer, giver = await reach(folder, watch=True), await reach(folder)
            await viewer.ask(SetSpeed("full"))

            async def watch():
                async for frame in viewer.frames():
                    lines.extend(frame.log)
                    ticks.append(frame.tick)

            async def give():
                while True:
                    lines.extend(await giver.ask(Command(f"set Ada fun {len(lines) % 100}")))

            tasks = [asyncio.create_task(job()) for job in (watch, give)]
            await until(lambda: len(set(ticks)) > 2)
            await asyncio.sleep(seconds)
        finally:
            host.kill()
    for task in tasks:
        with suppress(HostError):
            await task
    await viewer.close()
    await giver.close()
    return lines, max(ticks)


@pytest.mark.parametrize(
    "kills", [3, pytest.param(50, marks=[pytest.mark.real, pytest.mark.timeout(900)])]
)
async def test_after_kill_9_the_run_opens_verifies_and_has_all_that_anyone_was_told(kills):
    folder, dice = saved_run("house"), Random(kills)
    for _ in range(kills):
        lines, tick = await told_until_killed(folder, dice.uniform(0, 0.3))
        with Journal.open(folder, readonly=True) as journal:
            assert verify(journal).sound
            assert state_at(journal, tick).tick == tick
            saved = {
                seq: event.text for seq, event in journal.events(min(x.seq for x in lines) - 1)
            }
        assert [saved.get(line.seq) for line in lines] == [line.text for line in lines]
    with open_run(folder) as run:
        run.simulation.step()
