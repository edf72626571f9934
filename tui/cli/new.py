"""`new`: write a starter worldmap, or have a model draft one."""

import shlex
from contextlib import closing
from pathlib import Path

import click

from agentlife.worldmaps.errors import InputError


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--describe", metavar="TEXT", help="Have the model draft the world that this tells of."
)
@click.option("--model", "name", metavar="NAME", help="A litellm model name, for --describe.")
@click.option("--api-base", metavar="URL", help="The server that has the model.")
@click.option("--budget", metavar="CAP", help="Like '$1' or '50k tokens'.")
@click.option("--force", is_flag=True, help="Replace the file.")
def command(file: Path, describe: str | None, force: bool, **model: str | None) -> None:
    """Write a short, commented worldmap to start from."""
    from agentlife.worldmaps.drafting import starter
    from agentlife.worldmaps.files import refuse_existing, write_text

    if describe is None and any(model.values()):
        raise InputError('A model drafts a world only with --describe "what it is like".')
    if not force:
        refuse_existing(file)
    text, trouble = (starter(), "") if describe is None else _drafted(describe, model)
    if text:
        write_text(file, text, overwrite=force)
    shown = shlex.quote(str(file))
    if trouble:
        kept = f"\nThe best draft is in {file}; `agentlife-tui check {shown}` says what to mend."
        raise click.ClickException(trouble + (kept if text else ""))
    click.echo(f"Wrote {file}. Edit it, then:")
    click.echo(f"  agentlife-tui check {shown}\n  agentlife-tui {shown}")


def _drafted(description: str, flags: dict[str, str | None]) -> tuple[str, str]:
    """The best draft, and why it falls short if it does."""
    from agentlife.sim.engine.commands import check_command
    from agentlife.sim.minds.llm.gateway import Gateway
    from agentlife.sim.minds.protocol import Halted
    from agentlife.sim.runs.options import Options
    from agentlife.sim.runs.settings import load_settings
    from agentlife.worldmaps.drafting import ATTEMPTS, Attempt, draft_world
    from agentlife.worldmaps.text import clean

    if not (description := clean(description)):
        raise InputError('--describe needs some words, like "a lighthouse with two keepers".')
    model = load_settings(Options(model={k: v for k, v in flags.items() if v is not None})).model
    if not model.name:
        raise InputError("--describe needs a model. Give --model, or set one in the config file.")
    attempts: list[Attempt] = []
    trouble = f"After {ATTEMPTS} drafts the world still has problems."
    with closing(Gateway(model)) as gateway:

        def ask(system: str, prompt: str) -> str:
            return gateway.text(prompt, system=system, max_tokens=4000)

        click.echo(f"Asking {model.name} for a draft…", err=True)
        try:
            for attempt in draft_world(description, ask, check_command):
                attempts.append(attempt)
                found = f"problems: {len(attempt.errors)}, warnings: {len(attempt.warnings)}"
                click.echo(f"Draft {len(attempts)}: {found}.", err=True)
        except Halted as halt:
            trouble = str(halt)
        click.echo(gateway.meter().brief, err=True)
    if not attempts:
        return "", trouble
    best = min(reversed(attempts), key=lambda attempt: (len(attempt.errors), len(attempt.warnings)))
    return best.text, trouble if best.errors else ""
