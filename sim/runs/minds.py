"""Which mind answers whom, by the run's model settings."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from agentlife.sim.minds.protocol import Mind
from agentlife.sim.runner.simulation import Minds

if TYPE_CHECKING:
    from agentlife.sim.engine.questions.answers import Answer
    from agentlife.sim.engine.questions.types import Direct, Question
    from agentlife.sim.memory.protocol import Memories
    from agentlife.sim.minds.builtin.mind import BuiltinMind
    from agentlife.sim.minds.llm.gateway import Gateway


def minds_for(
    gateway: Gateway | None,
    builtin: BuiltinMind,
    player: Mind | None = None,
    outside: Callable[[str], Mind | None] = lambda name: None,
) -> Minds:
    """`outside` gives a character's mind of the user's own, which comes before the model."""
    if gateway is None:
        return Minds(builtin, lambda name, *_: outside(name), player, concurrency=1)
    from agentlife.sim.minds.llm.mind import LlmMind

    llm, settings = LlmMind(gateway, builtin), gateway.settings

    def own(name: str, kind: str, in_focus: bool) -> Mind | None:
        return outside(name) or (llm if settings.answers(kind, name, in_focus) else None)

    return Minds(builtin, own, player, settings.concurrency, settings.featured)


class UsualMind:
    """Answers for an idle player as the character's mind would if it were not played."""

    def __init__(self, minds: Minds) -> None:
        self._minds, self.info = minds, minds.default.info

    def answer(self, question: Question | Direct, memories: Memories) -> Answer:
        name = question.brief.name if hasattr(question, "brief") else ""
        return self._minds.of(name, question.kind.name).answer(question, memories)
