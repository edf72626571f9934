"""Manners of speech, and pronouns in retellings."""

import re

import pytest

from agentlife.sim.minds.builtin.cues import PACKAGE
from agentlife.sim.text.grammar import about, observed, own, spoken_by
from agentlife.sim.text.messages import load_messages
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
    assert own("teaching herself Greek") == "teaching myself Greek"
    assert spoken_by("阿青承认她拿了钱。", "阿青", "", "she") == "我承认我拿了钱。"
    assert spoken_by("阿青觉得他拿了钱。", "阿青", "", "she") == "我觉得他拿了钱。"


def test_an_animal_gives_no_interview(live):
    answer = live(hamlet('name = "Rex"\njob = "dog"')).ask("Rex", "How are you?")
    assert not answer.knows and "cannot answer" in answer.words
