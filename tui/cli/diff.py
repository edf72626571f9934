from __future__ import annotations

import shutil
from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from agentlife.tui.cli.options import complete_run, json_flag

if TYPE_CHECKING:
    from agentlife.sim.protocol.compare import Difference
    from agentlife.sim.world.clock import Clock

_TOPIC_WIDTH = 12


@click.command("diff")
@click.argument("left", metavar="RUN", shell_complete=complete_run)
@click.argument("right", metavar="RUN", shell_complete=complete_run)
@click.option("--tick", type=int, metavar="N", help="[default: the last that both have reached]")
@json_flag
def command(left: str, right: str, tick: int | None, as_json: bool) -> None:
    """Show where two runs first part, and what changed for each character."""
    from agentlife.sim.runs.branches import clock_of, short_name
    from agentlife.sim.service.diff import difference_at, difference_record
    from agentlife.sim.service.saved import read_run
    from agentlife.tui.cli.output import to_json

    with read_run(left) as one, read_run(right) as other:
        difference, clock = difference_at(one, other, tick), clock_of(one)
        names = short_name(one.folder), short_name(other.folder)
        if tick is None and one.tick != other.tick:
            behind = names[one.tick > other.tick]
            click.echo(
                f"{behind} has run only to tick {difference.tick}, so this is up to there.",
                err=True,
            )
        if clock != clock_of(other):
            click.echo(f"The two keep different clocks. Times are those of {names[0]}.", err=True)
        if as_json:
            click.echo(to_json(difference_record(one, other, difference), indent=2))
        else:
            click.echo(_text(difference, names, clock))


def _text(difference: Difference, names: tuple[str, str], clock: Clock) -> str:
    from agentlife.tui.drawing.text import pad, wrap
    from agentlife.tui.inspectors.compare import pages

    now = f"tick {difference.tick}, {pages.moment(clock, difference.tick)}"
    if difference.parting is None:
        return f"{names[0]} and {names[1]} are the same, event for event, up to {now}."
    width = max(20, (min(shutil.get_terminal_size((120, 0)).columns, 160) - _TOPIC_WIDTH - 4) // 2)
    lines = [f"They first part at tick {difference.parting.tick}. This is how they stand at {now}."]

    def add(row: pages.Contrast) -> None:
        cells = zip_longest(
            [row.topic], wrap(row.left, width), wrap(row.right, width), fillvalue=""
        )
        lines.extend(
            f"  {t:<{_TOPIC_WIDTH - 2}}{pad(a, width)} │ {b}".rstrip() for t, a, b in cells
        )

    lines.append("")
    for row in (pages.Contrast("", *names), *pages.world_contrasts(difference, clock)):
        add(row)
    for agent in difference.agents:
        lines += ["", f"{agent.name}: {pages.summary(agent, clock)}"]
        for row in pages.agent_contrasts(agent, clock):
            add(row)
    return "\n".join(lines)
