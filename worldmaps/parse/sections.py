"""The smaller sections of a worldmap: items, occasions, events, feeds and settings."""

import ipaddress
from datetime import datetime, timedelta
from typing import get_args
from urllib.parse import urlsplit

from agentlife.worldmaps.model import Feed, Item, Occasion, Pace, TimedCommand, WorldSettings
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.table_reader import Table

_LOCAL_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


def read_items(tables: list[Table], people: Names, places: Names) -> tuple[Item, ...]:
    names, items = Names("item"), []
    for table in tables:
        hidden_by = table.reference("hidden_by", people)
        item = Item(
            name=_unique_name(table, names),
            description=table.text("description"),
            holder=table.reference("holder", people),
            place=table.reference("place", places),
            hidden=table.flag("hidden", bool(hidden_by)),
            hidden_by=hidden_by,
        )
        if "holder" not in table:
            table.require("place")
        items.append(item)
        table.finish()
    return tuple(items)


def read_occasions(
    tables: list[Table], first: datetime, people: Names, places: Names
) -> tuple[Occasion, ...]:
    names, occasions = Names("occasion"), []
    for table in tables:
        table.require("host", "place", "start")
        name, start = _unique_name(table, names), table.moment("start", first)
        end = table.moment("end", start or first, first)
        if start and end and end <= start:
            table.error("end", f'"{name}" ends before it has begun.', "Give it a later `end`.")
        elif end and end <= first:
            table.warn("end", f'"{name}" is over before the world starts.', "Check its date.")
        start = start or first
        host, place = table.reference("host", people), table.reference("place", places)
        end = end or start + timedelta(hours=2)
        occasions.append(Occasion(name, host, place, start, end, table.text("description")))
        table.finish()
    return tuple(occasions)


def _unique_name(table: Table, names: Names) -> str:
    table.require("name")
    if names.find(name := table.name()):
        table.error("name", f'Two {names.noun}s are called "{name}".', "Rename one of them.")
    names.add(name)
    return name


def read_event(table: Table, first: datetime) -> TimedCommand:
    table.require("at", "do")
    event = TimedCommand(table.moment("at", first) or first, table.text("do"))
    if event.at < first:
        table.warn("at", "This event is due before the world starts.", "Check its date.")
    table.finish()
    return event


def read_feed(table: Table) -> Feed:
    table.require("url")
    feed = Feed(table.text("url"), table.name(), table.name("topic"))
    if feed.url and not _looks_public(feed.url):
        mend = "Give a private address or a file with --feed."
        table.error("url", "A worldmap's feed must be a public http(s) address.", mend)
    table.finish()
    return feed


def _looks_public(url: str) -> bool:
    """What can be told without a look-up. The HTTP client checks the address it connects to."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    host = (parts.hostname or "").rstrip(".")
    if parts.scheme not in ("http", "https"):
        return False
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host[-1].isdigit() and not host.endswith(_LOCAL_ENDINGS)


def read_settings(table: Table, usual: WorldSettings | None = None) -> WorldSettings:
    usual = usual or WorldSettings()
    rules = WorldSettings(
        tick_seconds=table.integer("tick_seconds", usual.tick_seconds, 1, 600),
        sight=table.integer("sight", usual.sight, 1, 100),
        earshot=table.integer("earshot", usual.earshot, 1, 100),
        recency_weight=table.percent("recency_weight", usual.recency_weight, 100),
        importance_weight=table.percent("importance_weight", usual.importance_weight, 100),
        relevance_weight=table.percent("relevance_weight", usual.relevance_weight, 100),
        reflection_threshold=table.integer(
            "reflection_threshold", usual.reflection_threshold, 1, 1_000_000
        ),
        talk_frequency=table.percent("talk_frequency", usual.talk_frequency, 100),
        talk_lines=table.integer("talk_lines", usual.talk_lines, 1, 100),
        storyteller=table.choice("storyteller", get_args(Pace), usual.storyteller),
    )
    table.finish()
    return rules
