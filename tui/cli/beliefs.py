from typing import Any

import click

from agentlife.tui.cli.options import json_flag, run_argument

_TRUTH = {True: "true", False: "false", None: "neither true nor false, or not known"}


@click.command("beliefs")
@run_argument
@click.option("--tick", type=int, metavar="N", help="A past tick.  [default: the last]")
@json_flag
def command(run: str, tick: int | None, as_json: bool) -> None:
    """Print each claim, whether it is true, and who believes it."""
    from agentlife.sim.service.beliefs import standings
    from agentlife.sim.service.saved import plain, read_run, saved_state
    from agentlife.tui.cli.output import to_json

    with read_run(run) as journal:
        claims = plain(standings(saved_state(journal, tick)))
    text = "\n\n".join(map(_text, claims)) or "This world has no claims, and no news is about."
    click.echo(to_json(claims, indent=2) if as_json else text)


def _text(claim: dict[str, Any]) -> str:
    marks = [_TRUTH[claim["true"]], *(mark for mark in ("secret", "news") if claim[mark])]
    marks += [f"a version of {claim['version_of']}"] * bool(claim["version_of"])
    lines = [f"{claim['id']}: {claim['text']} ({', '.join(marks)})"]
    for side in ("believe", "doubt", "reject"):
        if names := [_holder(name, claim["beliefs"][name]) for name in claim[side]]:
            lines.append(f"  {side:<8} {', '.join(names)}")
    for name, belief in claim["beliefs"].items():
        lines += [f"  {name} has learned only this: {' '.join(belief['only'])}"] * bool(
            belief["only"]
        )
    return "\n".join(lines)


def _holder(name: str, belief: dict[str, Any]) -> str:
    source = f"from {belief['teller']}" if belief["teller"] else belief["source"].partition(":")[0]
    return f"{name} ({belief['strength']}, {source})"
