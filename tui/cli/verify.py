from __future__ import annotations

import re
import shlex
from contextlib import closing
from typing import TYPE_CHECKING

import click

from agentlife.tui.cli.options import run_argument
from agentlife.worldmaps.errors import InputError

if TYPE_CHECKING:
    from agentlife.sim.history.journal import Journal
    from agentlife.sim.history.verify import Verification


@click.command("verify")
@run_argument
@click.option("--head", metavar="HASH", help="A head hash that was published earlier.")
@click.option("--mend", is_flag=True, help="Drop the snapshots that are wrong.")
@click.option("--rescue", is_flag=True, help="Save the sound part of a damaged run as a new run.")
def command(run: str, head: str | None, mend: bool, rescue: bool) -> None:
    """Check that a run's history is unchanged, and print its head hash.

    Publish the hash anywhere. Later, --head proves that all that had happened by then is still as
    it was, however far the run has gone on.
    """
    from agentlife.sim.history.database import Database
    from agentlife.sim.history.journal import Journal
    from agentlife.sim.history.verify import drop_snapshots, verify
    from agentlife.sim.runs.lock import RunLock
    from agentlife.sim.runs.registry import find_run

    wanted = "" if head is None else head.strip().lower()
    if head is not None and not re.fullmatch("[0-9a-f]{16,64}", wanted):
        raise InputError(
            "--head takes a hash as `verify` prints it, or its first 16 digits or more."
        )
    folder, name = find_run(run), shlex.quote(run)
    problems = []
    with Journal(Database.salvage(folder)) as journal:
        verdict = verify(journal, wanted)
        if verdict.fault:
            problems.append(f"Event {verdict.events + 1} is the first bad one: {verdict.fault}.")
            if not verdict.tick:
                problems.append("No whole tick is sound, so there is nothing to save.")
            elif rescue:
                click.echo(problems[0], err=True)
                _rescue(journal, verdict)
                return
            else:
                problems.append(
                    f"All before tick {verdict.tick} is sound, and "
                    f"`agentlife-tui verify {name} --rescue` saves it as a new run."
                )
    if ticks := ", ".join(map(str, verdict.bad_snapshots)):
        if mend:
            with closing(RunLock(folder)), Journal.open(folder) as journal:
                drop_snapshots(journal, verdict.bad_snapshots)
            click.echo(f"Dropped the snapshots at these ticks: {ticks}.", err=True)
        else:
            problems.append(
                f"The snapshots at these ticks do not match the events: {ticks}. "
                f"`agentlife-tui verify {name} --mend` drops them, and nothing is lost."
            )
    if wanted and not verdict.found:
        problems.append(
            f"No event has the hash {wanted}: the history was changed or cut short, "
            "or the hash is another run's."
        )
    if problems:
        raise click.ClickException("\n".join(problems))
    sound = verdict.snapshots - len(verdict.bad_snapshots)
    click.echo(f"{verdict.events:,} events and {sound:,} snapshots are sound.")
    if verdict.found:
        click.echo("That hash vouches for all up to event {}, at tick {}.".format(*verdict.found))
    click.echo(f"head {verdict.head}")


def _rescue(journal: Journal, verdict: Verification) -> None:
    from agentlife.sim.history.fork import copy_vectors
    from agentlife.sim.history.rescue import rescue
    from agentlife.sim.runs.branches import short_name
    from agentlife.sim.runs.registry import new_folder

    name = short_name(journal.folder)
    folder = new_folder(f"{name[:32]}-rescued")
    if not rescue(journal, verdict, folder, name):
        click.echo("Its model and feeds were lost: give them again when you resume it.", err=True)
    copy_vectors(journal.folder, folder)
    click.echo(f"{folder.name} holds everything up to tick {verdict.tick - 1}.", err=True)
    click.echo(folder)
