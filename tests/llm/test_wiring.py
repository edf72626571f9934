"""Who gets the model, whose cap pays, and what a run keeps of its settings."""

import re
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

import pytest

from agentlife.sim.minds.llm import gateway
from agentlife.sim.minds.llm.gateway import OverBudget
from agentlife.sim.minds.llm.gateway.prices import facts
from agentlife.sim.protocol.control import Follow
from agentlife.sim.runs.branches import fork_run
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.whatif import WhatIfRun
from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import load_world
from tests.support.hamlet import hamlet
from tests.support.hosts import cli, live_host
from tests.support.model_server import ModelServer, Refusal

MODEL = "openai/stand-in"
NAMES = [character.name for character in load_world("house").characters]


@pytest.fixture
def server(monkeypatch):
    server = ModelServer()
    monkeypatch.setattr(gateway, "Gateway", partial(gateway.Gateway, transport=server.transport))
    return server


def house(**model):
    return open_run("house", Options(model=model))


def served(server):
    return {name for name in NAMES for call in server.received if f"You are {name}" in call.system}


def test_one_hero_needs_no_main_model(server):
    with house(characters={NAMES[1].lower(): MODEL}) as run:
        run.advance(400)
        assert served(server) == {NAMES[1]}
        assert f"{MODEL} for {NAMES[1].lower()}" in run.introduction()
    server.received.clear()
    with open_run(run.folder, Options(model={"name": "builtin"})) as resumed:
        resumed.advance(1200)
    assert not server.received


def test_an_extra_can_be_built_in(server):
    with house(name=MODEL, characters={NAMES[0]: "builtin"}) as run:
        run.advance(1200)
    assert served(server) == set(NAMES[1:])
    assert {call.model for call in server.received} == {MODEL}


def test_the_model_goes_to_whoever_is_followed_and_a_fork_replays_that(server):
    with house(name=MODEL, serves="followed") as run:
        run.advance(600)
        assert served(server) == {NAMES[0]}
        run.simulation.focus_on("followed", [NAMES[1]])
        run.advance(1500)
        assert served(server) == set(NAMES[:2])
        forked, ending = fork_run(run.journal, 300), state_hash(run.simulation.state)
    assert "cap of its own" in forked.cap_note
    for tick in (500, 1500):
        with open_run(forked.folder) as fork:
            fork.simulation.focus_on("followed", [NAMES[2]] if tick == 500 else [NAMES[1]])
            fork.advance(tick)
            reached = state_hash(fork.simulation.state)
    assert reached == ending


def test_the_model_goes_to_those_in_a_live_thread_and_resuming_and_forking_keep_that(
    server, tmp_path
):
    def thinkers():
        calls = [call for call in server.received if "# Conversation" not in call.user]
        return {name for name in names for call in calls if f"You are {name}" in call.system}

    names, world = ("Ann", "Bo", "Cy"), tmp_path / "quiet.toml"
    people = [f'name = "{name}"' for name in names]
    people[0] += '\nsecrets = ["I stole money from Bo."]'
    world.write_text(hamlet(*people))
    with open_run(str(world), Options(model={"name": MODEL, "serves": "story"})) as run:
        run.advance(600)
        assert thinkers() == {"Ann"}
        run.simulation.command("convince Bo ann-secret")
        run.advance(700)
    with open_run(run.folder) as run:
        run.advance(2400)
        changes = [each["names"] for each in run.journal.get("focus") if each["reason"] == "story"]
        assert "Bo" in changes[0] and "Bo" not in changes[-1]
        assert {"Bo"} <= thinkers() <= {"Ann", *chain(*changes)}
        forked, ending = fork_run(run.journal, 300), state_hash(run.simulation.state)
    with open_run(forked.folder) as fork:
        fork.advance(2400)
        assert state_hash(fork.simulation.state) == ending


async def test_a_viewer_hands_the_model_to_whom_it_selects(server):
    async with live_host("house", model={"name": MODEL, "serves": "followed"}) as host:
        client = await host.connect()
        await client.ask(Follow("", NAMES[2]))
        assert host.run.journal.get("focus")[-1]["names"] == [NAMES[2]]


def test_what_ifs_draw_on_their_parents_cap(server):
    with house(name=MODEL, budget="30k") as run:
        with pytest.raises(OverBudget):
            run.advance(8000)
        run.let_calls_land()
        for name in NAMES[:3]:
            trial = WhatIfRun(run, run.journal.tick // 2, f'whisper {name} "Go and cook"')
            with closing(trial), pytest.raises(OverBudget):
                trial.run_on(8000, 60)
        paid = sum(server.count_tokens(c.system + c.user + c.reply) for c in server.received)
        assert paid < run.gateway.meter().tokens <= 30_000


def test_a_what_ifs_calls_stay_counted_with_its_parent(server):
    with house(name=MODEL) as run:
        with closing(WhatIfRun(run, 0, f'whisper {NAMES[0]} "Go and cook"')) as trial:
            trial.run_on(200, 60)
        assert 0 < run.journal.exchanges.spent()[0] <= len(server.received)


def test_a_run_keeps_the_prompts_and_sampling_that_it_began_with(server, tmp_path):
    file = tmp_path / "en.toml"
    file.write_text('[system]\ncharacter = "You are {name}. Speak in rhyme."', "utf-8-sig")
    with house(name=MODEL, prompts=str(tmp_path), temperature=0, seed=7) as run:
        folder = run.folder
    file.unlink()
    with open_run(folder) as run:
        run.advance(400)
        requests = [each.request for _, each in run.journal.exchanges.since() if each.model]
        assert str(tmp_path) in run.introduction()
    assert requests
    assert all('{"temperature":0.0,"seed":7}' in r for r in requests)
    assert {"Speak in rhyme" in r for r in requests if "[system]\nYou are" in r} == {True}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('task.speek = "Talk."', "Did you mean task.speak"),
        ('task.speak = "Talk to {name.__class__}."', "not one of its blanks"),
        ('task.speak = "Talk {"', "task.speak"),
        ("task.speak = 3", "must be text"),
    ],
)
def test_a_faulty_prompt_file_is_refused_by_key(tmp_path, text, message):
    (tmp_path / "en.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        house(name=MODEL, prompts=str(tmp_path))


def test_doctor_fails_a_model_that_can_only_answer_a_tiny_question():
    def small_context(received):
        if len(received.user) > 500:
            raise Refusal(400, "Eingabe zu lang")

    with ModelServer(check=small_context) as server:
        result = cli("doctor", "--model", server.model, "--api-base", server.url)
    assert result.exit_code == 1
    assert "Eingabe zu lang" in result.stdout


def test_the_manual_suggests_no_model_that_has_an_end():
    root = Path(__file__).parents[2]
    text = "".join(file.read_text() for file in (root / "README.md", *root.glob("docs/*.md")))
    names = re.findall(r"\b(?:openai|anthropic|gemini|deepseek|dashscope)/[\w.-]*\w", text)
    assert names
    assert [name for name in names if facts(name).get("deprecation_date")] == []
