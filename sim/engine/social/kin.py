"""Family ties that follow from others: a wife's daughter at home, a mother's father."""

from collections.abc import Iterator

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text import people
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Tie
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import TieKind

# What my first's second is to me.
_THROUGH: dict[tuple[TieKind, TieKind], TieKind] = {
    ("partner", "child"): "child",
    ("partner", "pet"): "pet",
    ("child", "sibling"): "child",
    ("parent", "child"): "sibling",
    ("parent", "parent"): "relative",
    ("parent", "sibling"): "relative",
    ("partner", "parent"): "relative",
    ("partner", "sibling"): "relative",
}


def implied(ctx: EngineContext, agent: Agent) -> Iterator[tuple[Agent, Agent, TieKind]]:
    """Within the agent's household, for two people of whom neither says anything of the other."""
    members = [ctx.state.agents[name] for name in household_of(ctx.state, agent.name).members]
    for one in members:
        for link in members:
            for other in members:
                kinds = _tie(one, link).kind, _tie(link, other).kind
                if other is not one and kinds in _THROUGH and _is_unsaid(one, other):
                    yield one, other, _THROUGH[kinds]


def grandparents_side(ctx: EngineContext, agent: Agent, other: Agent) -> str:
    """`father` or `mother` if the other is the agent's grandparent, and else nothing."""
    for name, tie in agent.ties.items():
        link = ctx.state.agents.get(name)
        if link and tie.kind == _tie(link, other).kind == "parent":
            return "mother" if link.profile.pronouns == "she" else "father"
    return people.grandparents_side(_tie(other, agent).view)


def _tie(one: Agent, other: Agent) -> Tie:
    return one.ties.get(other.name, Tie())


def _is_unsaid(one: Agent, other: Agent) -> bool:
    return all(
        (tie := _tie(a, b)).kind == "acquaintance"
        and not tie.view
        and b.name not in a.persona.tie_kinds
        for a, b in ((one, other), (other, one))
    )
