"""An attempt is told as it really came out, and conjures nothing."""

from contextlib import closing

import pytest

from agentlife.sim.engine.attempts import limits
from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.answers import Effect, Line, Resolution
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.world import attributes
from agentlife.sim.world.records import Step, Tie
from agentlife.worldmaps.rules.vocabulary import EFFECTS
from tests.support.attempts import BOAST, MONEYED, TICKET, Refereed, attempt
from tests.support.stage import COTTAGE, Play


def money(play, name):
    return attributes.value(play.state, f"character:{name}", "money")


@pytest.mark.parametrize(
    ("effect", "reason"),
    [
        (Effect("find_hidden", "watch"), "nothing to be found"),
        (Effect("build_object", "new stove"), "has to be ordered"),
        (Effect("make_item", "300 pounds"), "for nothing"),
        (Effect("make_item", "brass key"), "cannot be done"),
        (Effect("make_item", "receipt from Ludlow"), "and fails"),
        (Effect("please", "Priya", "Priya", 10), "not at hand"),
        (Effect("break_object", "stove"), "not at hand"),
        (Effect("transfer", "money", amount=-300), "for nothing"),
        (Effect("transfer", "money", "Bo", 9000), "not enough money"),
        (Effect("place_object", "bed"), "it costs 420 money"),
        (Effect("dissuade", "pawned"), "nothing proves it"),
        (Effect("convince", "pawned", "Bo"), "nothing proves it"),
        (Effect("leave_world"), "cannot be done"),
    ],
)
def test_an_impossible_effect_fails_the_whole_attempt_and_its_boast_is_not_told(
    stage, effect, reason
):
    play = stage(MONEYED)
    told = attempt(play, "get the watch", Effect("make_item", "kite"), effect)
    assert not told.succeeded
    assert reason in told.text
    assert not play.recalls("Ann", BOAST) + play.recalls("Bo", BOAST)
    assert "kite" not in play.state.items
    assert money(play, "Ann") == money(play, "Bo") == 400


def test_every_kind_of_effect_can_be_brought_about(stage):
    subjects = {"need": "fun", "transfer": "money", "set_tie": "acquaintance", "lead": "rest"}
    subjects |= dict.fromkeys(("use_up_item", "give_item", "put_down"), "brass key")
    subjects |= {"break_object": "sofa", "place_object": "lamp", "convince": "pawned"}
    elsewhere = {"enter", "find_hidden", "take_item", "mend_object", "dissuade", "part_from"}
    assert EFFECTS.keys() - set(limits.KINDS) == set(limits.LEFT_OUT)
    for kind in sorted(set(limits.KINDS) - elsewhere):
        effect = Effect(kind, subjects.get(kind, "Kite"), "Bo" * (kind != "convince"), 5)
        assert attempt(stage(MONEYED), "ask after the watch", effect).succeeded, kind


def test_only_a_couple_can_part(stage):
    play, parting = stage(), Effect("part_from", to="Bo")
    assert not attempt(play, "leave Bo", parting).succeeded
    play = stage()
    play.state.agents["Ann"].ties["Bo"] = play.state.agents["Bo"].ties["Ann"] = Tie(kind="partner")
    assert attempt(play, "leave Bo", parting).succeeded
    assert play.state.agents["Bo"].ties["Ann"].kind == "ex"


def test_money_changes_hands_and_the_sum_stays_the_same(stage):
    play = stage(MONEYED, Refereed())
    assert "hands over 150 money to Bo" in attempt(play, "pay Bo 150").text
    assert (money(play, "Ann"), money(play, "Bo")) == (250, 550)


