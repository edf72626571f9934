import json
import subprocess
import sys

import pytest

from agentlife.worldmaps.drafting import ATTEMPTS, draft_world
from agentlife.worldmaps.loader import bundled_worlds, inspect_world, load_world, parse_world
from tests.support.hosts import cli
from tests.support.model_server import ModelServer
from tests.support.worldmaps import EVERYTHING, HUT, rooms

MISSPELT = HUT.replace('"stove"', '"stov"')


def test_the_starter_is_clean_and_replaces_nothing(tmp_path):
    path = tmp_path / "mine.toml"
    assert cli("new", path).exit_code == 0
    assert inspect_world(path).problems == []
    path.write_text("my work")
    assert cli("new", path).exit_code == 2
    assert path.read_text() == "my work"


def test_check_draws_the_plan_with_rulers_and_footprints(tmp_path):
    (tmp_path / "hut.toml").write_text(HUT, "utf-8")
    result = cli("check", tmp_path / "hut.toml")
    assert result.exit_code == 0
    assert "  0 1 2 3 4 5 6 7 8 9 0\n0 ######################\n1 ##B B . . ##K" in result.stdout
    assert "2x1 at [1, 1]" in result.stdout


def test_check_still_draws_a_faulty_world(tmp_path):
    text = MISSPELT + '[[events]]\nat = "9am"\ndo = "smash bed"'
    (tmp_path / "hut.toml").write_text(text, "utf-8")
    result = cli("check", tmp_path / "hut.toml")
    assert result.exit_code == 2
    assert "1 ##B B" in result.stdout
    assert "line 19: " in result.stderr and "line 31: `do`" in result.stderr


def test_check_warns_of_an_action_that_nothing_offers(tmp_path):
    text = EVERYTHING.replace('["repair"]', '["reapir", "read_news", "sway"]')
    (tmp_path / "hut.toml").write_text(text, "utf-8")
    result = cli("check", tmp_path / "hut.toml")
    assert (result.exit_code, result.stderr.count("is no action")) == (0, 1)
    assert 'Did you mean "repair"' in result.stderr


def test_check_imports_nothing_heavy():
    argv = [sys.executable, "-X", "importtime", "-m", "agentlife.tui.cli", "check", "studio"]
    imports = subprocess.run(argv, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "agentlife.worldmaps.loader" in loaded
    assert not loaded & {"torch", "litellm", "lancedb", "textual", "numpy"}


def test_worlds_and_kinds_are_listed():
    assert [row.split()[0] for row in cli("worlds").stdout.splitlines()] == list(bundled_worlds())
    assert parse_world(cli("worlds", "--show", "studio").stdout) == load_world("studio")
    listing = cli("kinds").stdout
    assert all(word in listing for word in ("sleep", "read_news", "play_piano", "fun +25"))
    assert "piano" not in cli("kinds", "燃气灶").stdout
    assert 'Did you mean "sofa"' in cli("kinds", "sofaa").stderr


def test_import_writes_the_world_that_opens_directly(tmp_path):
    source, output = tmp_path / "rooms.json", tmp_path / "room.toml"
    source.write_text(json.dumps(rooms()))
    result = cli("import", source, "-o", output)
    assert "things to look at: 猫爬架" in result.stdout
    assert load_world(output) == load_world(source) == parse_world(cli("import", source).stdout)
    assert cli("import", source, "-o", output, "--room", "1").exit_code == 2


def test_importing_a_worldmap_says_that_it_is_one(tmp_path):
    (tmp_path / "hut.toml").write_text(HUT, "utf-8")
    result = cli("import", tmp_path / "hut.toml")
    assert result.exit_code == 2 and "worldmap already" in result.stderr


def test_check_draws_nothing_for_an_empty_file(tmp_path):
    (tmp_path / "hut.toml").touch()
    result = cli("check", tmp_path / "hut.toml")
    assert (result.exit_code, result.stdout) == (2, "")


def test_a_model_with_nothing_to_describe_is_not_ignored(tmp_path):
    result = cli("new", tmp_path / "hut.toml", "--model", "openai/any")
    assert result.exit_code == 2 and "--describe" in result.stderr
    assert not (tmp_path / "hut.toml").exists()


def test_a_draft_is_repaired_until_it_passes():
    replies = iter(
        ["Sorry?", f"Here it is:\n```toml\n{MISSPELT}```\nEnjoy!", f"Mended.\n{HUT}Bye."]
    )
    prompts = []

    def ask(system, prompt):
        prompts.append(prompt)
        return next(replies)

    attempts = list(draft_world("a hut", ask))
    assert [bool(attempt.errors) for attempt in attempts] == [True, True, False]
    assert attempts[-1].text == HUT
    assert 'Did you mean "stove"' in prompts[2]
    assert len(list(draft_world("a hut", lambda *_: MISSPELT))) == ATTEMPTS


def test_describing_needs_a_model(tmp_path):
    result = cli("new", tmp_path / "hut.toml", "--describe", "a hut")
    assert (result.exit_code, (tmp_path / "hut.toml").exists()) == (2, False)
    assert "--model" in result.stderr


@pytest.mark.real
def test_describing_goes_through_the_gateway(tmp_path):
    path = tmp_path / "hut.toml"
    with ModelServer(script=[MISSPELT, HUT]) as server:
        flags = ("--describe", "a hut", "--model", server.model, "--api-base", server.url)
        assert cli("new", path, *flags).exit_code == 0
        assert path.read_text("utf-8") == HUT
        server.text = MISSPELT
        result = cli("new", path, "--force", *flags)
    assert result.exit_code == 1
    assert "The best draft is in" in result.stderr
