"""What the storyteller has yet to tell, as a worldmap would give it."""

from msgspec.structs import replace

from agentlife.sim.engine.storyteller.repertoire import incidents
from agentlife.sim.world.attributes import character_in
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import LEAD, Incident


def standing(state: State) -> tuple[Incident, ...]:
    """What has been used up gets no weight, and the next part of a story gets its time and cast."""
    known, kept = incidents(state), {each.name: each for each in state.incidents}
    for name, each in known.items():
        spent = name in state.barred or (each.once and name in state.told)
        if spent or each.at:
            kept[name] = replace(each, at=None, weight=0)
    for entry in state.upcoming.values():
        each = known.get(entry.incident, Incident("", ""))
        if (
            each.says
            and (entry.story or each.at)
            and not (entry.posed or each.name in state.barred)
        ):
            players = {role: character_in(holder) for role, holder in entry.cast.items()}
            roles = {
                role: (players[role],) if players.get(role) in state.agents else of
                for role, of in ({"self": LEAD} | each.roles).items()
            }
            at, weight = state.clock.time(entry.tick), each.weight or 1
            at = at.replace(second=0) if at.replace(second=0) > state.clock.time(state.tick) else at
            kept[each.name] = replace(each, at=at, weight=weight, roles=roles)
    return tuple(_without_the_departed(state, each) for each in kept.values())


def _without_the_departed(state: State, incident: Incident) -> Incident:
    """A worldmap cannot name someone who has left, so a part that was theirs alone never comes."""
    roles = {
        role: tuple(each for each in of if each not in state.departed)
        for role, of in incident.roles.items()
    }
    when = incident.when if all(roles.values()) else ("0",)
    roles = {role: of or LEAD for role, of in roles.items()}
    roles = {role: of for role, of in roles.items() if (role, of) != ("self", LEAD)}
    return replace(incident, roles=roles, when=when)
