"""Finding people and objects for an incident's roles."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.rules.scope import CHARACTER_FACTS, TrueScope, subjects_of
from agentlife.sim.world.attributes import character_in, of_character, of_object
from agentlife.sim.world.rng import draw
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import LEAD, ROLES, Incident
from agentlife.worldmaps.rules.evaluation import unmet
from agentlife.worldmaps.rules.syntax import Ref, Variable, parse_condition, walk

Cast = Mapping[str, str]  # the holder behind each role

LED = "incident"  # the cooldown of someone who has lately had one, and so is cast last
_MOST_TRIES = 3000  # so that many roles in a crowded world cannot hold up a tick


def scope_of(ctx: EngineContext, cast: Cast, purpose: str = "") -> TrueScope:
    return TrueScope(ctx, {**subjects_of(ctx, cast["self"]), **cast}, purpose)


def lead_of(ctx: EngineContext, cast: Cast) -> Agent | None:
    return ctx.state.agents.get(character_in(cast.get("self", "")))


def people_in(ctx: EngineContext, cast: Cast) -> tuple[str, ...]:
    return tuple(name for name in map(character_in, cast.values()) if name in ctx.state.agents)


def cast_for(ctx: EngineContext, incident: Incident, given: Cast, awake: bool) -> Cast | None:
    """A cast for which its `when` holds. A role that is in `given` keeps its player."""
    roles = {"self": LEAD} | incident.roles
    order = list(roles)
    players = {
        role: _players(ctx, incident, role, of, given.get(role), awake)
        for role, of in roles.items()
    }
    tries = iter(range(_MOST_TRIES))

    def fill(cast: dict[str, str]) -> Iterator[dict[str, str]]:
        if len(cast) == len(order):
            yield cast
            return
        role = order[len(cast)]
        tests = [text for text in incident.when if _last_role(text, tuple(order)) == role]
        for holder, _ in zip(players[role], tries, strict=False):
            if holder not in cast.values():
                wider = cast | {role: holder}
                if unmet(tests, scope_of(ctx, wider, f"casting {incident.name}")) is None:
                    yield from fill(wider)

    found = next(fill({}), None) if all(players.values()) else None
    return found and dict(given) | found


@lru_cache(maxsize=2048)
def _last_role(condition: str, order: tuple[str, ...]) -> str:
    """The role after which a condition can be tested."""
    nodes = list(walk(parse_condition(condition)))
    named = {n.subject for n in nodes if isinstance(n, Ref)}
    named |= {n.name for n in nodes if isinstance(n, Variable)}
    return next((role for role in reversed(order) if role in named), "self")


def _players(
    ctx: EngineContext,
    incident: Incident,
    role: str,
    of: tuple[str, ...],
    given: str | None,
    awake: bool,
) -> list[str]:
    state = ctx.state
    if not state.agents.keys().isdisjoint(of) and character_in(given or "") not in of:
        given = None  # a sequel may name somebody else for a role
    holders = [
        of_character(name)
        for name, agent in state.agents.items()
        if of_character(name) == given
        or name in of
        or (not agent.persona.guest and _is_one_of(ctx, agent, of))
        if not (awake and agent.asleep)
    ]
    holders += (
        of_object(thing.id)
        for thing in state.objects.values()
        if thing.state != "removed"
        and not {"object", thing.kind, state.kinds[thing.kind].base}.isdisjoint(of)
    )
    if given:
        return [given] if given in holders else []
    lately = {of_character(n) for n, agent in state.agents.items() if ctx.on_cooldown(agent, LED)}
    return sorted(
        holders, key=lambda h: (h in lately, draw(state.seed, ctx.tick, incident.name, role, h))
    )


def _is_one_of(ctx: EngineContext, agent: Agent, sorts: tuple[str, ...]) -> bool:
    def fact(name: str) -> bool:
        return bool(CHARACTER_FACTS[name](ctx, agent, ctx.tick))

    return any(
        not (fact("animal") or fact("baby")) if sort == "character" else fact(sort)
        for sort in sorts
        if sort in ROLES
    )