@pytest.mark.parametrize(
    ("world", "hours", "left"), [(COTTAGE, 6, None), (MONEYED, 48, 80)], ids=["free", "priced"]
)
def test_an_ordered_bed_is_paid_for_now_and_delivered_later(stage, world, hours, left):
    play = stage(world, Refereed())
    play.god("remove bed-1", *["set Ann money 500"] * bool(left))
    told = attempt(play, "order a new bed").text
    assert "delivered later" in told
    assert ("It costs 420" in told) == bool(left)
    assert money(play, "Ann") == left
    assert "earlier order" in attempt(play, "order another bed").text
    play.resume()
    play.run(60 * hours - 70)
    assert play.state.objects["bed-1"].state == "removed"
    play.run(30)
    assert play.state.objects["bed-1"].state == "ok"
    assert play.recalls("Ann", "is delivered")


@pytest.mark.parametrize("effect", ["start_rumour", "start_claim"])
def test_whoever_starts_a_story_is_not_said_to_be_convinced_by_it(stage, effect):
    play = stage()
    attempt(
        play,
        "put it about that the mill is haunted",
        Effect(effect, "The mill is haunted."),
    )
    (change,) = (e for e in play.find("belief_changed", agent="Ann") if e.tick)
    assert not change.text


@pytest.mark.parametrize(("what", "made"), [("cook a meal", False), ("fold a paper stove", True)])
def test_an_item_is_named_like_furniture_only_if_the_attempt_says_so(stage, what, made):
    assert attempt(stage(), what, Effect("make_item", "paper stove")).succeeded == made


def test_a_second_attempt_where_the_first_was_sent_is_announced_in_full(stage):
    play = stage()
    effects = Effect("enter", "kitchen"), *[Effect("need", "fun", amount=2)] * 2
    play.mind.queued["Ann", q.Resolve] += (Resolution(100, BOAST, "No.", (e,)) for e in effects)
    play.tell("Ann", *(Step("attempt", args={"what": what}) for what in ("juggle eggs", "hum")))
    play.run(45)
    assert play.find("action_started", action="attempt")[-1].text == "Ann means to hum."


def test_results_are_told_in_the_third_person_and_the_worlds_language(stage):
    sent = attempt(stage(), "text my old boss", Effect("send_message", "Hello", "my old boss"))
    assert sent.text.endswith("Word is sent to Ann's old boss.")
    play = stage(MONEYED.replace("format = 1", 'format = 1\nlanguage = "zh"'))
    assert "money" not in attempt(play, "买糖", Effect("transfer", "money", amount=2)).text


def test_a_search_that_turns_up_something_else_is_not_said_to_have_worked(stage):
    play = stage()
    play.god("move Ann to Bo's room")
    attempt(play, "find the watch", Effect("find_hidden"))
    (memory,) = play.recalls("Ann", "I tried to find the watch")
    assert "pawn ticket" in memory.text
    assert "worked" not in memory.text


def test_whoever_gets_hold_of_a_thing_learns_what_it_says(stage):
    play = stage()
    play.god("move Ann to Bo's room")
    attempt(play, "find the watch", Effect("find_hidden"))
    says = play.state.items["pawn ticket"].description
    assert says and not play.recalls("Bo", says)
    play.god("move Bo to Bo's room")
    attempt(play, "hand it back", Effect("give_item", "pawn ticket", "Bo"))
    assert play.recalls("Ann", says) and play.recalls("Bo", says)


def test_hiding_a_thing_is_remembered_as_that_whatever_onlookers_saw(stage):
    play = stage()
    play.tell("Ann", Step("hide", "brass key", doing="poking about"))
    play.run(15)
    assert play.recalls("Ann", "hid the brass key")


def test_an_attempt_that_cannot_be_made_is_remembered_once_and_with_its_reason(stage):
    play = stage()
    attempt(play, "break the stove", Effect("break_object", "stove"))
    (memory,) = play.recalls("Ann", "break the stove")
    assert memory.text == "I tried to break the stove, but what it takes is not at hand."


