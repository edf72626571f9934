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
        record = state_record(saved_state(journal, tick), journal)
    click.echo(to_json(record, indent=2) if as_json else _text(record))


def _text(record: dict[str, Any]) -> str:
    from agentlife.tui.cli.output import columns

    levels = {
        agent["name"]: agent["needs"] | {"mood": agent["mood"]} | agent["attributes"]
        for agent in record["agents"]
    }
    names = list(dict.fromkeys(name for own in levels.values() for name in own))
    rows = [("NAME", "PLACE", *map(str.upper, names), "DOING")]
    for agent in record["agents"]:
        doing = agent["doing"] or agent["action"] or ""
        if agent["phase"] in ("walking", "waiting"):
            doing = f"{agent['phase']}, then {doing}"
        own = (str(levels[agent["name"]].get(name, "")) for name in names)
        rows.append((agent["name"], agent["place"], *own, doing))
    lines = [
        f"{record['world']}  {record['time'].replace('T', ' ')}  tick {record['tick']}",
        f"hash {record['hash']}\n",
        columns(rows),
    ]
    if record["attributes"]:
        lines += ["", f"world: {_listed(record['attributes'])}"]
    if things := [t for t in record["objects"] if t["state"] != "ok" or t["attributes"]]:
        rows = [(t["id"], t["place"], t["state"], _listed(t["attributes"])) for t in things]
        lines += ["", columns(rows)]
    return "\n".join(lines)


def _listed(values: dict[str, int]) -> str:
    return ", ".join(f"{name} {value}" for name, value in values.items())
