"""`doctor`: checks the model, the embedder, the terminal and every outside source."""

from __future__ import annotations

import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import cache, partial
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal

import click

from agentlife.tui.cli.options import complete_target, json_flag, options_from

if TYPE_CHECKING:
    from agentlife.sim.minds.llm.settings import ModelSettings
    from agentlife.sim.runs.settings import Settings
    from agentlife.worldmaps.model import Feed, World

_COLUMNS, _LINES = 80, 24
_TROUBLES = {
    "offline": "no network",
    "outage": "outage",
    "blocked": "block page",
    "expired": "expired login",
    "limited": "rate limit",
}


@dataclass(frozen=True)
class Diagnosis:
    """A `note` is worth knowing, and does not stop anything from working."""

    part: str
    result: Literal["pass", "note", "FAIL"]
    detail: str
    remedy: str = ""


@click.command("doctor")
@click.argument("world", required=False, shell_complete=complete_target)
@click.option("--model", "name", metavar="NAME", help="Check this model, not the configured one.")
@click.option("--api-base", metavar="URL", help="The server that has the model.")
@click.option("--model-role", "role", metavar="auto|write|pick", help="Check it in this role.")
@click.option("--embeddings", metavar="MODEL|lexical", help="Check this embedder.")
@click.option("--feed", multiple=True, metavar="URL_OR_FILE", help="Check this feed; repeatable.")
@click.option("--no-web/--web", default=None, help="Plugins contact nothing beyond this machine.")
@json_flag
def command(world: str | None, as_json: bool, **flags: Any) -> None:
    """Check the model, embedder, terminal and sources.

    Each model is asked to plan a character's day, or to pick a move. With WORLD, the character is
    from there, and the embedder and the feeds are those of its language. Exits with 1 if anything
    fails.
    """
    from agentlife.sim.runs.folders import config_file
    from agentlife.sim.runs.settings import load_settings
    from agentlife.sim.runs.worldmap import load_target
    from agentlife.tui.cli.output import to_json

    settings = load_settings(options_from(defaultdict(lambda: None, flags | {"at": ()})))
    loaded = load_target(world)[0] if world else None
    language, feeds = (loaded.language, loaded.feeds) if loaded else ("en", ())
    config = config_file()
    findings = []
    for finding in chain(
        [Diagnosis("config", "pass", f"{config}{'' if config.exists() else ' (none yet)'}")],
        _terminal(),
        _models(settings.model, loaded),
        _embedder(settings.embeddings, language),
        _sources(settings, language, feeds),
    ):
        findings.append(finding)
        if not as_json:
            _show(finding)
    if as_json:
        click.echo(to_json([asdict(finding) for finding in findings], 2))
    if any(finding.result == "FAIL" for finding in findings):
        raise click.exceptions.Exit(1)


def _show(finding: Diagnosis) -> None:
    colour = {"pass": "green", "note": "yellow", "FAIL": "red"}[finding.result]
    result = click.style(finding.result, fg=colour)
    lines = [f"{result}  {finding.part:<9} {finding.detail}"]
    if finding.remedy:
        lines.append(f"{'':16}{finding.remedy}")
    click.echo("\n".join(lines), color=False if "NO_COLOR" in os.environ else None)


