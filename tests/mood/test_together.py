"""Games, dinners and appointments, as the built-in mind lives them."""

import pytest

from agentlife.sim.engine.questions.answers import Line, Meeting
from agentlife.sim.world.records import Step
from tests.mood.terrace import felt, run_until, terrace, tied

DINNER = """
[[occasions]]
name = "spring dinner"
host = "Nell"
place = "number one"
start = "day 1 13:00"
"""


def log(play):
    return "\n".join(event.text for event in play.events if event.text)


def with_a_dinner(folder):
    play = terrace(folder, more=DINNER)
    tied(play, "Nell", "Ravi", liking=70)
    run_until(play, lambda: "Ravi means to go" in log(play), days=1)
    return play


def test_a_wish_to_win_leads_to_an_appointment_and_a_result(tmp_path):
    play = terrace(tmp_path, nell='goals = ["Beat Ravi at cards."]')
    tied(play, "Nell", "Ravi", liking=60)
    run_until(play, lambda: play.find("game_won"), days=2)
    game, appointment = play.find("game_won")[0], play.state.occasions["Nell's game"]
    assert appointment.start <= appointment.begun < game.tick and appointment.phase == "over"
    assert {game.agent, *game.losers} == {"Nell", "Ravi"}
    assert (play.state.agents["Nell"].goals[1].status == "done") == (game.agent == "Nell")
    assert felt(play, game.losers[0])[f"lost to {game.agent} at cards"] < 0


def test_somebody_who_does_not_come_is_waited_for_and_then_given_up(tmp_path):
    play = terrace(tmp_path, scripted=True)
    start = play.state.tick + play.state.clock.ticks(40)
    meeting = Meeting("a hand", "number one", start, start + 300, True, "play_cards")
    play.lines("Nell", Line("Cards?", act="invite", meeting=meeting))
    play.lines("Ravi", Line("Gladly.", act="agree", leave=True))
    play.tell("Nell", Step("talk", "Ravi"))
    play.run(20)
    play.tell("Ravi", Step("go", place="number two", minutes=180))
    play.god("move Ravi to number two")
    play.run(70)
    assert "Nell waits for Ravi" in log(play) and "Ravi did not come" in log(play)
    assert not play.find("game_won")


@pytest.mark.parametrize(
    ("removed", "food", "told"),
    [
        ((), "hot", "has a hot meal ready"),
        (("stove-1",), "cold", "will be a cold one"),
        (("stove-1", "fridge-1"), "", "There is nothing to eat"),
    ],
)
def test_a_dinner_has_the_food_that_the_host_could_prepare(tmp_path, removed, food, told):
    play = with_a_dinner(tmp_path)
    play.god(*(f"remove {thing}" for thing in removed))
    run_until(play, lambda: play.state.occasions["spring dinner"].phase == "over", days=1)
    assert play.state.occasions["spring dinner"].food == food and told in log(play)
    assert ("went hungry at the spring dinner" in felt(play, "Ravi")) == (not food)


def test_nobody_dines_with_a_host_who_has_just_been_removed(tmp_path):
    play = with_a_dinner(tmp_path)
    while play.state.clock.hhmm(play.state.tick) < "12:10":
        play.run(1)
    play.god("remove Nell")
    play.run(180)
    assert play.state.occasions["spring dinner"].outcome == "called_off"
    assert not play.find("action_started", action="attend")


def test_a_party_is_arranged_for_the_day_that_was_wanted(tmp_path):
    play = terrace(tmp_path, nell='goals = ["Throw a party on Thursday."]')
    tied(play, "Nell", "Ravi", liking=60)
    run_until(play, lambda: "Nell is hosting" in log(play), days=2)
    assert "on Thursday at 18:30" in log(play)


def test_a_party_keeps_clear_of_an_occasion_that_its_host_has_not_heard_of(tmp_path):
    fete = '[[occasions]]\nname = "fete"\nhost = "Tam"\nplace = "number two"\n'
    fete += 'start = "day 4 18:00"\n'
    play = terrace(tmp_path, nell='goals = ["Throw a party on Thursday."]', more=fete)
    tied(play, "Nell", "Ravi", liking=60)
    run_until(play, lambda: "Nell is hosting" in log(play), days=2)
    assert "fete" not in play.state.agents["Nell"].occasions
    assert "on Friday at 18:30" in log(play)


def test_no_mind_founds_an_occasion_for_a_time_at_which_its_host_is_expected_elsewhere(tmp_path):
    play = terrace(tmp_path, scripted=True, more=DINNER)
    start, hour = play.state.occasions["spring dinner"].start, play.state.clock.ticks(60)
    play.tell("Nell", Step("talk", "Ravi"))
    times = {"tea": start - hour // 2, "supper": start + 6 * hour}
    meetings = (Meeting(name, "number one", at, at + hour) for name, at in times.items())
    play.lines("Nell", *(Line(words="Do come.", act="invite", meeting=each) for each in meetings))
    play.lines("Ravi", Line(words="When else?"))
    play.run(90)
    assert list(play.state.occasions) == ["spring dinner", "supper"]


@pytest.mark.parametrize(("goal", "status"), [("Visit Ravi.", "done"), ("Teach Ravi art.", "open")])
def test_one_meeting_is_enough_unless_something_is_to_be_taught(tmp_path, goal, status):
    play = terrace(tmp_path, nell=f'goals = ["{goal}"]')
    tied(play, "Nell", "Ravi", liking=60)
    run_until(play, lambda: any(o.outcome == "held" for o in play.state.occasions.values()), days=3)
    assert play.state.agents["Nell"].goals[1].status == status
