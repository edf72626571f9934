import re
import shlex
from contextlib import closing

import click

from agentlife.tui.cli.options import run_argument
from agentlife.worldmaps.errors import InputError


@click.command("verify")
@run_argument
@click.option("--head", metavar="HASH", help="A head hash that was published earlier.")
@click.option("--mend", is_flag=True, help="Drop the snapshots that are wrong.")
def command(run: str, head: str | None, mend: bool) -> None:
    """Check that a run's history is unchanged, and print its head hash.

    Publish the hash anywhere. Later, --head proves that all that had happened by then is still as
    it was, however far the run has gone on.
    """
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
    with Journal.open(folder, readonly=True) as journal:
        verdict = verify(journal, wanted)
    problems = []
    if verdict.fault:
        problems.append(f"Event {verdict.events + 1} is the first bad one: {verdict.fault}.")
        if verdict.tick:
            rescue = f"agentlife-tui fork {name} --tick {verdict.tick - 1}"
            problems.append(f"All before tick {verdict.tick} is sound, and `{rescue}` saves it.")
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
