"""Arguments and flags that several commands share."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from agentlife.worldmaps.errors import InputError

if TYPE_CHECKING:
    from agentlife.sim.runs.options import Options

Command = TypeVar("Command", bound=Callable[..., Any])

_MODEL_KEYS = (
    "name", "api_base", "budget", "depth", "concurrency", "serves", "role", "temperature",
)  # fmt: skip


def complete_run(context: click.Context, parameter: object, typed: str) -> list[CompletionItem]:
    from agentlife.sim.runs.registry import run_folders

    names = [CompletionItem(name, help="run") for name in run_folders() if name.startswith(typed)]
    return names or [CompletionItem(typed, "dir")]


def complete_target(context: click.Context, parameter: object, typed: str) -> list[CompletionItem]:
    from agentlife.sim.runs.registry import bundled_names, run_folders

    kinds = dict.fromkeys(bundled_names(), "world") | dict.fromkeys(run_folders(), "run")
    names = [CompletionItem(n, help=kind) for n, kind in kinds.items() if n.startswith(typed)]
    return names or [CompletionItem(typed, "file")]


run_argument = click.argument("run", shell_complete=complete_run)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

_RUN_FLAGS = (
    click.option(
        "--seed", type=int, metavar="N", help="The same seed gives the same run.  [default: 0]"
    ),
    click.option("--run-dir", type=click.Path(), metavar="DIR", help="The new run's own folder."),
    click.option("--model", "name", metavar="NAME", help="A litellm model name, or `builtin`."),
    click.option("--api-base", metavar="URL", help="The server that has the model."),
    click.option("--budget", metavar="CAP", help="Like '$5', '500k tokens' or 'unlimited'."),
    click.option("--depth", type=int, metavar="1-3", help="Richer context, more frequent thought."),
    click.option("--concurrency", type=int, metavar="N", help="Model calls at once."),
    click.option(
        "--model-for",
        "serves",
        metavar="everyone|followed|story",
        help="Whom the model thinks for.",
    ),
    click.option(
        "--model-role",
        "role",
        metavar="auto|write|pick",
        help="Whether the model writes, or only picks a move.",
    ),
    click.option("--temperature", type=float, metavar="0-2", help="The model's temperature."),
    click.option("--model-seed", type=int, metavar="N", help="The model's own seed."),
    click.option("--prompts", type=click.Path(), metavar="DIR", help="Your own prompt wording."),
    click.option(
        "--mind",
        multiple=True,
        metavar="[NAME=]MIND",
        help="A mind of your own, for one character or all; repeatable.",
    ),
    click.option("--embeddings", metavar="MODEL|lexical", help="`lexical` needs no download."),
    click.option("--feed", multiple=True, metavar="URL_OR_FILE", help="A news feed; repeatable."),
    click.option(
        "--at", multiple=True, metavar='"TIME COMMAND"', help="A timed god command; repeatable."
    ),
    click.option(
        "--no-web/--web", default=None, help="Plugins contact nothing beyond this machine."
    ),
)


def run_flags(command: Command) -> Command:
    for flag in reversed(_RUN_FLAGS):
        command = flag(command)
    return command


def options_from(flags: dict[str, Any]) -> Options:
    from agentlife.sim.runs.options import Options

    if abs(flags["seed"] or 0) >= 2**63:
        raise InputError("--seed can have up to 18 digits.")
    embeddings = embedder_named(flags["embeddings"])
    prompts = flags.get("prompts")
    model = {key: flags.get(key) for key in _MODEL_KEYS}
    model |= {"seed": flags.get("model_seed"), "prompts": prompts and os.path.abspath(prompts)}
    return Options(
        seed=flags["seed"],
        run_dir=flags["run_dir"],
        model={key: value for key, value in model.items() if value is not None},
        embeddings=embeddings,
        feeds=tuple(os.path.abspath(f) if os.path.isfile(f) else f for f in flags["feed"]),
        at=flags["at"],
        no_web=flags["no_web"],
        paused=flags.get("paused", False),
        speed=flags.get("speed"),
        minds=dict(map(mind_for, flags.get("mind", ()))),
    )


def mind_for(flag: str) -> tuple[str, str]:
    from agentlife.sim.minds.outside.loading import anchored

    name, _, mind = flag.partition("=") if "=" in flag else ("*", "", flag)
    return name.strip(), anchored(mind)


def embedder_named(name: str | None) -> str | None:
    """A model's folder is kept in full, since the run may be resumed from elsewhere."""
    return os.path.abspath(name) if name and name != "lexical" and os.path.isdir(name) else name
