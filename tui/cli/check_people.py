"""`check --people`: how each persona is read, so that its author can correct it."""

import shutil
import textwrap
from contextlib import closing
from typing import Any

import click

from agentlife.sim.memory.embedding_model import EmbedderUnavailable
from agentlife.sim.memory.embeddings import LEXICAL, open_embeddings
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.settings import load_settings
from agentlife.sim.service.people import describe, read_people
from agentlife.tui.cli.output import say, to_json
from agentlife.worldmaps.model import World
from agentlife.worldmaps.times import WEEKDAYS

_INDENT = 18


def show_people(world: World, embeddings: str | None, *, as_json: bool) -> None:
    wanted = load_settings(Options(embeddings=embeddings)).embeddings
    with closing(open_embeddings(wanted, world.language)) as embedder:
        try:
            embedder.wait()
        except EmbedderUnavailable as error:
            say(f"{error} The personas are read with lexical embeddings instead.")
            embedder = open_embeddings(LEXICAL)
        people = [describe(agent) for agent in read_people(world, embedder).values()]
    if as_json:
        click.echo(to_json(people, indent=2))
        return
    click.echo("\n\n".join(map(_person, people)))
    click.echo(
        f"\nThe built-in mind read these with {embedder.name.rpartition('/')[2]} embeddings."
        " A language model reads them itself, unless it only picks.\n"
        "To correct a line, reword the persona or give the key: pronouns, species, stage, manner,"
        " traits, likes, dislikes, timetable or ties."
    )


def _person(person: dict[str, Any]) -> str:
    facts = (
        f"{person[key]}{' (assumed)' * (key in person['assumed'] and key != 'species')}"
        for key in ("pronouns", "species", "stage")
    )
    rows = {
        "traits": [", ".join(f"{name} {amount:+}" for name, amount in person["traits"].items())],
        "manner": [person["manner"]],
        "likes": ["; ".join(person["likes"])],
        "dislikes": ["; ".join(person["dislikes"])],
        "timetable": list(map(_commitment, person["timetable"])),
        "ties": [", ".join(f"{t['name']} ({t['kind']}, {t['liking']:+})" for t in person["ties"])],
        "not understood": person["not_understood"],
    }
    width = max(40, shutil.get_terminal_size().columns)
    lines = (
        textwrap.fill(
            text,
            width,
            initial_indent=f"  {'' if n else label}".ljust(_INDENT),
            subsequent_indent=" " * (_INDENT + 2),
        )
        for label, texts in rows.items()
        for n, text in enumerate(filter(None, texts))
    )
    return "\n".join((f"{person['name']}: {', '.join(facts)}", *lines))


def _commitment(entry: dict[str, Any]) -> str:
    named = {WEEKDAYS: "daily", WEEKDAYS[:5]: "weekdays", WEEKDAYS[5:]: "weekends"}
    hours = "-".join(entry[key] for key in ("start", "end") if key in entry)
    parts = (
        named.get(tuple(entry["days"]), " ".join(entry["days"])),
        ("about " * entry.get("loose", False) if "start" in entry else "until " * bool(hours))
        + hours,
        f"for {entry['minutes']} min" if "minutes" in entry else "",
        f"{entry['kind']}: {entry['what']}" if "what" in entry else entry["kind"],
        f"@ {entry['place']}" if "place" in entry else "",
        "(off the map)" * entry.get("away", False),
    )
    return " ".join(filter(None, parts))
