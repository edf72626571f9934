"""Messages on the socket: one JSON object a line, and frames as differences."""

from typing import Any, Literal

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from agentlife.sim.protocol.frames import AgentView, Frame, LogLine, PlayerTurn, RunStatus, Scene
from agentlife.worldmaps.model import Record

VERSION = 1
LONGEST_MESSAGE = 64 * 1024 * 1024

_SCENE_TYPES = {field.name: field.type for field in msgspec.structs.fields(Scene)}


class Hello(Record, tag="Hello"):
    """A client's first message. One that does not `watch` gets no frames, and is no viewer."""

    version: int
    watch: bool
    folder: str = ""  # its working folder


class RequestMessage(Record, tag="Call"):
    id: int
    name: str
    body: Raw


class ReplyMessage(Record, tag="Reply"):
    id: int
    outcome: Literal["ok", "refused", "failed"]
    body: Raw


class Update(Record, tag="Update"):
    """What differs from the last frame that this viewer was sent."""

    tick: int
    scene: dict[str, Any] = {}
    agents: tuple[AgentView, ...] = ()
    order: tuple[str, ...] | None = None
    status: RunStatus | None = None
    turn: PlayerTurn | None = None
    log: tuple[LogLine, ...] = ()
    log_reset: bool = False
    notices: tuple[str, ...] = ()
    attributes: dict[str, dict[str, int] | None] = {}


class Goodbye(Record, tag="Goodbye"):
    """The host is closing this connection on purpose."""

    reason: str


def encode(message: Hello | RequestMessage | ReplyMessage | Update | Goodbye) -> bytes:
    return msgspec.json.encode(message) + b"\n"


decode_from_client = msgspec.json.Decoder(Hello | RequestMessage).decode
decode_from_host = msgspec.json.Decoder(ReplyMessage | Update | Goodbye).decode


def difference(old: Frame | None, new: Frame) -> Update | None:
    """What turns `old` into `new`, or None if there is nothing to tell."""
    known, had = (old.agents, old.attributes) if old else ({}, {})
    update = Update(
        tick=new.tick,
        scene=_scene_changes(old.scene if old else None, new.scene),
        agents=tuple(view for name, view in new.agents.items() if known.get(name) != view),
        order=None if list(known) == list(new.agents) else tuple(new.agents),
        status=None if old and old.status == new.status else new.status,
        turn=new.turn,
        log=new.log,
        log_reset=new.log_reset,
        notices=new.notices,
        attributes={
            holder: new.attributes.get(holder)
            for holder in had | new.attributes
            if had.get(holder) != new.attributes.get(holder)
        },
    )
    return None if old and update == Update(old.tick, turn=old.turn) else update


def merged(old: Frame | None, update: Update) -> Frame:
    changes = {name: msgspec.convert(new, _SCENE_TYPES[name]) for name, new in update.scene.items()}
    if old is None:
        old = Frame(update.tick, Scene(**changes), {})
    agents = old.agents | {view.name: view for view in update.agents}
    if update.order is not None:
        agents = {name: agents[name] for name in update.order}
    return Frame(
        tick=update.tick,
        scene=replace(old.scene, **changes) if changes else old.scene,
        agents=agents,
        status=update.status or old.status,
        turn=old.turn if old.turn == update.turn else update.turn,
        log=update.log,
        log_reset=update.log_reset,
        notices=update.notices,
        attributes={k: v for k, v in {**old.attributes, **update.attributes}.items() if v},
    )


def _scene_changes(old: Scene | None, new: Scene) -> dict[str, Any]:
    if old is new:
        return {}
    return {
        name: getattr(new, name)
        for name in _SCENE_TYPES
        if old is None or getattr(old, name) != getattr(new, name)
    }
