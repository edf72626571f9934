"""Who is family, and who may be a couple."""

from agentlife.sim.engine.household.roles import doer
from agentlife.sim.world.state import Agent, State

KIN = ("parent", "child", "sibling", "relative")
FAMILY = (*KIN, "partner", "pet", "owner")
COUPLE = ("sweetheart", "partner")

_OF_AGE = 18


def may_pair(state: State, one: Agent, other: Agent) -> bool:
    """Two adults who are not kin."""
    grown = all(
        doer(each) == "adult"
        and each.profile.stage != "teen"
        and not 0 < each.persona.age < _OF_AGE
        for each in (one, other)
    )
    return grown and one is not other and not _are_kin(state, one, other)


def _are_kin(state: State, one: Agent, other: Agent) -> bool:
    """Also by way of others, such as a shared parent. Parents of one child are not kin."""
    everyone = state.agents | state.departed

    def elders(agent: Agent) -> set[str]:
        found = [agent.name]
        for name in found:
            ties = everyone[name].ties.items() if name in everyone else ()
            found += [
                n for n, tie in ties if tie.kind in KIN and tie.kind != "child" and n not in found
            ]
        return set(found)

    kinds = {a.ties[b.name].kind for a, b in ((one, other), (other, one)) if b.name in a.ties}
    if not kinds.isdisjoint(KIN):
        return True
    return kinds.isdisjoint((*COUPLE, "ex")) and not elders(one).isdisjoint(elders(other))
