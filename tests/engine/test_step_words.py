"""A model words its steps ahead of time, and the log shows only what still fits."""

import pytest
from msgspec.structs import replace

from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.answers import Decision, Line
from agentlife.sim.world.records import Step
from tests.support.stage import COTTAGE, Play

LATER = Step("go", place="lounge", minutes=20, doing="waiting for word", thought="No word yet.")


@pytest.fixture
def stage(tmp_path):
    plays = []

    def start(world=COTTAGE):
        plays.append(Play(tmp_path / str(len(plays)), world))
        plays[-1].god("move Ann to lounge", "move Bo to lounge")
        plays[-1].run(ticks=2)
        return plays[-1]

    yield start
    for play in plays:
        play.close()


def shown(play, *steps, minutes=60, meanwhile=None):
    """The words and the thought that the last of a model's steps begins with."""
    play.mind.queued["Ann", q.Choose].append(Decision(steps, mind="llm"))
    play.run(12)
    if meanwhile:
        meanwhile()
    play.run(minutes)
    last = play.find("action_started", agent="Ann", mind="llm", action=steps[-1].action)[-1]
    return last.doing, last.thought


def test_words_hold_while_nothing_unforeseen_happens(stage):
    assert shown(stage(), Step("watch_tv", minutes=30), LATER) == (LATER.doing, LATER.thought)


@pytest.mark.parametrize("news", ["talk", "meal", "sight"])
def test_words_written_before_something_unforeseen_are_not_shown_after_it(stage, news):
    play = stage()

    def meanwhile():
        if news == "talk":
            play.lines("Bo", Line(words="Here is some word for you."))
            play.tell("Bo", Step("talk", "Ann"))
        elif news == "meal":
            play.god("set Ann food 40", "set Bo food 40")
            play.tell("Bo", Step("cook"))
        else:
            play.god("break sofa")

    doing, thought = shown(
        play, Step("watch_tv", minutes=50), LATER, minutes=120, meanwhile=meanwhile
    )
    assert doing != LATER.doing and not thought


@pytest.mark.parametrize(
    ("doing", "kept"),
    [("pacing about", True), ("polishing the key", False), ("glaring at Bo", False)],
)
def test_after_a_surprise_words_stay_only_if_they_take_nothing_for_granted(stage, doing, kept):
    play = stage()
    step = replace(LATER, doing=doing)
    seen = shown(play, Step("watch_tv", minutes=30), step, meanwhile=lambda: play.god("break sofa"))
    assert (seen[0] == doing, seen[1]) == (kept, "")


@pytest.mark.parametrize(
    ("doing", "kept"),
    [("going indoors", False), ("slipping upstairs", False), ("going over the sums", True)],
)
def test_words_for_the_walk_are_not_shown_on_arrival(stage, doing, kept):
    seen = shown(stage(), replace(LATER, doing=doing))
    assert (seen[0] == doing, seen[1]) == (kept, LATER.thought)


@pytest.mark.parametrize(("weather", "kept"), [("cloudy", True), ("raining", False)])
def test_words_for_one_place_are_not_shown_when_rain_moves_the_step(stage, weather, kept):
    play = stage(COTTAGE.replace("format = 1", 'format = 1\nuses = ["weather"]'))
    play.god(f"set world weather {weather}", "move Ann to garden")
    outside = Step("rest", place="garden", doing="sitting by the seedlings", thought="Ah.")
    assert (shown(play, outside, minutes=10) == (outside.doing, "Ah.")) == kept


def test_words_do_not_follow_on_from_a_step_that_was_passed_over(stage):
    play = stage()
    assert not shown(play, Step("watch_tv", minutes=20), Step("take", "brass key"), LATER)[1]


def test_somebody_who_was_surprised_still_knows_what_they_came_to_talk_about(stage):
    play = stage()
    talk = Step("talk", "Bo", thought="Ask about the mill.")
    shown(play, Step("watch_tv", minutes=20), Step("take", "brass key"), talk)
    opening = next(each for each in play.mind.asked if isinstance(each, q.Speak))
    assert opening.thought == talk.thought


