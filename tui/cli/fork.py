import shlex

import click

from agentlife.tui.cli.options import run_argument


@click.command("fork")
@run_argument
@click.option("--tick", type=int, metavar="N", help="Where to branch.  [default: the last tick]")
@click.option("--run-dir", type=click.Path(), metavar="DIR", help="The fork's own folder.")
@click.option("--tree", is_flag=True, help="Fork nothing, and show the run's branches.")
def command(run: str, tick: int | None, run_dir: str | None, tree: bool) -> None:
    """Branch a run from any tick. The run itself stays as it is.

    It prints the fork's folder. Change something in the fork with `do`, carry it on with `run`,
    and see what came of it with `diff`.
    """
    from agentlife.sim.runs.branches import clock_of, family_of, fork_run
    from agentlife.sim.service.saved import read_run
    from agentlife.tui.cli.output import columns
    from agentlife.tui.inspectors.compare.pages import branch_cells

    with read_run(run) as parent:
        clock = clock_of(parent)
        if tree:
            click.echo(columns([branch_cells(each, clock) for each in family_of(parent.folder)]))
            return
        tick = parent.tick if tick is None else tick
        forked = fork_run(parent, tick, run_dir)
    lines = [f"{forked.name} starts from tick {tick}, {clock.time(tick):%a %Y-%m-%d %H:%M}."]
    if forked.cap_note:
        lines.append(forked.cap_note)
    if forked.replays:
        drop = f'agentlife-tui do {shlex.quote(forked.name)} "cancel WORDS"'
        lines += [f"It will replay these; `{drop}` drops one:"]
        lines += [f"  {replay}" for replay in forked.replays]
    click.echo("\n".join(lines), err=True)
    click.echo(forked.folder)
