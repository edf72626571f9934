from typing import Any

import click

from agentlife.tui.cli.options import complete_target, options_from, run_flags
from agentlife.worldmaps.errors import InputError

_MOST_DAYS = 3650


@click.command("run")
@click.argument("target", metavar="WORLD|RUN", shell_complete=complete_target)
@click.option("--days", type=float, metavar="N", help="Simulated days to run.  [default: 1]")
@click.option("--hours", type=float, metavar="N", help="Simulated hours to run.")
@run_flags
def command(target: str, days: float | None, hours: float | None, **flags: Any) -> None:
    """Run a world, or more of a run, with no screen and at full speed.

    It prints the run's folder. Meanwhile you can attach to it, or give it commands with `do`.
    """
    lengths = [86_400 * (days or 0), 3600 * (hours or 0)]
    seconds = 86_400 if days is None and hours is None else sum(lengths)
    if not all(0 <= length <= _MOST_DAYS * 86_400 for length in lengths):
        raise InputError(f"--days and --hours must come to between 0 and {_MOST_DAYS} days.")
    from agentlife.tui.cli.headless import run_headless

    run_headless(target, options_from(flags), round(seconds))
