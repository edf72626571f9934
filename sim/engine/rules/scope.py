"""What the names in an expression stand for: in truth, or as far as one agent knows."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from agentlife.sim.engine.claims import beliefs
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household.facts import FACTS as HOUSEHOLD_FACTS
from agentlife.sim.engine.rules import circumstances
from agentlife.sim.engine.rules.functions import FUNCTIONS
from agentlife.sim.engine.systems.feelings import OVERWHELMED
from agentlife.sim.engine.systems.pace import pace
from agentlife.sim.engine.systems.timetable import is_bedtime
from agentlife.sim.world import attributes
from agentlife.sim.world.attributes import WORLD, character_in, object_in, of_character, of_object
from agentlife.sim.world.households import household_of
from agentlife.sim.world.rng import draw
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import WorldObject
from agentlife.worldmaps.rules import vocabulary
from agentlife.worldmaps.rules.evaluation import evaluate
from agentlife.worldmaps.rules.syntax import Call, Node, Ref, Variable
from agentlife.worldmaps.text import normalize

_PLAIN_TO_SEE = frozenset(("adult", "child", "small", "baby", "animal", "dog"))
NEVER = 10**6
# After this long, whatever was seen to have run out is worth another look.
SIGHTING_MINUTES = 8 * 60

CHARACTER_FACTS: dict[str, Callable[[EngineContext, Agent, int], int]] = {
    "age": lambda ctx, agent, tick: agent.persona.age,
    "asleep": lambda ctx, agent, tick: agent.asleep,
    "away": lambda ctx, agent, tick: agent.place in ctx.space.away,
    "bedtime": is_bedtime,
    **HOUSEHOLD_FACTS,
    "mood": lambda ctx, agent, tick: agent.mood(tick),
    "overwhelmed": lambda ctx, agent, tick: ctx.on_cooldown(agent, OVERWHELMED),
    "pace": pace,
    **circumstances.CHARACTER_FACTS,
}
OBJECT_FACTS: dict[str, Callable[[EngineContext, WorldObject], int]] = {
    "broken": lambda ctx, thing: thing.state == "broken",
    "exists": lambda ctx, thing: thing.state != "removed",
}


def subjects_of(ctx: EngineContext, holder: str, target: str = "") -> Mapping[str, str]:
    """The holder behind each subject, for a rule on `holder` or its action on `target`."""
    known: Mapping[str, str] | None = ctx.derived.get(key := ("subjects", holder, target))
    if known is None:
        known = ctx.derived[key] = _subjects(ctx, holder, target)
    return known


def _subjects(ctx: EngineContext, holder: str, target: str) -> dict[str, str]:
    state, subjects = ctx.state, {"self": holder, "world": WORLD}
    if state.definitions and (name := character_in(holder)) in state.agents:
        subjects["home"] = attributes.of_home(household_of(state, name))
    if target in state.objects:
        subjects["target"] = of_object(target)
    elif target in state.agents:
        subjects["target"] = of_character(target)
    thing = state.objects.get(object_in(subjects.get("target", holder)))
    if thing and thing.owner:
        subjects["owner"] = of_character(thing.owner)
    return subjects


class TrueScope:
    """A subject or an attribute that is missing counts as 0. `purpose` keys the draws of chance."""

    def __init__(
        self,
        ctx: EngineContext,
        subjects: Mapping[str, str],
        purpose: str = "",
        variables: Mapping[str, int] | None = None,
    ) -> None:
        self.ctx, self.subjects, self.purpose = ctx, subjects, purpose
        self.variables = variables or {}
        self.tick = ctx.state.tick
        self._draws = 0

    @property
    def actor(self) -> Agent | None:
        return self.ctx.state.agents.get(character_in(self.subjects["self"]))

    def cell(self, ref: Ref) -> tuple[str, str]:
        return self.subjects.get(ref.subject, ""), ref.name

    def lookup(self, node: Ref | Variable | Call) -> int | None:
        if isinstance(node, Ref):
            return self.read(self.subjects.get(node.subject, ""), node.name)
        if isinstance(node, Variable):
            given = self.variables.get(node.name)
            return self.ctx.clock.variables(self.tick).get(node.name, 0) if given is None else given
        if node.name == "since":
            return self.minutes_since(str(node.args[0]))
        if node.name in ("believes", "believers"):
            return self.belief(node)
        if node.name in FUNCTIONS:
            kinds = zip(vocabulary.FUNCTIONS[node.name], node.args, strict=True)
            arguments = [self.argument(kind, arg) for kind, arg in kinds]
            return 0 if None in arguments else self.call(node.name, *arguments)
        percent = evaluate(node.args[0], self)
        if percent is None or not self.purpose:
            return None
        self._draws += 1
        key = self.ctx.state.seed, self.tick, self.subjects["self"], self.purpose, self._draws
        return draw(*key) % max(1, percent) if node.name == "random" else draw(*key) % 100 < percent

    def argument(self, kind: str, node: Node) -> object:
        """What is given to a function or an effect; None if it is not in the world now."""
        if kind == "number":
            return evaluate(node, self)
        if kind != "object":
            return self.character(node) if kind == "character" else node
        objects = self.ctx.state.objects
        if isinstance(node, Variable):
            return objects.get(object_in(self.subjects.get(node.name, "")))
        wanted = normalize(str(node)).removeprefix("the ")
        alike = (t for t in objects.values() if wanted in map(normalize, (t.id, t.name, t.kind)))
        return min(alike, key=lambda thing: thing.state == "removed", default=None)

    def character(self, node: Node) -> Agent | None:
        """Who a subject or a quoted name stands for, if they are in the world."""
        agents = self.ctx.state.agents
        if isinstance(node, Variable):
            return agents.get(character_in(self.subjects.get(node.name, "")))
        alike = (a for name, a in agents.items() if normalize(name) == normalize(str(node)))
        return agents.get(str(node)) or next(alike, None)

    def call(self, name: str, *arguments: object) -> int | None:
        return int(FUNCTIONS[name](self.ctx.state, *arguments))

    def read(self, holder: str, name: str) -> int | None:
        state = self.ctx.state
        if name in CHARACTER_FACTS and (agent := state.agents.get(character_in(holder))):
            return int(CHARACTER_FACTS[name](self.ctx, agent, self.tick))
        if name in OBJECT_FACTS and (thing := state.objects.get(object_in(holder))):
            return int(OBJECT_FACTS[name](self.ctx, thing))
        if name in circumstances.HOME_FACTS and holder.startswith("home:"):
            return circumstances.home_fact(self.ctx, holder, name)
        return attributes.value(state, holder, name, self.tick) or 0

    def belief(self, call: Call) -> int | None:
        state = self.ctx.state
        claim = beliefs.claim_named(state, str(call.args[-1]))
        names = beliefs.believers(state, claim.id) if claim else []
        if call.name == "believers":
            return len(names)
        if isinstance(who := call.args[0], Variable):
            return character_in(self.subjects.get(who.name, "")) in names
        return normalize(str(who)) in map(normalize, names)

    def minutes_since(self, action: str) -> int:
        habit = self.actor.habits.get(action) if self.actor else None
        return self.ctx.clock.minutes(self.tick - habit.last) if habit else NEVER


class Glance(dict[Ref | Variable | Call, int | None]):
    """A scope that looks each name up once, for use while nothing changes."""

    def __init__(self, scope: TrueScope) -> None:
        self._scope = scope

    def __missing__(self, node: Ref | Variable | Call) -> int | None:
        value = self[node] = self._scope.lookup(node)
        return value

    lookup = dict.__getitem__


class KnownScope(TrueScope):
    """What `self` expects at `tick`. Nobody knows how chance will fall."""

    def __init__(
        self, ctx: EngineContext, agent: Agent, target: str, tick: int, variables: Mapping[str, int]
    ) -> None:
        super().__init__(ctx, subjects_of(ctx, of_character(agent.name), target), "", variables)
        self.agent, self.tick = agent, tick

    def belief(self, call: Call) -> int | None:
        return super().belief(call) if call.args[0] == Variable("self") else None

    def call(self, name: str, *arguments: object) -> int | None:
        return super().call(name, *arguments) if arguments[0] is self.agent else None

    def read(self, holder: str, name: str) -> int | None:
        ctx, agent = self.ctx, self.agent
        if holder in (self.subjects["self"], self.subjects.get("home"), ""):
            return super().read(holder, name)
        thing = ctx.state.objects.get(object_in(holder))
        if name in _PLAIN_TO_SEE or (thing and agent.name in thing.owners):
            return super().read(holder, name)
        if thing and name in ctx.catalog.attributes and not attributes.has(ctx.state, holder, name):
            return 0
        if thing:
            seen = agent.sightings.get(thing.id)
            fresh = seen and ctx.clock.minutes(self.tick - seen.tick) < SIGHTING_MINUTES
            return seen.values.get(name) if seen and fresh else None
        other = ctx.state.agents.get(character_in(holder))
        in_sight = holder == WORLD or (other is not None and other.place == agent.place)
        visible = name in ctx.catalog.attributes and ctx.catalog.attributes[name].visible
        return super().read(holder, name) if in_sight and visible else None
