"""Writes docs/keys.md and docs/commands.md from the code: `python scripts/docs/reference.py`."""

import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from textual.binding import Binding

from agentlife.sim.engine.commands import VERBS
from agentlife.tui.cli.main import SECTIONS, main
from agentlife.tui.inspectors.base import InspectorScreen
from agentlife.tui.inspectors.scrubbing import ScrubbingScreen
from agentlife.tui.inspectors.timeline.branches import BranchesScreen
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
_SHARED_KEYS = {
    InspectorScreen: "Any screen with a list and its detail",
    ScrubbingScreen: "Moving through time, in Timeline and Compare",
}
_JSON = ("`--json`", "Print JSON.")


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
    yield (
        "On each, `?` is help and `esc` goes back. On one that shows a person, `tab` selects the "
        "next. The digits choose the tabs that the heading names."
    )
    views = (OpenScreen, *map(view_class, VIEWS), BranchesScreen)
    for view in (*_SHARED_KEYS, *views):
        keys: dict[str, dict[str, None]] = {}
        for binding in Binding.make_bindings(vars(view).get("BINDINGS", ())):
            if binding.show or binding.tooltip:
                keys.setdefault(binding.tooltip or binding.description, {})[shown(binding)] = None
        if keys:
            yield f"### {_SHARED_KEYS.get(view) or view.HEADING}"
            yield _table(("Key", "Does"), [(_code(names), does) for does, names in keys.items()])


def _options(command: click.Command, parent: click.Context) -> list[tuple[str, str]]:
    context = click.Context(command, parent)
    options = (each for each in command.params if isinstance(each, click.Option))
    records = filter(None, (option.get_help_record(context) for option in options))
    return [(_code([flags]), " ".join(words.split())) for flags, words in records]


def _command(
    path: str, command: click.Command, parent: click.Context, shared: list[tuple[str, str]]
) -> Iterator[str]:
    context = click.Context(command, parent)
    pieces = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    rows = _options(command, parent)
    if _JSON in rows:
        rows.remove(_JSON)
        pieces.append("[--json]")
    yield f"### `{' '.join(filter(None, ['agentlife-tui', path, *pieces]))}`"
    for paragraph in inspect.cleandoc(command.help or "").partition("\f")[0].split("\n\n"):
        verbatim = paragraph.startswith("\b")
        yield f"```{paragraph[1:]}\n```" if verbatim else " ".join(paragraph.split())
    if set(shared) <= set(rows):
        rows = [row for row in rows if row not in shared]
        yield "It also takes the [options of a run](#options-of-a-run)."
    if rows:
        yield _table(("Option", "Does"), rows)
    if isinstance(command, click.Group):
        for name, part in command.commands.items():
            yield from _command(f"{path} {name}", part, context, shared)


def _commands() -> Iterator[str]:
    context = click.Context(main)
    yield "# Commands"
    yield _NOTICE
    yield "`WORLD` is a bundled name or a file, and `RUN` is a run's name or folder."
    watch, run = (main.get_command(context, name) for name in ("watch", "run"))
    shared = [row for row in _options(watch, context) if row in _options(run, context)]
    yield "## Watch a world"
    yield from _command("", watch, context, shared)
    yield "### Options of a run"
    yield _table(("Option", "Does"), shared)
    for title, names in SECTIONS.items():
        yield f"## {title}"
        for name in names:
            yield from _command(name, main.get_command(context, name), context, shared)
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
