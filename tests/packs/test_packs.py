"""What god does to a household has consequences that spread, on a world made for these tests."""

import pytest

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.briefs import brief
from agentlife.sim.world import attributes
from agentlife.sim.world.records import Step
from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.parse.packs import pack_names
from agentlife.worldmaps.write.saver import save_world
from tests.support.stage import Play, lived_in

LODGE = """
format = 1
name = "Lodge"
start = "2026-06-01 07:00"
uses = ["money", "health", "wear", "weather"]
plugins = []
plan = '''
################
#BB.C#H.T#K.F..#
#.1..#.2.#..3..#
##+####+####+###
#......4.......#
#.OO.......DD..#
#######+########
,,,,,,,,5,,GG,,,
'''
[legend]
1 = { place = "bedroom" }
2 = { place = "bathroom" }
3 = { place = "kitchen" }
4 = { place = "parlour" }
5 = { place = "yard" }
B = { kind = "bed", owner = "Ulla" }
C = "computer"
D = "table"
F = "fridge"
G = "garden bed"
H = "shower"
K = "stove"
O = "sofa"
T = "toilet"

[[characters]]
name = "Ulla"
job = "proofreader"
hobbies = ["gardening"]
routine = "Works from home on weekdays from nine until five."
home = "bedroom"
"""
FRIEND = """
relationships = { Wim = "My dearest friend." }
[[characters]]
name = "Wim"
home = "parlour"
attributes = { money = 900 }
relationships = { Ulla = "My dearest friend. I love her." }
"""
DAY = 24 * 60


@pytest.fixture
def lodge(tmp_path):
    def start(*commands, world=LODGE, name="run"):
        play = lived_in(tmp_path / name, world, seed=3)
        play.run(5)
        play.god(*commands)
        return play

    return start


def own(play, name, who="Ulla"):
    return attributes.value(play.state, f"character:{who}", name)


def fired(play):
    return [event.rule for event in play.find("rule_fired")]


def wages(play):
    return sum(e.changes.get("money", 0) for e in play.find("attributes_set", cause="wages"))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("pack", pack_names())
def test_each_pack_loads_alone_saves_and_is_worded_in_the_worlds_language(pack, language):
    text = LODGE.replace(
        '["money", "health", "wear", "weather"]', f'["{pack}"]\nlanguage = "{language}"'
    )
    world = parse_world(text)
    assert world.rules and parse_world(save_world(world)) == world
    spoken = [rule.says for rule in world.rules] + [a.does for a in world.actions if not a.amends]
    spoken += [e for each in (*world.rules, *world.actions) for e in each.effects if "feel(" in e]
    assert all(text.isascii() == (language == "en") for text in spoken if text)


def test_a_lost_bed_costs_sleep_mood_wages_and_savings_and_is_replaced(lodge):
    kept, lost = lodge(name="kept"), lodge("remove bed", name="lost")
    for play in (kept, lost):
        play.run(2 * DAY + 3 * 60)
    tick = lost.state.tick
    assert lost.state.agents["Ulla"].mood(tick) < kept.state.agents["Ulla"].mood(tick) - 10
    for play in (kept, lost):
        play.run(3 * DAY)
    assert wages(lost) < wages(kept)
    assert own(lost, "money") < own(kept, "money") - 360  # with less, she also spends less
    assert "short of money" in fired(lost) and "short of money" not in fired(kept)
    assert lost.state.objects["bed-1"].state == "ok"
    assert lost.find("action_started", action="sleep")[-1].tick > tick


def test_with_no_money_there_is_no_bed_and_the_rent_becomes_debt(lodge):
    play = lodge("remove bed", "set Ulla money 0", "set Ulla employed 0")
    play.run(5 * DAY)
    assert play.state.objects["bed-1"].state == "removed"
    assert play.find("action_finished", action="odd_job")
    assert play.find("action_finished", action="look_for_work")
    assert "job lost" in fired(play)
    assert not wages(play) or "job found" in fired(play)


def test_a_bed_that_god_adds_is_slept_in_and_no_other_is_bought(lodge):
    play = lodge("remove bed", "add bed in bedroom", "set Ulla money 900")
    play.run(DAY + 6 * 60)
    assert play.find("action_started", action="sleep")
    naps = play.find("action_started", action="nap")
    assert all(play.state.clock.minutes(nap.until - nap.tick) <= 90 for nap in naps)
    assert not play.find("pending_changed")


def test_whoever_cannot_afford_a_new_bed_gets_an_old_one_in_the_end(lodge):
    sooner = '[[actions]]\nname = "buy_used_bed"\nwhen = "out_for(self, target) >= 600"\n'
    play = lodge("remove bed", "set Ulla money 130", world=LODGE + sooner)
    play.run(DAY + 12 * 60)
    assert [event.cause for event in play.find("pending_changed")] == ["buy_used_bed"]


