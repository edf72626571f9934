"""God commands, help with typing them, and older lines of the log."""

import os
from contextlib import chdir, nullcontext

from agentlife.sim.engine import commands
from agentlife.sim.engine.commands import parser
from agentlife.sim.protocol import control
from agentlife.sim.protocol.frames import LogLine
from agentlife.sim.service.context import Context
from agentlife.sim.service.log import MOST_LINES, lines_between
from agentlife.sim.world.events import Event
from agentlife.worldmaps.text import normalize


def command(context: Context, request: control.Command) -> tuple[LogLine, ...]:
    return context.change(lambda: give(context, request.text))


def complete(context: Context, request: control.Complete) -> tuple[str, ...]:
    return tuple(context.in_world(lambda world: commands.complete(world.state, request.line)))


def list_verbs(context: Context, request: control.ListVerbs) -> tuple[control.VerbHelp, ...]:
    return tuple(control.VerbHelp(verb.name, verb.usage, verb.help) for verb in commands.VERBS)


def older_log(context: Context, request: control.OlderLog) -> tuple[LogLine, ...]:
    count = max(0, min(request.count, MOST_LINES))
    return tuple(lines_between(context.run.journal, 0, request.before - 1, count))


def verb_and_rest(text: str) -> tuple[str, str | None]:
    typed = parser.split(text[:1000])
    return normalize(parser.text_of(typed[:1])), parser.text_of(typed[1:]) if typed[1:] else None


def give(context: Context, text: str) -> list[Event]:
    """A command may name a file, which is then where the terminal that gave it would look."""
    elsewhere = verb_and_rest(text)[0] == "add" and os.path.isdir(context.folder)
    with chdir(context.folder) if elsewhere else nullcontext():
        return context.run.simulation.command(text)
