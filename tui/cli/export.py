from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agentlife.tui.cli.options import run_argument
from agentlife.worldmaps.atomic_write import replace_file
from agentlife.worldmaps.errors import InputError

if TYPE_CHECKING:
    from agentlife.sim.history.export.chronicle import Chronicle
    from agentlife.sim.history.journal import Journal
    from agentlife.sim.minds.llm.settings import ModelSettings
    from agentlife.worldmaps.casts.card import Card

_FORMATS = {
    **dict.fromkeys(("md", "markdown", "txt"), "md"),
    **dict.fromkeys(("html", "htm"), "html"),
    **dict.fromkeys(("jsonl", "ndjson"), "jsonl"),
    **dict.fromkeys(("card", "json"), "card"),
    **dict.fromkeys(("card-v2", "v2"), "card-v2"),
    "story": "story",
    "png": "png",
    "csv": "csv",
}


@click.command("export")
@run_argument
@click.option(
    "--format",
    "form",
    metavar="md|html|story|jsonl|csv|card|card-v2|png",
    help="[default: by FILE, or md]",
)
@click.option("--out", "-o", type=click.Path(dir_okay=False), metavar="FILE", help="Not to stdout.")
@click.option("--agent", metavar="NAME", help="Whose card, or only this character's part.")
@click.option("--from", "first", type=int, default=0, metavar="N", help="The first tick.")
@click.option("--tick", type=int, metavar="N", help="The last tick.")
@click.option("--plain", is_flag=True, help="Do not have the model retell or polish it.")
@click.option("--model", "name", metavar="NAME", help="Who retells it.  [default: the run's model]")
@click.option("--api-base", metavar="URL", help="The server that has the model.")
@click.option("--budget", metavar="CAP", help="The run's cap, which covers the retelling too.")
def command(
    run: str,
    form: str | None,
    out: str | None,
    agent: str | None,
    first: int,
    tick: int | None,
    plain: bool,
    **model: str | None,
) -> None:
    """Write a run as a chronicle, an illustrated story, a table of events or a character card.

    \b
    agentlife-tui export house-1 --format story -o story.html
    agentlife-tui export house-1 -o chronicle.html
    agentlife-tui export house-1 -o events.csv
    agentlife-tui export house-1 --format card --agent Ada -o ada.json
    agentlife-tui export house-1 --format card-v2 --agent Ada -o ada.v2.json
    """
    from agentlife.sim.runs.registry import find_run
    from agentlife.sim.service.log import ever_named
    from agentlife.sim.service.saved import read_run, saved_state

    form, folder = _format_of(form, out), find_run(run)
    if out and not Path(out).absolute().parent.is_dir():
        raise InputError(f"Cannot write {out}: there is no folder {Path(out).parent}.")
    if out and Path(out).resolve().parent == folder and Path(out).name.startswith("journal."):
        raise InputError(f"{out} is the run's own journal. Choose another file.")
    with read_run(folder) as journal:
        state = saved_state(journal, tick)
        if not 0 <= first <= state.tick:
            raise InputError(f"--from must be between 0 and {state.tick}.")
        everyone, agent = state.departed | state.agents, ever_named(state, agent)
        changes = {key: value for key, value in model.items() if value is not None}
        lines: Iterable[str | bytes]
        if form == "story":
            from agentlife.sim.service.story import recap_of
            from agentlife.sim.story.page import story_page
            from agentlife.sim.story.polish import polish

            told = better = recap_of(journal, first, state.tick, agent=agent or "")
            reteller = None if plain else _reteller(journal, changes)
            if reteller:
                with _asking(journal, reteller, len(told.passages)) as complete:
                    better = polish(told, everyone, complete)
            lines = [
                story_page(journal, better, reteller.name if reteller and better != told else "")
            ]
        elif form in ("card", "card-v2", "png"):
            from agentlife.sim.history.export.card import card_of

            if agent is None and len(everyone) != 1:
                raise InputError(f"Whose card? Add --agent with one of: {', '.join(everyone)}.")
            lines = [_card_file(card_of(journal, state, agent or next(iter(everyone))), form)]
        elif form in ("jsonl", "csv"):
            from agentlife.sim.history.export.event_formats import csv_lines, json_lines
            from agentlife.sim.history.log import public_record

            events = journal.events(journal.seq_at(first - 1), state.tick, agent=agent)
            records = (public_record(seq, event, state.clock) for seq, event in events)
            lines = (csv_lines if form == "csv" else json_lines)(records)
        else:
            from agentlife.sim.history.export.chronicle import chronicle_of
            from agentlife.sim.history.export.chronicle_formats import html, markdown

            chronicle = chronicle_of(journal, first, state.tick, agent)
            if reteller := None if plain else _reteller(journal, changes):
                _retell(chronicle, journal, reteller)
            lines = [(html if form == "html" else markdown)(chronicle)]
        _write(lines, out)


