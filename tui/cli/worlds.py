"""`worlds`: list the bundled worlds."""

import click


@click.command()
@click.option("--show", metavar="NAME", help="Print that world's file, to copy and edit.")
def command(show: str | None) -> None:
    """List the bundled worlds."""
    from agentlife.tui.cli.output import columns
    from agentlife.worldmaps.files import read_text
    from agentlife.worldmaps.loader import bundled_summaries, find_world

    if show:
        click.echo(read_text(find_world(show)), nl=False)
    else:
        click.echo(columns(bundled_summaries()))
