"""What every part of the engine works with: the state, its indexes, and a way to emit events."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import force_setattr

from agentlife.sim.engine.actions.catalog import Catalog
from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.questions.types import QUESTION_KINDS
from agentlife.sim.text.grammar import definite
from agentlife.sim.text.languages import language
from agentlife.sim.text.messages import load_messages
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character, of_object
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Ask, Memory
from agentlife.sim.world.reducers import apply
from agentlife.sim.world.rng import draw
from agentlife.sim.world.space import Space, space_of
from agentlife.sim.world.state import Agent, State
from agentlife.worldmaps.model import WorldObject

_NOTABLE = 4
_TOUCHING = frozenset((e.NeedsSet, e.ProfileRead, e.AgentJoined, e.Felt, e.BeliefChanged))


def _holder_touched_by(event: e.Event) -> str:
    if isinstance(event, e.AttributesSet):
        return event.holder
    if isinstance(event, e.ObjectChanged):
        return of_object(event.thing.id)
    return of_character(event.agent) if type(event) in _TOUCHING else ""


def _is_unforeseen(memory: Memory) -> bool:
    """What is notable, and neither the agent's own thought nor the plain result of a step."""
    sort, _, action = memory.topic.partition(":")
    as_planned = sort == "action" and not action.startswith("attempt")
    lived = memory.type in ("observation", "talk", "inner_voice", "action")
    return lived and memory.importance >= _NOTABLE and not as_planned


