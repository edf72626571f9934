"""Answering a ballot."""

from agentlife.sim.engine.procedures.ballot_options import TAG
from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import Choose
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.world.records import Step, Weighed


def is_ballot(question: Choose) -> bool:
    return any(TAG in option.tags for option in question.options)


def vote(ctx: MindContext, question: Choose) -> Decision:
    """The choice that appeals most, or none if all appeal alike. An amount is the usual one."""
    *choices, last = question.options
    if not choices:
        span = last.parameters[0].span or (0, 0)
        amount = last.values.get("amount", sum(span) // 2)
        return Decision((Step(last.action, args={"amount": str(amount)}),))
    most = max(option.appeal for option in choices)
    best = [option for option in choices if option.appeal == most]
    chosen = last if len(best) == len(choices) else ctx.dice.choice(best)
    others = [option for option in choices if option != chosen]
    chosen = ctx.close_call.among([chosen, *others], len(question.options))
    weighed = tuple(Weighed(option.does, option.appeal, "", 0) for option in choices)
    return Decision((Step(chosen.action),), weighed=weighed)
