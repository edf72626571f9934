"""Conditions and effects as people type them, and what `check` says of bad ones."""

import contextlib
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentlife.worldmaps.drafting import rules_example
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Attribute
from agentlife.worldmaps.parse.report import inspect_text
from agentlife.worldmaps.rules.checker import Checker, subjects_of_action
from agentlife.worldmaps.rules.evaluation import changes, evaluate, shortfall
from agentlife.worldmaps.rules.syntax import parse_condition

CAMP = f"""format = 1
name = "Camp"
{rules_example()}
[[places]]
name = "camp"
objects = ["bed", "shower", "brazier", "woodpile", {{ kind = "soup kettle", owner = "Ola" }}]
[[characters]]
name = "Ola"
home = "camp"
"""
PIECES = [
    *("self.gold", "target.gold", "self", "world", "owner.", "hour", "amount", "self.age", "."),
    *("min", "max", "chance", "since", "feel", "make_item", "please", "and", "or", "not", "if"),
    *("else", "lambda", "in", "is", "None", "true", "await", "yield", "for", "f", "b", "_"),
    *("(", ")", "(", ")", "[", "]", "{", "}", ",", ":", " ", " ", " ", "\n", "'", '"', '"x"'),
    *("+", "-", "*", "//", "%", "**", "/", "<", ">=", "==", "=", "+=", "-=", "~", "@", "..."),
    *(
        "0",
        "1",
        "007",
        "1e9",
        "1_0",
        "1.5",
        "9" * 12,
        "²",
        "３",
        "½",
        "٣",
        "≥",
        "（",
        "\0",
        "\ud800",
    ),
]
CHECKER = Checker({"gold": Attribute("gold")}, subjects_of_action(("character",)), ("amount",))


class Sevens:
    def lookup(self, node):
        return 7


def problems(text):
    return [(problem.line, str(problem)) for problem in inspect_text(text).problems]


@settings(max_examples=int(os.environ.get("FUZZED_EXPRESSIONS", "600")), derandomize=True)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join))
def test_any_text_is_refused_or_has_a_value(text):
    with contextlib.suppress(InputError):
        CHECKER.condition(text)
        assert type(evaluate(parse_condition(text), Sevens())) is int
        assert shortfall(parse_condition(text), Sevens()) >= 0
    for effect in (text, f"self.gold += {text}", f"feel({text})", f"self.gold = 1 if {text}"):
        with contextlib.suppress(InputError):
            CHECKER.effect(effect)
            assert all(type(change) is int for change in changes([effect], Sevens(), str).values())


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Self.Gold ≥ ７ && TRUE", 1),
        ("1 < self.gold < 5", 0),
        ("-self.gold // 2 + min(3, 007) × 2", 2),
        ("self.gold // 0", 0),
        ("（self.gold\u00a0＋ 1）* 2", 16),
    ],
)
def test_values(text, value):
    assert evaluate(parse_condition(text), Sevens()) == value


@pytest.mark.parametrize("text", ["(" * 140 + "1" + ")" * 139, "-" * 290 + "1", "1+" * 10**6])
def test_what_is_too_deep_or_long_is_refused(text):
    with pytest.raises(InputError):
        parse_condition(text)


def test_the_example_has_no_problems():
    assert problems(CAMP) == []


@pytest.mark.parametrize(
    ("good", "bad", "words"),
    [
        ("self.coins >= 2", "self.coin >= 2", 'no attribute `coin`. Did you mean "coins"'),
        ("self.coins >= 2", "coins >= 2", 'Did you mean "self.coins"'),
        ("self.coins >= 2", "self.coins = 2", "write == or >="),
        ("target.soup >= 1", "self.soup >= 1", 'Did you mean "target.soup"'),
        ("target.soup >= 1", "taget.soup >= 1", 'Did you mean "target"'),
        ("target.soup >= 1", "chanse(5)", 'Did you mean "chance"'),
        ("self.coins += 3", "self.coins += 1.5", "not a whole number"),
        ("self.coins += 3", "self.coins += 6 / 2", "divide with //"),
        ("self.coins += 3", "self.age += 3", "not changed"),
        ("self.coins += 3", "self.coins += amount", "amount"),
        ("self.soup += 8", "target.soup += 8", "no `target` here"),
        ("self.soup == 0", "(self.soup == 0", "brackets"),
        ("self.soup += 8", "feel(owner, 5, 5, 5)", "feel(CHARACTER, TEXT"),
        ('of = "soup kettle"', 'of = "soup ketle"', 'Did you mean "soup kettle"'),
        ("warmth = 45", "warmt = 45", 'Did you mean "warmth"'),
        ("start = 6", "start = 60", "0 to 12"),
        ("There is fresh soup.", "There is {self.sop} soup.", 'Did you mean "soup"'),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_cause(good, bad, words):
    line = CAMP[: CAMP.index(good)].count("\n") + 1
    found = problems(CAMP.replace(good, bad))
    assert any(at == line and words in message for at, message in found), found


def test_a_need_that_nothing_present_raises_is_a_warning():
    report = inspect_text(CAMP.replace('"shower", "brazier"', '"shower"'))
    assert not report.errors
    assert "Nothing can raise the need `warmth`" in str(report.problems[0])
