"""Goals succeed and fail by the state of the world."""

from contextlib import closing

import pytest

from agentlife.sim.engine.editing.export_world import world_of
from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.answers import Decision, GoalChange
from agentlife.sim.world import attributes
from agentlife.sim.world.records import Step
from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.parse.report import inspect_text
from agentlife.worldmaps.write.saver import save_world
from tests.support.stage import COTTAGE, Play, lived_in

SAVING = """{ text = "Save up.", done_when = "self.coins >= 10", due = "day 1 11:00", \
on_success = 'add_trust("Bo", self, 20)', on_failure = ["self.coins = 0"] }"""
MAP = '[[items]]\nname = "old map"\nplace = "Ann\'s room"'


def cottage(*goals, more=""):
    world = COTTAGE.replace('job = "translator"', f"goals = [{', '.join(goals)}]")
    return f"{world}\n[attributes.coins]\nstart = 3\n{more}"


@pytest.fixture
def start(tmp_path):
    plays = []

    def start(*goals, more=""):
        plays.append(Play(tmp_path / f"run{len(plays)}", cottage(*goals, more=more)))
        return plays[-1]

    yield start
    for play in plays:
        play.close()


def test_a_goal_is_done_by_its_test_and_by_neither_work_nor_word(start):
    play = start(SAVING.replace("due", "effort = 5, due"))
    claim = Decision(steps=(Step("work", minutes=20, goal=1),))
    boast = Decision(steps=(Step("rest"),), goals=(GoalChange(1, status="done"),))
    play.mind.queued["Ann", q.Choose].extend([claim, boast])
    play.run(50)
    goals = play.state.agents["Ann"].goals
    assert goals[1].status == "open" and goals[1].minutes >= 15
    play.god("set Ann coins 12")
    play.run(1)
    assert goals[1].status == "done"
    assert play.state.agents["Bo"].ties["Ann"].trust == 20


def test_a_goal_fails_at_its_deadline_with_its_consequence(start):
    play = start(SAVING)
    play.run(121)
    (ended,) = play.find("goal_changed", reason="deadline")
    assert (ended.goal.status, play.state.clock.hhmm(ended.tick)) == ("failed", "11:00")
    assert attributes.value(play.state, "character:Ann", "coins") == 0


def test_a_goal_of_effort_leaves_something_behind(start):
    play = start('{ text = "Paint.", effort = 20, makes = "seascape" }')
    play.tell("Ann", Step("work", minutes=30, goal=1))
    play.run(40)
    assert play.state.items["seascape"].description == "The work of Ann."


def test_a_rule_gives_a_goal_and_reads_and_moves_ties(start):
    rules = """
[[rules]]
for = "character"
when = "self.coins == 0"
effects = ['''give_goal(self, "Win Bo over.", 'tie("Bo", self, "rival")', 2)''']
[[rules]]
for = "character"
when = 'pursues(self, "Win Bo over.") and liking(self, "Bo") > 0'
effects = ['set_tie("Bo", self, "rival")']
"""
    play = start(more=rules)
    play.god("set Ann coins 0")
    play.run(12)
    assert [(g.text, g.status) for g in play.state.agents["Ann"].goals.values()] == [
        ("Win Bo over.", "done")
    ]


def test_terms_survive_saving_a_worldmap_and_a_run(start):
    world = parse_world(cottage(SAVING, '"Nap."'))
    assert parse_world(save_world(world)) == world
    saved = parse_world(save_world(world_of(start(SAVING).state)))
    assert saved.characters[0].goal_terms == world.characters[0].goal_terms


@pytest.mark.parametrize(
    ("goal", "complaint"),
    [
        ('{ text = "A.", done_when = "self.coin > 1" }', "coins"),
        ('{ text = "A.", done_when = { knows = "fund" } }', 'no claim called "fund"'),
        ('{ text = "A.", due = "soon" }', "not a date"),
        ('{ text = "A.", don_when = "1" }', "done_when"),
        ('{ due = "day 2" }', "`text` is missing"),
        ("""{ text = "A.", done_when = 'tie(self, "Bo", "frend")' }""", "friend"),
    ],
)
def test_a_faulty_goal_is_named(goal, complaint):
    (problem,) = inspect_text(cottage(goal)).errors
    assert complaint in f"{problem.message} {problem.mend}"


