"""Puts a world's own first questions to a model, exactly as a run would."""

from contextlib import closing
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Answer
from agentlife.sim.engine.questions.types import Direct, Question
from agentlife.sim.history.journal import Journal
from agentlife.sim.memory.embeddings import LEXICAL, open_embeddings
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.memory.stream import Streams
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.llm.gateway import Gateway
from agentlife.sim.minds.llm.gateway.calls import CallFailed
from agentlife.sim.minds.llm.gateway.meter import cap_of
from agentlife.sim.minds.llm.mind import LlmMind
from agentlife.sim.minds.llm.questions.picks import menu_of
from agentlife.sim.minds.llm.settings import CALL_KINDS, Endpoint, ModelSettings
from agentlife.sim.minds.protocol import Halted
from agentlife.sim.runner.simulation import Minds, Simulation
from agentlife.worldmaps.model import World

Asked = tuple[Question | Direct, Memories]

_HOURS = 24


class Verdict(NamedTuple):
    usable: bool
    detail: str
    remedy: str = ""
    flawed: bool = False


class _Recorder:
    def __init__(self, picks: bool) -> None:
        self._mind, self._picks = BuiltinMind(), picks
        self.info = self._mind.info
        self.first: dict[str, Asked] = {}

    def answer(self, question: Question | Direct, memories: Memories) -> Answer:
        if not self._picks or (
            isinstance(question, Question) and menu_of(question, memories, self._mind).is_a_choice
        ):
            self.first.setdefault(question.kind.name, (question, memories))
        return self._mind.answer(question, memories)

    @property
    def has_enough(self) -> bool:
        return bool(self.first) if self._picks else "plan" in self.first and len(self.first) > 1


def first_questions(world: World, picks: bool = False) -> list[Asked]:
    """A day plan, which has the longest prompt, and one other; or for `picks`, a close call."""
    recorder = _Recorder(picks)
    with TemporaryDirectory() as folder, Journal.create(folder) as journal:
        streams = Streams(open_embeddings(LEXICAL))
        with closing(Simulation(journal, streams, Minds(recorder), world=world)) as simulation:
            state, first = simulation.state, recorder.first
            while not recorder.has_enough and state.tick < state.clock.ticks(_HOURS * 60):
                simulation.step()
    return [first[kind] for kind in sorted(first, key=lambda kind: kind != "plan")[:2]]


def check_model(settings: ModelSettings, endpoint: Endpoint, questions: list[Asked]) -> Verdict:
    """The second question is asked only if the answer to the first cannot be used."""
    budget = cap_of(settings).exactly()
    alone = replace(settings, budget=budget, kinds={}, characters={}, retries=0)
    # Every kind goes to this model, and the main one stays, so each key goes where it would.
    alone = replace(alone, kinds=dict.fromkeys(CALL_KINDS, endpoint))
    flaw = ""
    with closing(Gateway(alone)) as gateway:
        for question, memories in questions:
            try:
                answer = LlmMind(gateway, BuiltinMind()).answer(question, memories)
            except Halted as halt:
                return (
                    Verdict(False, halt.cause, halt.remedy)
                    if isinstance(halt, CallFailed)
                    else Verdict(False, str(halt))
                )
            if not answer.fallback_reason:
                done = f"{endpoint.name} answered a real `{question.kind.name}` question"
                return Verdict(
                    True, f"{done}, but not {flaw}." if flaw else f"{done}.", flawed=bool(flaw)
                )
            flaw = flaw or f"`{question.kind.name}`: {answer.fallback_reason.rstrip('.')}"
            if not answer.exchanges:  # it refused the prompt, and would do so every day
                break
    return Verdict(False, f"{endpoint.name} gave no usable answer to {flaw}.", "Try another model.")
