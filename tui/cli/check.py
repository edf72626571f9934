"""`check`: draw a worldmap and report every problem in it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from agentlife.tui.cli.options import complete_target

if TYPE_CHECKING:
    from agentlife.worldmaps.check.problems import Problem
    from agentlife.worldmaps.model import World


@click.command()
@click.argument("world", shell_complete=complete_target)
@click.option("-q", "--quiet", is_flag=True, help="Report problems only.")
@click.option("--people", is_flag=True, help="Show how each persona is read, in place of the plan.")
@click.option("--json", "as_json", is_flag=True, help="With --people, print JSON.")
@click.option(
    "--embeddings", metavar="MODEL|lexical", help="With --people, read with this embedder."
)
def command(world: str, quiet: bool, people: bool, as_json: bool, embeddings: str | None) -> None:
    """Draw a world's plan, and report every problem in it.

    Exits with 2 if there is an error. A world with only warnings runs.
    """
    from rich.cells import cell_len

    from agentlife.sim.engine.commands import check_command
    from agentlife.tui.cli.output import columns
    from agentlife.worldmaps.check import summary
    from agentlife.worldmaps.loader import inspect_world

    if (as_json or embeddings) and not people:
        raise click.UsageError("--json and --embeddings go with --people.")
    quiet |= people
    report = inspect_world(world, check_command=check_command)
    if report.world and (report.world.plan or report.world.places) and not quiet:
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
    if report.world:
        warnings += _unknown_actions(report.world) + _unknown_plugins(report.world)
    for warning in warnings:
        click.echo(f"{report.source}{', ' if warning.line else ': '}{warning}", err=True)
    sound = report.sound_world()
    if people:
        from agentlife.tui.cli.check_people import show_people

        show_people(sound, embeddings, as_json=as_json)
    if not quiet:
        click.echo("It runs, with the warnings above." if warnings else "No problems.")
        if report.world and not report.world.uses:
            from agentlife.worldmaps.parse.packs import pack_names

            packs = ", ".join(f'"{name}"' for name in pack_names())
            click.echo(f"It has no rule packs. For more at stake, add uses = [{packs}].", err=True)


def _unknown_plugins(world: World) -> list[Problem]:
    if not world.plugins:
        return []
    from importlib.metadata import entry_points

    from agentlife.sim.extend.manager import GROUP
    from agentlife.worldmaps.check.problems import Problems
    from agentlife.worldmaps.names import Names
    from agentlife.worldmaps.text import normalize

    installed = sorted(normalize(entry.name) for entry in entry_points(group=GROUP))
    problems = Problems()
    for name in (name for name in world.plugins if name not in installed):
        fix = Names("plugin", installed).suggest(name)
        problems.warn((), f'`plugins`: no plugin called "{name}" is installed.', fix)
    return problems.located()


def _unknown_actions(world: World) -> list[Problem]:
    from agentlife.sim.engine.actions.catalog import builtin_actions
    from agentlife.tui.cli.kinds import installed_actions
    from agentlife.worldmaps.parse.procedures import unknown_actions

    # Plugins are slow to load, so they are asked only about names that are not stock ones.
    if not unknown_actions(world, [spec.name for spec in builtin_actions()]):
        return []
    return unknown_actions(world, [spec.name for spec in installed_actions()])
