"""A long low comes to a head, and somebody who is gone is missed."""

import pytest

from tests.mood.terrace import DAY, felt, given, run_until, stories, terrace, tied

SECRET = """
[[claims]]
id = "vase"
text = "Nell broke Ravi's vase."
true = true
secret = true
believed_by = ["Nell"]
blames = "Nell"
wrongs = ["Ravi"]
hurt = 100
"""


def stages(play, name="Nell"):
    return [event.stage for event in play.find("mood_turned", agent=name)]


def low_until_relieved(play):
    given(play, "toothache", -50)
    run_until(play, lambda: "relief" in stages(play), days=4)
    return play.find("mood_turned", agent="Nell", stage="outburst")[-1]


@pytest.mark.parametrize(
    ("traits", "more", "form", "shows"),
    [
        ("kind = -100, discreet = -100", "", "row", lambda line: line.tone == "angry"),
        (
            "honest = 100, kind = 50, discreet = 100",
            SECRET,
            "confession",
            lambda line: line.act == "confess",
        ),
        (
            "kind = 100, sociable = 100, trusting = 100, discreet = -100",
            "",
            "confiding",
            lambda line: "toothache" in line.words,
        ),
    ],
    ids=["row", "confession", "confiding"],
)
def test_a_long_low_comes_out_in_character_and_brings_relief(tmp_path, traits, more, form, shows):
    play = terrace(tmp_path, nell=f"traits = {{ {traits} }}", more=more)
    tied(play, "Nell", "Ravi", liking=10 if more else 70)
    outburst = low_until_relieved(play)
    assert stages(play) == ["low", "outburst", "relief"] and outburst.low.outburst == form
    assert any(
        shows(said.line) for said in play.find("said", agent="Nell") if said.tick >= outburst.tick
    )
    assert felt(play)["toothache"] > -39 and felt(play)["got it all out"] > 12


def test_it_comes_to_a_head_even_under_a_mind_that_says_nothing(tmp_path):
    play = terrace(tmp_path, scripted=True, nell="traits = { kind = -100, discreet = -100 }")
    outburst = low_until_relieved(play)
    assert play.find("mood_turned", agent="Nell", stage="outburst")[0].low.outburst == "row"
    assert play.find("action_finished", agent="Nell", action=outburst.low.outburst)


def test_a_bad_hour_is_no_low_and_a_short_low_lifts(tmp_path):
    play = terrace(tmp_path)
    given(play, "stubbed a toe", -40, days=0.5)
    given(play, "toothache", -60, "Ravi", days=1)
    play.run(DAY + 4 * 60)
    assert stages(play) == [] and stages(play, "Ravi") == ["low", "lifted"]


def test_somebody_removed_is_missed_sought_and_slowly_got_over(tmp_path):
    party = """[[occasions]]
name = "supper"
host = "Ravi"
place = "number one"
start = "2026-05-05 19:00"
end = "2026-05-05 21:00"
"""
    play = terrace(tmp_path, more=party)
    tied(play, "Nell", "Ravi", liking=70, kind="sibling")
    play.god("remove Ravi")
    play.run(DAY)
    assert [e.absence.stage for e in play.find("absence_changed", agent="Nell")] == [
        "noticed",
        "sought",
    ]
    assert play.find("action_started", agent="Nell", doing="looking for Ravi")
    grief = felt(play)["misses Ravi"]
    assert grief < -40 and not play.find("absence_changed", agent="Tam")
    play.run(4 * DAY)
    assert play.state.occasions["supper"].outcome == "called_off"
    assert not play.find("action_started", action="attend")
    assert play.state.agents["Nell"].missing["Ravi"].stage == "accepted"
    assert grief * 3 // 4 < felt(play)["misses Ravi"] < 0
    told = stories(play)
    assert "Without Ravi: Nell has looked for Ravi" in told and "Nell's low spirits: " in told
    play.god("undo")
    run_until(play, lambda: "glad that Ravi is back" in felt(play), days=1)
    assert "misses Ravi" not in felt(play)
