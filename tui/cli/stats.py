from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from agentlife.tui.cli.options import complete_run, json_flag, run_argument
from agentlife.worldmaps.errors import InputError

if TYPE_CHECKING:
    from agentlife.sim.protocol.stats import Statistics

_PLAIN_WIDTH, _WIDEST, _HEIGHT = 108, 160, 18


@click.command("stats")
@run_argument
@click.argument("other", metavar="[RUN]", required=False, shell_complete=complete_run)
@click.option("--agent", multiple=True, metavar="NAME", help="One person; twice for two.")
@click.option("--tick", type=int, metavar="N", help="Count up to this tick.  [default: the last]")
@json_flag
@click.option("--csv", "as_csv", is_flag=True, help="Print one long table as CSV.")
@click.option(
    "--html", is_flag=False, flag_value="-", metavar="[FILE]", help="Write a report with charts."
)
def command(
    run: str,
    other: str | None,
    agent: tuple[str, ...],
    tick: int | None,
    as_json: bool,
    as_csv: bool,
    html: str | None,
) -> None:
    """Show how a run was spent, or two runs or people side by side."""
    if as_json + as_csv + (html == "-") > 1:
        raise InputError("Only one of --json, --csv and --html can be printed. Choose one.")
    if len(agent) > 2:
        raise InputError("Two people fit side by side: give --agent once or twice.")
    sides = _sides([run, other] if other else [run], agent, tick)
    if html:
        _write_html(sides, html)
    if as_json:
        import msgspec

        from agentlife.tui.cli.output import to_json

        click.echo(to_json(msgspec.to_builtins(sides if len(sides) > 1 else sides[0])))
    elif as_csv:
        from agentlife.sim.lab.report.csv_tables import statistics_csv

        click.echo(statistics_csv(sides).encode(), nl=False)
    elif not html:
        _print(sides)


def _sides(runs: list[str], agents: tuple[str, ...], tick: int | None) -> list[Statistics]:
    from agentlife.sim.lab.statistics import statistics
    from agentlife.sim.service.saved import read_run

    sides = []
    for side in range(max(len(runs), len(agents))):
        only = [agents[side % len(agents)]] if agents else []
        with read_run(runs[side % len(runs)]) as journal:
            sides.append(statistics(journal, tick, only))
    return sides


def _write_html(sides: list[Statistics], file: str) -> None:
    from agentlife.sim.lab.report.html_pages import statistics_html
    from agentlife.worldmaps.files import write_text

    path = Path(file).expanduser()
    if file == "-" and not sys.stdout.isatty():
        click.echo(statistics_html(sides).encode())
        return
    if file == "-":
        path = Path(f"{sides[0].run}.html")
    if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} exists and is no HTML file. Choose a name that ends in .html.")
    write_text(path, statistics_html(sides), overwrite=True)
    click.echo(f"Wrote {path}", err=True)


def _print(sides: list[Statistics]) -> None:
    from rich.console import Console
    from rich.text import Text

    from agentlife.sim.lab.report.formatting import span
    from agentlife.tui.drawing.palette import Palette
    from agentlife.tui.drawing.text import to_ascii
    from agentlife.tui.inspectors.stats.pages import PAGES, Pages
    from agentlife.tui.terminal_caps import detect_palette, shows_letters

    console, palette = Console(soft_wrap=True), detect_palette()
    if not console.is_terminal:
        palette = Palette(colours="none", ascii_only=palette.ascii_only)
    width = min(console.width, _WIDEST) if console.is_terminal else _PLAIN_WIDTH
    pages = Pages(sides, palette, width, _HEIGHT)
    lines = [
        Text(f"{side.title}: {side.world}, seed {side.seed}, {span(side)}. Mind: {side.mind}.")
        for side in sides
    ]
    for name in PAGES:
        lines += [Text(), Text(f"── {name} ".ljust(width, "─"), "bold")]
        lines += [*(pages.heading() if len(sides) > 1 else ()), *pages.page(name)]
    for line in lines:
        if palette.ascii_only:
            line.plain = to_ascii(line.plain, shows_letters())
        console.print(line)