def test_a_secret_does_not_go_on_saying_where_a_thing_is_hidden(tmp_path):
    secret = 'secrets = ["I stole the watch. The pawn ticket is hidden in my room."]'
    world = COTTAGE.replace('job = "gardener"', secret) + TICKET
    with closing(Play(tmp_path / "run", world, BuiltinMind())) as play:
        play.run(5)
        claim = play.state.claims["bo-secret"]
    assert (claim.text, claim.evidence) == ("Bo stole the watch.", ("pawn ticket",))


def test_a_promise_to_hand_over_what_one_has_hidden_can_be_kept(stage):
    play = stage()
    play.god("move Ann to 7,4", "move Bo to 8,4")
    play.lines("Bo", Line("I will.", act="promise", subject="bring you the pawn ticket"))
    play.tell("Bo", Step("talk", "Ann"))
    play.tell("Bo", Step("take", "pawn ticket"))
    play.run(25)
    play.tell("Bo", Step("give", "Ann", args={"item": "pawn ticket"}))
    play.run(30)
    assert play.recalls("Ann", "and did")


def test_a_trespasser_walks_there_finds_what_is_there_and_is_sometimes_seen(stage):
    seen, found = set(), set()
    for seed in range(12):
        play = stage(mind=Refereed(), seed=seed)
        told = attempt(play, "search Bo's room for the watch")
        assert play.find("moved", agent="Ann", place="Bo's room")
        assert told.succeeded == (play.state.items["pawn ticket"].holder == "Ann")
        (claim,) = (c for c in play.state.claims.values() if c.blames == "Ann")
        assert claim.wrongs == ("Bo",)
        assert not play.recalls("Ann", "Ludlow")
        seen.add(claim.id in play.state.agents["Bo"].beliefs)
        found.add(told.succeeded)
    assert seen == found == {True, False}


def test_a_housemate_in_the_garden_does_not_see_through_the_walls(stage):
    for seed in range(12):
        play = stage(mind=Refereed(), seed=seed)
        play.tell("Bo", Step("go", place="garden", minutes=60))
        play.run(12)
        attempt(play, "search Bo's room for the watch")
        (claim,) = (c for c in play.state.claims.values() if c.blames == "Ann")
        assert play.state.agents["Bo"].place == "garden"
        assert claim.id not in play.state.agents["Bo"].beliefs


@pytest.mark.parametrize(
    ("what", "told"),
    [
        ("订一张新床", "才送到"),
        ("邀请阿梅过来吃饭", "阿梅答应要来"),
        ("告诉Bo早点回来", "口信捎给了Bo"),
    ],
)
def test_the_built_in_referee_reads_chinese(stage, what, told):
    play = stage(COTTAGE.replace("format = 1", 'format = 1\nlanguage = "zh"'), Refereed())
    play.god("move Bo to garden")
    assert told in attempt(play, what).text


@pytest.mark.parametrize(("name", "use"), [("makeshift bed", ""), ("heap of cushions", "bed")])
def test_a_bed_that_is_built_can_be_slept_on(stage, name, use):
    play = stage()
    assert attempt(play, f"make a {name}", Effect("build_object", name, use)).succeeded
    (built,) = (thing for thing in play.state.objects.values() if thing.name == name)
    play.god("set Ann energy 10")
    play.tell("Ann", Step("nap", built.id, built.place))
    play.run(15)
    assert play.state.agents["Ann"].asleep
    assert play.find("action_started", action="nap", target=built.id)


