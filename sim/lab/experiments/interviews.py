"""The questions at the end of a run."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from agentlife.sim.engine.questions.answers import InterviewAnswer
from agentlife.sim.history.replay import state_at
from agentlife.sim.lab.experiments.answer_support import Assertion, Grounds, affirms, memories_at
from agentlife.sim.lab.experiments.design import OTHER, SurveyQuestion
from agentlife.sim.runs.run import Run
from agentlife.sim.world.state import State


class SurveyResponse(Struct, frozen=True):
    """`knows` is the mind's own verdict, and `expected` whether it affirmed the expected words."""

    question: str
    agent: str
    asked: str
    answer: str
    mind: str
    knows: bool
    expected: bool | None
    claims: tuple[Assertion, ...]


def interview(
    run: Run, questions: Sequence[SurveyQuestion], tick: int
) -> tuple[SurveyResponse, ...]:
    """`tick` must be committed."""
    if not questions:
        return ()
    state = state_at(run.journal, tick)
    past = None if tick == run.simulation.state.tick else tick
    asks = [ask for question in questions for ask in _asks(question, state)]

    def ask(entry: tuple[SurveyQuestion, str, str]) -> InterviewAnswer:
        return run.simulation.interview(entry[1], entry[2], tick=past)

    with ThreadPoolExecutor(run.model.concurrency if run.model_name else 1) as pool:
        answers = list(pool.map(ask, asks))
    memories = memories_at(run.journal, tick)
    evidence = {n: Grounds(state, n, memories.get(n, ())) for n in {name for _, name, _ in asks}}
    return tuple(
        SurveyResponse(
            question.name,
            name,
            text,
            said.words,
            said.mind,
            said.knows,
            any(affirms(said.words, words) for words in question.expect) and said.knows
            if question.expect
            else None,
            evidence[name].check(text, said.words),
        )
        for (question, name, text), said in zip(asks, answers, strict=True)
    )


def _asks(question: SurveyQuestion, state: State) -> Iterator[tuple[SurveyQuestion, str, str]]:
    for name, agent in state.agents.items():
        if question.who and name not in question.who:
            continue
        if OTHER not in question.ask:
            yield question, name, question.ask
            continue
        others = [other for other in state.agents if other != name]
        dice = random.Random(f"{state.seed}/{agent.number}/{question.name}")
        for other in dice.sample(others, min(question.others, len(others))):
            yield question, name, question.ask.replace(OTHER, other)