@pytest.mark.parametrize(("wait", "kept"), [(5, True), (40, False)])
def test_a_figure_in_a_thought_holds_only_for_a_short_while(stage, wait, kept):
    counting = Step("go", place="lounge", doing="counting", thought="Twenty short of a bed.")
    doing, thought = shown(stage(), Step("watch_tv", minutes=wait), counting)
    assert (doing, bool(thought)) == ("counting", kept)


@pytest.mark.parametrize(("where", "kept"), [("lounge", True), ("garden", False)])
def test_words_name_only_people_who_are_there(stage, where, kept):
    play = stage()
    play.god(f"move Bo to {where}")
    play.run(10)
    step = Step("watch_tv", doing="watching with Bo", thought="Nice.")
    assert (shown(play, step)[0] == step.doing) == kept


@pytest.mark.parametrize(("thing", "kept"), [("sofa", True), ("daybed", False)])
def test_words_name_only_the_object_that_is_used(stage, thing, kept):
    world = COTTAGE.replace("..V..", "..V.Y").replace(
        'V = "tv"', 'V = "tv"\nY = { kind = "sofa", name = "daybed" }'
    )
    play = stage(world)
    play.god("set Ann energy 20")
    sofa = next(each.id for each in play.state.objects.values() if each.name == "sofa")
    step = Step("nap", sofa, doing=f"dozing on the {thing}", thought="Ah.")
    assert (shown(play, step)[0] == step.doing) == kept


@pytest.mark.parametrize(
    ("weather", "where", "kept"),
    [("raining", "lounge", True), ("cloudy", "lounge", False), ("raining", "kitchen", False)],
)
def test_a_models_words_for_a_step_must_fit_its_weather_and_place(stage, weather, where, kept):
    play = stage(COTTAGE.replace("format = 1", 'format = 1\nuses = ["weather"]'))
    play.god(f"set world weather {weather}")
    step = Step("go", place="lounge", doing=f"hearing the rain in the {where}", thought="Ah.")
    play.mind.queued["Ann", q.Choose].append(Decision((step,), mind="llm"))
    play.run(8)
    assert any("the rain" in e.doing for e in play.find("action_started")) == kept


@pytest.mark.parametrize(("other", "kept"), [("Bo", True), ("Cy", False)])
def test_a_talk_is_not_shown_as_one_with_somebody_else(stage, other, kept):
    play = stage(COTTAGE + '[[characters]]\nname = "Cy"\nhome = "garden"\n')
    step = Step("talk", "Bo", doing=f"apologising to {other}", thought="Now.")
    play.mind.queued["Ann", q.Choose].append(Decision((step,), mind="llm"))
    play.run(10)
    started = next(e for e in play.find("action_started") if (e.agent, e.action) == ("Ann", "talk"))
    assert (started.doing == step.doing) == kept


@pytest.mark.parametrize(
    ("doing", "kept"),
    [("lying on the table", False), ("lying on the sofa", True), ("eyeing the table", True)],
)
def test_words_do_not_put_somebody_on_another_seat(stage, doing, kept):
    rest = Step("rest", "sofa-1", "lounge", 20, doing, "Firm.")
    assert (shown(stage(), rest) == (doing, "Firm.")) == kept


@pytest.mark.parametrize(("hours", "meals"), [(1, 1), (3.5, 2)])
def test_a_models_lunch_needs_no_hunger_if_breakfast_was_hours_ago(stage, hours, meals):
    play = stage()
    play.god("set Ann food 40")
    play.tell("Ann", Step("snack"))
    play.run(round(hours * 60))
    play.god("set Ann food 78")
    play.mind.queued["Ann", q.Choose].append(Decision((Step("snack"),), mind="llm"))
    play.run(75)
    assert len(play.find("action_finished", agent="Ann", action="snack")) == meals
