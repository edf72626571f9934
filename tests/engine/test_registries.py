"""A new kind of event, question or mind cannot be left out of a table unnoticed."""

from datetime import datetime
from pathlib import Path

import pytest
from msgspec import inspect
from msgspec.structs import replace

from agentlife.sim.engine.commands.undo import inverse
from agentlife.sim.engine.questions.build import BUILDERS
from agentlife.sim.engine.questions.types import QUESTION_KINDS
from agentlife.sim.history.log import public_record
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.registry import MindInfo, register
from agentlife.sim.world import events as e
from agentlife.sim.world.reducers import REDUCERS
from agentlife.worldmaps.rules.vocabulary import EFFECTS, FUNCTIONS
from tests.support.hosts import cli
from tests.support.stage import Play


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    play = Play(tmp_path_factory.mktemp("run") / "run")
    yield play.state
    play.close()


def simplest(shape):
    match shape:
        case inspect.StructType():
            return shape.cls(**{f.name: simplest(f.type) for f in shape.fields if f.required})
        case inspect.UnionType():
            return simplest(shape.types[0])
        case inspect.LiteralType():
            return shape.values[0]
        case inspect.TupleType():
            return tuple(map(simplest, shape.item_types))
    plain = {"Str": "", "Int": 0, "Bool": False, "Dict": {}, "DateTime": datetime(2026, 3, 2)}
    return plain.get(type(shape).__name__.removesuffix("Type"), ())


@pytest.mark.parametrize("kind", e.Event.__subclasses__())
def test_the_journal_the_reducer_undo_and_the_log_know_every_event(state, kind):
    event = replace(simplest(inspect.type_info(kind)), agent="Ann")
    assert e.decode_event(e.encode_event(event)) == event
    assert kind in REDUCERS
    assert all(isinstance(back, e.Event) for back in inverse(state, event))
    assert public_record(1, event, state.clock)["text"].startswith("Ann")


def test_every_question_that_the_engine_asks_has_a_builder():
    assert set(BUILDERS) == set(QUESTION_KINDS) - {"interview"}


class Parrot(BuiltinMind):
    info = register(MindInfo("parrot", "a parrot", fluent=True))

    def answer(self, question, memories):
        return replace(super().answer(question, memories), mind=self.info.id)


def test_a_mind_with_a_new_id_is_treated_by_what_it_declares_and_its_run_opens(tmp_path):
    play = Play(
        tmp_path / "run",
        mind=BuiltinMind(),
        own=lambda name, *_: Parrot() if name == "Bo" else None,
    )
    play.run(30)
    play.god('whisper Ann "xyzzy"', 'whisper Bo "xyzzy"')
    play.run(5)
    play.resume()
    play.close()
    told = {event.agent: event.text for event in play.find("reacted") if event.text}
    assert "keeps to the plan" in told["Bo"] and "built-in mind could not" in told["Ann"]
    assert {event.mind for event in play.find("answered", agent="Bo")} == {"parrot"}
    for command in (["log"], ["stats"], ["verify"], ["export", "--format", "md"]):
        result = cli(command[0], tmp_path / "run", *command[1:])
        assert result.exit_code == 0
        assert command[0] == "verify" or "parrot" in result.stdout


def test_every_function_and_effect_is_in_the_manual():
    pages = (Path(__file__).parents[2] / "docs").glob("*.md")
    manual = "".join(page.read_text() for page in pages)
    assert [name for name in (*FUNCTIONS, *EFFECTS) if f"`{name}(" not in manual] == []
