"""The choices that an incident leaves open, as options that any mind or player can take."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.types import Option
from agentlife.sim.engine.rules.scope import KnownScope
from agentlife.sim.engine.storyteller import casting
from agentlife.sim.engine.storyteller.repertoire import incident_of
from agentlife.sim.engine.storyteller.words import worded
from agentlife.sim.world.records import Upcoming
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Choice
from agentlife.worldmaps.names import slug
from agentlife.worldmaps.rules.evaluation import changes, evaluate, unmet
from agentlife.worldmaps.rules.syntax import Call, Ref, parse_condition, walk

_OPERATORS = ("and", "or", "not", "min", "max")


def action_of(choice: Choice) -> str:
    return slug(choice.name, "_")


def open_choices(ctx: EngineContext, entry: Upcoming) -> list[Choice]:
    incident, scope = incident_of(ctx.state, entry), casting.scope_of(ctx, entry.cast)
    choices = incident.choices if incident else ()
    return [choice for choice in choices if unmet(choice.requires, scope) is None]


def options(ctx: EngineContext, agent: Agent, entry: Upcoming) -> tuple[Option, ...]:
    """`values` holds the parts of each one's appeal, by what they turn on."""
    known = KnownScope(ctx, agent, "", ctx.tick, {})
    known.subjects = casting.scope_of(ctx, entry.cast).subjects
    found = []
    for choice in open_choices(ctx, entry):
        pulls: dict[str, int] = {}
        for term in choice.appeal:
            reason = _reason(ctx, term)
            pulls[reason] = pulls.get(reason, 0) + (evaluate(parse_condition(term), known) or 0)
        own = {
            name: change
            for (holder, name), change in changes(choice.effects, known, known.cell).items()
            if change and holder == entry.cast["self"] and not ctx.catalog.attributes[name].internal
        }
        does = worded(known, choice.does or choice.name, sentence=False)
        found.append(
            Option(
                action_of(choice),
                does,
                does,
                agent.place,
                minutes=1,
                gains={name: by for name, by in own.items() if name in agent.needs.names},
                changes={f"self.{n}": by for n, by in own.items() if n not in agent.needs.names},
                values={reason: pull for reason, pull in pulls.items() if reason and pull},
                appeal=sum(pulls.values()),
                thought=worded(known, choice.thought),
            )
        )
    return tuple(found)


def _reason(ctx: EngineContext, term: str) -> str:
    """What a term of an appeal turns on: a trait, an attribute or a function."""
    for node in walk(parse_condition(term)):
        if isinstance(node, Ref):
            attribute = ctx.catalog.attributes.get(node.name)
            return attribute.label if attribute else node.name.replace("_", " ")
        if isinstance(node, Call) and node.name.isalpha() and node.name not in _OPERATORS:
            return str(node.args[-1]) if node.name == "trait" else node.name
    return ""
