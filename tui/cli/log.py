import sys
import time

import click

from agentlife.tui.cli.options import run_argument


@click.command("log")
@run_argument
@click.option("--json", "as_json", is_flag=True, help="Print every event as a line of JSON.")
@click.option("--all", "everything", is_flag=True, help="Include bookkeeping.")
@click.option("--agent", metavar="NAME", help="Only this character's events.")
@click.option("--follow", "-f", is_flag=True, help="Keep printing until the run stops.")
def command(run: str, as_json: bool, everything: bool, agent: str | None, follow: bool) -> None:
    """Print what has happened in a run."""
    from agentlife.sim.history.log import public_record, text_of
    from agentlife.sim.runs.lock import holder
    from agentlife.sim.service.log import ever_named
    from agentlife.sim.service.saved import read_run, saved_state
    from agentlife.sim.world.events import BOOKKEEPING, ActionStarted
    from agentlife.tui.cli.output import to_json

    with read_run(run) as journal:
        state = saved_state(journal)
        agent = ever_named(state, agent)
        seq, more = 0, True
        while more:
            more, until = follow and holder(journal.folder) is not None, journal.tick
            for seq, event in journal.events(seq, until, agent=agent):  # noqa: B020
                if as_json:
                    print(to_json(public_record(seq, event, state.clock)))
                elif everything or event.prominence > BOOKKEEPING:
                    line = f"{state.clock.time(event.tick):%a %d %H:%M}  {text_of(event)}"
                    if isinstance(event, ActionStarted) and event.thought:
                        # The tag says who wrote the thought.
                        mind = "" if event.mind in ("builtin", "picked") else f" [{event.mind}]"
                        line += f"  “{event.thought}”{mind}"
                    print(line)
            sys.stdout.flush()
            if more:
                time.sleep(0.25)
