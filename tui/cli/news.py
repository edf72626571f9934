from pathlib import Path

import click

from agentlife.tui.cli.options import json_flag
from agentlife.worldmaps.errors import InputError

_PATIENCE = 100


@click.command("news")
@click.argument("world", required=False)
@click.option("--feed", multiple=True, metavar="URL_OR_FILE", help="A feed to read; repeatable.")
@click.option("--language", metavar="en|zh", help="Whose default feeds.  [default: the world's]")
@click.option(
    "--import",
    "opml",
    type=click.Path(path_type=Path),
    metavar="FILE.opml",
    help="Add a feed reader's export to your feeds.",
)
@click.option("--no-web/--web", default=None, help="Contact nothing beyond this machine.")
@json_flag
def command(
    world: str | None,
    feed: tuple[str, ...],
    language: str | None,
    opml: Path | None,
    no_web: bool | None,
    as_json: bool,
) -> None:
    """List the headlines that agents would be offered.

    With WORLD, its feeds and language count too. How each feed is doing goes to stderr.
    """
    if opml:
        _import(opml)
        return
    from agentlife.plugins.news.actions import News
    from agentlife.sim.extend.manager import PluginManager
    from agentlife.sim.runs.folders import config_file
    from agentlife.sim.runs.options import Options
    from agentlife.sim.runs.settings import load_settings
    from agentlife.sim.text.languages import LANGUAGES
    from agentlife.tui.cli.output import to_json
    from agentlife.worldmaps.loader import load_world

    if language not in (None, *LANGUAGES):
        raise InputError(f"--language must be {' or '.join(LANGUAGES)}, not {language}.")
    settings = load_settings(Options(feeds=feed, no_web=no_web))
    loaded = load_world(world) if world else None
    plugin_manager = PluginManager(
        settings=settings.plugins,
        language=language or (loaded.language if loaded else "en"),
        feeds=loaded.feeds if loaded else (),
        user_feeds=settings.feeds,
        no_web=settings.no_web,
        config_dir=config_file().parent,
        only=("news",),
    )
    plugin_manager.poll_once(_PATIENCE)
    news = plugin_manager.plugin("news")
    if not isinstance(news, News):
        raise InputError(
            plugin_manager.problems().get("news", "The config turns the news plugin off.")
        )
    items = news.items()
    if as_json:
        records = [
            {"title": item.title, "summary": item.summary, "url": item.url, "source": item.source}
            for item in items
        ]
        click.echo(to_json(records, indent=2))
    else:
        for item in items:
            lines = (f"{item.title} ({item.source})", item.summary, item.url)
            click.echo("\n  ".join(filter(None, lines)))
    statuses = [status for status in plugin_manager.statuses() if status.plugin == "news"]
    for status in statuses:
        click.echo(f"{status.source}: {status.state}, {status.detail}", err=True)
    for notice in plugin_manager.notices():
        click.echo(notice, err=True)
    # A named file that is no feed is the user's to mend; a source that is down is nobody's.
    if feed and not items and all(map(_is_file, feed)) and not any(s.ok for s in statuses):
        raise click.exceptions.Exit(2)


def _is_file(typed: str) -> bool:
    return Path(typed).is_file() and not typed.lower().endswith(".opml")


def _import(opml: Path) -> None:
    from agentlife.plugins.news.opml import IMPORTED, as_opml, read_opml
    from agentlife.plugins.news.sources import MOST_FEEDS
    from agentlife.sim.runs.folders import config_file
    from agentlife.worldmaps.atomic_write import replace_file

    file = config_file().parent / IMPORTED
    if not (found := read_opml(opml, lambda note: click.echo(f"{opml}: {note}", err=True))):
        raise InputError(f"{opml} lists no feeds: no <outline> has an xmlUrl.")
    feeds = {feed.url: feed for feed in (read_opml(file) if file.exists() else ())}
    new = [feed for feed in found if feed.url not in feeds]
    if len(feeds) + len(new) > MOST_FEEDS:
        raise InputError(
            f"That would make {len(feeds) + len(new)} feeds; the limit is {MOST_FEEDS}."
        )
    file.parent.mkdir(parents=True, exist_ok=True)
    replace_file(file, as_opml([*feeds.values(), *new]).encode())
    for feed in new:
        click.echo("  ".join(filter(None, (feed.name, feed.topic and f"[{feed.topic}]", feed.url))))
    click.echo(f"Added {len(new)} of {len(found)} feeds to {file}.", err=True)
