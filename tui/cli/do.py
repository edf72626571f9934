import click

from agentlife.tui.cli.options import run_argument


@click.command("do")
@run_argument
@click.argument("words", metavar='"COMMAND"', nargs=-1, required=True)
def command(run: str, words: tuple[str, ...]) -> None:
    """Give a god command to a run, live or stopped.

    \b
    agentlife-tui do house-1 "break stove"
    agentlife-tui do house-1 'whisper Noor "you miss your sister"'
    """
    import asyncio

    from agentlife.sim.host.launch import ask_host
    from agentlife.sim.protocol.control import Command
    from agentlife.sim.runs.names import quoted
    from agentlife.sim.runs.registry import find_run

    folder = find_run(run)
    text = words[0] if len(words) == 1 else " ".join(quoted(w) if " " in w else w for w in words)
    if (lines := asyncio.run(ask_host(folder, Command(text)))) is not None:
        done = [line.text for line in lines]
    else:
        from agentlife.sim.runs.open import open_run

        with open_run(folder, held=True) as opened:
            done = [event.text for event in opened.simulation.command(text) if event.text]
    for line in done:
        click.echo(line)