class EngineContext:
    def __init__(self, state: State, plugin_actions: Iterable[ActionSpec] = ()) -> None:
        self.state = state
        self.clock = state.clock
        self.words = load_messages("agentlife.sim.engine", state.language)
        self._plugin_actions = tuple(plugin_actions)
        self.catalog = Catalog(state, self._plugin_actions, self.words)
        # What rules have yet to follow up. Both are empty between two ticks or commands.
        self.touched: dict[str, None] = {}  # the holders whose attributes have changed
        self.objects_changed = False
        self.leaving: dict[str, None] = {}
        self.people_changed = True  # so that they may need new places off the map
        self.listener: Callable[[e.Event], None] = lambda event: None
        self.witness: Callable[[e.Event], None] | None = None  # sees an event before it applies
        self.derived: dict[object, Any] = {}  # a cache for what follows from the layout alone
        self._people: dict[str, list[Agent]] = {}
        self._asks: dict[str, dict[str, Ask]] = {}
        for agent in state.agents.values():
            self._enter(agent)
        for ask in state.questions.values():
            self._asks.setdefault(ask.agent, {})[ask.id] = ask

    @property
    def tick(self) -> int:
        return self.state.tick

    @property
    def space(self) -> Space:
        return space_of(self.state)

    def emit(self, event: e.Event) -> None:
        force_setattr(event, "tick", self.state.tick)
        if self.witness:
            self.witness(event)
        self.absorb(event)
        if self.state.rules and (holder := _holder_touched_by(event)):
            self.touched[holder] = None

    def absorb(self, event: e.Event) -> None:
        """Apply an event, new or replayed, and keep the indexes true."""
        state = self.state
        if isinstance(event, (e.Moved, e.AgentLeft)):
            agent = state.agents[event.agent]
            self._people[agent.place] = [a for a in self._people[agent.place] if a is not agent]
        elif isinstance(event, (e.Answered, e.Withdrawn)):
            del self._asks[state.questions[event.question].agent][event.question]
        elif isinstance(event, e.Asked):
            self._asks.setdefault(event.ask.agent, {})[event.ask.id] = event.ask
        layout = state.layout
        apply(state, event)
        if state.layout != layout:
            self.derived = {}
        if isinstance(event, (e.Moved, e.AgentJoined)):
            self._enter(state.agents[event.agent])
        elif isinstance(event, e.WorldRebuilt):
            self.catalog = Catalog(state, self._plugin_actions, self.words)
        if isinstance(event, (e.ProfileRead, e.PersonaChanged, e.AgentJoined, e.WorldRebuilt)):
            self.people_changed = True
        self.listener(event)

    def _enter(self, agent: Agent) -> None:
        people = self._people.setdefault(agent.place, [])
        people.append(agent)
        people.sort(key=lambda other: other.number)

    def objects_in(self, *places: str) -> list[WorldObject]:
        objects, within = self.state.objects, self.space.objects_in
        return [objects[name] for place in places for name in within.get(place, ())]

    def standing_in(self, place: str) -> list[Agent]:
        """Those in a place, less any who are walking."""
        return [a for a in self._people.get(place, ()) if not (a.activity and a.activity.route)]

    def around(self, agent: Agent, tiles: int) -> list[Agent]:
        near = self.space.near
        others = self.standing_in(agent.place)
        if (place := self.state.places.get(agent.place)) and place.implied and place.public:
            # The general outside is anywhere at all, so only those who went together meet there.
            together = household_of(self.state, agent.name).members
            others = [other for other in others if other.name in together]
        return [o for o in others if o is not agent and near(agent.tile, o.tile, tiles)]

    def asks(self, name: str, *kinds: str) -> list[Ask]:
        """An agent's open questions, of these kinds or else of any."""
        return [ask for ask in self._asks.get(name, {}).values() if not kinds or ask.kind in kinds]

    def ask(self, agent: Agent, kind: str, **details: Any) -> None:
        self.ask_as(f"{agent.name}?{agent.question_count + 1}", agent.name, kind, **details)

    def ask_as(self, question: str, name: str, kind: str, **details: Any) -> None:
        lead = QUESTION_KINDS[kind].lead
        # Steps that are not needed yet may take up to twice as long.
        due = max(self.after(lead), min(details.get("start", 0), self.after(2 * lead)))
        self.emit(e.Asked(Ask(question, kind, name, self.tick, due, **details), agent=name))

    def withdraw(self, name: str, *kinds: str) -> None:
        for ask in self.asks(name, *kinds):
            self.emit(e.Withdrawn(ask.id, agent=name))

    def remember(
        self, agent: Agent, type: str, text: str, importance: int, *sources: str, **details: Any
    ) -> Memory:
        details.setdefault("tick", self.tick)
        details.setdefault("place", agent.place)
        name = f"{agent.name}#{agent.memory_count + 1}"
        importance = max(1, min(10, importance))
        memory = Memory(name, type, text, importance, sources=sources, **details)
        self.emit(e.Remembered(memory, agent=agent.name))
        if _is_unforeseen(memory):
            self.surprise(agent)
        return memory

    def surprise(self, agent: Agent) -> None:
        """Only a model words its steps ahead of time, so nothing is noted of anybody else."""
        ahead = (*agent.steps, *([agent.activity.step] if agent.activity else ()))
        modelled = agent.thought_mind == "llm" or any(step.written for step in ahead)
        if agent.surprised < self.tick and (modelled or any(b.outline for b in agent.blocks)):
            self.emit(e.Surprised(agent=agent.name))

    def start_cooldown(self, agent: Agent, key: str, minutes: int) -> None:
        self.emit(e.CooldownSet(key, self.after(minutes), agent=agent.name))

    def on_cooldown(self, agent: Agent, key: str) -> bool:
        return agent.cooldowns.get(key, 0) > self.state.tick

    def needs(self, agent: Agent) -> dict[str, int]:
        return agent.needs.levels(self.tick, self.clock)

    def after(self, minutes: int) -> int:
        return self.state.tick + self.clock.ticks(minutes)

    def roll(self, name: str, purpose: str, sides: int = 100) -> int:
        return draw(self.state.seed, self.state.tick, name, purpose) % sides

    def say(self, key: str, pick: int = 0, /, **fields: object) -> str:
        """A whole sentence. Fields `place` and `thing` get their article."""
        for field in ("place", "thing"):
            if field in fields:
                fields[field] = self.the(str(fields[field]))
        text = self.words.say(key, pick, **fields)
        if "place" in fields:
            text = language(self.state.language).located(text, str(fields["place"]))
        return text[:1].upper() + text[1:]

    def the(self, name: str) -> str:
        return self.words.say("the", name=name) if definite(name) != name else name
