import json
from collections import Counter

import pytest

from agentlife.sim.engine.questions import types as q
from agentlife.sim.minds.builtin.cues import PACKAGE
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.runner.simulation import Minds
from agentlife.sim.text.messages import load_messages
from agentlife.sim.world.records import Trigger
from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.loader import load_world
from tests.support.hamlet import hamlet

WRITER = """
name = "Ann"
job = "food writer"
hobbies = ["playing the piano"]
goals = ["Finish a column about noodle shops."]
routine = "Writes from nine until three, then walks in the orchard."
"""
LONER = 'name = "Ann"'


def test_the_plan_follows_the_routine_hobbies_and_goals(live):
    plan = live(hamlet(WRITER), 0.5).plan("Ann")
    work = [(start, end) for start, end, block in plan if block.action == "work"]
    assert work[0][0] == "09:00"
    assert "15:00" in [end for _, end in work]
    assert any(block.place == "music room" for *_, block in plan)
    assert any(block.goal and "noodle" in block.what for *_, block in plan)
    assert [block.what for *_, block in plan if block.action in ("cook", "snack")] == [
        "breakfast",
        "lunch",
        "dinner",
    ]


def test_a_day_has_meals_sleep_specific_steps_and_varied_thoughts(live):
    life = live(hamlet(WRITER), 20)
    steps = life.started("Ann")
    assert 3 <= len([step for step in steps if step.action in ("cook", "snack")]) <= 4
    assert steps[-1].action == "sleep"
    thoughts = [step.thought for step in steps if step.thought]
    assert 0.15 * len(steps) <= len(thoughts) <= 0.8 * len(steps)
    assert len(set(thoughts)) >= 0.7 * len(thoughts)
    work = life.started("Ann", "work")
    assert all(step.text for step in work if step.thought)
    assert sum(not step.text for step in work) >= 0.3 * len(work)
    assert any("noodle shops" in step.doing for step in steps)
    assert len({step.doing for step in life.started("Ann", "work")}) >= 5
    assert life.state.agents["Ann"].goals[1].minutes >= 45
    assert life.find("block_split")
    assert min(life.needs("Ann").values()) > 10


def test_a_choice_reports_what_was_weighed_and_its_thought_gives_the_reason(live):
    life = live(hamlet(LONER, start="15:00"), 1)
    life.god("set Ann food 20")
    life.run(90)
    meal = next(step for step in life.started("Ann") if step.action in ("cook", "snack"))
    (answered,) = life.find("answered", question=meal.question)
    winners = {row.step: row for row in reversed(answered.weighed)}
    best = next(row for row in winners.values() if row.reasons.startswith("hunger"))
    rivals = [row for row in answered.weighed if row.step == best.step and row != best]
    assert rivals
    assert all(best.score >= row.score for row in rivals)
    wording = load_messages(PACKAGE, "en")
    feelings = wording.variants("feel.food.badly") + wording.variants("feel.food.mildly")
    assert meal.thought.startswith(feelings)
    assert answered.recalled


def test_the_same_seed_gives_the_same_life_and_another_seed_another(live):
    hashes = [state_hash(live(load_world("house"), 8, seed).state) for seed in (1, 1, 2)]
    assert hashes[0] == hashes[1] != hashes[2]


def test_a_resumed_run_goes_on_as_if_it_had_never_stopped(live):
    straight, resumed = live(load_world("house"), 9), live(load_world("house"), 5)
    resumed._parts = Minds(BuiltinMind()), None
    resumed.resume()
    resumed.run(4 * 60)
    assert state_hash(resumed.state) == state_hash(straight.state)


def test_goals_are_finished_and_new_ones_arise(live):
    life = live(hamlet(WRITER), 8 * 24)
    goals = life.state.agents["Ann"].goals
    assert life.recalls("Ann", "I reached my goal: Finish a column")
    assert max(goals) > 1


def test_a_goal_whose_day_has_passed_has_failed(live):
    life = live(hamlet(LONER + '\ngoals = ["Write a sonnet by Monday."]', start="21:30"), 12)
    assert life.state.agents["Ann"].goals[1].status == "failed"


def test_with_no_stove_meals_are_cold_and_the_thought_says_why(live):
    life = live(hamlet(LONER))
    life.god("remove stove")
    life.run(14 * 60)
    assert not life.started("Ann", "cook")
    assert any("stove" in step.thought for step in life.started("Ann", "snack"))


def test_what_breaks_at_home_is_repaired_or_told_of(live):
    life = live(hamlet(LONER + '\nhobbies = ["mending things"]', 'name = "Bo"'))
    life.god("break shower")
    life.run(14 * 60)
    assert "shower" in life.started("Ann", "repair")[0].thought
    assert len(life.started("Ann", "repair")) <= 4


