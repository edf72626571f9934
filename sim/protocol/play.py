"""Requests for playing a character. The pending question arrives as `Frame.turn`."""

from agentlife.sim.protocol.request import Request


class TakeSeat(Request[str], tag="play.TakeSeat"):
    """Play this character, giving up any other. Result: its name as the world spells it.

    With `join`, a newcomer of that name is added first; `join` holds the rest of that command.
    """

    agent: str
    join: str | None = None


class ReleaseSeat(Request[None], tag="play.ReleaseSeat"):
    """Hand the character back to the usual mind."""


class Move(Request[None], tag="play.Move"):
    """Answer a Turn: with the index of a `choice` and its `blanks`, or with `words`.

    No words declines to talk, and `leave` ends the conversation after these. Words that
    start with an act, as in `/promise I'll cook`, are taken as that act.
    """

    question: str
    choice: int | None = None
    blanks: dict[str, str] = {}
    minutes: int = 0
    thought: str = ""
    words: str = ""
    leave: bool = False


class StillHere(Request[None], tag="play.StillHere"):
    """The player is typing: start the idle timeout again."""
