import csv
import io
import json
from collections import Counter
from datetime import datetime, timedelta

import pytest
from bs4 import BeautifulSoup

from agentlife.sim import api
from agentlife.sim.text.words import content_words
from tests.support.hosts import cli, saved_run, state_of
from tests.support.screen import live_screen

HOSTILE = "=1+1 <script>alert(1)</script> [red]"


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    """Ten hours with an occasion, a broken stove and a need set by hand."""
    root = tmp_path_factory.mktemp("house")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("CONFIG", "DATA", "CACHE"):
            patch.setenv(f"XDG_{name}_HOME", str(root / name))
        options = {"embeddings": "lexical", "no_web": True, "model": "builtin"}
        with api.load("house", run_dir=root / "house", **options) as world:
            world.command(f'occasion "{HOSTILE}" by Ada in kitchen at 13:00 for 60')
            world.command("break stove")
            world.command("at 10:30 set Dev fun 3")
            world.step(hours=10)
            return world.folder


def stats(*args):
    return json.loads(cli("stats", *args, "--json").stdout)


def log_of(run):
    return [json.loads(line) for line in cli("log", run, "--json").stdout.splitlines()]


def test_minutes_agree_with_the_log_and_fill_the_run(house):
    found, ticks, begun = stats(house), Counter(), {}
    for event in log_of(house):
        if event["kind"] == "action_started":
            begun[event["agent"]] = event
        elif event["kind"] in ("action_finished", "action_failed") and event["agent"] in begun:
            start = begun.pop(event["agent"])
            ticks[start["agent"], start["action"]] += event["tick"] - start["tick"]
    for start in begun.values():
        ticks[start["agent"], start["action"]] += found["tick"] - start["tick"]
    assert len(found["agents"]) == 4
    for life in found["agents"]:
        acted = {a: m for a, m in life["minutes"].items() if a not in ("walk", "idle")}
        logged = {a: n / 6 for (name, a), n in ticks.items() if name == life["name"] and n}
        assert acted == pytest.approx(logged, abs=0.01)
        assert sum(life["minutes"].values()) == pytest.approx(600, abs=0.2)
        assert all(sum(hour["minutes"].values()) < 60.1 for hour in life["hours"])


