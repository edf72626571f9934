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
from agentlife.sim.world.records import Belief, Feeling, Goal, Profile, Spoken, Tie
from agentlife.sim.world.state import ScheduledOccasion
from agentlife.worldmaps.model import Character, Claim, Incident, World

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
        "Ann's secret": "Ann is hiding something: Ann sold the kite. On Tuesday, Bo learns the "
        "truth from Cy. Ann and Bo quarrel. On Thursday, they make it up. By now, everyone knows "
        "Ann's secret."
    }


def test_a_confession_is_not_told_twice_and_a_secret_goes_on_after_it_is_forgiven():
    line = Spoken("Ann", "I sold it.", act="confess", claim="kite")
    finder = finder_after(
        *SECRET[:2],
        e.Said("x/1", "x", line, ("Bo",), "lane", agent="Ann", tick=600),
        believes("Bo", "kite", 600, "Ann"),
        e.Said("x/2", "x", replace(line, act="apologise"), ("Bo",), "lane", agent="Ann", tick=650),
        quarrel(700, "reconciled", "kite"),
        believes("Cy", "kite", DAY + 600, "Bo"),
    )
    assert told(finder, 2 * DAY)["Ann's secret"].endswith(
        "On Monday, Ann confesses it to Bo. Ann apologises, and Bo forgives Ann. "
        "By now, everyone knows Ann's secret."
    )


def test_a_refused_apology_is_no_quarrel_and_a_peace_that_breaks_is_no_ending():
    refused = e.QuarrelChanged(("Ann", "Bo"), "quarrelled", "x", "kite", True, tick=2 * DAY)
    finder = finder_after(*SECRET[:5], refused, SECRET[5], quarrel(4 * DAY, "quarrelled", "kite"))
    assert "Ann and Bo have not made it up." in told(finder, 2 * DAY)["Ann's secret"]
    assert "quarrel twice" not in told(finder, 3 * DAY)["Ann's secret"]
    broken = "they make it up. The next day, they quarrel again. Ann and Bo have not made it up."
    assert broken in told(finder, 5 * DAY)["Ann's secret"]


def test_a_quarrel_that_went_quiet_is_told_as_it_now_stands():
    def chat(tick):
        return e.Said("y/1", "y", Spoken("Ann", "Rain."), ("Bo",), "lane", agent="Ann", tick=tick)

    fond = [
        e.TieChanged(b, Tie(liking=30), agent=a, tick=9 * DAY) for a, b in (CAST[:2], CAST[1::-1])
    ]
    finder = finder_after(
        quarrel(100, "quarrelled"),
        chat(2 * DAY),
        *fond,
        chat(9 * DAY),
        quarrel(11 * DAY, "reconciled"),
    )
    for day, ending in (
        (1, "have not made it up."),
        (8, "have spoken since, but have not made it up."),
        (10, "are on friendly terms again."),
        (12, "they make it up."),
    ):
        assert told(finder, day * DAY)["Ann and Bo fall out"].endswith(ending)


def test_a_secret_the_search_for_it_and_the_low_that_it_brings_have_one_heading():
    seeking = Goal(1, "Find out where the kite went.", knows="kite", kind="inquire")
    hurt = Feeling("claim:kite", "hurt by what Ann did", -30, DAY + 600, 3 * DAY)
    finder = finder_after(
        *SECRET[:2],
        e.GoalChanged(seeking, agent="Bo"),
        e.GoalChanged(seeking, agent="Bo", tick=6),
        *SECRET[2:4],
        e.Felt(hurt, agent="Bo", tick=DAY + 600),
        e.GoalChanged(replace(seeking, status="done"), agent="Bo", tick=DAY + 606),
        e.MoodTurned("low", feeling=hurt.key, agent="Bo", tick=DAY + 900, text="Low (hurt)."),
    )
    opening = (
        "Ann is hiding something: Ann sold the kite. Bo wants to find out where the kite went."
    )
    assert told(finder, 2 * DAY) == {
        "Ann's secret": f"{opening} On Tuesday, Bo learns the truth from Cy. Low spirits have set "
        "in for Bo, and have not lifted yet. By now, everyone knows Ann's secret."
    }


