"""The storyteller: its pace, its casts, the choices that it poses, and taking its work back."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

from agentlife.sim import api
from agentlife.sim.minds.llm.gateway import OverBudget
from agentlife.sim.story.templates import phrases
from agentlife.worldmaps.loader import inspect_world, load_world
from agentlife.worldmaps.parse.incidents import stock_incidents
from tests.support.model_runs import model_run
from tests.support.model_server import ModelServer

HOUR = 60  # ticks
PACKS = ("money", "health", "wear", "weather")
COTTAGE = """
format = 1
name = "The cottage"
start = 2026-03-02T08:00:00
uses = ["money"]
settings = {{ storyteller = "{pace}", tick_seconds = 60 }}

[attributes.gems]
max = 1000

[[places]]
name = "parlour"
objects = ["bed", "bed", "stove", "fridge", "shower", "toilet", "bookshelf"]

[[characters]]
name = "Noor"
age = 70
job = "retired"
attributes = {{ gems = 0 }}
home = "parlour"
traits = {{ honest = {honest} }}
"""
LODGER = """
[[characters]]
name = "Pim"
age = 9
home = "parlour"
"""
RING = """
[[incidents]]
name = "ring"
title = "The ring"
at = "2026-03-02 08:10"
says = "{self} finds a ring."
effects = ["self.gems += 7"]
[[incidents.choices]]
name = "hand in"
does = "hand it in"
says = "{self} hands it in."
appeal = ['trait(self, "honest")']
then = "thanks"
after = 1
[[incidents.choices]]
name = "sell"
does = "sell it"
says = "{self} sells it."
effects = ["self.gems += 100"]

[[incidents]]
name = "thanks"
when = ["self.gems > 500"]
otherwise = "cake"
says = "The owner thanks {self}."

[[incidents]]
name = "cake"
says = "The owner bakes {self} a cake."
"""


@pytest.fixture
def worldmap(tmp_path):
    def write(more="", pace="calm", honest=100):
        (file := tmp_path / "cottage.toml").write_text(
            COTTAGE.format(pace=pace, honest=honest) + more
        )
        return file

    return write


def start(file, seed=0):
    return api.load(file, seed=seed, embeddings="lexical", no_web=True)


def lines(world, story="ring"):
    return [e["text"] for e in world.events("incident", "choice_made") if e["story"] == story]


def gems(world):
    return world.state()["agents"][0]["attributes"]["gems"]


def openings(file, days, seed=0):
    with start(file, seed) as world:
        world.step(days=days)
        return [(e["tick"], e["name"]) for e in world.events("incident") if e["id"] == e["story"]]


def test_the_packs_have_forty_incidents_good_and_bad_in_both_languages():
    english, chinese = (stock_incidents(PACKS, language) for language in ("en", "zh"))
    titled = [each for each in english.values() if each.title]
    assert len(titled) >= 40 and sum(bool(each.choices) for each in titled) >= 20
    assert min(sum(each.tone == tone for each in titled) for tone in ("good", "bad")) >= 10
    assert all(chinese[name].says != each.says for name, each in english.items())


def test_an_incidents_first_word_loses_its_capital_after_a_date():
    common = phrases("en").say("common").split()
    parts = [p for each in stock_incidents(PACKS, "en").values() for p in (each, *each.choices)]
    openers = {re.split(r"\W", part.says)[0] for part in parts}
    assert {word for word in openers if word.lower() not in common} == {"", "Aunt", "Wren"}


def test_the_pace_sets_how_many_come_and_there_is_quiet_between_them(worldmap):
    off, lively, wild = (openings(worldmap(pace=p), 3) for p in ("off", "lively", "wild"))
    assert 0 == len(off) < len(lively) < len(wild)
    assert all(later - earlier >= 7 * HOUR for (earlier, _), (later, _) in pairwise(lively))
    assert len({name for _, name in wild}) == len(wild)


def test_the_seed_decides_which_come(worldmap):
    first, again, other = (openings(worldmap(pace="wild"), 0.5, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_roles_are_cast_from_those_who_fit(worldmap):
    more = """
