"""Requests that steer the clock, the view and the run."""

from agentlife.sim.protocol.frames import LogLine, Speed
from agentlife.sim.protocol.request import Request
from agentlife.worldmaps.model import Record


class Pause(Request[bool], tag="control.Pause"):
    """Pause, go on or, with None, toggle. Going on retries after a halt. Result: paused."""

    paused: bool | None = None


class StepTick(Request[None], tag="control.StepTick"):
    """Pause, and advance exactly one tick."""


class NextEvent(Request[None], tag="control.NextEvent"):
    """Run on to the next event that is not bookkeeping, of `agent` or of anyone, and pause."""

    agent: str = ""


class NextConsequence(Request[None], tag="control.NextConsequence"):
    """Run on to the next consequence of the last god command, and pause there."""


class NextBeat(Request[None], tag="control.NextBeat"):
    """Run on to the next beat of any story, and pause there."""


class Direct(Request[bool], tag="control.Direct"):
    """Hurry through routine and slow down for scenes, or stop doing so. Result: whether it does."""


class SetSpeed(Request[Speed], tag="control.SetSpeed"):
    """Set `speed`, or move `by` places along SPEEDS. Result: the new speed."""

    speed: Speed | None = None
    by: int = 0


class Follow(Request[None], tag="control.Follow"):
    """Pace the world so that this agent's thoughts and speech can be read. Empty: nobody.

    `selected` is who the viewer looks at, also when it asks for no such pace.
    """

    agent: str = ""
    selected: str = ""


class Command(Request[tuple[LogLine, ...]], tag="control.Command"):
    """Give a god command, in the present. Result: what it did, already saved."""

    text: str


class Complete(Request[tuple[str, ...]], tag="control.Complete"):
    """Result: the completions of a god command typed so far."""

    line: str


class VerbHelp(Record):
    name: str
    usage: str
    help: str


class ListVerbs(Request[tuple[VerbHelp, ...]], tag="control.ListVerbs"):
    """Result: the god commands."""


class OlderLog(Request[tuple[LogLine, ...]], tag="control.OlderLog"):
    """Result: up to `count` lines before `before` (a seq), oldest first."""

    before: int
    count: int = 200


class ViewTick(Request[int], tag="control.ViewTick"):
    """Show this viewer a past tick or, with None, the present. Result: the tick shown."""

    tick: int | None = None


class Detach(Request[str], tag="control.Detach"):
    """Keep running with no viewer. Result: a line for the user, with what a model will cost."""


class Quit(Request[bool], tag="control.Quit"):
    """Save and leave. Result: whether the run stops, which it does unless others are attached.

    With `everyone`, it stops whoever is attached.
    """

    everyone: bool = False
