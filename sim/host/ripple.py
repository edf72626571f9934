"""Which events follow from the last god command."""

from __future__ import annotations

from collections.abc import Sequence

from agentlife.sim.world import events as ev


class Ripple:
    """Follows a command from the things it touched to whoever finds out, and to what they do."""

    def __init__(self, effects: Sequence[ev.Event]) -> None:
        self._objects: set[str] = set()
        self._stirred: set[str] = set()
        self._topics: set[str] = set()
        self._procedures: set[str] = set()
        self._scheduled: set[str] = set()
        self._utilities = self._terrain = False
        self._touch(effects)

    def follow(self, events: Sequence[ev.Event]) -> bool:
        """Take in one tick's events. Returns whether a consequence can be seen among them."""
        seen = False
        for index, event in enumerate(events):
            if isinstance(event, ev.God) and event.command in self._scheduled:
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
                case ev.UtilitiesChanged():
                    self._utilities = True
                case ev.TerrainChanged() | ev.WorldRebuilt():
                    self._terrain = True
                case ev.OccasionChanged(name=name):
                    self._topics.add(f"occasion:{name}")
                case ev.ProcedureMoved(id=run):
                    self._procedures.add(run)
                case ev.ScheduleChanged(entry=entry) if entry:
                    self._scheduled.add(entry.command)
            if event.agent:
                self._stirred.add(event.agent)

    def _follows(self, event: ev.Event) -> bool:
        match event:
            case ev.Noticed(object=thing) if thing in self._objects or self._utilities:
                self._stirred.add(event.agent)
                return True
            case ev.ActionFailed(target=thing) if thing in self._objects or self._terrain:
                self._stirred.add(event.agent)
                return True
            case ev.Remembered(memory=memory) if memory.topic in self._topics:
                self._stirred.add(event.agent)
                return True
            case ev.ProcedureMoved(id=run):
                return run in self._procedures or event.agent in self._stirred
            case ev.OccasionChanged(name=name) | ev.RsvpChanged(occasion=name):
                return f"occasion:{name}" in self._topics
            case ev.ActionStarted() if event.agent in self._stirred:
                self._stirred.remove(event.agent)
                return True
            case ev.ActionStarted(target=thing):
                return thing in self._objects
            case ev.Reacted() | ev.Thought() | ev.Said() | ev.ActionFailed():
                return event.agent in self._stirred
        return False
