"""Patterns and their wording, on events that the tests make."""

import tomllib
from datetime import datetime
from importlib.resources import files

import msgspec
import pytest
from msgspec.structs import replace

from agentlife.sim.story.clauses import all_clauses
from agentlife.sim.story.finder import Finder
from agentlife.sim.story.recap import length, paragraphs, recap
from agentlife.sim.story.threads import threads
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Belief, Goal, Spoken, Tie
from agentlife.sim.world.state import ScheduledOccasion
from agentlife.worldmaps.model import Character, Claim, World

DAY = 8640
CAST = ("Ann", "Bo", "Cy")


def finder_after(*events, language="en", cast=CAST):
    finder = Finder()
    world = World("Lane", datetime(2026, 3, 2, 8), language)
    joined = [e.AgentJoined(Character(n), "lane", None, (), (), agent=n) for n in cast]
    finder.follow([e.WorldCreated(world, 0), *joined, *events])
    return finder


def believes(name, claim, tick, teller="", was="", now="believes"):
    belief = Belief(60, "said:x/1" if teller else "worldmap", tick, teller)
    return e.BeliefChanged(claim, belief, was, now, agent=name, tick=tick)


def quarrel(tick, outcome, claim="", people=("Ann", "Bo")):
    return e.QuarrelChanged(people, outcome, "x", claim, tick=tick)


def told(finder, last, first=0):
    found = paragraphs(recap(finder, first, last))
    return {title: " ".join(s.text for s in sentences) for title, sentences in found}


KITE = Claim("kite", "Ann sold the kite.", True, secret=True, blames="Ann", wrongs=("Bo",), hurt=50)
SECRET = (
    e.ClaimChanged("kite", KITE),
    believes("Ann", "kite", 0),
    believes("Cy", "kite", 600, "Ann"),
    believes("Bo", "kite", DAY + 600, "Cy"),
    quarrel(DAY + 700, "quarrelled", "kite"),
    quarrel(3 * DAY, "reconciled", people=("Bo", "Ann")),
)


def test_a_secret_is_one_story_from_its_keeping_to_the_reconciliation():
    assert told(finder_after(*SECRET), 4 * DAY) == {
        "Ann's secret": "Ann is hiding something: Ann sold the kite. On Monday, Cy hears it from "
        "Ann. The next day, Bo learns the truth. Ann and Bo quarrel. On Thursday, Ann and "
        "Bo make their peace."
    }


def test_a_confession_is_not_told_twice_and_a_secret_goes_on_after_it_is_forgiven():
    line = Spoken("Ann", "I sold it.", act="confess", claim="kite")
    finder = finder_after(
        *SECRET[:2],
        e.Said("x/1", "x", line, ("Bo",), "lane", agent="Ann", tick=600),
        believes("Bo", "kite", 600, "Ann"),
        quarrel(700, "reconciled", "kite"),
        believes("Cy", "kite", DAY + 600, "Bo"),
    )
    assert told(finder, 2 * DAY)["Ann's secret"].endswith(
        "On Monday, Ann confesses to Bo. Ann and Bo make their peace. "
        "The next day, Cy is the last to find out."
    )


def test_a_refused_apology_is_no_quarrel_and_a_peace_that_breaks_is_no_ending():
    refused = e.QuarrelChanged(("Ann", "Bo"), "quarrelled", "x", "kite", True, tick=2 * DAY)
    finder = finder_after(*SECRET[:5], refused, SECRET[5], quarrel(4 * DAY, "quarrelled"))
    assert told(finder, 2 * DAY)["Ann's secret"].endswith("Ann and Bo are still at odds.")
    assert "quarrel twice" not in told(finder, 3 * DAY)["Ann's secret"]
    assert told(finder, 5 * DAY)["Still open"] == "Ann and Bo have not made it up."


def test_a_missed_deadline_that_is_made_good_is_one_story():
    first, second = Goal(1, "Paint the shed."), Goal(2, "Finish the shed after all.", source="goal")
    finder = finder_after(
        e.GoalChanged(first, agent="Ann"),
        e.GoalChanged(replace(first, status="failed"), "deadline", agent="Ann", tick=DAY),
        e.GoalChanged(second, agent="Ann", tick=DAY),
        e.GoalChanged(replace(second, status="done"), agent="Ann", tick=2 * DAY),
    )
    assert told(finder, 3 * DAY)["What Ann wants"].endswith(
        "out of time. Ann decides to finish the shed after all. The next day, Ann manages it."
    )


def test_nothing_stays_open_with_somebody_who_has_left():
    finder = finder_after(quarrel(100, "quarrelled"), e.AgentLeft(agent="Bo", tick=900))
    assert told(finder, 800)["Still open"] == "Ann and Bo have not made it up."
    assert told(finder, DAY)["Still open"] == "Bo has not come back."


@pytest.mark.parametrize(
    ("language", "claim", "text"),
    [
        ("en", "Ann sold Ann's kite.", "Ann is hiding something: she sold her kite."),
        ("zh", "Ann卖了Ann的风筝。", "Ann瞒着一件事：她卖了她的风筝。"),
    ],
)
def test_a_secret_is_told_with_its_keepers_pronoun(language, claim, text):
    secret = e.ClaimChanged("kite", replace(KITE, text=claim))
    finder = finder_after(secret, SECRET[1], language=language)
    finder.register.pronouns["Ann"] = "she"
    assert threads(finder, 10)[0].beats[0].text == text


def test_a_past_tick_knows_nothing_of_what_came_later():
    (then,) = threads(finder_after(*SECRET), DAY)
    assert (then.status, then.people, len(then.beats)) == ("open", ("Ann", "Cy"), 2)
    assert (then,) == threads(finder_after(*SECRET[:3]), DAY)


