import json

import pytest

from agentlife.sim.minds.llm.budget import Budget
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.worldmaps.errors import InputError

KEY = "sk-secret-0123456789"


def read(**table):
    return ModelSettings.read(table)


@pytest.mark.parametrize(
    ("text", "unit", "amount"),
    [
        ("$5", "money", 5_000_000),
        ("0.25", "money", 250_000),
        ("5", "money", 5_000_000),
        ("2 USD", "money", 2_000_000),
        ("＄１", "money", 1_000_000),
        ("$1,500", "money", 1_500_000_000),
        ("500k", "tokens", 500_000),
        ("1.5M tokens", "tokens", 1_500_000),
        ("20,000", "tokens", 20_000),
        ("300 tokens", "tokens", 300),
        ("50万", "tokens", 500_000),
        ("Unlimited", "unlimited", 0),
    ],
)
def test_budgets_as_people_write_them(text, unit, amount):
    budget = Budget.parse(text)
    assert budget == Budget(unit, amount) == Budget.parse(budget.exactly())


@pytest.mark.parametrize("text", ["500", "-5", "lots", "$5 tokens", "1,5", "9" * 400, "€5"])
def test_an_unclear_budget_is_refused_with_an_example(text):
    with pytest.raises(InputError, match=r"\$5, 500k tokens"):
        read(budget=text)


def test_a_characters_model_beats_a_kinds_which_beats_the_main_one():
    settings = read(name="a", kinds={"speak": "b"}, characters={"zoë": "c"})
    asked = [("plan", "Teo"), ("speak", "Teo"), ("speak", "Zoe")]
    assert [settings.endpoint(*each).name for each in asked] == ["a", "b", "c"]


def test_a_run_stores_no_key_and_gets_its_keys_back_on_resuming():
    other = {"name": "claude-x", "api_key": KEY + "2"}
    config = read(name="gpt-x", api_key=KEY, kinds={"speak": other})
    stored = config.with_keys({"OPENAI_API_KEY": KEY}).stored()
    assert KEY not in json.dumps(stored) + repr(config)
    assert config.resuming(stored) == config
    assert ModelSettings.read(config.revealed()) == config


def test_a_key_stays_with_its_server(monkeypatch):
    config = read(name="openai/a", api_base="https://one.test/v1", api_key=KEY)
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-itself")

    def key(settings, kind="plan"):
        return settings.key_for(settings.endpoint(kind))

    assert key(config) == key(config.choosing("openai/b")) == KEY
    assert key(config.choosing("anthropic/b")) == ""
    assert key(config.choosing("openai/a", "https://two.test/v1")) != KEY
    assert key(config.resuming({"name": "openai/a", "api_base": "https://two.test"})) != KEY
    mixed = read(**config.revealed(), kinds={"speak": "gemini/c"})
    assert (key(mixed, "speak"), mixed.endpoint("speak").api_base) == ("", "")


@pytest.mark.parametrize("address", ["localhost:11434", f"https://me:{KEY}@a.test", "file:///x"])
def test_an_unfit_address_is_refused_without_being_quoted(address):
    with pytest.raises(InputError) as refusal:
        read(name="x", api_base=address)
    assert KEY not in str(refusal.value)
