"""Chronicles, tables and cards."""

import csv
import io
import json

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from agentlife.sim.history.export.chronicle import chronicle_of
from agentlife.sim.history.export.event_formats import csv_lines
from agentlife.sim.history.export.retell import retell
from agentlife.sim.history.journal import Journal
from agentlife.sim.runs.open import open_run
from tests.support.hosts import cli, saved_run

HOSTILE = "<script>alert(1)</script> [a](http://example.org) **b** `c` &amp;"


def log_of(run):
    return [json.loads(line) for line in cli("log", run, "--json").stdout.splitlines()]


def page_of(run, form, *arguments):
    text = cli("export", run, "--format", form, *arguments).stdout
    return BeautifulSoup(MarkdownIt().render(text) if form == "md" else text, "html.parser")


@pytest.mark.parametrize("form", ["md", "html"])
def test_a_chronicle_goes_hour_by_hour_and_place_by_place(house, form):
    page = page_of(house, form)
    assert [h.text for h in page.select("h3")] == ["06:00", "07:00", "08:00", "09:00", "10:00"]
    breaking = next(p for p in page.select("p") if p.text == "The stove in the kitchen breaks.")
    assert (breaking.find_previous("h3").text, breaking.find_previous("h4").text) == (
        "07:00",
        "Kitchen",
    )
    said = [event["text"] for event in log_of(house) if event["kind"] == "said"]
    assert said
    assert all(line in page.text for line in said)
    assert "built-in mind" in page.text
    assert page.select("code")[-1].text == cli("verify", house).stdout.split()[-1]


@pytest.mark.parametrize("form", ["md", "html"])
def test_text_stays_text_and_the_page_needs_nothing_else(house, form):
    cli("do", house, f'announce "{HOSTILE}"')
    page = page_of(house, form)
    assert HOSTILE in page.text
    assert not page.select("script, link, [src], a[href^=http]")


def test_a_chinese_world_has_a_chinese_chronicle():
    text = cli("export", saved_run("jianghu", 400)).stdout
    assert "星期" in text
    assert " is " not in text


def test_tables_hold_the_same_events_as_the_log(house, tmp_path):
    log = log_of(house)
    cli("export", house, "-o", tmp_path / "events.JSONL")
    assert [json.loads(line) for line in (tmp_path / "events.JSONL").open()] == log
    part = ["--from", 300, "--tick", 900, "--agent", "ada"]
    rows = list(csv.DictReader(io.StringIO(cli("export", house, "--format", "csv", *part).stdout)))
    wanted = [e for e in log if 300 <= e["tick"] <= 900 and e["agent"] == "Ada"]
    assert [(int(row["seq"]), row["text"]) for row in rows] == [
        (e["seq"], e["text"]) for e in wanted
    ]
    memories = [json.loads(row["details"])["memory"] for row in rows if row["kind"] == "remembered"]
    assert memories == [event["memory"] for event in wanted if "memory" in event]


def test_a_spreadsheet_finds_no_formula():
    (row,) = csv.DictReader(csv_lines([{"tick": 1, "text": '=HYPERLINK("x")', "agent": "@me"}]))
    assert (row["text"], row["agent"]) == ('\'=HYPERLINK("x")', "'@me")


def test_a_card_brings_a_character_into_another_world_as_they_were(house, tmp_path):
    def card_at(tick):
        cli("export", house, "--agent", "Ada", "--tick", tick, "-o", tmp_path / "ada.json")
        return json.loads((tmp_path / "ada.json").read_text())

    assert not any("you miss your sister" in m["text"] for m in card_at(719)["memories"])
    card = card_at(900)
    assert any("you miss your sister" in memory["text"] for memory in card["memories"])
    assert cli("verify", house, "--head", card["head"]).exit_code == 0
    with open_run("studio") as run:
        run.simulation.command(f"add card {tmp_path / 'ada.json'}")
        brought = run.streams.view("Ada").recent(10**6)
    assert {m["text"] for m in card["memories"]} <= {memory.text for memory in brought}


def test_retelling_keeps_only_what_stands_under_a_known_place(morning):
    with Journal.open(morning.folder, readonly=True) as journal:
        chronicle = chronicle_of(journal, 300, 400)
    (hour,) = chronicle.hours
    recorded, prompts = dict(hour.scenes), []

    def model(prompt, system):
        prompts.append(prompt)
        return "Sure! Here it is:\n**KITCHEN:**\nThe stove\ndied.\n## The moon\nInvented."

    assert sum(retell(chronicle, model)) == 1
    assert "The stove in the kitchen breaks." in prompts[0]
    assert hour.scenes == recorded | {"kitchen": [("The stove died.", "narration")]}


def test_a_model_retells_once_and_is_credited(house, server):
    head = cli("verify", house).stdout
    first = cli("export", house, "--model", server.model).stdout
    calls = len(server.received)
    assert "And so it went." in first
    assert "Retold by" in first
    assert cli("export", house, "--model", server.model).stdout == first
    assert "Retold by" not in cli("export", house, "--model", server.model, "--plain").stdout
    assert (len(server.received), cli("verify", house).stdout) == (calls, head)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--format", "pdf"], 'no format "pdf"'),
        (["--format", "card"], "Ada, Dev"),
        (["--agent", "Zed"], "Zed"),
        (["--from", 9999], "--from"),
        (["-o", "no/such/folder.md"], "no folder"),
    ],
)
def test_a_bad_request_names_its_cause(morning, arguments, cause):
    result = cli("export", morning.folder, *arguments)
    assert (result.exit_code, cause in result.stderr) == (2, True)
