import shutil

import click

from agentlife.tui.cli.options import json_flag, run_argument

_WIDEST = 88
_NO_STORYTELLER = """
The storyteller is off in this run, so nothing befalls these people from outside.
To turn it on, give the god command `storyteller lively`."""


@click.command("story")
@run_argument
@click.option("--from", "first", type=int, default=0, metavar="N", help="The first tick.")
@click.option("--tick", type=int, metavar="N", help="A past tick.  [default: the last]")
@json_flag
def command(run: str, first: int, tick: int | None, as_json: bool) -> None:
    """Print a recap: what mattered, and what is still open."""
    from agentlife.sim.service.saved import read_run
    from agentlife.sim.service.story import (
        as_paragraphs,
        has_had_storyteller,
        recap_of,
        story_record,
    )
    from agentlife.tui.cli.output import to_json
    from agentlife.tui.drawing.text import printable, wrap

    with read_run(run) as journal:
        if as_json:
            click.echo(to_json(story_record(journal, first, tick), indent=2))
            return
        told, paced = recap_of(journal, first, tick), has_had_storyteller(journal)
    width = min(_WIDEST, shutil.get_terminal_size().columns)
    blocks = (
        [click.style(printable(title), bold=True), *wrap(printable(text), width)]
        for title, text in as_paragraphs(told)
    )
    click.echo("\n\n".join("\n".join(filter(None, lines)) for lines in blocks))
    if not paced:
        click.echo(_NO_STORYTELLER, err=True)
