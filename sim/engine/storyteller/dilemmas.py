"""The choices that an incident leaves open, as the one who has to choose sees them."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.types import Alternative
from agentlife.sim.engine.rules import effects
from agentlife.sim.engine.rules.scope import KnownScope
from agentlife.sim.engine.storyteller import casting
from agentlife.sim.engine.storyteller.repertoire import incident_of
from agentlife.sim.world.records import Upcoming
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Choice
from agentlife.worldmaps.rules.evaluation import evaluate, unmet
from agentlife.worldmaps.rules.syntax import Call, Ref, parse_condition, walk


def open_choices(ctx: EngineContext, entry: Upcoming) -> list[Choice]:
    incident, scope = incident_of(ctx.state, entry), casting.scope_of(ctx, entry.cast)
    choices = incident.choices if incident else ()
    return [choice for choice in choices if unmet(choice.requires, scope) is None]


def alternatives(ctx: EngineContext, agent: Agent, entry: Upcoming) -> tuple[Alternative, ...]:
    known = KnownScope(ctx, agent, "", ctx.tick, {})
    known.subjects = casting.scope_of(ctx, entry.cast).subjects
    return tuple(
        Alternative(
            choice.name,
            effects.filled(known, choice.does or choice.name),
            tuple(
                (_reason(ctx, term), evaluate(parse_condition(term), known) or 0)
                for term in choice.appeal
            ),
            effects.filled(known, choice.thought),
        )
        for choice in open_choices(ctx, entry)
    )


def _reason(ctx: EngineContext, term: str) -> str:
    """What a term of an appeal turns on: a trait, an attribute or a function."""
    for node in walk(parse_condition(term)):
        if isinstance(node, Ref):
            attribute = ctx.catalog.attributes.get(node.name)
            return attribute.label if attribute else node.name.replace("_", " ")
        if isinstance(node, Call) and node.name.isalpha() and node.name not in _OPERATORS:
            return str(node.args[-1]) if node.name == "trait" else node.name
    return ""


_OPERATORS = ("and", "or", "not", "min", "max")