def _terminal() -> Iterator[Diagnosis]:
    from rich.console import Console

    from agentlife.tui.terminal_caps import detect_palette

    part, name = "terminal", os.environ.get("TERM", "")
    if not (sys.stdin.isatty() and (sys.stdout.isatty() or sys.stderr.isatty())):
        remedy = "Over SSH, use `ssh -t`. With no screen, use `agentlife-tui run`."
        yield Diagnosis(part, "note", "This is not a terminal.", remedy)
        return
    if name in ("", "dumb", "unknown"):
        remedy = "Set TERM, usually to xterm-256color."
        yield Diagnosis(
            part, "FAIL", f"TERM is {name or 'not set'}: it cannot be drawn on.", remedy
        )
        return
    columns, lines = shutil.get_terminal_size()
    system = None if "NO_COLOR" in os.environ else Console(force_terminal=True).color_system
    colours = {"truecolor": "true colour", "256": "256 colours", None: "no colour (NO_COLOR)"}
    yield Diagnosis(part, "pass", f"{name}, {columns}x{lines}, {colours.get(system, '16 colours')}")
    if columns < _COLUMNS or lines < _LINES:
        yield Diagnosis(
            part, "note", "The window is small.", f"Make it {_COLUMNS}x{_LINES} or more."
        )
    if system == "standard":
        remedy = "Try TERM=xterm-256color, or tmux-256color inside tmux."
        yield Diagnosis(
            part, "note", "With 16 colours, characters are harder to tell apart.", remedy
        )
    if detect_palette().ascii_only:
        remedy = "Set LC_ALL=C.UTF-8 for lines, shading and Chinese."
        yield Diagnosis(part, "note", "The locale is not UTF-8, so the screen is ASCII.", remedy)


def _models(settings: ModelSettings, world: World | None) -> Iterator[Diagnosis]:
    if not settings.label:
        remedy = "To use a language model, give --model NAME or press M on the screen."
        yield Diagnosis("model", "pass", "None is chosen, so the built-in mind runs.", remedy)
        return
    from agentlife.sim.minds.llm.gateway import Gateway
    from agentlife.sim.runs.model_check import check_model, first_questions
    from agentlife.sim.runs.open import DEFAULT_WORLD
    from agentlife.sim.runs.settings import sized
    from agentlife.sim.runs.worldmap import load_target

    world = world if world and world.characters else load_target(DEFAULT_WORLD)[0]
    settings = sized(settings)
    gateway, questions = Gateway(settings), cache(partial(first_questions, world))
    for endpoint in {(each.name, each.api_base): each for each in settings.endpoints()}.values():
        verdict = check_model(settings, endpoint, questions(endpoint.role == "pick"))
        passed: Literal["pass", "note"] = "note" if verdict.flawed else "pass"
        yield Diagnosis(
            "model", passed if verdict.usable else "FAIL", verdict.detail, verdict.remedy
        )
    for warning in gateway.cautions():
        yield Diagnosis("model", "note", warning)
    yield Diagnosis("cost", "pass", f"For one character, {gateway.estimate(1, world.language)}")


def _embedder(name: str | None, language: str) -> Iterator[Diagnosis]:
    from agentlife.sim.memory.embedding_model import EmbedderUnavailable
    from agentlife.sim.memory.embeddings import LEXICAL, open_embeddings

    with closing(open_embeddings(name, language)) as embedder:
        if embedder.name != LEXICAL and sys.stderr.isatty():
            click.echo("Loading the embedder; the first time, it is downloaded...", err=True)
        try:
            dimensions = embedder.vectors(["a cup of tea"]).shape[1]
        except EmbedderUnavailable as error:
            remedy = "Check the name and the network, or use --embeddings lexical."
            yield Diagnosis("embedder", "FAIL", str(error), remedy)
        else:
            yield Diagnosis("embedder", "pass", f"{embedder.name}, {dimensions} dimensions")


def _sources(settings: Settings, language: str, feeds: tuple[Feed, ...]) -> Iterator[Diagnosis]:
    from agentlife.sim.extend.manager import PluginManager
    from agentlife.sim.runs.folders import config_file

    plugin_manager = PluginManager(
        settings=settings.plugins,
        language=language,
        feeds=feeds,
        user_feeds=settings.feeds,
        no_web=settings.no_web,
        config_dir=config_file().parent,
    )
    with closing(plugin_manager):
        for status in plugin_manager.check():
            state = _TROUBLES.get(status.state, status.state)
            detail = f"{status.source}: {state}" + (f". {status.detail}" if status.detail else "")
            passed: Literal["pass", "note"] = "pass" if status.state == "ok" else "note"
            yield Diagnosis(status.plugin, passed if status.ok else "FAIL", detail)
