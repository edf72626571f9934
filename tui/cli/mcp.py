from importlib.util import find_spec
from typing import Any

import click

from agentlife.tui.cli.options import complete_target, options_from, run_flags
from agentlife.worldmaps.errors import InputError


@click.command("mcp")
@click.argument("target", metavar="[WORLD|RUN]", required=False, shell_complete=complete_target)
@click.option("--play", "player", metavar="NAME", help="Offer only what this character can do.")
@run_flags
def command(target: str | None, player: str | None, **flags: Any) -> None:
    """Serve the Model Context Protocol on stdio, for an assistant.

    The assistant can look, read the story, interview, step, give god commands and play a
    character. With no WORLD or RUN, it can choose among them all.
    """
    if find_spec("mcp") is None:
        raise InputError("This needs the MCP extra: pip install 'agentlife-tui[mcp]'")
    if player is not None and not (target and player.strip()):
        raise InputError("--play needs a name, and a world or a run: mcp house --play Ada")
    from agentlife.sim.engine.commands.parser import one_of
    from agentlife.sim.runs.target import existing_run
    from agentlife.sim.runs.worldmap import load_target
    from agentlife.sim.service.saved import read_run, saved_state
    from agentlife.tui.mcp.server import make_server

    options = options_from(flags)
    if target:  # the run opens at the first call, but a mistake is best heard of now
        if folder := existing_run(target, options):
            with read_run(folder) as journal:
                names = list(saved_state(journal).agents)
        else:
            names = [character.name for character in load_target(target)[0].characters]
        player = player and one_of(player, names, "character")
    make_server(target, options, player).run()