[[incidents]]
name = "ball"
weight = 0
roles = { kid = "child", thing = ["stove", "piano"] }
when = ["not thing.broken"]
says = "{kid} kicks a ball into {thing}, and {self} sees it."
effects = ["break_object(thing)"]
"""
    with start(worldmap(LODGER + more, "off")) as world:
        world.step(5)
        with pytest.raises(api.InputError, match="fits the roles"):
            world.command("incident ball for Pim")
        world.command("incident ball")
        world.step(2)
        (event,) = world.events("incident")
        assert event["text"] == "Pim kicks a ball into the stove, and Noor sees it."
        with pytest.raises(api.InputError, match=r"not thing\.broken"):
            world.command("incident ball")


@pytest.mark.parametrize(
    ("honest", "rest", "gain"),
    [
        (100, ["Noor hands it in.", "The owner bakes Noor a cake."], 7),
        (-100, ["Noor sells it."], 107),
    ],
)
def test_the_built_in_mind_chooses_in_character_and_the_sequel_follows(
    worldmap, honest, rest, gain
):
    with start(worldmap(RING, honest=honest)) as world:
        world.step(minutes=90)
        assert lines(world) == ["Noor finds a ring.", *rest]
        assert gems(world) == gain
        assert " ".join(rest[-1].split()[1:]) in " ".join(world.story()["recap"].split())


def test_a_sequel_may_name_another_lead(worldmap):
    story = """
[[incidents]]
name = "letter"
at = "2026-03-02 08:10"
roles = { self = "Noor" }
says = "{self} gets a letter."
then = "stamp"
after = 1
[[incidents]]
name = "stamp"
roles = { self = "Pim" }
says = "{self} keeps the stamp."
"""
    with start(worldmap(LODGER + story)) as world:
        world.step(minutes=90)
        assert lines(world, "letter")[-1] == "Pim keeps the stamp."


def test_the_manuals_example_is_told_to_its_end(worldmap):
    page = (Path(__file__).parents[2] / "docs/storyteller.md").read_text("utf-8")
    example = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    friend = LODGER.replace("9", "40") + 'relationships = { Noor = "My best friend." }\n'
    fond = 'relationships = { Pim = "My best friend." }\n'
    with start(worldmap(fond + friend + example, "off")) as world:
        world.step(5)
        world.command("incident ring for Noor")
        world.step(hours=25)
        told = [each["text"] for each in world.events("incident", "choice_made")]
    assert len(told) == 3 and told[1] == "Noor asks Pim about it."


def test_a_model_may_choose_against_the_appeal(worldmap, tmp_path):
    server = ModelServer(script=[{"option": "sell it", "thought": "Finders keepers."}] * 50)
    with model_run(load_world(str(worldmap(RING))), server, tmp_path / "run") as run:
        (made,) = [e for e in run.live(0.5) if e.kind == "choice_made"]
    assert (made.choice, made.mind) == ("sell", "llm")


def test_cancelling_stops_an_incident_or_its_sequel(worldmap):
    with start(worldmap(RING)) as world:
        world.step(2)
        with world.fork() as fork:
            fork.command("cancel ring")
            fork.step(hours=2)
            assert lines(fork) == []
        world.step(minutes=30)
        assert world.story()["recap"].endswith("What will come of that is not known yet.")
        world.command("cancel ring")
        world.step(hours=2)
        assert lines(world) == ["Noor finds a ring.", "Noor hands it in."]
        assert world.story()["recap"].endswith("Nothing more comes of it.")


@pytest.mark.parametrize("honest", [100, -100])
def test_one_undo_takes_back_the_incident_its_choice_and_its_sequel(worldmap, honest):
    with start(worldmap(RING, honest=honest)) as world:
        world.step(minutes=30)
        world.command("undo")
        world.step(hours=1)
        assert gems(world) == 0 and len(lines(world)) == 2
        assert not any("a ring" in each["text"] for each in world.memories("Noor"))


def test_a_fork_meets_the_same_incident_unless_it_is_ruled_out(worldmap):
    with start(worldmap(pace="wild")) as world:
        world.step(hours=4)
        first = world.events("incident")[0]
        for command in ("", f"cancel incident {first['name']}"):
            with world.fork(2) as fork:
                if command:
                    fork.command(command)
                fork.step(world.tick - 2)
                assert (first["name"] in [e["name"] for e in fork.events("incident")]) != bool(
                    command
                )


def test_an_ending_would_not_have_come_without_its_incident(worldmap):
    more = RING.replace('name = "sell"', 'name = "sell"\nappeal = 500')
    goal = 'goals = [{ text = "Get some gems.", done_when = "self.gems > 50" }]\n'
    with start(worldmap(goal + more)) as world:
        world.step(hours=1)
        (thread,) = [each for each in world.story()["threads"] if each["pattern"] == "goal"]
        verdict = world.anyway(thread["id"], seeds=2)
    assert (verdict["cause"]["source"], verdict["cause"]["name"]) == ("incident", "ring")
    assert (verdict["without"]["came"], verdict["kept"]["came"]) == (0, 2)


def test_a_small_task_that_an_incident_sets_gets_done(worldmap):
    more = """
