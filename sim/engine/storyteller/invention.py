"""An incident that a model has made up. It is held to a small, bounded set of the usual effects."""

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import Invention
from agentlife.sim.world import attributes
from agentlife.sim.world import events as e
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Ask
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Incident
from agentlife.worldmaps.rules.checker import Checker, subjects_of_action
from agentlife.worldmaps.rules.syntax import Call, Ref, parse_effect, walk
from agentlife.worldmaps.text import clean

LARGEST_CHANGE = 100
_MOST_EFFECTS, _MOST_OBJECTS = 4, 12
_ALLOWED = ("feel", "give_goal", "make_item", "break_object")


def changeable(ctx: EngineContext, agent: Agent) -> tuple[str, ...]:
    return tuple(attributes.shown(ctx.state, attributes.of_character(agent.name)))


def breakable(ctx: EngineContext, agent: Agent) -> tuple[str, ...]:
    """The ids of things at home that work, and that somebody would miss."""
    state, rooms = ctx.state, household_of(ctx.state, agent.name).rooms
    things = (t for t in state.objects.values() if t.place in rooms and t.state == "ok")
    useful = (t.id for t in things if ctx.catalog.served_by(state.kinds[t.kind]))
    return tuple(useful)[:_MOST_OBJECTS]


def take(ctx: EngineContext, agent: Agent, ask: Ask, answer: Invention) -> None:
    """It takes the place of the incident that was drawn, but only if every effect passes."""
    entry, says = ctx.state.upcoming.get(ask.about), clean(answer.says, 300)
    if entry is None or entry.posed or not says or not 0 < len(answer.effects) <= _MOST_EFFECTS:
        return
    if all(_is_allowed(ctx, agent, effect) for effect in answer.effects):
        title = clean(answer.title, 60)
        name = f"invented {ctx.tick}"
        incident = Incident(name, says, title, news=says, effects=answer.effects)
        entry = replace(entry, incident=name, cast={"self": entry.cast["self"]}, invented=incident)
        ctx.emit(e.IncidentPlanned(ask.about, entry))


def _is_allowed(ctx: EngineContext, agent: Agent, effect: str) -> bool:
    try:
        Checker(ctx.catalog.attributes, subjects_of_action(())).effect(effect)
    except InputError:
        return False
    call, guard = parse_effect(effect)
    parts = [part for argument in call.args for part in walk(argument)]
    if guard != 1 or any(isinstance(part, int) and part > LARGEST_CHANGE for part in parts):
        return False
    if any(isinstance(part, Call) and (part.name, part.args[0]) != ("-", 0) for part in parts):
        return False
    match call:
        case Call("+=" | "-=", (Ref("self", name), int())):
            return name in changeable(ctx, agent)
        case Call("break_object", (thing,)):
            return thing in breakable(ctx, agent)
    return call.name in _ALLOWED and not any(isinstance(part, Ref) for part in parts)