def test_a_lost_job_costs_wages_and_weighs_until_work_is_found(lodge):
    play = lodge("set Ulla employed 0")
    play.run(2 * DAY + 6 * 60)
    ulla = play.state.agents["Ulla"]
    assert len(play.find("action_finished", action="look_for_work")) > 1
    assert not wages(play) and "job found" not in fired(play)
    assert {"lost the job", "out of work"} <= {each.text for each in ulla.felt(play.state.tick)}
    play.god("set Ulla employed 1")
    assert ulla.mood(play.state.tick) > 0
    play.run(DAY)
    assert wages(play)


def test_housemates_buy_one_stove_and_share_its_cost(lodge):
    play = lodge("remove stove", "set Ulla money 900", "set Ulla groceries 2", world=LODGE + FRIEND)
    play.run(3 * DAY)

    def paid(who):
        causes = "buy_appliance", "buy_groceries", "settling up"
        own = play.find("attributes_set", holder=f"character:{who}")
        return -sum(e.changes.get("money", 0) for e in own if e.cause in causes)

    assert paid("Ulla") == pytest.approx(paid("Wim"), abs=3) and paid("Wim") > 150
    assert len(play.find("action_started", action="buy_appliance")) == 1
    assert not play.find("action_failed", action="buy_appliance")


def test_a_housemate_knows_that_what_was_ordered_has_come(tmp_path):
    order = """
[[actions]]
name = "order"
aim = "missing"
at = ["bed"]
later = { hours = 1, effects = ["restore_object(target)"] }
"""
    play = Play(tmp_path, LODGE + FRIEND.replace("parlour", "bedroom") + order)
    play.god("remove bed")
    wim, ulla = play.state.agents["Wim"], play.state.agents["Ulla"]
    play.tell("Wim", Step("go", place="bedroom", minutes=5), Step("go", place="yard", minutes=60))
    bed = next(each.id for each in play.state.objects.values() if each.kind == "bed")
    play.tell("Ulla", Step("go", place="bedroom", minutes=10), Step("order", bed))
    play.run(30)
    assert bed in wim.out_of_use
    play.run(90)
    assert wim.place == "yard" and not (wim.out_of_use or ulla.out_of_use)


def test_what_was_gone_is_found_replaced_and_not_mended(tmp_path):
    play = Play(tmp_path, LODGE)
    play.god("remove stove")
    there_and_back = Step("go", place="kitchen", minutes=5), Step("go", place="yard", minutes=10)
    play.tell("Ulla", *there_and_back, *there_and_back)
    play.run(12)
    play.god("restore stove")
    play.run(30)
    assert [each.text for each in play.find("noticed") if each.text] == [
        "Ulla finds the stove gone.",
        "Ulla finds that the stove has been replaced.",
    ]


def test_a_number_that_turns_out_to_be_one_has_its_noun_in_the_singular(lodge):
    rule = """
[[rules]]
name = "count"
for = "character"
when = "self.money == 1"
says = "{self.money} coins, 2 boxes, {self.money} is {odd} all."
"""
    play = lodge("set Ulla money 1", world=LODGE + rule)
    play.run(5)
    assert play.find("rule_fired", rule="count")[0].text == "1 coin, 2 boxes, 1 is {odd} all."


def test_a_repairer_is_paid_and_comes_by_day(lodge):
    unhandy = '[[actions]]\nname = "repair"\nwhen = "self.age > 200"\n'
    play = lodge("break shower", world=LODGE + unhandy)
    play.run(DAY + 14 * 60)
    called, came = play.find("pending_changed", cause="call_repairer")
    assert 8 <= play.state.clock.time(came.tick).hour <= 20 and called.tick < came.tick
    assert play.state.objects["shower-1"].state == "ok"


def test_a_cold_spreads_in_a_shared_room(lodge):
    shut_in = "move Wim to kitchen", "move Ulla to kitchen", "lock kitchen"
    quicker = '[[rules]]\nname = "catching a cold"\nevery = 5\n'
    play = lodge(*shut_in, "set Ulla cold 72", world=LODGE + FRIEND + quicker)
    play.run(8 * 60)
    assert play.find("rule_fired", rule="catching a cold", agent="Wim")


def test_without_a_kitchen_people_send_out_for_meals_and_buy_a_stove(lodge):
    play = lodge("remove stove", "remove fridge", "set Ulla money 700")
    play.run(3 * DAY)
    assert play.find("action_finished", action="order_in")
    assert play.state.objects["stove-1"].state == "ok"
    assert own(play, "illness") < 30


def test_groceries_run_out_and_are_bought_off_the_map(lodge):
    play = lodge("set Ulla groceries 1")
    play.run(DAY)
    (bought,) = (
        e for e in play.find("attributes_set", cause="buy_groceries") if "money" in e.changes
    )
    assert bought.changes["money"] <= -50
    assert play.find("action_started", action="buy_groceries")[0].place in play.state.places


