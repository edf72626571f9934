import click

from agentlife.tui.cli.options import json_flag, run_argument
from agentlife.worldmaps.errors import InputError


@click.command("ask")
@run_argument
@click.argument("words", metavar='NAME|--all "QUESTION"', nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="Ask everyone.")
@click.option("--tick", type=int, metavar="N", help="Ask them as they were at this tick.")
@click.option("--scale", metavar="1-5", help="Ask for a whole number in this range.")
@click.option("--choices", metavar="A,B", help="Ask for one of these.")
@click.option("--about", metavar="NAME", help="The claim or attribute that is being measured.")
@json_flag
def command(
    run: str,
    words: tuple[str, ...],
    everyone: bool,
    tick: int | None,
    scale: str | None,
    choices: str | None,
    about: str | None,
    as_json: bool,
) -> None:
    """Interview one character, or all. It leaves no trace on them."""
    if len(words) != (1 if everyone else 2):
        raise InputError('Give a name or --all, then the question in quotes: ask RUN Noor "Why?"')
    import msgspec

    from agentlife.sim.minds.registry import RESERVED, mind_info
    from agentlife.sim.protocol.asking import AskAround
    from agentlife.sim.world.answer_form import read_form
    from agentlife.tui.cli.output import to_json
    from agentlife.tui.cli.requests import ask_run

    form = read_form(scale, choices, about or "")
    request = AskAround(words[-1], None if everyone else words[0], tick, form)
    responses = ask_run(run, request, interview=True)
    if as_json:
        click.echo(to_json(msgspec.to_builtins(responses), indent=2))
        return
    for response in responses:
        value = f" [{'?' if response.value is None else response.value}]" if form else ""
        click.echo(f"{response.name}{value}: {response.answer}")
    if any(response.mind in ("builtin", "fallback") for response in responses):
        names = [response.name for response in responses if response.mind == "fallback"]
        whose = f" for {', '.join(names)}, as a fallback" if names else ""
        click.echo(f"(Answered by the built-in mind{whose}.)", err=True)
    for mind in sorted({response.mind for response in responses}.difference(RESERVED)):
        names = [response.name for response in responses if response.mind == mind]
        click.echo(f"(Answered by {mind_info(mind).label} for {', '.join(names)}.)", err=True)
