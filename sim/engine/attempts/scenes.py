"""The truth around an attempt."""

import re
from collections.abc import Collection

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household.roles import bound_for, is_dependant
from agentlife.sim.engine.questions.scene import Fact, Scene
from agentlife.sim.engine.social.kinship import COUPLE, may_pair
from agentlife.sim.engine.systems import outside
from agentlife.sim.engine.systems.knowledge import known_places
from agentlife.sim.text.intentions import found
from agentlife.sim.text.words import mentions, names_person, terms
from agentlife.sim.world import attributes
from agentlife.sim.world.records import Ask
from agentlife.sim.world.rng import draw
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.text import normalize

_MOST_FACTS, _MOST_ROOMS, _NEARBY_TILES = 6, 8, 20
_PAYMENT = re.compile(r"self\.(\w+) *-= *(\d+)")


def roll(ctx: EngineContext, ask: Ask) -> int:
    """It is fixed by the question, so that a narrator can be told how the attempt comes out."""
    return draw(ctx.state.seed, ask.asked, ask.agent, "attempt") % 100


def scene_of(ctx: EngineContext, agent: Agent) -> Scene:
    state = ctx.state
    what = agent.activity.step.args.get("what", "").rstrip(".。") if agent.activity else ""
    here = [item for item in state.items.values() if item.place == agent.place]
    hidden = {i.name: i.description for i in here if i.hidden and i.hidden_by != agent.name}
    things = ctx.objects_in(agent.place)
    near = {other.name: other for other in ctx.around(agent, state.settings.sight)}
    values = {name: _means(ctx, holder) for name, holder in holders(ctx, agent).items()}
    me = attributes.of_character(agent.name)
    ties = {name: tie.kind for name, tie in agent.ties.items()}
    sales = {name: sale for name in state.kinds if (sale := _sale_of(ctx, name))}
    sought = _sought(ctx, agent, what, near)
    return Scene(
        agent.name,
        what,
        tuple(name for name, item in state.items.items() if item.holder == agent.name),
        tuple(item.name for item in here if item.name not in hidden),
        hidden,
        tuple(state.items),
        {thing.name: thing.state for thing in things if thing.state != "removed"},
        {n: o.ties[agent.name].liking if agent.name in o.ties else 0 for n, o in near.items()},
        tuple(name for name in state.agents if name != agent.name and name not in near),
        tuple(dict.fromkeys((*sought.values(), *_rooms(ctx, agent, what)))),
        tuple(ctx.catalog.needs),
        {name: held for name, held in values.items() if held},
        tuple(dict.fromkeys(n for spec in ctx.catalog.actions.values() for n in _price(ctx, spec))),
        {
            normalize(word): kind.name
            for aliases in (True, False)
            for kind in state.kinds.values()
            for word in (kind.aliases if aliases else (kind.label, kind.name))
        },
        {name: each.label for name, each in ctx.catalog.attributes.items()}
        | {name: kind.label for name, kind in state.kinds.items()},
        {name: _price(ctx, sale) for name, sale in sales.items()},
        {name: sale.later.hours for name, sale in sales.items() if sale.later},
        {name: tuple(i.name for i in state.items.values() if i.holder == name) for name in near},
        tuple(each.cause for each in state.pending.values() if each.subjects["self"] == me),
        tuple(n for n, o in near.items() if may_pair(state, agent, o) and ties.get(n) != "partner"),
        tuple(name for name in near if ties.get(name) in COUPLE),
        _facts(ctx, agent, " ".join([what, agent.place, *near, *hidden])),
        sought,
        _materials(ctx, what),
        {
            item.name: item.description
            for item in state.items.values()
            if item.holder == agent.name or (item in here and item.name not in hidden)
            if item.description and terms(item.name) & terms(what)
        },
    )


def _materials(ctx: EngineContext, what: str) -> tuple[str, ...]:
    named = found("attempt.material", what)
    things = (thing.name for thing in ctx.state.objects.values() if thing.state != "removed")
    names = dict.fromkeys((*ctx.state.items, *things))
    return tuple(name for name in names if named and mentions(named[0], name))


def holders(ctx: EngineContext, agent: Agent) -> dict[str, str]:
    """The actor, and the objects and people at hand, by name."""
    things = ctx.objects_in(agent.place)
    people = (agent, *ctx.around(agent, ctx.state.settings.sight))
    named = {each.name: attributes.of_object(each.id) for each in things if each.state != "removed"}
    return named | {each.name: attributes.of_character(each.name) for each in people}


def _sale_of(ctx: EngineContext, kind: str) -> ActionSpec | None:
    """The world's own action for buying a replacement of this kind, whose terms an order keeps."""
    sales = ctx.catalog.remedies("missing", ctx.state.kinds[kind])
    return next((spec for spec in sales if _price(ctx, spec)), None)


def _price(ctx: EngineContext, spec: ActionSpec) -> dict[str, int]:
    paid = filter(None, map(_PAYMENT.fullmatch, spec.effects))
    return {
        found[1]: int(found[2])
        for found in paid
        if found[1] not in ctx.catalog.needs and any(found[1] in each for each in spec.requires)
    }


def _means(ctx: EngineContext, holder: str) -> dict[str, int]:
    known = ctx.catalog.attributes
    held = attributes.values(ctx.state, holder).items()
    return {name: value for name, value in held if not (known[name].need or known[name].internal)}


def _sought(ctx: EngineContext, agent: Agent, what: str, near: Collection[str]) -> dict[str, str]:
    places = set(known_places(ctx, agent).places) - {agent.place, *ctx.space.away}
    return {
        name: bound_for(other)
        for name, other in ctx.state.agents.items()
        if other is not agent and name not in near and names_person(what, name)
        if bound_for(other) in places
    }


def _rooms(ctx: EngineContext, agent: Agent, what: str) -> tuple[str, ...]:
    """Those that the words name, the private ones nearby, and the world outside."""
    space, known = ctx.space, known_places(ctx, agent).places
    others = [name for name in ctx.state.places if name != agent.place and name not in space.away]
    private = (
        name
        for name in others
        if agent.tile and name not in known and space.distance(agent.tile, name) <= _NEARBY_TILES
    )
    named = (name for name in others if mentions(what, name))
    out = outside.general(ctx)
    leaves = out in ctx.state.places and agent.place not in space.away and not is_dependant(agent)
    return (*tuple(dict.fromkeys((*named, *private)))[:_MOST_ROOMS], *[out] * leaves)


def _facts(ctx: EngineContext, agent: Agent, about: str) -> tuple[Fact, ...]:
    wanted = terms(about)
    claims = [c for c in ctx.state.claims.values() if c.true is not None and not c.news]
    shared = {claim.id: len(wanted & terms(claim.text)) for claim in claims}
    claims.sort(key=lambda claim: -shared[claim.id])
    return tuple(
        Fact(claim.id, claim.text, bool(claim.true), claim.id in agent.beliefs)
        for claim in claims[:_MOST_FACTS]
        if shared[claim.id]
    )