@pytest.mark.parametrize(
    ("promised", "what", "effect", "kept"),
    [
        ("lend Bo 50 tonight", "help Bo out", Effect("transfer", "money", "Bo", 50), True),
        ("lend Bo 50 tonight", "lend Bo 50", Effect("please", "", "Bo", 5), False),
        ("ring the bank by noon", "ring the bank about it", Effect("need", "fun", amount=1), True),
        (
            "paint the garden fence",
            "measure the garden fence",
            Effect("need", "fun", amount=1),
            False,
        ),
        ("get the ring back from Zed", "buy the ring from Zed", Effect("make_item", "ring"), True),
        (
            "get the ring back from Zed",
            "ask Zed to hold the ring",
            Effect("send_message", "Hi", "Zed"),
            False,
        ),
        ("sell the boat", "ask Zed to sell the boat", Effect("send_message", "Hi", "Zed"), False),
        ("ring Zed by noon", "ring Zed", Effect("send_message", "Hi", "Zed"), True),
        ("ring the bank by noon", "ring the vet", Effect("need", "fun", amount=1), False),
    ],
)
def test_an_attempt_keeps_the_promise_that_it_carries_out(stage, promised, what, effect, kept):
    play = stage(MONEYED)
    play.god("move Ann to 7,4", "move Bo to 8,4")
    play.lines("Ann", Line("I will.", act="promise", subject=promised))
    play.tell("Ann", Step("talk", "Bo"))
    play.run(15)
    assert attempt(play, what, effect).succeeded
    assert bool(play.recalls("Ann", "I kept my promise")) == kept


def test_the_referee_can_send_an_attempt_to_the_person_whom_it_names(stage):
    play = stage()
    play.god("move Bo to garden")
    attempt(play, "hug Bo", Effect("need", "fun", amount=1))
    scene = next(each.scene for each in play.mind.asked if isinstance(each, q.Resolve))
    assert scene.sought == {"Bo": "garden"} and "garden" in scene.rooms


def test_an_attempt_is_logged_where_it_is_made_and_telling_of_it_ends_its_secrecy(stage):
    play = stage()
    effects = Effect("enter", "Bo's room"), Effect("find_hidden")
    play.mind.queued["Ann", q.Resolve] += (Resolution(100, BOAST, "No.", (e,)) for e in effects)
    play.tell("Ann", Step("attempt", doing="rummaging", args={"what": "Search Bo's room."}))
    play.run(30)
    assert [event.text for event in play.find("action_started", action="attempt")] == [
        "Ann means to search Bo's room.",
        "Ann sets about it in Bo's room.",
    ]
    trespass = next(name for name in play.state.claims if name.startswith("Ann in"))
    play.god(f"dissuade Bo {trespass}")
    play.tell("Ann", Step("talk", "Bo"))
    play.lines("Ann", Line("I found this ticket in your room."))
    play.run(20)
    assert play.state.agents["Ann"].beliefs[trespass].told == ("Bo",)


def test_a_delivery_supersedes_the_memory_that_the_thing_is_gone(stage):
    play = stage()
    play.god("remove sofa")
    play.run(10)
    attempt(play, "order a sofa", Effect("place_object", "sofa"))
    play.run(200)
    assert "gone" not in [m for m in play.memories("Ann") if m.topic.startswith("object:")][-1].text


def test_what_a_thing_is_made_from_is_used_up_and_furniture_cannot_be(stage):
    play = stage()
    attempt(play, "build a bed out of the sofa", Effect("build_object", "cot", "bed"))
    assert play.recalls("Ann", "has to stay where it is")
    attempt(play, "make a hook from the brass key", Effect("make_item", "hook"))
    assert {"hook", "brass key"} & set(play.state.items) == {"hook"}


@pytest.mark.parametrize(("where", "holder"), [("on the sofa", ""), ("in my pocket", "Ann")])
def test_a_thing_that_is_put_somewhere_is_no_longer_carried(stage, where, holder):
    play = stage()
    attempt(play, f"put the brass key {where}", Effect("need", "fun", amount=2))
    assert play.state.items["brass key"].holder == holder


def test_an_attempt_is_announced_in_the_third_person_but_for_what_it_quotes(stage):
    play = stage()
    attempt(play, "hum to myself: I am my own", Effect("need", "fun", amount=2))
    (line,) = (e.text for e in play.find("action_started") if "means to" in e.text)
    assert "myself" not in line and line.endswith(": I am my own.")


