"""Which objects an agent may use, and for what."""

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import beds, roles
from agentlife.sim.engine.systems.knowledge import belief, known_places
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import WorldObject
from agentlife.worldmaps.rules.evaluation import fixed_gains

_PROVIDES = 15


Offered = dict[str, list[tuple[WorldObject, ActionSpec]]]  # by place


Offers = dict[str, Offered]


def provided_with(ctx: EngineContext, agent: Agent, need: str) -> bool:
    """Whether any object within the agent's haunts, working or not, is meant for this need."""
    key = "provided", agent.name, need
    if key not in ctx.derived:
        ctx.derived[key] = any(
            fixed_gains(spec.gains, spec.effects).get(need, 0) >= _PROVIDES
            and (need != ctx.catalog.need_for("rest") or "sleep" in spec.tags)
            for places in offers_to(ctx, agent).values()
            for pairs in places.values()
            for _, spec in pairs
        )
    return bool(ctx.derived[key])


def has_the_means(ctx: EngineContext, agent: Agent, action: str) -> bool:
    """Whether the agent knows of an object in working order that offers an action."""
    places = offers_to(ctx, agent).get(action, {}).values()
    return any(belief(ctx.state, agent, thing) == "ok" for pairs in places for thing, _ in pairs)


def offers_to(ctx: EngineContext, agent: Agent) -> Offers:
    """By action and place, the objects that the agent may use, the most suitable first."""
    sharing = beds.bedfellows(ctx, agent)
    key = "offers", agent.name, sharing
    if key not in ctx.derived:
        state, known = ctx.state, known_places(ctx, agent)
        offers: Offers = {}
        doer, mine = roles.doer(agent), set[str]()
        for place in known.places:
            for thing in ctx.objects_in(place):
                if thing.owner and beds.is_own(ctx, agent, thing, sharing):
                    mine.add(thing.id)
                own = thing.id in mine or state.agents.keys().isdisjoint(thing.owners)
                for spec in ctx.catalog.offered_by(state.kinds[thing.kind]).values():
                    if doer == "animal" and "sleep" in spec.tags and thing.id not in mine:
                        continue
                    if doer in spec.by and (own or spec.for_others):
                        offers.setdefault(spec.name, {}).setdefault(place, []).append((thing, spec))
        for name, places in list(offers.items()):
            tags = next(iter(places.values()))[0][1].tags
            owned = {p: [x for x in pairs if x[0].id in mine] for p, pairs in places.items()}
            at_home = {p: pairs for p, pairs in places.items() if p in known.home or owned[p]}
            if ("domestic" in tags and at_home) or ("personal" in tags and any(owned.values())):
                offers[name] = at_home
        ctx.derived["own", agent.name] = mine
        # An action has few variants, so one that is not wanted is ruled out at one look.
        ctx.derived["specs", agent.name] = {
            name: {spec: None for pairs in places.values() for _, spec in pairs}
            for name, places in offers.items()
        }

        def unsuitability(pair: tuple[WorldObject, ActionSpec]) -> tuple[bool, int]:
            thing, spec = pair
            base = state.kinds[thing.kind].base
            return thing.id not in mine, spec.at.index(base) if base in spec.at else 0

        for places in offers.values():
            for pairs in places.values():
                pairs.sort(key=unsuitability)
        ctx.derived[key] = offers
    known_offers: Offers = ctx.derived[key]
    return known_offers
