from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from agentlife.tui.cli.options import json_flag, run_argument
from agentlife.worldmaps.errors import InputError

if TYPE_CHECKING:
    from agentlife.sim.runs.registry import RunInfo


@click.group("runs", invoke_without_command=True)
@json_flag
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List saved runs, or rename or delete one."""
    if context.invoked_subcommand:
        return
    from agentlife.sim.runs.registry import list_runs
    from agentlife.tui.cli.output import columns, to_json

    runs = list_runs()
    if as_json:
        click.echo(to_json([_record(run) for run in runs], indent=2))
    elif runs:
        heading = ("RUN", "STATUS", "WORLD", "TICK", "TIME", "MIND", "SIZE", "")
        click.echo(columns([heading, *map(_row, runs)]))
    else:
        click.echo("No runs yet. `agentlife-tui` starts one.", err=True)


@command.command()
@run_argument
@click.argument("name")
def rename(run: str, name: str) -> None:
    """Give a stopped run another name."""
    from agentlife.sim.runs.registry import rename_run

    rename_run(run, name)


@command.command()
@run_argument
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def delete(run: str, yes: bool) -> None:
    """Delete a stopped run, with its whole folder. Its forks are not harmed."""
    from agentlife.sim.runs.registry import delete_run, find_run

    folder = find_run(run)
    if not yes:
        if not os.isatty(0):
            raise InputError(f"There is no terminal to ask on. To delete {folder}, add --yes.")
        click.confirm(f"Delete {folder} for good?", abort=True, err=True)
    delete_run(folder)


def _record(run: RunInfo) -> dict[str, object]:
    return vars(run) | {"folder": str(run.folder), "time": run.time and run.time.isoformat()}


def _row(run: RunInfo) -> tuple[str, ...]:
    size = f"{run.size / 1e6:.1f} MB" if run.size >= 1e6 else f"{run.size / 1e3:.0f} kB"
    if run.time is None:
        return run.name, run.status, "", "", "", "", size, run.world
    note = f"fork of {run.parent}" if run.parent else ""
    time = f"{run.time:%a %Y-%m-%d %H:%M}"
    return run.name, run.status, run.world, str(run.tick), time, run.mind, size, note
