from typing import Any

import click

from agentlife.tui.cli.options import json_flag, run_argument


@click.command("state")
@run_argument
@click.option("--tick", type=int, metavar="N", help="A past tick.  [default: the last]")
@json_flag
def command(run: str, tick: int | None, as_json: bool) -> None:
    """Print where everyone is, and the hash of the world's state."""
    from agentlife.sim.service.saved import read_run, saved_state, state_record
    from agentlife.tui.cli.output import to_json

    with read_run(run) as journal:
        record = state_record(saved_state(journal, tick))
    click.echo(to_json(record, indent=2) if as_json else _text(record))


def _text(record: dict[str, Any]) -> str:
    from agentlife.tui.cli.output import columns
    from agentlife.worldmaps.model import NEEDS

    rows = [("NAME", "PLACE", *(need.upper() for need in NEEDS), "DOING")]
    for agent in record["agents"]:
        doing = agent["doing"] or agent["action"] or ""
        if agent["phase"] in ("walking", "waiting"):
            doing = f"{agent['phase']}, then {doing}"
        rows.append((agent["name"], agent["place"], *map(str, agent["needs"].values()), doing))
    lines = [
        f"{record['world']}  {record['time'].replace('T', ' ')}  tick {record['tick']}",
        f"hash {record['hash']}\n",
        columns(rows),
    ]
    if faults := [thing for thing in record["objects"] if thing["state"] != "ok"]:
        lines += ["", columns([(t["id"], t["place"], t["state"]) for t in faults])]
    return "\n".join(lines)