def test_a_goal_that_an_incident_tells_of_is_not_told_again():
    goal, text = Goal(1, "Paint the garden shed."), "Bo bets Ann that the garden shed stays bare."
    bet = e.IncidentHappened(
        "bet", "bet", "The bet", ("Ann",), "bet", "bad", agent="Ann", text=text
    )
    finder = Finder()
    world = World("Lane", datetime(2026, 3, 2, 8), incidents=(Incident("bet", text),))
    finder.follow(
        [
            e.WorldCreated(world, 0),
            *(e.AgentJoined(Character(n), "lane", None, (), (), agent=n) for n in CAST),
            e.GoalChanged(goal, agent="Ann"),
            replace(bet, tick=600),
            e.GoalChanged(replace(goal, status="failed"), "deadline", agent="Ann", tick=DAY),
            replace(bet, tick=DAY + 6, last=True, text="Ann pays up."),
        ]
    )
    assert told(finder, 900) == {"The bet": f"On Monday, {text} Nothing is settled yet."}
    assert told(finder, 2 * DAY) == {"The bet": f"On Monday, {text} The next day, Ann pays up."}


def test_people_are_introduced_where_they_appear_by_what_is_stated_and_still_true():
    people = (
        Character("Ann", 40, "owner of the mill"),
        Character("Bo", 44, "engineer"),
        Character("Cy", 9),
        Character("Di", 30, "vet"),
    )
    finder = finder_after(
        *(e.AgentJoined(each, "lane", None, (), (), agent=each.name) for each in people),
        e.ProfileRead(Profile("he", occupation="engineer"), agent="Bo"),
        e.TieChanged("Bo", Tie(view="My husband.", unjudged=True, kind="partner"), agent="Ann"),
        e.TieChanged("Cy", Tie(view="So young.", unjudged=True, kind="child"), agent="Ann"),
        *SECRET,
        e.TieChanged("Bo", Tie(kind="ex"), agent="Ann", tick=5 * DAY),
        e.ProfileRead(Profile("he"), agent="Bo", tick=6 * DAY),
        cast=(),
    )
    for day, bo in ((4, "Bo, Ann's husband,"), (5, "Bo, an engineer,"), (6, "Bo")):
        assert told(finder, day * DAY)["Ann's secret"].startswith(
            "Ann, the owner of the mill, is hiding something: Ann sold the kite. "
            f"On Tuesday, {bo} learns the truth from Cy."
        )


def test_forgiveness_is_no_proof_of_an_apology():
    line = Spoken("Bo", "It is done.", act="forgive", claim="kite")
    pardon = e.Said("x/1", "x", line, ("Ann",), "lane", agent="Bo", tick=2 * DAY)
    finder = finder_after(*SECRET[:4], pardon, quarrel(2 * DAY, "reconciled", "kite"))
    text = told(finder, 3 * DAY)["Ann's secret"]
    assert "Bo forgives Ann." in text and "apolog" not in text


def says(name, to, tick, **line):
    spoken = Spoken(name, "Well.", **line)
    return e.Said("x/1", "x", spoken, (to,), "lane", agent=name, tick=tick)


@pytest.mark.parametrize("other", ["", "kite-2"])
def test_a_quarrel_over_something_else_is_no_part_of_a_secret(other):
    false = replace(KITE, text="Ann sold the boat.", true=False, version_of="kite")
    later = e.ClaimChanged("kite-2", false, tick=4 * DAY), quarrel(4 * DAY, "quarrelled", other)
    assert told(finder_after(*SECRET, *later), 5 * DAY) == told(finder_after(*SECRET), 5 * DAY)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Ann denies it to Bo. Bo accepts Ann's denial, and apologises."),
        ("zh", "Ann向Bo矢口否认。Bo被Ann瞒了过去，反倒赔了不是。"),
    ],
)
def test_a_lie_that_is_accepted_is_no_reconciliation(language, text):
    finder = finder_after(
        *SECRET[:4],
        says("Bo", "Ann", DAY + 610, act="accuse", claim="kite"),
        says("Ann", "Bo", DAY + 620, claim="kite", candour="lie", denies=True),
        says("Bo", "Ann", DAY + 630, act="apologise"),
        quarrel(DAY + 640, "reconciled", "kite"),
        language=language,
    )
    assert text in "".join(s.text + " " * (language == "en") for s in passage(finder, 2 * DAY))