def test_hourly_needs_are_those_of_the_state(house):
    found = stats(house, "--agent", "dev")
    start = datetime.fromisoformat(found["start"])
    for hour in found["agents"][0]["hours"][:-1]:
        end = datetime.fromisoformat(hour["time"]) + timedelta(hours=1)
        state = state_of(house, "--tick", (end - start).seconds // 10)
        assert hour["needs"] == next(a["needs"] for a in state["agents"] if a["name"] == "Dev")


def test_occasions_follow_the_log_at_any_tick(house):
    told = [e["agent"] for e in log_of(house) if e["kind"] == "rsvp_changed"]
    occasion = next(each for each in stats(house)["occasions"] if each["name"] == HOSTILE)
    assert set(occasion["attended"]) <= set(occasion["knew"]) <= set(told)
    assert occasion["curve"][-1]["value"] == len(occasion["knew"]) > 1
    first = next(o for o in stats(house, "--tick", 0)["occasions"] if o["name"] == HOSTILE)
    assert (first["knew"], first["attended"], first["phase"]) == (["Ada"], [], "ahead")


def test_words_and_puzzles_are_those_that_the_tools_reported():
    with api.load("studio") as world:
        world.step(days=2)
        facts = [e["facts"] for e in world.events("tool_used") if e["facts"]]
        found = world.stats()
    tried = Counter(f["difficulty"] for f in facts if f["type"] == "puzzle")
    assert tried
    assert {d: verdicts["none"] for d, verdicts in found["puzzles"].items() if verdicts} == tried
    searched = [w for f in facts if f["type"] == "search" for w in content_words(f["content"])]
    assert found["words"]["search"] == Counter(searched)
    assert found["words"]["read"]


def test_chinese_is_cut_into_words():
    words = content_words(
        "我们今天在北京大学学习人工智能的应用，the Python tutorial https://a.example/x"
    )
    assert words == ["北京大学", "学习", "人工智能", "应用", "python", "tutorial"]


def test_model_use_matches_what_the_server_saw(stand_in):
    stand_in.script.extend(["prose"] * 8)
    with api.load("studio", model="openai/gpt-4o-mini") as world:
        world.step(hours=3)
        world.ask("Mira", "How are you?")
        fell_back = [e for e in world.events("answered") if e.get("mind") == "fallback"]
        found = world.stats()
    by_kind = {usage["kind"]: usage for usage in found["model"]}
    assert sum(usage["calls"] for usage in found["model"]) == pytest.approx(
        len(stand_in.received), abs=1
    )
    assert sum(usage["fallbacks"] for usage in found["model"]) == len(fell_back) > 0
    assert by_kind["interview"]["calls"] == 1
    assert by_kind["plan"]["tokens"] > 0 < by_kind["plan"]["dollars"]
    assert "gpt-4o-mini" in found["mind"] and "fallback" in found["mind"]


def test_two_people_or_runs_go_side_by_side(house):
    ada, otto = stats(house, "--agent", "Ada", "--agent", "Otto")
    assert [ada["agents"], otto["agents"]] == [[life] for life in stats(house)["agents"][::3]]
    text = cli("stats", house, saved_run("studio", 400)).stdout
    assert any("house" in line and "studio-1" in line for line in text.splitlines())
    assert "built-in mind" in text


def test_csv_holds_the_data_and_no_formula(house):
    rows = list(csv.DictReader(io.StringIO(cli("stats", house, "--csv").stdout)))
    ada = {
        r["name"]: float(r["value"]) for r in rows if (r["table"], r["agent"]) == ("minutes", "Ada")
    }
    assert ada == stats(house)["agents"][0]["minutes"]
    assert f"'{HOSTILE}" in {row["name"] for row in rows}


def test_html_is_self_contained_and_text_stays_text(house, tmp_path):
    assert cli("stats", house, house, "--html", tmp_path / "r.html").exit_code == 0
    page = BeautifulSoup((tmp_path / "r.html").read_text(encoding="utf-8"), "html.parser")
    assert not page.select("script, link, [src], [href]")
    assert HOSTILE in page.text
    assert len(page.select("svg.strip")) == 8
    assert len(page.select("svg.plot polyline")) >= 14


def test_a_run_that_has_not_begun_has_a_report():
    run = saved_run("jianghu")
    assert "No time has passed yet." in cli("stats", run).stdout
    assert "No time has passed yet." in cli("stats", run, "--html").stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [(["--agent", "Zed"], "Zed"), (["--tick", 10**9], "no tick"), (["--json", "--csv"], "one of")],
)
def test_bad_input_is_named(house, args, cause):
    result = cli("stats", house, *args)
    assert (result.exit_code, cause in result.stderr) == (2, True)


async def test_the_screen_turns_pages_and_compares(house):
    saved_run("studio", 400)
    async with live_screen(house, size=(80, 24)) as screen:
        await screen.press("s")
        await screen.sees("Statistics · everyone", "answers by: built-in mind", "Otto", "work")
        for key, phrase in zip(
            "234567", ("a day", "hygiene", "Searched", "puzzle", HOSTILE, "fallbacks"), strict=True
        ):
            await screen.press(key)
            await screen.sees(phrase)
        await screen.press("c")
        await screen.sees("Compare with", "run studio-1")
        await screen.press("enter")
        await screen.sees("Ada in house", "Dev in house")
        await screen.press("c")
        await screen.sees("Compare with")
        await screen.press("end", "enter", "1")
        await screen.sees("Ada in house", "studio-1", "Mira")
