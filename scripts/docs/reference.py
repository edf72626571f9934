"""Writes docs/keys.md and docs/commands.md from the code: `python scripts/docs/reference.py`."""

import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from textual.binding import Binding

from agentlife.sim.engine.commands import VERBS
from agentlife.tui.cli.main import SECTIONS, main
from agentlife.tui.keys import GROUPS, VIEWS, key_name, view_class
from agentlife.tui.screens.base import shown
from agentlife.tui.screens.open import OpenScreen

DOCS = Path(__file__).resolve().parents[2] / "docs"
_NOTICE = "<!-- Written by scripts/docs/reference.py: change the code, then run that. -->"
_WHEN = {
    "Look cursor": "After `x`, and in god mode.",
    "God mode": "After `g`. Each key gives a [god command](commands.md#god-commands).",
    "Log": "After `e`.",
    "Roster": "After `a`.",
    "Your turn": "While you play a character who has to choose.",
    "Typing": "On the `:` line, and wherever else the main screen asks for words.",
}


def _table(heads: tuple[str, str], rows: Iterable[tuple[str, str]]) -> str:
    lines = [" | ".join(cell.replace("|", "\\|") for cell in row) for row in (heads, *rows)]
    return "\n".join(f"| {line} |" for line in (lines[0], "--- | ---", *lines[1:]))


def _code(names: Iterable[str]) -> str:
    return " ".join(f"`{name}`" for name in names)


def _keys() -> Iterator[str]:
    yield "# Keys"
    yield _NOTICE
    yield (
        "`?` shows the keys of the mode or screen you are in, and `ctrl+p` searches them. "
        "[The screen](screen.md) explains what you see."
    )
    for group in sorted(GROUPS, key=lambda group: "watch" not in group.modes):
        yield f"## {group.title}"
        if group.title in _WHEN:
            yield _WHEN[group.title]
        rows = [(_code(map(key_name, key.keys.split())), key.help) for key in group.keys]
        yield _table(("Key", "Does"), rows)
    yield "## Other screens"
    yield "On each, `?` is help and `esc` goes back."
    for view in (OpenScreen, *map(view_class, VIEWS)):
        rows = [
            (_code([shown(binding)]), binding.tooltip or binding.description)
            for binding in Binding.make_bindings(vars(view).get("BINDINGS", ()))
            if binding.show or binding.tooltip
        ]
        rows += [("`tab`", "Select the next person")] * view.PER_AGENT
        if rows:
            yield f"### {view.HEADING}"
            yield _table(("Key", "Does"), rows)


def _command(path: str, command: click.Command, parent: click.Context) -> Iterator[str]:
    context = click.Context(command, parent)
    pieces = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    yield f"### `{' '.join(filter(None, ['agentlife-tui', path, *pieces]))}`"
    for paragraph in inspect.cleandoc(command.help or "").partition("\f")[0].split("\n\n"):
        verbatim = paragraph.startswith("\b")
        yield f"```{paragraph[1:]}\n```" if verbatim else " ".join(paragraph.split())
    options = (each for each in command.params if isinstance(each, click.Option))
    records = filter(None, (option.get_help_record(context) for option in options))
    if rows := [(_code([flags]), " ".join(words.split())) for flags, words in records]:
        yield _table(("Option", "Does"), rows)
    if isinstance(command, click.Group):
        for name, part in command.commands.items():
            yield from _command(f"{path} {name}", part, context)


def _commands() -> Iterator[str]:
    context = click.Context(main)
    yield "# Commands"
    yield _NOTICE
    yield (
        "`WORLD` is a bundled name or a file, and `RUN` is a run's name or folder. The exit status "
        "is 0 on success, 2 for bad input and 1 otherwise."
    )
    yield "## Watch a world"
    yield from _command("", main.get_command(context, "watch"), context)
    for title, names in SECTIONS.items():
        yield f"## {title}"
        for name in names:
            yield from _command(name, main.get_command(context, name), context)
    yield "## God commands"
    yield (
        "The `:` line, `do`, `--at` and a worldmap's `[[events]]` all take these. An object is "
        "named by kind, name or id, with `in PLACE` or its owner where there are several: "
        "`break stove in cafe`, `remove Ada's bed`. The look cursor shows a tile's `X,Y`. `TIME` "
        "is `HH:MM`, for its next occurrence, or `YYYY-MM-DD HH:MM`."
    )
    yield _table(("Command", "Does"), [(_code([verb.usage]), verb.help) for verb in VERBS])


def pages() -> dict[Path, str]:
    parts = {"keys.md": _keys(), "commands.md": _commands()}
    return {DOCS / name: "\n\n".join(blocks) + "\n" for name, blocks in parts.items()}


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
