"""A whisper is read as a wish, weighed against character, and then held to."""

import pytest

from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.loader import parse_world
from tests.mood.terrace import FITTINGS, TERRACE, felt, terrace, tied
from tests.support.model_runs import model_run
from tests.support.model_server import ModelServer

MONEY = 'uses = ["money"]'
IDLE, DUTIFUL = 'personality = "Lazy."', 'personality = "Hard-working and conscientious."'
GOAL = 'goals = ["Write a novel.", "写一本小说。"]'
READINGS = [
    ("take the day off", "今天请假吧", "day_off", ""),
    ("Nell, don't go to work tomorrow", "明天别去上班了", "day_off", ""),
    ("quit your job", "辞职吧", "quit", ""),
    ("stop seeing Tam", "别再见Tam了", "avoid_person", "Tam"),
    ("stay away from Tam", "离Tam远点", "avoid_person", "Tam"),
    ("buy a new bed", "买张新床", "goal", ""),
    ("learn Spanish", "学英语", "goal", ""),
    ("you should ask Tam out", "追Tam", "goal", "Tam"),
    ("watch less TV", "少看电视", "avoid_action", "watch_tv"),
    ("keep out of the park", "别去park", "avoid_place", "park"),
    ("tell Ravi the truth", "跟Ravi说实话", "confess", "Ravi"),
    ("pick a fight with Tam", "去跟Tam吵一架", "quarrel", "Tam"),
    ("forgive Tam", "原谅Tam", "warm_to", "Tam"),
    ("Tam is lying to you", "Tam在骗你", "turn_against", "Tam"),
    ("cheer up", "振作起来", "cheer", ""),
    ("nobody likes you", "没人喜欢你", "dishearten", ""),
    ("don't forget to have a shower", "别忘了洗澡", "do", ""),
    ("make a cup of tea", "泡杯茶", "do", ""),
]


def whisper(play, words, minutes=3, name="Nell"):
    """The log's line on how it was taken."""
    play.god(f'whisper {name} "{words}"')
    play.run(minutes)
    return [event.text for event in play.find("reacted") if event.trigger.kind == "whisper"][-1]


def started(play, since, name="Nell"):
    return [e.action for e in play.find("action_started", agent=name) if e.tick > since]


def test_ordinary_words_are_read_in_either_language(tmp_path):
    play = terrace(tmp_path, scripted=True, nell=GOAL, more='[[places]]\nname = "park"')
    wanted = {w: (kind, about) for *both, kind, about in READINGS for w in both}
    wanted["give up on the novel"] = "give_up", "Write a novel."
    wanted["放弃那本小说"] = "give_up", "写一本小说。"
    for words in wanted:
        whisper(play, words)
    wishes = [asked.whispered.wish for asked in play.mind.asked if getattr(asked, "whispered", 0)]
    assert {wish.words: (wish.kind, wish.subject) for wish in wishes} == wanted


def test_the_idle_take_a_day_off_and_lose_its_pay(tmp_path):
    play = terrace(tmp_path, top=MONEY, nell=IDLE)
    assert "takes Monday off" in whisper(play, "take the day off", 9 * 60 + 10)
    assert "work" not in started(play, 0)
    assert any("Nell has missed most of a shift" in event.text for event in play.events)


def test_the_dutiful_resist_until_the_thought_has_come_often_enough(tmp_path):
    play = terrace(tmp_path, nell=DUTIFUL)
    assert "decides against it" in whisper(play, "take the day off")
    assert "not one to shirk" in play.find("thought", agent="Nell")[-1].text
    assert any("heeds" in whisper(play, "take the day off") for _ in range(3))


@pytest.mark.parametrize(("liking", "heeded"), [(-20, True), (70, False)])
def test_somebody_is_dropped_unless_they_are_dear(tmp_path, liking, heeded):
    play = terrace(tmp_path)
    tied(play, "Nell", "Ravi", liking=liking)
    play.run(10)
    assert ("keep away from Ravi" in whisper(play, "stop seeing Ravi")) == heeded
    since = play.state.tick
    play.run(12 * 60)
    said = [e for e in play.find("said", agent="Nell") if e.tick > since and "to Ravi" in e.text]
    assert all(line.line.intent == "snub" for line in said) == heeded


