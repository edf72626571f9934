"""A recap says how each matter ended, and says no more than its events do."""

from msgspec.structs import replace

from agentlife.sim.world import events as e
from agentlife.sim.world.records import Goal, Spoken, Tie
from agentlife.worldmaps.model import Item, WorldObject
from tests.story.test_patterns import DAY, SECRET, finder_after, quarrel, told

STOVE = WorldObject("stove-1", "stove", "stove", "kitchen")


def stove(state, tick):
    return e.ObjectChanged(replace(STOVE, state=state), tick=tick)


def test_a_thing_that_breaks_again_is_one_story_to_its_last_repair():
    states = ("ok", "broken", "ok", "broken", "ok")
    finder = finder_after(*(stove(state, 2 * day * DAY) for day, state in enumerate(states)))
    (text,) = told(finder, 7 * DAY).values()
    assert text.endswith("breaks down again. The stove in the kitchen is still broken.")
    (text,) = told(finder, 9 * DAY).values()
    assert text.endswith("On Tuesday 10 March, the stove is working again.")


def test_a_debt_is_given_as_it_stands():
    def owes(debt, tick):
        return e.AttributesSet("character:Ann", {"debt": debt}, agent="Ann", tick=tick)

    unpaid = e.RuleFired("rent unpaid", "character:Ann", agent="Ann", tick=DAY, text="Unpaid.")
    finder = finder_after(unpaid, owes(210, DAY), owes(90, 2 * DAY), owes(0, 3 * DAY))
    for day, ending in (
        (1, "210 is left to pay."),
        (2, "90 is left to pay."),
        (3, "short of money."),
    ):
        assert told(finder, day * DAY)["Ann's money troubles"].endswith(ending)


def test_a_thing_that_was_looked_for_is_said_to_be_found_where_it_lay():
    goal, note = Goal(1, "Get the note back from Bo.", kind="find"), Item("note", place="shop")
    finder = finder_after(
        e.GoalChanged(goal, agent="Ann"),
        e.ItemChanged("note", note, tick=DAY),
        e.ItemChanged("note", replace(note, place="", holder="Ann"), agent="Ann", tick=2 * DAY),
        e.GoalChanged(replace(goal, subject="note", status="done"), agent="Ann", tick=2 * DAY),
    )
    assert "finds the note in the shop" in told(finder, 3 * DAY)["What Ann wants"]


def test_a_courtship_is_no_part_of_a_wrong_that_names_both():
    secret = e.ClaimChanged("kite", replace(SECRET[0].claim, text="Ann sold Bo's kite."))
    asks = e.TieChanged("Bo", Tie(), "sweetheart", agent="Ann", tick=5 * DAY, text="Ann asks Bo.")
    assert "asks Bo" not in told(finder_after(secret, *SECRET[1:], asks), 6 * DAY)["Ann's secret"]


def test_the_next_day_is_not_said_twice_without_a_date_between():
    rows = [(DAY, "quarrelled"), (2 * DAY, "reconciled"), (2 * DAY + 3000, "quarrelled")]
    finder = finder_after(*(quarrel(*row) for row in (*rows, (3 * DAY, "reconciled"))))
    (text,) = told(finder, 4 * DAY).values()
    assert text.count("The next day") == 1 and "On Thursday" in text


def test_a_pardon_comes_before_what_happened_while_the_talk_went_on():
    def says(name, act, other, tick):
        line = Spoken(name, "Well.", act=act, claim="kite")
        return e.Said(f"x/{tick}", "x", line, (other,), "lane", agent=name, tick=tick)

    accusation = Spoken("Cy", "You!", act="accuse", claim="kite")
    finder = finder_after(
        *SECRET[:5],
        says("Ann", "apologise", "Bo", 2 * DAY),
        says("Bo", "forgive", "Ann", 2 * DAY + 6),
        e.Said("y/1", "y", accusation, ("Ann",), "lane", agent="Cy", tick=2 * DAY + 12),
        quarrel(2 * DAY + 18, "reconciled", "kite"),
    )
    text = told(finder, 3 * DAY)["Ann's secret"]
    assert text.index("Bo forgives") < text.index("Cy confronts")


def test_two_lows_of_one_day_share_a_sentence_only_if_they_share_its_time():
    def low(name, tick):
        yield e.MoodTurned("low", agent=name, tick=tick, text="Low.")
        yield e.MoodTurned("lifted", agent=name, tick=tick + 50, text="Better.")

    again = quarrel(DAY + 2500, "quarrelled", "kite")
    finder = finder_after(*SECRET[:5], *low("Bo", DAY + 700), again, *low("Ann", DAY + 2500))
    text = told(finder, 3 * DAY)["Ann's secret"]
    assert text.index("set in for Bo,") < text.index("That afternoon") < text.index("for Ann,")
