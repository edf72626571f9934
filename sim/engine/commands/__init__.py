"""The god-command language: one for the keys, the `:` line, `do`, `--at` and worldmap events."""

from agentlife.sim.engine.commands.completion import complete
from agentlife.sim.engine.commands.interpreter import CommandInterpreter, check_command
from agentlife.sim.engine.commands.verbs import VERBS

__all__ = ["VERBS", "CommandInterpreter", "check_command", "complete"]