def test_a_bed_is_ordered_and_paid_for(tmp_path):
    play = terrace(tmp_path, top=MONEY, nell=f"{IDLE}\nattributes = {{ money = 900 }}")
    assert "makes it a goal" in whisper(play, "buy a new bed", 13 * 60)
    assert any("Nell pays 420 for a new bed" in event.text for event in play.events)


def test_a_confession_is_made(tmp_path):
    secret = 'personality = "Honest and kind."\nsecrets = ["I broke Ravi\'s guitar."]'
    play = terrace(tmp_path, nell=secret)
    assert "tell Ravi the truth" in whisper(play, "come clean", 120)
    assert any("I broke your guitar" in line.text for line in play.find("said", agent="Nell"))


@pytest.mark.parametrize("words", ["stop eating", "don't go to number one"])
def test_what_nobody_can_do_without_is_never_given_up(tmp_path, words):
    assert "decides against it" in whisper(terrace(tmp_path), words)


def test_undo_takes_back_what_a_whisper_set_going(tmp_path):
    play = terrace(tmp_path, top=MONEY, nell=IDLE)
    nell = play.state.agents["Nell"]
    for words in ("take the day off", "learn Spanish", "quit your job"):
        assert "heeds" in whisper(play, words)
    assert not nell.profile.occupation
    play.god("undo", "undo", "undo", 'whisper Nell "cheer up"', "undo")
    since = play.state.tick
    play.run(150)
    assert "work" in started(play, since)
    assert [goal.status for goal in nell.goals.values() if goal.source == "whisper"] == ["dropped"]
    assert not any("inner voice" in text or "freedom" in text for text in felt(play))


def test_a_resolution_survives_reopening_the_run(tmp_path):
    play = terrace(tmp_path, nell=IDLE)
    whisper(play, "take the day off")
    before = state_hash(play.state)
    play.resume()
    assert state_hash(play.state) == before
    play.run(150)
    assert "work" not in started(play, 0)


@pytest.mark.parametrize(
    ("language", "words", "reply", "outcome", "kind"),
    [
        ("en", "take the day off", {}, "takes Monday off", "day_off"),
        ("zh", "今天请假吧", {}, "给自己放假", "day_off"),
        ("en", "take the day off", {"heed": False}, "decides against it", ""),
        ("en", "stop eating", {}, "inner voice", ""),
        ("en", "buy a new bed", {}, "makes it a goal", "goal"),
        ("en", "he drags you down", {"keep_from": "Tam"}, "keep away from Tam", "avoid_person"),
        ("en", "it is time", {"keep_from": "Zed", "new_goal": "Write a novel"}, "a goal", "goal"),
    ],
)
def test_a_model_heeds_or_resists_and_is_held_to_it(
    tmp_path, language, words, reply, outcome, kind
):
    knows = 'relationships = { Tam = "A friend." }'
    top, server = f'language = "{language}"', ModelServer()
    world = TERRACE.format(fittings=FITTINGS, top=top, nell=knows, ravi="", tam="", more="")

    def watch(mind):
        answer = mind.answer

        def scripted(question, memories):
            server.script.extend([reply] if getattr(question, "whispered", None) else [])
            return answer(question, memories)

        mind.answer = scripted
        return mind

    with model_run(parse_world(world), server, tmp_path / "run", watch=watch, concurrency=1) as run:
        run.live(0.25)
        events = run.simulation.command(f'whisper Nell "{words}"') + run.live(2)
        held = [wish.kind for wish in run.state.agents["Nell"].heeds(run.state.tick)]
    (line,) = [e.text for e in events if e.kind == "reacted" and e.trigger.kind == "whisper"]
    assert outcome in line
    assert held == [kind] * bool(kind)
    if kind == "day_off":
        assert "work" not in [
            e.action for e in events if e.kind == "action_started" and e.agent == "Nell"
        ]