@pytest.mark.parametrize("hours", ["nine until five", "nine until one and from two until six"])
def test_missing_work_costs_pay_and_then_the_job(lodge, hours):
    play = lodge(
        "remove computer",
        "remove table",
        "set Ulla money 100",
        "move Ulla to bathroom",
        "lock bathroom",
        world=LODGE.replace("nine until five", hours),
    )
    for _ in range(4):
        play.god("set Ulla food 100", "set Ulla energy 100", "set Ulla illness 0")
        play.run(DAY)
    assert not wages(play)
    assert fired(play).count("missed shift") == 4


@pytest.mark.parametrize("start", ["15:30", "16:50"])
def test_a_shift_that_was_nearly_over_when_the_run_began_is_not_missed(lodge, start):
    play = lodge(world=LODGE.replace("06-01 07:00", f"06-01 {start}"))
    play.run(180)
    assert "missed shift" not in fired(play) and "wages" in fired(play)


def test_steps_are_planned_for_the_needs_that_a_meal_under_way_will_leave(tmp_path):
    play = Play(tmp_path / "run", LODGE)
    play.run(10)
    play.god("set Ulla food 30")
    play.tell("Ulla", Step("snack"))
    while not play.find("action_started", action="snack"):
        play.run(ticks=1)
    ulla = play.state.agents["Ulla"]
    foreseen = brief(EngineContext(play.state), ulla, ulla.until).needs["food"]
    play.run(ticks=ulla.until - play.state.tick)
    assert foreseen == pytest.approx(play.needs("Ulla")["food"], abs=1)
    play.close()


def test_a_friend_helps_out_and_money_only_changes_hands(lodge):
    play = lodge("set Ulla money 10", world=LODGE + FRIEND)
    play.run(2 * DAY)
    moved = [e for e in play.find("attributes_set") if e.cause in ("borrow", "give_money", "repay")]
    assert moved and sum(event.changes["money"] for event in moved) == 0


@pytest.mark.parametrize("mortal", [0, 1])
def test_hunger_makes_ill_and_kills_only_where_the_world_asks(lodge, mortal):
    shut_in = "move Wim to kitchen", "move Ulla to bathroom", "lock bathroom"
    play = lodge(*shut_in, f"set world mortal {mortal}", world=LODGE + FRIEND)
    play.run(4 * DAY)
    assert "falling ill" in fired(play)
    assert play.find("action_started", action="nap", agent="Ulla")
    known = play.find("noticed", object="way")[0].tick
    meals = [event for event in play.find("action_started", action="cook") if event.tick > known]
    assert meals and not any("Ulla" in event.text for event in meals)
    assert ("Ulla" in play.state.departed) == bool(mortal)
    assert mortal or own(play, "vigour") < 60


def test_a_cold_sends_one_to_bed_and_passes(lodge):
    play = lodge("set Ulla cold 72", "set Ulla illness 45")
    play.run(4 * DAY)
    assert play.find("action_finished", action="lie_down")
    assert fired(play).count("recovery") == 1


def test_an_appliance_warns_and_then_gives_out(lodge):
    play = lodge("set stove wear 91")
    assert "wearing out" in fired(play)
    play.god("set stove wear 99")
    play.run(4 * DAY)
    assert "worn out" in fired(play)


@pytest.mark.parametrize("roof", [False, True], ids=["on grass", "on a roof"])
def test_rain_keeps_a_gardener_indoors(lodge, roof):
    paved = LODGE.replace(",,,,,,,,5,,GG,,,", "#.......5..GG..#\n" + "#" * 16)
    world = paved + '[[places]]\nname = "yard"\noutdoors = true\n' if roof else LODGE
    steady = world + '[[rules]]\nname = "the front moves"\neffects = []\n'
    outdoors = {}
    for front in (10, 70):
        play = lodge(f"set world front {front}", world=steady, name=f"run{front}")
        play.run(2 * DAY)
        outdoors[front] = len(play.find("action_started", action="garden"))
    assert outdoors[10] > 0 == outdoors[70]


def test_the_weather_is_what_god_sets(lodge):
    play = lodge()
    for word, number in ("stormy", 3), ("sunny", 0), ("4", 4), ("raining", 2), ("cloudy", 1):
        play.god(f"set world weather {word}")
        play.run(20)
        assert attributes.value(play.state, "world", "weather") == number


def test_one_is_on_a_terrace_and_in_a_parlour(lodge):
    play = lodge(
        "move Ulla to terrace", "move Ulla to parlour", world=LODGE.replace("yard", "terrace")
    )
    first, second = (e.text for e in play.events if "suddenly" in getattr(e, "text", ""))
    assert first.endswith(" on the terrace.") and second.endswith(" in the parlour.")
