"""A model in a world with needs, prices and stock of its own."""

import pytest

from agentlife.sim.engine.questions.types import Choose
from agentlife.sim.minds.llm.action_list import ActionList
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Filled
from agentlife.sim.world import attributes
from agentlife.worldmaps.loader import parse_world
from tests.support.model_runs import model_run
from tests.support.model_server import ModelServer
from tests.support.stage import Play

HARBOUR = """
format = 1
name = "Harbour"
start = "2026-03-02 07:00"
language = "{language}"
[attributes]
warmth = {{ need = true, start = 40, per_hour = -8, label = "{warmth}" }}
coins = {{ start = 0, label = "{coins}" }}
fish = {{ of = "grill", start = 5 }}
tide = {{ of = "world", start = 3, visible = true }}
plague = {{ of = "world", start = 77777 }}
[kinds.brazier]
actions = [{{ name = "warm_up", minutes = 5, needs = {{ warmth = 50 }} }}]
[[kinds.grill.actions]]
name = "buy_fish"
requires = ["target.fish >= 1", "self.coins >= 2"]
effects = ["target.fish -= 1", "self.coins -= 2", "owner.coins += 2", "self.food += 50"]
tags = ["meal"]
[[kinds.net.actions]]
name = "haul"
minutes = 30
effects = ["self.coins += 2"]
[[kinds.net.actions]]
name = "wager"
amount = [1, 6]
effects = ["world.tide += amount"]
[[places]]
name = "quay"
objects = ["brazier", "net", "bed", "bed", {{ kind = "grill", owner = "Una" }}]
[[characters]]
name = "Una"
home = "quay"
attributes = {{ coins = 54321 }}
[[characters]]
name = "Tam"
home = "quay"
needs = {{ food = 30 }}
"""
WORDS = {
    "en": {"warmth": "body heat", "coins": "coins"},
    "zh": {"warmth": "暖和", "coins": "铜钱"},
}


@pytest.mark.parametrize("language", WORDS)
def test_it_earns_then_buys_and_sees_only_what_it_knows(tmp_path, language):
    words = WORDS[language]
    world = parse_world(HARBOUR.format(language=language, **words))
    with model_run(world, ModelServer(), tmp_path / "run") as run:
        own = [event for event in run.live(6) if event.agent == "Tam"]
        answers = [event for event in own if event.kind == "answered" and event.mind != "tool"]
        calls = [run.journal.exchanges.find(x) for event in answers for x in event.exchanges]
        assert attributes.value(run.state, "character:Una", "coins") > 54321
    assert "fallback" not in {event.mind for event in answers}
    done = [event.action for event in own if event.kind == "action_finished"]
    assert "warm_up" in done
    assert done.index("haul") < done.index("buy_fish")
    shown = "\n".join(call.request for call in calls if call.kind != "resolve")
    for line in (f"[{words['coins']} -2", f"{words['coins']} 0", f"{words['warmth']} +50"):
        assert line in shown
    assert "tide 3" in shown
    assert "fish 5" in shown
    assert "77777" not in shown
    assert "5432" not in shown


def test_an_amount_is_kept_in_range_and_a_blocked_action_can_be_named(tmp_path):
    play = Play(tmp_path / "run", HARBOUR.format(language="en", **WORDS["en"]))
    play.run(20)
    asked = next(q for q in play.mind.asked if isinstance(q, Choose) and q.brief.name == "Tam")
    page = PromptSections(asked.brief, play.streams.view("Tam"), 1)
    menu = ActionList(page, asked.options, None, asked.blocked)
    menu.show()
    assert "amount=<1..6>" in page.body()
    assert page.body().partition("buy_fish")[2].count("coins") == 2  # its price and its obstacle
    assert menu.step(Filled({"do": "wager", "with": "amount=40"}, False))[0].args == {"amount": "6"}
    assert menu.step(Filled({"do": "buy_fish", "at": "quay"}, False))[0].target == "grill-1"
    play.close()
