"""What there is to do together, and which of it some words name."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.types import Pastime
from agentlife.sim.engine.rules.circumstances import is_outdoors
from agentlife.sim.engine.sentences import sentences_of
from agentlife.sim.engine.systems import outside
from agentlife.sim.engine.systems.knowledge import belief, known_places
from agentlife.sim.text import intentions
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.normalize import normalize
from agentlife.sim.text.words import terms
from agentlife.sim.world.state import Agent, ScheduledOccasion
from agentlife.worldmaps.model import WorldObject

GAME, WALK = "game", "walk"

say = sentences_of("agentlife.sim.engine.together")


def phrase(ctx: EngineContext, key: str, **fields: object) -> str:
    """Words that are not a sentence."""
    return load_messages(__package__, ctx.state.language).say(key, **fields)


def equipment(ctx: EngineContext) -> dict[str, tuple[ActionSpec, list[WorldObject]]]:
    """Each pastime that objects offer, with those objects. The games come first."""
    if "pastimes" not in ctx.derived:
        found: dict[str, tuple[ActionSpec, list[WorldObject]]] = {}
        for thing in ctx.state.objects.values():
            for spec in ctx.catalog.offered_by(ctx.state.kinds[thing.kind]).values():
                if {GAME, "leisure"}.intersection(spec.tags) and not (spec.elastic or spec.tool):
                    found.setdefault(spec.name, (spec, []))[1].append(thing)
        ctx.derived["pastimes"] = dict(
            sorted(found.items(), key=lambda x: GAME not in x[1][0].tags)
        )
    known: dict[str, tuple[ActionSpec, list[WorldObject]]] = ctx.derived["pastimes"]
    return known


def game_named(ctx: EngineContext, text: str, *, any_pastime: bool = True) -> str:
    """The action that the words name. A game that the world has nothing for is played elsewhere."""
    folded = normalize(text)
    for name in ctx.state.agents:
        folded = folded.replace(normalize(name), " ")
    wanted = _telling(folded)
    for spec, _ in equipment(ctx).values():
        if (any_pastime or GAME in spec.tags) and wanted & _telling(ctx.catalog.wording(spec).does):
            return spec.name
    elsewhere = ctx.catalog.tagged(GAME, "elsewhere")
    return elsewhere.name if elsewhere and intentions.found("game.named", text) else ""


def name_of(ctx: EngineContext, spec: ActionSpec) -> str:
    """`chess`, from `play a game of chess`."""
    does = ctx.catalog.wording(spec).does
    return intentions.replaced("game.opens", does) or does


def spec_named(ctx: EngineContext, action: str) -> ActionSpec | None:
    found = equipment(ctx).get(action)
    return found[0] if found else ctx.catalog.actions.get(action)


def read(ctx: EngineContext, occasion: ScheduledOccasion) -> ScheduledOccasion:
    """With what it holds. Its name says that, and its description may promise food."""
    name, action = occasion.name, occasion.action
    spec = spec_named(ctx, action)
    if spec is None or not {GAME, WALK, "leisure"}.intersection(spec.tags):
        playing = bool(intentions.found("game.any", name))
        action = game_named(ctx, name, any_pastime=playing)
        spec = spec_named(ctx, action) or (ctx.catalog.tagged(GAME) if playing else None)
    if spec is None and intentions.found("occasion.walk", name):
        spec = ctx.catalog.tagged(WALK)
    if spec and not (not occasion.action and intentions.found("occasion.meal", name)):
        return replace(occasion, holds=WALK if WALK in spec.tags else GAME, action=spec.name)
    meal = ctx.catalog.tagged("served", "together")
    if meal and intentions.found("occasion.meal", f"{name}. {occasion.description}"):
        return replace(occasion, holds="meal", action=meal.name)
    return replace(occasion, holds="company", action="")


def known_to(ctx: EngineContext, agent: Agent) -> tuple[Pastime, ...]:
    """What the agent could ask somebody to do, and where they would meet for it."""
    sought = tuple(g.subject for g in agent.goals.values() if g.kind == "beat" and g.subject)
    key = "joint", agent.name, sought, tuple(agent.known_objects.items())
    if key not in ctx.derived:
        known, found = known_places(ctx, agent), dict[str, Pastime]()
        for spec, things in equipment(ctx).values():
            usable = [
                thing.place
                for thing in things
                if thing.place in known.places and belief(ctx.state, agent, thing) == "ok"
            ]
            if usable and (GAME in spec.tags or spec.name in sought):
                found[spec.name] = _pastime(
                    ctx, spec, min(usable, key=lambda p: p not in known.home)
                )
        door = _sitting_room(ctx, agent)
        for spec in ctx.catalog.actions.values():
            anywhere = WALK in spec.tags or (GAME in spec.tags and spec.without == "absent")
            if door and (anywhere or (spec.name in sought and not spec.at)):
                found.setdefault(spec.name, _pastime(ctx, spec, door))
        if door and (meal := ctx.catalog.tagged("served", "together")):
            found[meal.name] = replace(_pastime(ctx, meal, door), holds="meal")
        ctx.derived[key] = tuple(found.values())
    pastimes: tuple[Pastime, ...] = ctx.derived[key]
    return pastimes


def open_air(ctx: EngineContext, agent: Agent) -> str:
    """Somewhere to walk: open ground that is not one's own garden, or else off the map."""
    known = known_places(ctx, agent)
    away = ctx.space.away
    parks = [
        p for p in known.places if p not in known.home and p not in away and is_outdoors(ctx, p)
    ]
    parks = [place for place in parks if ctx.state.places[place].public]
    return parks[ctx.roll(agent.name, "walk", len(parks))] if parks else outside.general(ctx)


def _pastime(ctx: EngineContext, spec: ActionSpec, place: str) -> Pastime:
    holds, does = WALK if WALK in spec.tags else GAME, ctx.catalog.wording(spec).does
    return Pastime(holds, spec.name, does, name_of(ctx, spec), place, spec.minutes)


def _sitting_room(ctx: EngineContext, agent: Agent) -> str:
    """The room of the home that has a table to sit at."""
    state, meal = ctx.state, ctx.catalog.tagged("served", "together")
    for room in sorted(known_places(ctx, agent).home):
        for thing in ctx.objects_in(room):
            if meal and meal.name in ctx.catalog.offered_by(state.kinds[thing.kind]):
                return room
    return agent.persona.home


def _telling(text: str) -> frozenset[str]:
    """Its terms or, in a script without spaces, its characters, less those that any game has."""
    rest = intentions.replaced("game.generic", text, " ")
    return terms(rest) if language_of(text).word_gap else frozenset(filter(str.isalpha, rest))
