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
    from agentlife.sim.protocol.control import Command
    from agentlife.sim.runs.names import quoted
    from agentlife.tui.cli.requests import ask_run

    text = words[0] if len(words) == 1 else " ".join(quoted(w) if " " in w else w for w in words)
    for line in ask_run(run, Command(text)):
        click.echo(line.text)
