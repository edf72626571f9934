"""The public form of an event: one line of `log --json`."""

from typing import Any

import msgspec
from msgspec.structs import astuple

from agentlife.sim.world import events as ev
from agentlife.sim.world.clock import Clock

_COMMON = ("kind", "tick", "agent", "text")
# Without a line of their own, these are told by their kind alone.
_NO_GIST = (
    ev.WorldCreated, ev.WorldRebuilt, ev.AgentJoined, ev.AgentLeft, ev.PersonaChanged,
    ev.PlayerChanged, ev.UndoStacked, ev.ScheduleChanged, ev.ObjectChanged, ev.TerrainChanged,
    ev.UtilitiesChanged, ev.ItemChanged, ev.SourcesChanged, ev.Withdrawn, ev.Reacted, ev.Alerted,
    ev.Planned, ev.BlockSplit, ev.GoalChanged, ev.MemoriesRated, ev.MemoryErased, ev.Reflected,
    ev.SelfRevised, ev.Noticed, ev.CooldownSet, ev.Waited, ev.Abandoned, ev.NeedsSet, ev.Posted,
    ev.Attempted, ev.ConversationChanged, ev.Said, ev.TieChanged, ev.OccasionChanged,
    ev.RsvpChanged, ev.InventedNameChanged, ev.ProcedureMoved, ev.ProcedureProgressed,
    ev.ProcedurePrimed, ev.NeedsRedefined, ev.ProfileRead, ev.RuleReset, ev.RulesPaused,
    ev.MoodTurned, ev.AbsenceChanged, ev.GameWon, ev.WishWeighed,
    ev.StorytellerSet, ev.IncidentBarred, ev.IncidentHappened, ev.ChoiceMade,
    ev.ClaimChanged, ev.LieCaught, ev.PromiseChanged, ev.QuarrelChanged, ev.Surprised,
)  # fmt: skip


def public_record(seq: int, event: ev.Event, clock: Clock) -> dict[str, Any]:
    """Plain JSON values. The documented fields are always there, even when empty."""
    return {
        "seq": seq,
        "tick": event.tick,
        "time": clock.time(event.tick).isoformat(),
        "kind": event.kind,
        "agent": event.agent or None,
        "text": text_of(event),
        **_details(event),
    }


def text_of(event: ev.Event) -> str:
    """The event's line for the log. Bookkeeping that has none gets a terse one."""
    if event.text:
        return event.text
    what = event.kind.replace("_", " ")
    if gist := _gist(event):
        what = f"{what}: {gist}"
    return f"{event.agent} · {what}" if event.agent else what


def _gist(event: ev.Event) -> str:
    match event:
        case ev.Remembered():
            return event.memory.text
        case ev.Asked():
            return event.ask.kind
        case ev.Answered() | ev.Thought():
            return event.thought
        case ev.ActionStarted() | ev.ActionFinished() | ev.ActionFailed() | ev.ToolUsed():
            return event.action
        case ev.Moved() | ev.SetOut():
            return event.place
        case ev.StepsSet():
            return "; ".join(step.doing or step.action for step in event.steps)
        case ev.WorkingMemorySet():
            return event.summary
        case ev.Alerted(trigger=trigger) if trigger:
            return trigger.text or trigger.kind
        case ev.AttributesSet() | ev.AttributesSeen():
            return ", ".join(f"{name} {value}" for name, value in event.values.items())
        case ev.PlaceChanged():
            return event.name
        case ev.PlanResized():
            return f"{event.width} x {event.height}"
        case ev.PendingChanged():
            return event.cause
        case ev.IncidentPlanned():
            return event.entry.incident if event.entry else ""
        case ev.RuleFired():
            return event.rule
        case ev.Felt():
            return event.feeling.text
        case ev.BeliefChanged():
            return f"{event.claim} {event.belief.strength if event.belief else ''}".strip()
        case ev.GodCommanded():
            return event.command
    if type(event) not in _NO_GIST:
        raise TypeError(f"the log does not know the event {event.kind}")
    return ""


def _details(event: ev.Event) -> dict[str, Any]:
    match event:
        case ev.WorldCreated():
            return {"world": event.world.name, "seed": event.seed}
        case ev.WorldRebuilt():
            return {"world": event.world.name}
        case ev.UndoStacked():
            return {"command": event.entry.command if event.entry else None}
    details = _fields(event)
    for name in _COMMON:
        details.pop(name, None)
    match event:
        case ev.Remembered():
            details["memory"] = _fields(event.memory)
        case ev.Said():
            del details["line"]
            details |= _fields(event.line)
    return details


def _fields(record: msgspec.Struct) -> dict[str, Any]:
    """Every field as a JSON value under its stored name, those at their defaults too."""
    values = dict(zip(record.__struct_encode_fields__, astuple(record), strict=True))
    fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(values))
    return fields