def test_an_attempt_does_not_fail_because_an_onlooker_has_left(stage):
    play = stage()
    play.god("move Bo to garden")
    effects = Effect("make_item", "kite"), Effect("feel", "alarmed", "Bo", -5)
    assert attempt(play, "make a kite from rags out of the sofa", *effects).succeeded


def test_furniture_is_not_carried_off_as_a_copy(stage):
    told = attempt(stage(), "drag the sofa indoors", Effect("make_item", "folded sofa cushions"))
    assert not told.succeeded and "has to stay where it is" in told.text


def test_a_thing_that_is_made_and_given_is_said_to_have_one_holder(stage):
    effects = Effect("make_item", "kite"), Effect("give_item", "kite", "Bo")
    assert attempt(stage(), "make Bo a kite", *effects).text.count("now has") == 1


@pytest.mark.parametrize(("world", "works"), [(COTTAGE, True), (MONEYED, False)])
def test_a_cost_stands_in_the_way_only_where_money_is_counted(stage, world, works):
    effects = Effect("transfer", "money", amount=900), Effect("make_item", "kite")
    assert attempt(stage(world), "go and get a kite", *effects).succeeded == works


def test_the_referee_is_told_what_a_named_thing_is_like(stage):
    play = stage()
    play.god("move Ann to Bo's room")
    attempt(play, "search the room", Effect("find_hidden"))
    attempt(play, "read the ticket", Effect("need", "fun", amount=1))
    scenes = [each.scene.described for each in play.mind.asked if isinstance(each, q.Resolve)]
    assert scenes == [{}, {"pawn ticket": "Signed by Bo."}]


def test_a_step_that_the_weather_rules_out_is_not_blamed_on_a_lack_of_things(stage):
    world = COTTAGE.replace("format = 1", 'format = 1\nuses = ["weather"]')
    world = world.replace("\n,,,", "\nN,,").replace("[legend]", '[legend]\nN = "bench"')
    play = stage(world + '[[actions]]\nname = "whittle"\nat = ["bench"]\ntags = ["leisure"]\n')
    play.god("set world weather raining")
    play.tell("Ann", Step("whittle"))
    play.run(10)
    assert [e.reason for e in play.find("action_failed")] == ["this is no time for it"]


def test_an_attempt_is_not_told_with_an_onlooker_who_has_left(stage):
    play = stage()
    play.god("move Bo to garden")
    play.mind.queued["Ann", q.Resolve].append(Resolution(100, "Ann hums, with her back to Bo."))
    assert attempt(play, "hum").text == "Ann manages to hum."


@pytest.mark.parametrize(("thing", "made"), [("IOU for 900 pounds", True), ("900 pounds", False)])
def test_a_note_of_a_debt_is_no_money(stage, thing, made):
    assert attempt(stage(), "write it out", Effect("make_item", thing)).succeeded == made


def test_an_attempt_that_belongs_outside_is_taken_there(stage):
    play = stage(MONEYED)
    play.mind.queued["Ann", q.Resolve].append(
        Resolution(100, effects=(Effect("enter", "outside world"),))
    )
    play.mind.queued["Ann", q.Resolve].append(Resolution(100, BOAST))
    play.tell("Ann", Step("attempt", args={"what": "ride a tram"}))
    play.run(90)
    starts = [e.place for e in play.find("action_started") if e.action == "attempt"]
    assert starts == ["lounge", "outside world"] and play.find("attempted")[-1].text == BOAST


@pytest.mark.parametrize(("what", "true"), [("ride the tram", False), ("bake a cake", True)])
def test_to_do_a_thing_overturns_the_claim_never_to_have_done_it(stage, what, true):
    claim = '[[claims]]\nid = "tram"\ntext = "Ann has never taken the tram."\ntrue = true\n'
    play = stage(COTTAGE + claim + 'believed_by = "Ann"\n')
    attempt(play, what, Effect("dissuade", "tram"))
    believes = play.state.agents["Ann"].beliefs["tram"].stance == "believes"
    assert (play.state.claims["tram"].true, believes) == (true, true)