def test_with_no_food_at_all_one_suffers_and_does_not_loop(live):
    life = live(hamlet(WRITER))
    life.god("remove stove", "remove fridge")
    life.run(15 * 60)
    assert life.recalls("Ann", "I am going hungry")
    assert len(life.find("action_failed")) <= 2
    assert len(life.started("Ann")) < 80
    assert len(Counter(step.action for step in life.started("Ann"))) >= 4


@pytest.mark.parametrize(
    ("words", "action", "place"),
    [
        ("you should play the piano", "play_piano", "music room"),
        ("go to the orchard", "go", "orchard"),
        ("you miss Bo", "talk", None),
    ],
)
def test_a_whisper_that_names_an_option_a_place_or_a_person_is_obeyed(live, words, action, place):
    life = live(hamlet(WRITER, 'name = "Bo"'), 3.5)
    before = len(life.events)
    life.god(f'whisper Ann "{words}"')
    life.run(12)
    assert [event.changed for event in life.find("reacted") if event.trigger.kind == "whisper"] == [
        True
    ]
    (heeded, *_) = [
        step
        for event in life.events[before:]
        if event.kind == "steps_set" and event.agent == "Ann"
        for step in event.steps
        if words[1:] in step.thought
    ]
    assert (heeded.action, heeded.place if place else heeded.target) == (action, place or "Bo")


def test_a_whisper_that_asks_for_nothing_changes_nothing(live):
    life = live(hamlet(WRITER), 3.5)
    life.god('whisper Ann "the moon is made of glass"')
    life.run(12)
    (reaction,) = life.find("reacted")
    assert not reaction.changed
    assert "could not act on it" in reaction.text


def test_an_insight_changes_a_later_choice(live):
    life = live(hamlet(LONER, start="15:00"), 0.2)
    options = tuple(
        q.Option(name, f"{name} a while", name, "house", tags=("leisure",), minutes=5)
        for name in ("hum", "doodle")
    )
    for favourite in ("hum", "doodle"):
        brief = life.brief("Ann", preferences={f"action:{favourite}": 40}, blocks=())
        decision = life.put("Ann", q.Choose, Trigger("idle"), options, brief=brief)
        assert decision.steps[0].action == favourite
        assert "an insight" in decision.weighed[0].reasons


def test_insights_cite_real_memories_build_on_each_other_and_revise_the_self(live):
    life = live(load_world("house"), 5 * 24)
    stream = {m.id: m for name in life.state.agents for m in life.memories(name)}
    insights = [memory for memory in stream.values() if memory.type == "reflection"]
    assert len({insight.topic.partition(":")[0] for insight in insights}) >= 5
    for insight in insights:
        assert insight.sources
        assert all(stream[source].tick <= insight.tick for source in insight.sources)
        if insight.topic.startswith("friend:"):
            friend = insight.topic.partition(":")[2]
            assert all(friend in stream[source].people for source in insight.sources)
    assert any(stream[s].type == "reflection" for insight in insights for s in insight.sources)
    assert all(len(event.questions) == 3 for event in life.find("reflected"))
    assert life.find("self_revised")
    assert all(agent.working_memory for agent in life.state.agents.values())


def test_a_chinese_world_thinks_and_talks_in_chinese(live):
    life = live(load_world("jianghu"), 8)
    texts = [step.thought + step.doing for step in life.find("action_started")]
    texts += [said.line.words for said in life.find("said")]
    assert life.find("said")
    assert not [text for text in texts if any(c.isascii() and c.isalpha() for c in text)]


@pytest.mark.parametrize("switch", ["planning", "long_term_memory", "working_memory", "reflection"])
def test_one_gets_by_with_any_faculty_switched_off(live, switch):
    life = live(hamlet(f"{WRITER}{switch} = false", 'name = "Bo"'), 20)
    assert life.started("Ann", "sleep")
    assert life.needs("Ann")["food"] > 15


@pytest.mark.parametrize(
    "text", ["{oops} \\1 [/b]", "?", "Ann Ann's I", "at 99:99 until 0", "。", "to " * 300]
)
def test_odd_words_in_a_persona_do_no_harm(live, text):
    odd = json.dumps(text, ensure_ascii=False)
    fields = "".join(f"{key} = {odd}\n" for key in ("job", "personality", "routine"))
    fields += "".join(f"{key} = [{odd}]\n" for key in ("hobbies", "goals", "memories", "secrets"))
    life = live(hamlet(f"{LONER}\n{fields}relationships.Bo = {odd}", 'name = "Bo"'), 17)
    assert life.started("Ann", "sleep")
    assert life.ask("Ann", text).words


def test_somebody_with_no_job_does_not_practise_their_old_one(live):
    life = live(hamlet('name = "Ann"\njob = "nurse, on leave"'), hours=3)
    desk = q.Option("work", "get on with work", "working", "house", elastic=True, tags=("work",))
    (step,) = life.put("Ann", q.Choose, Trigger("idle"), (desk,)).steps
    assert step.doing == "seeing to odd jobs"
