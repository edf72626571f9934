from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from agentlife.tui.cli.options import json_flag, run_argument

if TYPE_CHECKING:
    from agentlife.sim.world.state import State


@click.command("state")
@run_argument
@click.option("--tick", type=int, metavar="N", help="A past tick.  [default: the last]")
@json_flag
def command(run: str, tick: int | None, as_json: bool) -> None:
    """Print where everyone is, and the hash of the world's state."""
    from agentlife.sim.history.journal import Journal
    from agentlife.sim.history.replay import state_at
    from agentlife.sim.runs.registry import find_run
    from agentlife.tui.cli.output import to_json

    with Journal.open(find_run(run), readonly=True) as journal:
        record = _record(state_at(journal, journal.tick if tick is None else tick))
    click.echo(to_json(record, indent=2) if as_json else _text(record))


def _record(state: State) -> dict[str, Any]:
    from agentlife.sim.protocol.frame_builder import frame_of
    from agentlife.sim.world.state import state_hash

    frame = frame_of(state)
    return {
        "world": state.name,
        "tick": state.tick,
        "time": frame.time.isoformat(),
        "hash": state_hash(state),
        "agents": [
            {
                "name": agent.name,
                "place": agent.place,
                "needs": agent.needs,
                "action": agent.action or None,
                "phase": agent.phase,
                "doing": agent.doing,
                "thought": agent.thought,
                "tile": agent.tile,
            }
            for agent in frame.agents.values()
        ],
        "objects": [
            {"id": thing.id, "kind": thing.kind, "place": thing.place, "state": thing.state}
            for thing in state.objects.values()
        ],
    }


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
