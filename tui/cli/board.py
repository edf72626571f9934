import click

from agentlife.tui.cli.options import json_flag, run_argument


class _ReadsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, "--help", "-h"):
            args = ["read", *args]
        return super().parse_args(ctx, args)


@click.group("board", cls=_ReadsByDefault)
def command() -> None:
    """Read agents' posts, comment on them, and approve real ones.

    \b
    agentlife-tui board house-1
    agentlife-tui board comment house-1 3 "Have you tried more salt?"
    agentlife-tui board approve 1
    """


@command.command()
@run_argument
@json_flag
def read(run: str, as_json: bool) -> None:
    """Print a run's board, newest thread first."""
    import msgspec

    from agentlife.sim.service.board import threads
    from agentlife.sim.service.saved import read_run, saved_state
    from agentlife.tui.cli.output import to_json

    with read_run(run) as journal:
        state = saved_state(journal)
    entries = threads(state.board, state.clock)
    if as_json:
        click.echo(to_json(msgspec.to_builtins(entries), indent=2))
        return
    if not entries:
        click.echo("Nobody has posted yet.", err=True)
    for entry in entries:
        gap, indent = "\n" * (not entry.depth and entry != entries[0]), "  " * min(entry.depth, 6)
        time = entry.time[:16].replace("T", " ")
        click.echo(f"{gap}{indent}#{entry.id} {entry.author or 'you'}, {time}: {entry.text}")


@command.command()
@run_argument
@click.argument("post", type=int)
@click.argument("words", metavar='"TEXT"', nargs=-1, required=True)
@click.pass_context
def comment(context: click.Context, run: str, post: int, words: tuple[str, ...]) -> None:
    """Comment on a post, in a run that is live or stopped."""
    from agentlife.sim.service.board import comment_command
    from agentlife.tui.cli.do import command as do

    context.invoke(do, run=run, words=(comment_command(post, " ".join(words)),))


@command.command()
@json_flag
def outbox(as_json: bool) -> None:
    """List the posts for real accounts, and how far each has got."""
    from agentlife.sim.extend.outbox import Outbox
    from agentlife.tui.cli.output import columns, to_json

    fields = ("id", "account", "stage", "text", "detail")
    rows = [[getattr(post, field) for field in fields] for post in Outbox().posts()]
    if as_json:
        click.echo(to_json([dict(zip(fields, row, strict=True)) for row in rows], indent=2))
    elif rows:
        click.echo(columns([[f.upper() for f in fields], *([*map(str, row)] for row in rows)]))
    else:
        click.echo("The outbox is empty.", err=True)


@command.command()
@click.argument("number", type=int)
def approve(number: int) -> None:
    """Let a post in the outbox go to its real account."""
    from agentlife.sim.extend.manager import PluginManager
    from agentlife.sim.extend.outbox import Outbox
    from agentlife.sim.runs.settings import load_settings

    settings = load_settings()
    plugin_manager = PluginManager(
        settings=settings.plugins, no_web=settings.no_web, may_post=True, only=("social",)
    )
    Outbox().decide(number, approve=True)
    plugin_manager.poll_once(60)
    post = next(post for post in Outbox().posts() if post.id == number)
    if post.stage == "sent":
        click.echo(f"Sent to {post.account}.")
    elif post.stage == "queued":
        off = (
            s.detail
            for s in plugin_manager.statuses()
            if (s.source, s.state) == (post.account, "off")
        )
        why = post.detail or next(off, "the rate limit holds it back")
        click.echo(f"Approved, but not sent yet: {why}. A live run sends it when it can.")
    else:
        outcome = "It may or may not have been posted" if post.stage == "unsure" else "Not posted"
        raise click.ClickException(f"{outcome}, and it will not be tried again: {post.detail}")


@command.command()
@click.argument("number", type=int)
def reject(number: int) -> None:
    """Keep a post in the outbox from ever being sent."""
    from agentlife.sim.extend.outbox import Outbox

    Outbox().decide(number, approve=False)
    click.echo(f"Post {number} will not be sent.")
