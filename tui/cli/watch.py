"""What `agentlife-tui` does when it is given no command."""

import os
import sys
from contextlib import closing, suppress
from difflib import get_close_matches
from typing import Any

import click

from agentlife.sim.host.spawn import quick_imports, spawn_host
from agentlife.tui.cli.options import complete_target, options_from, run_flags
from agentlife.worldmaps.errors import InputError


class _Watch(click.Command):
    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: Any,
    ) -> click.Context:
        # Its own name is never typed, so it goes by the program's.
        name = parent.command_path if parent else info_name
        return super().make_context(name, args, help_option_names=["-h", "--help"], **extra)


def _speed(context: click.Context, parameter: click.Parameter, typed: str | None) -> str | None:
    if typed is None:
        return None
    from agentlife.sim.protocol.frames import SPEEDS

    return click.Choice(SPEEDS).convert(typed.rstrip("x×"), parameter, context)


@click.command("watch", cls=_Watch, context_settings={"allow_extra_args": True})
@click.argument("target", metavar="[WORLD|RUN]", required=False, shell_complete=complete_target)
@click.option("--paused", is_flag=True, help="Start paused.")
@click.option(
    "--speed", metavar="SPEED", callback=_speed, help="From `real` by 1 (usual) to `full`."
)
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII alone.")
@run_flags
@click.pass_context
def command(context: click.Context, /, target: str | None, ascii_only: bool, **flags: Any) -> None:
    """Start a world, or attach to or resume a run."""
    if target and context.args:
        raise InputError(_misplaced(target, context.args[0]))
    if not (os.isatty(0) and os.isatty(1)) or os.environ.get("TERM") == "dumb":
        from agentlife.sim.runs.target import existing_run
        from agentlife.sim.runs.worldmap import load_target

        if target and not existing_run(target, options_from(flags)):
            load_target(target)  # a mistake in the argument is the more useful thing to hear of
        raise InputError(
            "The screen needs a terminal, and there is none here (over SSH, try `ssh -t`). "
            f"To run with no screen: agentlife-tui run {target or 'studio'} --days 1"
        )
    # The host starts up while the screen's modules are imported.
    process = spawn_host()
    with quick_imports():
        from agentlife.sim.host.launch import Opening

        opening = Opening(target, options_from(flags), process)
        from agentlife.tui.app import run_app
    with closing(opening):
        farewell = run_app(opening, ascii_only=ascii_only)
    if farewell:
        with suppress(OSError):
            print(farewell, file=sys.stderr)


def _misplaced(first: str, second: str) -> str:
    from agentlife.tui.cli.main import COMMANDS

    if first in COMMANDS:
        return f"The command comes first, and flags after it: agentlife-tui {first} {second} ..."
    if near := get_close_matches(first, COMMANDS, 1):
        return f"There is no command `{first}`. Did you mean `{near[0]}`?"
    return f"Give one world or run, not both `{first}` and `{second}`. --help lists the commands."