def _format_of(form: str | None, out: str | None) -> str:
    name = form or Path(out or "").suffix.removeprefix(".") or "md"
    if name.lower() not in _FORMATS:
        raise InputError(
            f'There is no format "{name}". '
            "Choose md, html, story, jsonl, csv, card, card-v2 or png."
        )
    return _FORMATS[name.lower()]


def _card_file(card: Card, form: str) -> str | bytes:
    from agentlife.worldmaps.casts.card import write_card
    from agentlife.worldmaps.casts.character_card import write_character_card
    from agentlife.worldmaps.casts.containers import to_png

    if form == "card":
        return write_card(card)
    text = write_character_card(card)
    return to_png(text.encode(), card.character.name) if form == "png" else text


def _reteller(journal: Journal, changes: dict[str, Any]) -> ModelSettings | None:
    stored = journal.get("setup", {}).get("model", {})
    if not (stored.get("name") or changes):
        return None

    from agentlife.sim.runs.settings import changed_model, load_settings

    model = changed_model(load_settings().model.resuming(stored), changes)
    wanted = "name" in changes or model.endpoint("text").role != "pick"
    return model if model.name and wanted else None


@contextmanager
def _asking(
    journal: Journal, model: ModelSettings, calls: int
) -> Iterator[Callable[[str, str], str]]:
    from agentlife.sim.history.journal import Journal
    from agentlife.sim.minds.llm.gateway import Gateway
    from agentlife.sim.minds.protocol import Halted

    click.echo(f"{model.name} retells it in {calls} calls; --plain does without.", err=True)
    # Replies are kept with the run, so the same export costs nothing the second time.
    with (
        Journal.open(journal.folder) as writable,
        closing(Gateway(model, writable.exchanges)) as gateway,
    ):
        try:
            yield lambda prompt, system: gateway.text(prompt, system=system)
        except Halted as halt:
            raise click.ClickException(f"{halt}\n--plain exports it with no model.") from None


def _retell(chronicle: Chronicle, journal: Journal, model: ModelSettings) -> None:
    from agentlife.sim.history.export.retell import requests_for, retell

    calls = len(requests_for(chronicle))
    with _asking(journal, model, calls) as complete:
        replies = retell(chronicle, complete, model.concurrency)
        with click.progressbar(replies, calls, file=sys.stderr) as progress:
            retold = sum(progress)
    if left := sum(len(hour.scenes) for hour in chronicle.hours) - retold:
        click.echo(f"{left} scenes stay as recorded: the model's replies left them out.", err=True)
    if retold:
        chronicle.credits.append(chronicle.words.say("credit.retold", model=model.name))


def _write(lines: Iterable[str | bytes], out: str | None) -> None:
    """Always UTF-8. A file is replaced only once the whole of the new one is written."""
    data = (line.encode() if isinstance(line, str) else line for line in lines)
    if out in (None, "-"):
        sys.stdout.buffer.writelines(data)
        sys.stdout.buffer.flush()
        return
    try:
        replace_file(Path(out), data)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    click.echo(f"Wrote {out}.", err=True)