def test_a_peace_made_over_something_else_is_said_to_be():
    other = e.ClaimChanged("hat", Claim("hat", "Ann has a hat.", True))
    finder = finder_after(other, *SECRET[:5], quarrel(2 * DAY, "reconciled", "hat"))
    assert "though in a talk about something else." in told(finder, 3 * DAY)["Ann's secret"]


def passage(finder, last):
    return recap(finder, 0, last).passages[0].sentences


def test_among_many_people_a_secret_is_told_between_two_of_them():
    finder = finder_after(
        *SECRET[:5],
        says("Cy", "Ann", 2 * DAY, act="accuse", claim="kite"),
        quarrel(2 * DAY, "quarrelled", "kite", ("Ann", "Cy")),
        cast=(*CAST, "Di", "Ed", "Flo", "Gus", "Hal"),
    )
    assert told(finder, 3 * DAY)["Ann's secret"].endswith(
        "Bo learns the truth from Cy. Ann and Bo quarrel. Ann and Bo have not made it up. "
        "By now, Cy and Bo have heard the secret."
    )


def test_among_many_people_a_secret_is_told_only_with_what_its_seeker_wants():
    cast, bet = (*CAST, "Di", "Ed", "Flo", "Gus", "Hal"), incident("The bet", 9, "Di wins a bet.")
    want = e.GoalChanged(Goal(1, "Find out where it went.", knows="kite"), agent="Bo")
    assert "Ann's secret" not in told(
        finder_after(*SECRET[:2], bet, *SECRET[2:], cast=cast), 4 * DAY
    )
    found = told(finder_after(want, *SECRET[:2], bet, *SECRET[2:], cast=cast), 4 * DAY)
    assert "Bo wants to find out where it went." in found["Ann's secret"]


def test_a_belief_that_goes_to_and_fro_is_told_once_and_a_doubter_has_still_heard():
    finder = finder_after(
        *SECRET[:4],
        believes("Bo", "kite", DAY + 700, "Ann", "believes", "doubts"),
        believes("Bo", "kite", 2 * DAY, "Cy", "doubts"),
        believes("Cy", "kite", 2 * DAY, "Ann", "believes", "doubts"),
    )
    assert "Bo takes Ann's word for it" in told(finder, DAY + 800)["Ann's secret"]
    assert told(finder, 3 * DAY)["Ann's secret"].endswith(
        "Bo learns the truth from Cy. The next day, Bo has had doubts, but in the end is convinced "
        "by Cy that it is true. By now, Cy and Bo have heard the secret."
    )


def test_an_open_secret_is_not_told_in_the_words_of_a_false_version():
    false = replace(KITE, text="Cy sold the kite.", true=False, version_of="kite")
    drift = e.ClaimChanged("kite-2", false, tick=700), believes("Bo", "kite-2", 700, "Cy")
    assert "Cy sold" not in str(told(finder_after(*SECRET[:3], *drift), 2 * DAY, DAY))


def incident(title, tick, text, last=True):
    return e.IncidentHappened(
        title, title, title, ("Ann",), title, "bad", last=last, agent="Ann", tick=tick, text=text
    )


def test_an_everyday_incident_is_told_with_its_ending_or_not_at_all():
    def rule(name, tick, text):
        return e.RuleFired(name, "Ann", agent="Ann", tick=tick, text=text)

    finder = finder_after(
        *SECRET[:2],
        incident("A fever", 100, "Ann is shivery.", last=False),
        rule("falling ill", 100, "Ann has fallen ill."),
        incident("A fever", 110, "Ann wraps up."),
        *SECRET[2:],
        rule("recovery", 3 * DAY, "Ann is well again."),
        incident("Damp", 3 * DAY + 9, "Ann finds damp.", last=False),
        incident("Damp", 3 * DAY + 20, "Ann hopes.", last=False),
    )
    found = told(finder, 4 * DAY)
    assert found["A fever"].endswith("Ann wraps up. On Thursday, Ann is well again.")
    assert "Damp" not in found


