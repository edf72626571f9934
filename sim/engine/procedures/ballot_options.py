"""A ballot as options, so that every mind and any player answers it as they choose an action."""

from functools import partial

from agentlife.sim.engine.claims.beliefs import claim_named
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.types import Option, Parameter
from agentlife.sim.engine.rules.scope import TrueScope, subjects_of
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.records import CERTAIN, Tie
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Ballot, BallotChoice
from agentlife.worldmaps.names import slug
from agentlife.worldmaps.rules.evaluation import evaluate
from agentlife.worldmaps.rules.syntax import parse_condition

TAG = "ballot"


def action_of(choice: BallotChoice) -> str:
    return f"vote_{slug(choice.name, '_')}"


def ballot_options(ctx: EngineContext, agent: Agent, ballot: Ballot) -> tuple[Option, ...]:
    say = ctx.words.say
    option = partial(Option, doing=say("ballot.doing"), place=agent.place, minutes=1, tags=(TAG,))
    if ballot.amount:
        low, high = ballot.amount
        usual = _value(ctx, agent, ballot.usual) if ballot.usual else None
        return (
            option(
                "choose_amount",
                ballot.does or say("ballot.amount"),
                parameters=(Parameter("amount", "integer", span=ballot.amount),),
                values={} if usual is None else {"amount": max(low, min(high, usual))},
            ),
        )
    listed = [
        (action_of(each), say("ballot.vote", choice=each.name), _appeal(ctx, agent, each))
        for each in ballot.choices
    ]
    return tuple(
        option(action, does, appeal=appeal)
        for action, does, appeal in (*listed, ("abstain", say("ballot.abstain"), 0))
    )


def _appeal(ctx: EngineContext, agent: Agent, choice: BallotChoice) -> int:
    """How far the voter believes the claims that speak for it, and likes whom it names."""
    claims = filter(None, (claim_named(ctx.state, name) for name in choice.claims))
    persuaded = sum(agent.beliefs[c.id].strength for c in claims if c.id in agent.beliefs)
    liked = CERTAIN if choice.name == agent.name else agent.ties.get(choice.name, Tie()).liking
    return persuaded + liked + (_value(ctx, agent, choice.appeal) if choice.appeal else 0)


def _value(ctx: EngineContext, agent: Agent, expression: str) -> int:
    scope = TrueScope(ctx, subjects_of(ctx, of_character(agent.name)), f"ballot {expression}")
    return evaluate(parse_condition(expression), scope) or 0