[[incidents]]
name = "favour"
at = "2026-03-02 08:50"
says = "A neighbour asks {self} for a letter."
effects = ['give_goal(self, "Write the letter.", "minutes >= 150", 48)']
"""
    busy = """routine = "Works from nine until six."
goals = ["Finish my novel by Thursday.", "Paint a mural by Thursday."]
"""
    with start(worldmap(busy + more)) as world:
        world.step(hours=49)
        goals = {each["text"]: each["status"] for each in world.state()["agents"][0]["goals"]}
    assert goals["Write the letter."] == "done"


INVENTION = {
    "title": "The goose",
    "incident": "A goose gets into Noor's parlour.",
    "feeling": "goosed",
    "mood": -9,
    "aim": "-",
    "breaks": "-",
    "changes": "money",
    "by": -9000,
}


def inventing(worldmap, folder, reply, **settings):
    """Three hours in which the storyteller asks the model for an incident."""
    server = ModelServer(script=[reply] * 500)
    world = load_world(str(worldmap(pace="wild")))
    with model_run(world, server, folder, **settings) as run:
        events = run.live(3)
        assert any("invent one small incident" in c.system + c.user for c in server.received)
        return events


def test_a_model_invents_an_incident_within_bounds(worldmap, tmp_path):
    events = inventing(worldmap, tmp_path / "run", INVENTION)
    first = next(e for e in events if e.kind == "incident")
    assert (first.invented, first.title, first.text) == (True, "The goose", INVENTION["incident"])
    then = [e for e in events if e.tick == first.tick]
    assert any(e.kind == "felt" and e.feeling.amount == -9 for e in then)
    assert {"money": -100} in [e.changes for e in then if e.kind == "attributes_set"]


def test_inventing_stops_at_the_budget(worldmap, tmp_path):
    server = ModelServer()
    world = load_world(str(worldmap(pace="wild")))
    with model_run(world, server, tmp_path / "run", budget="6k") as run:
        with pytest.raises(OverBudget):
            run.live(12)
        assert run.gateway.meter().tokens <= 6000


def test_an_invention_that_names_what_is_not_there_gives_way_to_the_one_drawn(worldmap, tmp_path):
    events = inventing(worldmap, tmp_path / "run", INVENTION | {"breaks": "the zeppelin"})
    assert not next(e for e in events if e.kind == "incident").invented


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('then = "thanks"', 'then = "thnaks"', "thanks"),
        ("{self} finds", "{finder} finds", "no such role"),
        ("self.gems += 7", "self.gem += 7", "gems"),
    ],
)
def test_a_mistake_in_an_incident_is_named(worldmap, old, new, message):
    (problem,) = inspect_world(str(worldmap(RING.replace(old, new)))).problems
    assert message in repr(problem)