def test_a_later_recap_gives_the_opening_again_and_leaves_out_what_is_over():
    finder = finder_after(*SECRET)
    assert "sold the kite" in told(finder, 4 * DAY, 2 * DAY)["Ann's secret"]
    assert recap(finder, 3 * DAY + 1, 4 * DAY).quiet == "Life goes on as usual."


def test_a_rumour_ends_when_its_last_believer_lets_it_go():
    finder = finder_after(
        e.ClaimChanged("mice", Claim("mice", "The bakery has mice.", False)),
        believes("Ann", "mice", 0),
        believes("Bo", "mice", 500, "Ann"),
        believes("Ann", "mice", 900, "Cy", "believes", "rejects"),
        believes("Bo", "mice", 1000, "Cy", "believes", "rejects"),
    )
    assert [threads(finder, tick)[0].status for tick in (999, 1000)] == ["open", "closed"]


def test_each_pair_has_its_own_quarrel_and_one_that_goes_quiet_closes():
    finder = finder_after(
        quarrel(100, "quarrelled"),
        quarrel(200, "quarrelled", people=("Ann", "Cy")),
        quarrel(300, "reconciled", people=("Cy", "Ann")),
        quarrel(20 * DAY, "quarrelled"),
    )
    assert told(finder, DAY)["Still open"] == "Ann and Bo have not made it up."
    found = sorted(threads(finder, 20 * DAY), key=lambda thread: thread.beats[0].seq)
    assert [(len(t.beats), t.status) for t in found] == [(1, "closed"), (2, "closed"), (1, "open")]


def test_only_the_other_person_returns_a_friendship():
    def warms(name, other, tick):
        return e.TieChanged(other, Tie(liking=50), agent=name, tick=tick, text="A line.")

    finder = finder_after(warms("Ann", "Bo", 100), warms("Ann", "Bo", 200), warms("Bo", "Ann", 300))
    assert [beat.text for beat in threads(finder, 300)[0].beats] == [
        "Ann comes to count Bo as a friend.",
        "Bo feels the same.",
    ]


@pytest.mark.parametrize(
    ("language", "goal", "text"),
    [
        ("en", "Book my sister's trip.", "Ann wants to book their sister's trip."),
        ("en", "World peace", "Ann wants to see to this: “World peace”."),
        ("zh", "修好屋顶。", "Ann想修好屋顶。"),
    ],
)
def test_a_goal_says_who_wanted_what_and_how_it_ended(language, goal, text):
    late = e.GoalChanged(Goal(1, goal, status="failed"), "deadline", agent="Ann", tick=DAY)
    finder = finder_after(e.GoalChanged(Goal(1, goal), agent="Ann"), late, language=language)
    ending = {"en": "On Tuesday, Ann runs out of time.", "zh": "周二，Ann到底没赶上。"}[language]
    assert list(told(finder, DAY).values()) == [f"{text} {ending}"]


def test_a_crowded_week_is_told_in_under_400_words():
    cast = [f"Person{n}x" for n in range(80)]
    rows = [quarrel(100 + 600 * n, "quarrelled", people=(cast[n], cast[n + 1])) for n in range(79)]
    week = recap(finder_after(*rows, cast=cast), 0, 7 * DAY)
    texts = [t for title, lines in paragraphs(week) for t in (title, *(s.text for s in lines))]
    assert 200 < length([week.heading, *texts]) < 400


def test_an_angry_line_is_quoted_as_it_was_said():
    line = Spoken("Ann", "Keep {who} and {0} out of it!", "angry")
    finder = finder_after(e.Said("x/1", "x", line, ("Bo",), "lane", agent="Ann", tick=100))
    assert threads(finder, 100)[0].beats[0].text.endswith("“Keep {who} and {0} out of it!”")


def test_clauses_name_real_events_and_the_rules_and_actions_of_their_pack():
    kinds = {kind.__struct_config__.tag for kind in e.EVENT_TYPES} | {"incident", "choice_made"}
    for clause in all_clauses().values():
        assert clause.event in kinds, clause.id
        siblings = {c.name for c in all_clauses().values() if c.pattern is clause.pattern}
        assert clause.after in ("", *siblings), clause.id
    packs = files("agentlife.worldmaps.packs").iterdir()
    tables = [tomllib.loads(f.read_text("utf-8")) for f in packs if f.name.endswith(".toml")]
    names = {
        each["name"] for t in tables for key in ("rules", "actions") for each in t.get(key, ())
    }
    for clause in (each for each in all_clauses().values() if each.pack != "core"):
        wanted = clause.literals.get("rule") or clause.literals.get("action") or []
        assert {*([wanted] if isinstance(wanted, str) else wanted)} <= names, clause.id


def test_every_language_words_the_same_clauses():
    for pack in (files("agentlife.sim.story") / "patterns").iterdir():
        english, chinese = (
            {(name, key) for name, table in tables.items() for key in table}
            for tables in (
                msgspec.toml.decode((pack / f"{c}.toml").read_bytes()) for c in ("en", "zh")
            )
        )
        assert english == chinese, pack.name


def test_an_invitation_that_is_turned_down_is_no_empty_party():
    game = ScheduledOccasion("Ann's game", "Ann", "lane", 900, 1200, private=True)
    off = replace(game, phase="over", outcome="called_off")
    finder = finder_after(
        e.OccasionChanged(game.name, game, tick=1), e.OccasionChanged(game.name, off, tick=20)
    )
    assert threads(finder, DAY)[0].beats[-1].text == "The invitation is turned down."
