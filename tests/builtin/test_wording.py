import re
import tomllib
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlife.sim.minds.builtin import cues
from agentlife.sim.text import grammar
from agentlife.sim.text.normalize import normalize


def phrases(folder, language):
    def flat(table, prefix=""):
        for key, value in table.items():
            if isinstance(value, dict):
                yield from flat(value, f"{prefix}{key}.")
            else:
                yield prefix + key, [value] if isinstance(value, str) else value

    return dict(
        flat(tomllib.loads((files(cues.PACKAGE) / folder / f"{language}.toml").read_text("utf-8")))
    )


@pytest.mark.parametrize("folder", ["wording", "speech"])
def test_chinese_has_every_phrase_and_asks_for_nothing_more(folder):
    english, chinese = phrases(folder, "en"), phrases(folder, "zh")
    assert english.keys() == chinese.keys()

    def fields(templates):
        return {name.lower() for text in templates for name in re.findall(r"\{(\w+)\}", text)}

    extra = {key for key in english if fields(chinese[key]) - fields(english[key]) - {"name"}}
    assert not extra


@pytest.mark.parametrize(
    ("own", "retold"),
    [
        ("I am standing for mayor.", "Ann is standing for mayor."),
        ("I teach here and live nearby.", "Ann teaches here and lives nearby."),
        ("I've lost my key, and I need it.", "Ann has lost their key, and they need it."),
        ("Bo and I have shared a flat.", "Bo and Ann have shared a flat."),
        ("I never saw it.", "Ann never saw it."),
        ("My shop lost money.", "Ann's shop lost money."),
        ("The dog bit me.", "The dog bit Ann."),
        ("我昨夜看见一条船。", "Ann昨夜看见一条船。"),
    ],
)
def test_what_one_says_of_oneself_is_retold_in_the_third_person(own, retold):
    assert grammar.about(own, "Ann") == retold


@pytest.mark.parametrize(
    ("fact", "spoken"),
    [
        ("Ann is hosting a party.", "I am hosting a party."),
        ("Ann teaches with her buckets.", "I teach with my buckets."),
        ("Bo was late, and Cy saw Bo.", "You were late, and Cy saw you."),
        ("Cy gave Ann's key to Bo.", "Cy gave my key to you."),
        ("Cy visited Ann.", "Cy visited me."),
        ("Annabel lives in Ann Arbor.", "Annabel lives in Ann Arbor."),
    ],
)
def test_speaker_and_listener_become_i_and_you(fact, spoken):
    assert grammar.spoken_by(fact, "Ann", "Bo") == spoken


_PIECES = ["I", "my", "Ann", "Ann's", "and", "is", " ", ".", ",", "“", "”", "我", "点", "到", "\\1"]
_PIECES += ["at ", "until ", "99", ":", "5pm", "{x}", "-", "'", "ing", "é", "三", "hours", "²"]


@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_any_text_can_be_read_and_retold(text):
    assert "_SELF_" not in grammar.spoken_by(grammar.about(text, "Ann"), "Ann", "Bo")
    assert normalize(cues.key_phrase(text))[:1] in normalize(text)
    assert isinstance(grammar.gerund(grammar.predicate(text, "Ann")), str)
