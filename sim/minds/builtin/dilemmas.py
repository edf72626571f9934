"""Choosing among the ways out of an incident."""

from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import Decide
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.world.records import Step, Weighed

_WHIM = 60  # how far the mood of a moment can outweigh character


def decide(ctx: MindContext, question: Decide) -> Decision:
    scored = [(option.appeal + ctx.dice.randrange(_WHIM), option) for option in question.options]
    scored.sort(key=lambda pair: -pair[0])
    weighed = tuple(
        Weighed(option.does, score, ", ".join(f"{why} {by:+}" for why, by in option.values.items()))
        for score, option in scored
    )
    _, best = ctx.close_call.among(scored, len(scored))
    return Decision((Step(best.action),), thought=best.thought, weighed=weighed)