def own_plot(*events):
    finder = finder_after()
    finder.register.incidents.append("The bet")
    finder.follow(events)
    return finder


def test_work_that_is_finished_after_its_incident_has_ended_is_told():
    goal, again = Goal(1, "Paint the garden shed."), Goal(2, "Finish the shed.", source="goal")
    finder = own_plot(
        e.GoalChanged(goal, agent="Ann"),
        incident("The bet", 600, "Bo bets Ann that the garden shed stays bare.", last=False),
        e.GoalChanged(replace(goal, status="failed"), "deadline", agent="Ann", tick=DAY),
        e.GoalChanged(again, agent="Ann", tick=DAY),
        incident("The bet", DAY + 6, "Ann pays up."),
        e.GoalChanged(replace(again, status="done"), agent="Ann", tick=3 * DAY),
    )
    assert told(finder, 2 * DAY)["The bet"].endswith("Ann has yet to finish the shed.")
    assert told(finder, 4 * DAY)["The bet"].endswith("Ann manages to finish the shed.")


def test_a_worlds_own_plot_says_how_its_chief_person_came_to_know():
    finder = own_plot(
        e.ClaimChanged("kite", replace(KITE, text="Bo sold the red kite.", blames="Bo", wrongs=())),
        believes("Bo", "kite", 0),
        incident("The bet", 600, "Ann asks Bo about the red kite.", last=False),
        believes("Ann", "kite", DAY, "Bo"),
        incident("The bet", 2 * DAY, "Ann lets it go."),
    )
    assert "Ann hears the secret from Bo." in told(finder, 3 * DAY)["The bet"]


def test_a_goal_that_events_have_overtaken_is_not_left_open():
    goal = Goal(1, "Find Bo someone to marry.")
    finder = finder_after(
        e.GoalChanged(goal, agent="Ann"),
        e.GoalChanged(replace(goal, minutes=60), agent="Ann", tick=600),
        e.TieChanged("Cy", Tie(), "sweetheart", agent="Bo", tick=DAY, text="Bo asks Cy out."),
    )
    assert "has not managed it yet" in told(finder, 900)["Still open"]
    assert "marry" not in str(told(finder, 2 * DAY))


def test_what_has_no_history_or_no_known_cause_is_not_left_open():
    finder = finder_after(
        e.GoalChanged(Goal(1, "Write a play."), agent="Cy"),
        e.ClaimChanged("tram", Claim("tram", "Bo hates trams.", True, secret=True)),
        believes("Bo", "tram", 0),
        *SECRET,
        quarrel(4 * DAY, "quarrelled", people=("Bo", "Cy")),
    )
    assert list(told(finder, 5 * DAY)) == ["Ann's secret"]


def test_a_secret_does_not_end_in_silence_about_an_older_quarrel_that_it_fed():
    finder = finder_after(quarrel(100, "quarrelled"), *SECRET[:5])
    assert "have not made it up" in told(finder, 2 * DAY)["Ann's secret"]


def test_a_secret_love_and_the_courtship_are_one_story():
    love = Claim("love", "Ann walks the long way to see Bo.", True, secret=True)
    asks = e.TieChanged("Bo", Tie(), "sweetheart", agent="Ann", tick=DAY, text="Ann asks Bo out.")
    found = told(finder_after(e.ClaimChanged("love", love), believes("Ann", "love", 0), asks), DAY)
    assert list(found) == ["Ann's secret"] and "Ann asks Bo out." in found["Ann's secret"]


def test_each_low_stands_at_its_own_date():
    def low(name, tick):
        return (
            e.MoodTurned("low", agent=name, tick=tick, text="Low."),
            e.MoodTurned("lifted", agent=name, tick=tick + 50, text="Better."),
        )

    again = quarrel(2 * DAY, "quarrelled", "kite")
    finder = finder_after(*SECRET[:5], *low("Bo", DAY + 700), again, *low("Ann", 2 * DAY))
    text = told(finder, 3 * DAY)["Ann's secret"]
    assert "set in for Bo," in text and "set in for Ann," in text


