"""The command that sets the storyteller's pace."""

from typing import cast, get_args

from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.parser import CommandArgs, CommandPlan
from agentlife.sim.engine.storyteller.repertoire import say
from agentlife.sim.world import events as e
from agentlife.worldmaps.model import Pace


def set_pace(order: CommandArgs) -> CommandPlan:
    ctx = order.ctx
    pace = cast(Pace, w.one_of(w.required(order.words, "The pace"), get_args(Pace), "pace"))

    def act() -> None:
        ctx.emit(e.StorytellerSet(pace))

    return CommandPlan(say(ctx, pace), act)
