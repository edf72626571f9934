import click

from agentlife.tui.cli.options import run_argument


@click.command("stop")
@run_argument
def command(run: str) -> None:
    """Save a live run and stop it, whoever is attached."""
    import asyncio

    from agentlife.sim.host.launch import stop
    from agentlife.sim.runs.registry import find_run

    was_live = asyncio.run(stop(find_run(run)))
    click.echo(f"{run} is saved and stopped." if was_live else f"{run} was not running.", err=True)
