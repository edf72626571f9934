"""`check`: draw a worldmap and report every problem in it."""

import click

from agentlife.tui.cli.options import complete_target


@click.command()
@click.argument("world", shell_complete=complete_target)
@click.option("-q", "--quiet", is_flag=True, help="Report problems only.")
def command(world: str, quiet: bool) -> None:
    """Draw a world's plan, and report every problem in it.

    Exits with 2 if there is an error. A world with only warnings runs.
    """
    from rich.cells import cell_len

    from agentlife.sim.engine.god import check_command
    from agentlife.tui.cli.output import columns
    from agentlife.worldmaps import summary
    from agentlife.worldmaps.loader import inspect_world

    report = inspect_world(world, check_command=check_command)
    if report.world and not quiet:
        rows = summary.glyph_rows(report.world, report.rows)
        sections = (
            summary.census(report.world),
            summary.ruled(rows, cell_len),
            columns(summary.object_table(report.world, rows)),
            columns(summary.place_table(report.world)),
            "\n".join(f"import: {note}" for note in report.notes),
        )
        click.echo("\n\n".join(filter(None, sections)) + "\n")
    warnings = [problem for problem in report.problems if problem.warning]
    for warning in warnings:
        click.echo(f"{report.source}{', ' if warning.line else ': '}{warning}", err=True)
    report.sound_world()
    if not quiet:
        click.echo("It runs, with the warnings above." if warnings else "No problems.")
