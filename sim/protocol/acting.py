"""Requests by which a program sees as one character and moves it. Each result is an observation."""

from typing import Any

from agentlife.sim.protocol.request import Request


class Observe(Request[dict[str, Any]], tag="acting.Observe"):
    """What the character knows now. It changes nothing."""

    name: str


class Act(Request[dict[str, Any]], tag="acting.Act"):
    """Take the character over and do this. The result comes at the character's next turn.

    `reply` is what a mind's `act` returns. With `drive`, a paused run moves on until then. After
    `wait` seconds the result comes in any case, and a move that is not yet made stands.
    """

    name: str
    reply: dict[str, Any]
    drive: bool = False
    wait: float | None = None


class Say(Request[dict[str, Any]], tag="acting.Say"):
    """As Act, for a line. Outside a conversation, it starts one with `to` or someone in sight."""

    name: str
    words: str
    to: str = ""
    leave: bool = False
    drive: bool = False
    wait: float | None = None


class Advance(Request[bool], tag="acting.Advance"):
    """Hand back the caller's character, and run this long at full speed. A paused run stays so.

    Result: whether it got there within `wait` seconds. If not, it goes on meanwhile.
    """

    minutes: float
    wait: float | None = None
