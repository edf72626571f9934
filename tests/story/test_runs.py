"""The stories of real runs: the command, the cache, the page, and what would have been anyway."""

import json
import re
import shutil

import pytest

from agentlife.sim import api
from agentlife.sim.history.journal import Journal
from agentlife.sim.service.story import recap_of
from agentlife.sim.story import cache
from agentlife.sim.story.polish import polish
from tests.released.stored import RELEASE
from tests.story.conftest import FLAT
from tests.support.hosts import cli
from tests.support.stage import COTTAGE


def story(run, *args):
    return json.loads(cli("story", run, "--json", *args).stdout)


def thread(record, pattern):
    return next(each for each in record["threads"] if each["pattern"] == pattern)


def test_a_lost_bed_is_told_from_its_loss_to_its_replacement(flat):
    head = cli("verify", flat).stdout
    text = " ".join(cli("story", flat).stdout.split())
    assert re.search("bed disappears.*sleeping on the sofa.*pays 420.*new bed arrives", text)
    assert "Noor wants to win the lottery. On Monday, she runs out of time, and" in text
    loss = thread(story(flat), "loss")
    assert (loss["status"], loss["people"]) == ("closed", ["Noor"])
    assert loss["cause"]["name"] == "remove bed"
    log = {r["seq"]: r for r in map(json.loads, cli("log", flat, "--json").stdout.splitlines())}
    assert all(log[beat["seq"]]["tick"] == beat["tick"] for beat in loss["beats"])
    assert log[loss["beats"][-1]["seq"]]["thing"]["id"] == "bed-1"
    assert cli("verify", flat).stdout == head


def test_a_household_in_prose_is_introduced_and_its_user_is_told_of_the_storyteller(tmp_path):
    son = '[[characters]]\nname = "Sami"\njob = "baker"\nrelationships.Noor = "My mother."\n'
    (tmp_path / "two.toml").write_text(f'{FLAT}{son}goals = ["Learn Welsh."]')
    with api.load(tmp_path / "two.toml", embeddings="lexical", no_web=True) as world:
        world.step(60)
        assert "Sami, Noor's child, wants to learn Welsh" in world.story()["recap"]
        assert "`storyteller lively`" in cli("story", world.folder).stderr
        world.command("storyteller calm")
        assert not cli("story", world.folder).stderr


def test_a_past_tick_and_a_fork_of_it_tell_the_same_story(flat):
    with api.load(flat) as world, world.fork(9000) as fork:
        assert world.story(tick=9000) == fork.story() == story(flat, "--tick", 9000)
        assert thread(fork.story(), "loss")["status"] == "open"
        fork.command("restore bed")
        assert thread(fork.story(), "loss")["status"] == "closed"


@pytest.mark.parametrize("args", [("--from", -1), ("--from", 50, "--tick", 40), ("--tick", 10**9)])
def test_a_tick_outside_the_run_is_refused(flat, args):
    result = cli("story", flat, *args)
    assert result.exit_code == 2 and "tick" in result.stderr


def test_the_cache_gives_what_a_fresh_reading_gives(flat, monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "_WORTH_SAVING", 1)
    whole, file = story(flat), flat / cache.FILE_NAME
    with api.load(flat) as world, world.fork(9000, run_dir=tmp_path / "fork") as fork:
        fork.step(10)
    assert (fork.folder / cache.FILE_NAME).exists()
    for content in (
        file.read_bytes(),
        b"",
        b"rubbish",
        (fork.folder / cache.FILE_NAME).read_bytes(),
    ):
        file.write_bytes(content)
        assert story(flat) == whole
    with api.load(fork.folder) as fork:
        fork.step(days=3)
    resumed = story(fork.folder)
    (fork.folder / cache.FILE_NAME).unlink()
    assert story(fork.folder) == resumed


def test_the_runs_of_the_release_have_stories(tmp_path):
    runs = shutil.copytree(RELEASE / "runs", tmp_path / "runs")
    records = [story(journal.parent) for journal in runs.rglob("journal.sqlite")]
    assert any(each["pattern"] == "loss" for record in records for each in record["threads"])
    assert not any("unjudged" in record["recap"] for record in records)


def test_only_what_the_command_caused_depends_on_it(flat):
    with api.load(flat) as world:
        record, state = world.story(), world.state()
        bed = world.anyway(thread(record, "loss")["id"], seeds=2)
        lottery = world.anyway(thread(record, "goal")["id"], seeds=2)
        assert world.state() == state
    assert (bed["without"], bed["kept"]) == ({"came": 0, "tried": 2}, {"came": 2, "tried": 2})
    assert (lottery["cause"]["name"], lottery["without"]["came"]) == ("remove bed", 2)
    assert (bed["summary"][:3], lottery["summary"][:4]) == ("No.", "Yes.")


@pytest.mark.parametrize("command", ["remove lamp", "at 08:30 remove lamp"])
def test_a_command_at_the_start_or_on_a_schedule_can_be_taken_out(fresh, command):
    fresh.command(command)
    fresh.command("at 09:00 restore lamp")
    fresh.step(hours=2)
    verdict = fresh.anyway(thread(fresh.story(), "loss")["id"], seeds=2)
    assert (verdict["without"]["came"], verdict["kept"]["came"]) == (0, 2)


def test_with_no_cause_only_luck_differs(fresh):
    with pytest.raises(api.InputError, match="Nothing has happened"):
        fresh.anyway(thread(fresh.story(), "goal")["id"])
    with pytest.raises(api.InputError, match="no thread"):
        fresh.anyway("nothing")
    fresh.step(hours=13)
    verdict = fresh.anyway(thread(fresh.story(), "goal")["id"], seeds=2)
    assert (verdict["cause"], verdict["kept"]) == (None, {"came": 2, "tried": 2})


def test_the_page_has_pictures_cites_its_events_and_keeps_text_as_text(fresh):
    fresh.step(60)
    fresh.command("break stove")
    fresh.command('announce "<script>alert(1)</script>"')
    page = cli("export", fresh.folder, "--format", "story").stdout
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert page.count("<figure>") == 1
    links = re.findall(r'href="#([\w-]+)"', page)
    assert len(links) >= 2 and all(f'id="{link}"' in page for link in links)


def test_polishing_keeps_a_sentence_whose_facts_the_model_changed(flat):
    def model(prompt, system):
        prompt = prompt.replace("disappears", "simply vanishes").replace("420", "42")
        return "Here you are:\n" + prompt.replace("bed arrives", "bed never arrives")

    with Journal.open(flat, readonly=True) as journal:
        told = recap_of(journal)
    old, new = (r.passages[0].sentences for r in (told, polish(told, ["Noor"], model)))
    assert "simply vanishes" in new[0].text
    assert (new[0].seqs, new[1:]) == (old[0].seqs, old[1:])


def test_being_shut_in_is_told_until_the_way_is_open_again(tmp_path):
    (tmp_path / "cottage.toml").write_text(COTTAGE)
    changes = ("--at", "09:01 lock Ann's room", "--at", "18:00 unlock Ann's room")
    cli("run", tmp_path / "cottage.toml", "--days", 1, "--run-dir", tmp_path / "run", *changes)
    shut_in = thread(story(tmp_path / "run"), "shut_in")
    assert (shut_in["status"], shut_in["people"]) == ("closed", ["Ann"])
