"""Manners of speech, and pronouns in retellings."""

import re

import pytest

from agentlife.sim.engine.questions import types as q
from agentlife.sim.minds.builtin.cues import PACKAGE
from agentlife.sim.text.grammar import about, observed, own, spoken_by
from agentlife.sim.text.messages import load_messages
from agentlife.sim.world.records import Feeling, Spoken
from agentlife.worldmaps.model import MANNERS
from tests.builtin.test_wording import phrases
from tests.support.hamlet import hamlet

PEOPLE = {
    "en": ("age = 6", 'age = 80\npersonality = "A gruff old man."', 'personality = "A gossip."'),
    "zh": ("age = 6", 'age = 80\npersonality = "脾气坏，刻薄。"', 'personality = "爱传闲话。"'),
}


@pytest.mark.parametrize("language", PEOPLE)
def test_a_child_a_gruff_old_man_and_a_gossip_share_no_small_talk(live, language):
    names = ("Kit", "Abe", "Flo")
    people = (
        f'name = "{name}"\n{body}' for name, body in zip(names, PEOPLE[language], strict=True)
    )
    life = live(hamlet(*people, 'name = "Bo"', language=language))
    question = {"en": "How are you?", "zh": "你好吗？"}[language]
    said = [
        {line.words for words in (None, question) for line in life.replies(name, "Bo", words)}
        - {""}
        for name in names
    ]
    assert all(said) and len(set().union(*said)) == sum(map(len, said))


@pytest.mark.parametrize("language", PEOPLE)
def test_a_manners_lines_need_only_the_fields_of_those_that_they_replace(language):
    def fields(templates):
        return {name.lower() for text in templates for name in re.findall(r"\{(\w+)\}", text)}

    speech, manners = (load_messages(PACKAGE, language, each) for each in ("speech", "manners"))
    assert phrases("manners", language).keys() == phrases("manners", "en").keys()
    for manner in (*MANNERS, "to_a_child"):
        for key in phrases("speech", language):
            for own_key in (key, manners.get(f"same.{key}", key)):
                if f"{manner}.{own_key}" in manners:
                    given = fields(speech.variants(key))
                    given |= set() if key.startswith(("tell", "self", "interview")) else {"name"}
                    assert fields(manners.variants(f"{manner}.{own_key}")) <= given


@pytest.mark.parametrize(
    ("pronouns", "mine", "retold", "again"),
    [
        ("she", "I think I have lost my ring.", "Ann thinks she has lost her ring.", None),
        ("he", "I was ill, so I blame myself.", "Ann was ill, so he blames himself.", None),
        ("they", "I know I am late.", "Ann knows they are late.", None),
        ("she", "I took his watch.", "Ann took his watch.", None),
        ("she", "I think he lied.", "Ann thinks he lied.", None),
        ("she", "I saw Di in her hat.", "Ann saw Di in Di's hat.", "I saw Di in Di's hat."),
        ("she", "I lost our savings.", "Ann lost their savings.", None),
    ],
)  # fmt: skip
def test_a_retelling_keeps_who_is_who(pronouns, mine, retold, again):
    assert about(mine, "Ann", pronouns) == retold
    assert spoken_by(retold, "Ann", "", pronouns) == (again or mine)


def test_persons_are_right_to_the_listener_in_the_log_and_in_chinese():
    assert (
        spoken_by("Bo says he has lost his key.", "Ann", "Bo", "she")
        == "You say you have lost your key."
    )
    assert observed("teaching myself Greek", "she") == "teaching herself Greek"
    assert observed("saving for a wheel of my own", "she") == "saving for a wheel of her own"
    assert own("teaching herself Greek") == "teaching myself Greek"
    assert spoken_by("阿青承认她拿了钱。", "阿青", "", "she") == "我承认我拿了钱。"
    assert spoken_by("阿青觉得他拿了钱。", "阿青", "", "she") == "我觉得他拿了钱。"


def test_an_animal_gives_no_interview(live):
    answer = live(hamlet('name = "Rex"\njob = "dog"')).ask("Rex", "How are you?")
    assert not answer.knows and "cannot answer" in answer.words


@pytest.mark.parametrize(
    ("language", "child", "elder", "view", "to_elder", "to_child"),
    [
        ("en", "Kit", "Edna", "My grandson.", "Grandma", "Kit"),
        ("zh", "赵小雨", "孙桂英", "我的外孙女。", "外婆", "小雨"),
    ],
)
def test_family_are_called_as_family(live, language, child, elder, view, to_elder, to_child):
    old = f'name = "{elder}"\nage = 70\npronouns = "she"\nrelationships."{child}" = "{view}"'
    life = live(hamlet(old, f'name = "{child}"\nage = 9', language=language))
    up, down = (
        " ".join(line.words for line in life.replies(one, other))
        for one, other in ((child, elder), (elder, child))
    )
    assert to_elder in up and elder not in up
    assert to_child in down and (child == to_child or child not in down)


def test_nobody_unburdens_themselves_to_a_child(live):
    life = live(hamlet('name = "Ann"\nrelationships.Bo = "My son. I adore him."', 'name = "Bo"'))
    brief = life.brief(
        "Ann", mood=-60, feelings=(Feeling("worry", "behind with the rent", -60, 0, 9999),)
    )
    asked = (Spoken("Bo", "How are you?", "plain", intent="ask:how"),)

    def answer(child):
        return life.put("Ann", q.Speak, "talk", (q.Seen("Bo", child=child),), asked, 5, brief=brief)

    assert "rent" in answer(child=False).words and "rent" not in answer(child=True).words


def test_a_thought_does_not_come_twice_in_a_day(live):
    ann = 'name = "Ann"\ngoals = ["Write a play by Friday."]\nrelationships.Bo = "A dear friend."'
    life = live(hamlet(ann, 'name = "Bo"\npersonality = "Very chatty."'), 14)
    thoughts = [e.thought for e in life.started("Ann") if e.thought and e.action != "talk"]
    assert thoughts and len(set(thoughts)) == len(thoughts)


def test_a_child_hears_its_other_parent_called_mum(live):
    ties = 'relationships = { Bo = "My wife.", Cy = "My son." }'
    ann = f'name = "Ann"\n{ties}\nmemories = [{{ text = "Bo won a prize.", importance = 9 }}]'
    life = live(hamlet(ann, 'name = "Bo"', 'name = "Cy"\nage = 6'))
    hello = (Spoken("Cy", "Hello!", "plain", intent="chat"),)
    line = life.put("Ann", q.Speak, "talk", (q.Seen("Cy", child=True),), hello, 5)
    assert "Mum won a prize" in line.words
