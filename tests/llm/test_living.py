"""Whole worlds on the stand-in model."""

import re
import threading

import pytest
from msgspec.structs import replace

from agentlife.sim.engine.questions.types import Direct
from agentlife.sim.minds.llm.gateway import OverBudget
from agentlife.sim.minds.protocol import Halted
from agentlife.worldmaps.loader import load_world
from agentlife.worldmaps.model import Backstory
from tests.support.model_replies import Reading
from tests.support.model_runs import model_run
from tests.support.model_server import (
    AFTERWORD,
    ERROR_TEXT,
    INVENTED,
    PREAMBLE,
    SPOILERS,
    UNUSABLE,
    ModelServer,
)


def of_kind(events, kind):
    return [event for event in events if event.kind == kind]


@pytest.mark.parametrize("spoilers", [SPOILERS, UNUSABLE], ids=["all sorts", "unusable"])
def test_a_day_with_a_third_of_the_replies_bad(tmp_path, spoilers):
    server = ModelServer(bad_share=1 / 3, spoilers=tuple(spoilers))
    with model_run("house", server, tmp_path / "run") as run:
        events = run.live(24)
    spoiled = [bool(call.spoiled) for call in server.received]
    three_sigma = 3 * (2 / 9 / len(spoiled)) ** 0.5
    assert sum(spoiled) / len(spoiled) == pytest.approx(1 / 3, abs=three_sigma)
    answers = [event for event in of_kind(events, "answered") if event.mind != "tool"]
    fallbacks = [event for event in answers if event.mind == "fallback"]
    assert any(len(event.exchanges) == 2 and event.mind == "llm" for event in answers)
    # Most of all the sorts are read anyway, so two unusable replies in a row may never come.
    assert (fallbacks or spoilers is SPOILERS) and len(fallbacks) < len(answers) / 5
    assert all(event.fallback_reason and len(event.exchanges) >= 2 for event in fallbacks)
    assert {"cook", "work", "sleep"} <= {e.action for e in of_kind(events, "action_started")}
    lived = " ".join(repr(event) for event in events if event.kind != "answered")
    for stray in (PREAMBLE[:10], AFTERWORD[:20], ERROR_TEXT[7:20], "<think", *INVENTED.values()):
        assert stray not in lived


@pytest.mark.parametrize(("name", "seed"), [("house", 1), ("house", 2), ("jianghu", 2)])
def test_no_prompt_holds_what_another_agent_kept_to_itself(tmp_path, name, seed):
    """Each has marked memories, and a mark may reach another's prompt only by being said."""
    world = load_world(name)
    marked = tuple(
        replace(
            each,
            secrets=(f"qs{n}x hides under the stairs.",),
            memories=(Backstory(f"qm{n}x happened long ago.", importance=9),),
            goals=(f"qg{n}x must be done",),
            relationships={world.characters[n - 1].name: f"qr{n}x is what I think of them."},
        )
        for n, each in enumerate(world.characters)
    )
    mark = re.compile(r"q[smgr]\d+x")
    knows = {each.name: {f"q{sort}{n}x" for sort in "smgr"} for n, each in enumerate(marked)}
    own = {agent: set(marks) for agent, marks in knows.items()}
    world = replace(world, characters=marked)
    with model_run(world, ModelServer(), tmp_path / "run", seed=seed) as run:
        run.simulation.command("storyteller off")  # an incident can give a secret away
        events = run.live(9)
        if not any(event.kind == "said" and mark.search(event.line.words) for event in events):
            events = [*events, *run.live(6)]  # or else the test would show nothing
        second_hand = 0
        for event in events:
            if event.kind == "said":
                for hearer in (*event.to, *event.overheard):
                    knows[hearer] |= set(mark.findall(event.line.words))
            elif event.kind == "posted":
                for known in knows.values():
                    known |= set(mark.findall(event.post.text))
            elif event.kind == "answered" and event.agent:
                for exchange in map(run.journal.exchanges.find, event.exchanges):
                    shown = set(mark.findall(exchange.request))
                    assert shown <= knows[event.agent], exchange.request
                    second_hand += bool(shown - own[event.agent])
    assert second_hand
    assert any(len(known) < 4 * len(knows) for known in knows.values())


def test_latency_halts_and_resuming_change_nothing(tmp_path):
    steady = ModelServer()
    with model_run("house", steady, tmp_path / "steady", concurrency=1) as run:
        run.live(4)
        expected, end = run.hash, run.state.tick

    rough = ModelServer(delay=0.003, flaky_share=0.2)
    with model_run("house", rough, tmp_path / "rough", budget="12k", retries=12) as run:
        with pytest.raises(OverBudget):
            run.live(4)
        assert run.gateway.meter().tokens <= 12_000
    with model_run(None, rough, tmp_path / "rough", retries=12) as run:
        rough.status = 401
        with pytest.raises(Halted, match="key"):
            run.live(3)
        rough.status = None
        while run.state.tick < end:
            try:
                run.simulation.step()
            except Halted as halt:  # a call that was under way when the key was mended
                assert "key" in str(halt)
        assert run.hash == expected
    answered = [call.user for call in rough.received if call.reply]
    assert len(answered) == len(set(answered))


def test_the_debate_runs_to_its_verdict_with_the_model_as_controller(tmp_path):
    directions = []

    class Watched:
        def __init__(self, mind):
            self.mind, self.info = mind, mind.info

        def answer(self, question, memories):
            answer = self.mind.answer(question, memories)
            if isinstance(question, Direct):
                directions.append(answer)
            return answer

    server = ModelServer()
    with model_run("debate", server, tmp_path / "run", watch=Watched) as run:
        events = run.live(3)
    states = [event.state for event in of_kind(events, "procedure_moved")]
    assert states[-2:] == ["verdict", ""]
    assert {each.mind for each in directions} == {"llm"}
    assert len({each.actor for each in directions if each.actor}) > 1
    assert {each.move_to for each in directions if each.move_to} <= set(states)
    prompts = [Reading(call.system, call.user) for call in server.received]
    roles = {prompt.line("duty").get("role") for prompt in prompts if prompt.line("task")}
    assert roles == {"moderator", "proposer", "opposer", "judge"}


def test_the_next_line_is_fetched_while_the_world_stands_still_for_the_reader(tmp_path):
    server = ModelServer()
    with model_run("house", server, tmp_path / "run") as run:
        asked = threading.Event()
        for _ in range(8000):
            said = [e for e in of_kind(run.simulation.step(), "said") if e.mind == "llm"]
            if said and said[0].conversation in run.state.conversations:
                break
        line = f"{said[0].agent}: {said[0].line.words}"
        server.check = lambda call: line in call.user and asked.set()
        assert any(line in call.user for call in list(server.received)) or asked.wait(30)


def test_an_interview_is_paid_for_and_leaves_no_trace(tmp_path):
    with model_run("studio", ModelServer(), tmp_path / "run") as run:
        run.live(1)
        run.simulation.commit()
        (name,), before, seq = run.state.agents, run.hash, run.journal.seq
        testimony = run.simulation.interview(name, "What have you been doing?")
        run.simulation.commit()
        assert (testimony.mind, run.hash, run.journal.seq) == ("llm", before, seq)
        assert run.journal.exchanges.find(testimony.exchanges[0]).prompt_tokens > 100