def test_a_thing_is_found_by_holding_it_and_not_by_saying_so(start):
    play = start('"Find the old map."', '"Find the gold ring."', '"Beat Bo at cards."', more=MAP)
    boast = tuple(GoalChange(number, status="done") for number in (1, 2, 3))
    play.mind.queued["Ann", q.Choose].extend([Decision((Step("rest"),), goals=boast)] * 2)
    play.run(60)
    goals = play.state.agents["Ann"].goals
    assert [goal.status for goal in goals.values()] == ["open"] * 3
    play.tell("Ann", Step("take", "old map"))
    play.run(25)
    assert [goal.status for goal in goals.values()] == ["done", "open", "open"]


def test_what_is_to_be_kept_up_until_some_far_day_is_not_over_in_a_fortnight(start):
    play = start('"Keep a diary."', '"Keep the roses alive until autumn."')
    play.run(11)
    goals, clock = play.state.agents["Ann"].goals.values(), play.state.clock
    assert [clock.minutes(goal.due) // 1440 for goal in goals] == [14, 90]


def test_a_goal_to_get_an_animal_brings_a_real_one_home(start):
    play = start('"Get a kitten."')
    play.tell("Ann", *[Step("work", minutes=60, goal=1)] * 6)
    play.run(7 * 60)
    assert len(play.state.agents) == 2
    play.run(24 * 60)
    (pet,) = (agent for name, agent in play.state.agents.items() if name not in ("Ann", "Bo"))
    assert (pet.persona.species, pet.persona.home) == ("cat", "Ann's room")
    assert play.state.agents["Ann"].ties[pet.name].kind == "pet"
    assert not any("kitten" in name for name in play.state.items)


def test_a_child_gets_an_animal_only_by_a_yes_from_an_adult_at_home(tmp_path):
    world = cottage('"Get a puppy."').replace('name = "Ann"\n', 'name = "Ann"\nage = 7\n')
    play = lived_in(tmp_path / "run", world)
    play.run(11)
    goal = play.state.agents["Ann"].goals[1]
    assert (goal.kind, goal.about) == ("persuade", "Bo")
    play.close()


@pytest.mark.parametrize(("coins", "status"), [(12, "done"), (0, "failed")])
def test_a_goal_to_help_ends_as_the_others_goal_does(start, coins, status):
    helper = '[[characters]]\nname = "Cy"\ngoals = ["Help Ann save for her boat."]'
    play = start(SAVING.replace("Save up.", "Save up for the boat."), more=helper)
    play.run(30)
    assert play.state.agents["Cy"].goals[1].status == "open"
    play.god(f"set Ann coins {coins}")
    play.run(100)
    assert play.state.agents["Cy"].goals[1].status == status


def test_a_second_try_is_not_due_on_the_day_that_was_missed(tmp_path):
    retries = []
    for seed in range(4):
        goal = """{ text = "Write Monday's sermon.", due = "day 1 10:00" }"""
        play = Play(tmp_path / str(seed), cottage(goal), seed=seed)
        play.run(70)
        retries += [g for g in play.state.agents["Ann"].goals.values() if g.source == "goal"]
        play.close()
    assert retries and not any(goal.due for goal in retries)


@pytest.mark.parametrize(("thing", "status"), [("key", "done"), ("ring", "open")])
def test_a_goal_to_get_something_back_is_done_on_a_word_only_with_the_thing(start, thing, status):
    play = start(f'"Redeem the {thing}."')
    report = Decision(steps=(Step("rest"),), goals=(GoalChange(1, status="done"),))
    play.mind.queued["Ann", q.Choose].append(report)
    play.run(20)
    assert play.state.agents["Ann"].goals[1].status == status


@pytest.mark.parametrize(("hour", "due"), [("nine", "09:00"), ("seven", "19:00")])
def test_an_hour_on_another_day_is_a_waking_one(start, hour, due):
    play = start(f'"Finish the poem before Friday at {hour}."')
    play.run(20)
    assert play.state.clock.hhmm(play.state.agents["Ann"].goals[1].due) == due


PAWNED = """
[[claims]]
id = "pawned"
text = "Ann pawned the gold watch."
true = true
"""


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Tell Bo the truth and get the gold watch back before Monday.", "find"),
        ("Redeem the gold watch.", "find"),
        ("Get my figure back.", "effort"),
        ("Talk to Bo, then write a song.", "make"),
        ("Tell Bo about the cat and the dog.", "talk"),
        ("Tell Bo to wash up and take the bins out.", "meet"),
        ("Warn Bo and thank him for the jam.", "talk"),
    ],
)
def test_a_goal_is_not_reached_by_a_talk_or_by_work_if_it_asks_for_more(tmp_path, text, kind):
    with closing(Play(tmp_path / "run", cottage(f'"{text}"') + PAWNED)) as play:
        play.run(20)
        assert play.state.agents["Ann"].goals[1].kind == kind