def test_an_incident_is_no_part_of_a_story_that_merely_shares_its_words():
    text = "Ann finds a kite that was sold years ago."
    find = e.IncidentHappened("f", "f", "A find", ("Ann",), "f", "good", agent="Ann", text=text)
    finder = finder_after(*SECRET, replace(find, tick=4 * DAY, last=True))
    assert text not in told(finder, 5 * DAY)["Ann's secret"]


def test_one_persons_goals_share_a_heading_and_each_says_what_became_of_it():
    goals = Goal(1, "Paint the shed."), Goal(2, "Write a play.")
    finder = finder_after(
        *(e.GoalChanged(goal, agent="Ann") for goal in goals),
        *(
            e.GoalChanged(replace(g, status="failed"), "deadline", agent="Ann", tick=DAY)
            for g in goals
        ),
    )
    ((title, text),) = told(finder, DAY).items()
    assert (title, text.count("and never finishes it.")) == ("What Ann wants", 2)
    finder.follow([e.GoalChanged(Goal(3, "Write a play by May."), agent="Ann", tick=2 * DAY)])
    assert told(finder, 2 * DAY)["What Ann wants"].count("never finishes it") == 1


def test_a_missed_deadline_that_is_made_good_is_one_story():
    first, second = Goal(1, "Paint the shed."), Goal(2, "Finish the shed after all.", source="goal")
    finder = finder_after(
        e.GoalChanged(first, agent="Ann"),
        e.GoalChanged(replace(first, status="failed"), "deadline", agent="Ann", tick=DAY),
        e.GoalChanged(second, agent="Ann", tick=DAY),
        e.GoalChanged(replace(second, status="done"), agent="Ann", tick=2 * DAY),
    )
    assert told(finder, 3 * DAY)["What Ann wants"].endswith(
        "runs out of time. Ann decides to carry on, late as it is. The next day, Ann gets it done."
    )


def test_nothing_stays_open_with_somebody_who_has_left():
    finder = finder_after(*SECRET[:5], e.AgentLeft(agent="Bo", tick=3 * DAY))
    assert "have not made it up." in told(finder, 2 * DAY)["Ann's secret"]
    assert "have not made it up when Bo goes away." in told(finder, 4 * DAY)["Ann's secret"]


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
    assert told(finder, 2 * DAY, DAY) == {
        "Still open": "Ann and Bo have quarrelled, and have not made it up."
    }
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
    missed = Goal(1, goal, status="failed", kind="stated")
    late = e.GoalChanged(missed, "deadline", agent="Ann", tick=DAY)
    finder = finder_after(e.GoalChanged(Goal(1, goal), agent="Ann"), late, language=language)
    ending = {
        "en": "On Tuesday, Ann runs out of time, and never finishes it.",
        "zh": "周二，Ann到底没赶上，此后也没做成。",
    }[language]
    assert list(told(finder, DAY).values()) == [f"{text} {ending}"]


def test_a_crowded_week_is_told_in_under_400_words():
    cast = [f"Person{n}x" for n in range(80)]
    rows = [quarrel(100 + 600 * n, "quarrelled", people=(cast[n], cast[n + 1])) for n in range(79)]
    week = recap(finder_after(*rows, cast=cast), 0, 7 * DAY)
    texts = [t for title, lines in paragraphs(week) for t in (title, *(s.text for s in lines))]
    assert 100 < length([week.heading, *texts]) < 400


def test_an_angry_line_is_quoted_as_it_was_said():
    line = Spoken("Ann", "Keep {who} and {0} out of it!", "angry")
    finder = finder_after(e.Said("x/1", "x", line, ("Bo",), "lane", agent="Ann", tick=100))
    assert threads(finder, 100)[0].beats[0].text.endswith("“Keep {who} and {0} out of it!”")


def test_clauses_name_real_events_and_the_rules_and_actions_of_their_pack():
    kinds = {kind.__struct_config__.tag for kind in e.EVENT_TYPES} | {"incident", "choice_made"}
    for clause in all_clauses().values():
        assert clause.event in kinds, clause.id
        siblings = {c.name for c in all_clauses().values() if c.pattern is clause.pattern}
        assert siblings.issuperset(clause.after), clause.id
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
