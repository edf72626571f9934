"""Which events follow from the last god command."""

from collections.abc import Sequence

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world import attributes
from agentlife.sim.world import events as ev
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import WorldObject
from agentlife.worldmaps.rules.evaluation import fixed_gains


class ConsequenceTracker:
    """Follows a command from the things it touched to whoever finds out, and to what they do."""

    def __init__(self, state: State, effects: Sequence[ev.Event]) -> None:
        self._state = state
        self._objects: set[str] = set()
        self._topics: set[str] = set()
        self._procedures: set[str] = set()
        self._scheduled: set[str] = set()
        self._holders: set[str] = set()  # whose attributes were set
        self._utilities = self._terrain = False
        self._startled: set[str] = set()  # who is yet to think about it
        self._diverted: set[str] = set()  # whose next action is its doing
        self._lacking: dict[str, set[str]] = {}  # who must now meet which needs in another way
        self._touch(effects)

    @property
    def spent(self) -> bool:
        """Whether nothing more can be traced to the command."""
        things = self._objects or self._holders or self._topics or self._utilities or self._terrain
        return not (
            things or self._procedures or self._scheduled or self._startled or self._diverted
        )

    def follow(self, events: Sequence[ev.Event]) -> bool:
        """Take in one tick's events. Returns whether a consequence can be seen among them."""
        seen = False
        for index, event in enumerate(events):
            if isinstance(event, ev.GodCommanded) and event.command in self._scheduled:
                self._scheduled.remove(event.command)
                self._touch(events[index:])
                return True
            seen |= self._follows(event) and event.prominence > ev.BOOKKEEPING
        return seen

    def _touch(self, effects: Sequence[ev.Event]) -> None:
        for event in effects:
            match event:
                case ev.ObjectChanged(thing=thing):
                    self._objects.add(thing.id)
                    self._topics.add(f"object:{thing.id}")
                case ev.AttributesSet(holder=holder) if event.changes:
                    self._holders.add(holder)
                    self._diverted.update(filter(None, [event.agent]))
                    self._objects.update(filter(None, [attributes.object_in(holder)]))
                case ev.UtilitiesChanged():
                    self._utilities = True
                case ev.TerrainChanged() | ev.WorldRebuilt():
                    self._terrain = True
                case ev.OccasionChanged(name=name):
                    self._topics.add(f"occasion:{name}")
                case ev.ProcedureMoved(id=run) if event.run:
                    self._procedures.add(run)
                case ev.ScheduleChanged(entry=entry) if entry:
                    self._scheduled.add(entry.command)
                case ev.NeedsSet() | ev.AgentJoined() | ev.PersonaChanged() | ev.ActionFailed():
                    self._diverted.add(event.agent)
                case ev.Alerted() | ev.Asked() | ev.Remembered() if event.agent:
                    self._startled.add(event.agent)
                case ev.Noticed():
                    self._follows(event)

    def _follows(self, event: ev.Event) -> bool:
        name = event.agent
        match event:
            case ev.Noticed(object=thing) if thing in self._objects or self._utilities:
                self._startled.add(name)
                if event.belief != "ok" and thing in self._state.objects:
                    self._lacking.setdefault(name, set()).update(
                        self._met_by(self._state.objects[thing])
                    )
                return True
            case ev.ActionFailed(target=thing) if (
                thing in self._objects or self._terrain or name in self._startled
            ):
                self._diverted.add(name)
                return True
            case ev.ObjectChanged() if event.thing.id in self._objects:
                if event.thing.state == "ok":
                    self._lacking.clear()
                return True
            case ev.RuleFired(holder=holder):
                return not self._holders.isdisjoint((holder, attributes.WORLD))
            case ev.Remembered(memory=memory):
                return memory.topic in self._topics
            case ev.ProcedureMoved():
                return self._procedure_follows(event)
            case ev.OccasionChanged(name=occasion) | ev.RsvpChanged(occasion=occasion):
                return f"occasion:{occasion}" in self._topics
            case ev.Reacted() | ev.Thought() if name in self._startled | self._diverted:
                if isinstance(event, ev.Reacted) and event.changed:
                    self._diverted.add(name)
                return True
            case ev.ActionStarted():
                agent = self._state.agents.get(name)
                rates = dict(zip(agent.needs.names if agent else (), event.rates, strict=False))
                need = _chief(rates)
                diverted = name in self._diverted
                self._diverted.discard(name)
                self._startled.discard(name)
                return (
                    diverted or event.target in self._objects or need in self._lacking.get(name, ())
                )
        return False

    def _procedure_follows(self, event: ev.ProcedureMoved) -> bool:
        procedure = self._state.procedures.get(event.procedure)
        if self._objects and procedure and procedure.starts_when and procedure.starts_when.object:
            self._procedures.add(event.id)
        follows = event.id in self._procedures
        if event.run is None:
            self._procedures.discard(event.id)
        return follows

    def _met_by(self, thing: WorldObject) -> set[str]:
        """The need that each use of this object chiefly meets."""
        specs = EngineContext(self._state).catalog.offered_by(self._state.kinds[thing.kind])
        return {_chief(fixed_gains(spec.gains, spec.effects)) for spec in specs.values()} - {""}


def _chief(gains: dict[str, int]) -> str:
    return max((name for name in gains if gains[name] > 0), key=gains.__getitem__, default="")
