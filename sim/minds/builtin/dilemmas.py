"""Choosing among the ways out of an incident."""

from agentlife.sim.engine.questions.answers import Pick
from agentlife.sim.engine.questions.types import Decide
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.world.records import Weighed

_WHIM = 60  # how far the mood of a moment can outweigh character


def decide(ctx: MindContext, question: Decide) -> Pick:
    weighed = [
        Weighed(
            each.does,
            sum(pull for _, pull in each.pulls) + ctx.dice.randrange(_WHIM),
            ", ".join(f"{reason} {pull:+}" for reason, pull in each.pulls if reason and pull),
        )
        for each in question.alternatives
    ]
    if not weighed:
        return Pick()
    best = question.alternatives[weighed.index(max(weighed, key=lambda each: each.score))]
    ranked = tuple(sorted(weighed, key=lambda each: -each.score))
    return Pick(best.name, thought=best.thought, weighed=ranked)
