"""An experiment's questions, put to people as they were at set moments of a run."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from msgspec import Struct

from agentlife.sim.engine.questions.answers import InterviewAnswer
from agentlife.sim.history.replay import state_at
from agentlife.sim.lab.experiments.answer_support import Assertion, Grounds, affirms, memories_at
from agentlife.sim.lab.experiments.design import OTHER, SurveyQuestion
from agentlife.sim.runs.run import Run
from agentlife.sim.world.answer_form import Value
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
    value: Value = None
    time: datetime | None = None


def interview(
    run: Run, questions: Sequence[SurveyQuestion], end: int
) -> tuple[SurveyResponse, ...]:
    """In the order of time. The tick `end` must be committed."""
    seconds = run.simulation.state.settings.tick_seconds
    due: dict[int, list[SurveyQuestion]] = {}
    for question in questions:
        for tick in {-(-moment // seconds) for moment in question.at} or {end}:
            due.setdefault(tick, []).append(question)
    return tuple(said for tick in sorted(due) for said in _round(run, due[tick], tick))


def _round(run: Run, questions: Sequence[SurveyQuestion], tick: int) -> tuple[SurveyResponse, ...]:
    state = state_at(run.journal, tick)
    asks = [ask for question in questions for ask in _asks(question, state)]

    def ask(entry: tuple[SurveyQuestion, str, str]) -> InterviewAnswer:
        return run.simulation.interview(entry[1], entry[2], form=entry[0].form, saved=state)

    with ThreadPoolExecutor(run.model.concurrency if run.model_name else 1) as pool:
        answers = list(pool.map(ask, asks))
    # An attitude is no assertion about what happened, so only answers in words are checked.
    checked = {name for question, name, _ in asks if not question.form}
    memories = memories_at(run.journal, tick) if checked else {}
    evidence = {name: Grounds(state, name, memories.get(name, ())) for name in checked}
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
            () if question.form else evidence[name].check(text, said.words),
            said.value,
            state.clock.time(tick),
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
