"""People playing characters."""

import pytest

from agentlife.sim.protocol import control
from agentlife.sim.protocol.play import Move, ReleaseSeat, TakeSeat
from agentlife.sim.runs.open import open_run
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import parse_world
from tests.support.hosts import cli, live_host, state_of, until

WORLD = """
format = 1
name = "Cabin"
start = "2026-03-02 10:00"
[[places]]
name = "cabin"
[[characters]]
name = "Ann Lee"
played_by_human = {played}
memories = ["Ann buried the key under the birch."]
[[characters]]
name = "Bo"
memories = ["Bo owes the ferryman money."]
"""


def cabin(played=False):
    return parse_world(WORLD.format(played=str(played).lower()))


def events(host, kind):
    return [event for _, event in host.run.journal.events(kinds=[kind])]


async def turn_of(client):
    """The next choice of action. Whoever wants a word meanwhile is turned down."""
    while (turn := await until(lambda: client.frame.turn)).kind == "speak":
        await client.ask(Move(turn.question))
    return turn


def choice(turn, action):
    return next(index for index, each in enumerate(turn.choices) if each.action == action)


async def test_two_terminals_play_two_characters_who_talk():
    async with live_host(cabin(), speed="full") as host:
        ann, bo = await host.connect(), await host.connect()
        assert await ann.ask(TakeSeat("ann")) == "Ann Lee"
        with pytest.raises(InputError, match="another terminal"):
            await bo.ask(TakeSeat("Ann Lee"))
        await bo.ask(control.Command("play Bo"))
        await ann.ask(control.Pause(False))

        lines = {ann: "Did you hear [b]the owl[/b]?", bo: "All night long."}
        while len(events(host, "said")) < 2:
            player = await until(lambda: next((p for p in lines if p.frame.turn), None))
            turn = player.frame.turn
            assert turn.agent == player.frame.status.seat
            assert ("birch" if player is bo else "ferryman") not in " ".join(turn.memories)
            if turn.kind == "speak":
                await player.ask(Move(turn.question, words=lines[player]))
            else:
                action = "talk" if player is ann else "rest"
                await player.ask(Move(turn.question, choice(turn, action)))
        said = [(event.line.words, event.mind) for event in events(host, "said")]
        assert said[:2] == [(lines[ann], "human"), (lines[bo], "human")]


async def test_a_move_must_be_legal_and_on_time():
    async with live_host(cabin(played=True), paused=False, speed="full") as host:
        client = await host.connect()
        turn = await turn_of(client)
        assert any("birch" in memory for memory in turn.memories)
        for move in (Move(turn.question, 999), Move("old", 0), Move(turn.question, 0, minutes=-1)):
            with pytest.raises(InputError):
                await client.ask(move)
        await client.ask(Move(turn.question, choice(turn, "rest"), thought="Feet up."))
        await until(lambda: client.frame.agents["Ann Lee"].thought == "Feet up.")
        assert client.frame.agents["Ann Lee"].mind == "human"
        await client.ask(ReleaseSeat())
        assert not client.frame.agents["Ann Lee"].played and client.frame.turn is None
        tick = client.frame.tick
        await until(lambda: client.frame.tick > tick + 300)


async def test_an_idle_player_is_stood_in_for_and_then_unseated(monkeypatch):
    monkeypatch.setenv("AGENTLIFE_IDLE_SECONDS", "0.05")
    async with live_host(cabin(played=True), paused=False, speed="full") as host:
        client = await host.connect()
        await until(lambda: [event.played for event in events(host, "seat_changed")][-1:] == [False]
                    and client.frame.tick > 0 and not client.frame.status.seat)  # fmt: skip
        assert {event.mind for event in events(host, "action_started")} == {"builtin"}


async def test_nobody_is_idle_while_paused_and_a_dropped_player_blocks_nobody():
    async with live_host(cabin(played=True), paused=False, speed="full") as host:
        player = await host.connect()
        assert (await turn_of(player)).expires
        watcher = await host.connect()
        assert watcher.frame.turn is None and not watcher.frame.status.seat
        await until(lambda: [each.agent for each in watcher.frame.status.thinking] == ["Ann Lee"])
        await player.ask(control.Pause(True))
        assert player.frame.turn.expires is None
        await player.ask(control.Pause(False))
        await player.close()
        await until(lambda: watcher.frame.tick > 300)
        assert not watcher.frame.agents["Ann Lee"].played


async def test_joining_as_a_newcomer():
    async with live_host(cabin(), speed="full") as host:
        client = await host.connect()
        assert await client.ask(TakeSeat("Zoë O'Neil", join="")) == "Zoë O'Neil"
        await client.ask(control.Pause(False))
        assert (await turn_of(client)).agent == "Zoë O'Neil"


async def test_a_fork_replays_the_moves_and_a_headless_run_takes_the_part_back(tmp_path):
    async with live_host(cabin(played=True), paused=False, speed="full") as host:
        client = await host.connect()
        for thought in ("One.", "Two."):
            turn = await turn_of(client)
            await client.ask(Move(turn.question, 0, thought=thought))
        await turn_of(client)
    ended = state_of(host.folder)
    assert cli("fork", host.folder, "--tick", 1, "--run-dir", tmp_path / "fork").exit_code == 0
    with open_run(tmp_path / "fork") as fork:
        fork.release_players()
        while fork.simulation.state.tick < ended["tick"]:
            fork.simulation.step()
    assert state_of(fork.folder)["hash"] == ended["hash"]
    with open_run(host.folder) as run:
        run.release_players()
        assert not run.simulation.state.agents["Ann Lee"].played
