"""`kinds`: list the kinds of object and what each offers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from agentlife.sim.engine.actions.spec import ActionSpec
    from agentlife.worldmaps.model import Kind, World


@click.command()
@click.argument("name", required=False)
@click.option("--world", metavar="WORLD", help="The kinds, attributes and rules of this world.")
@click.option("--pack", metavar="PACK", help="Print a rule pack.")
@click.option("--example", is_flag=True, help="Print needs, prices and rules to copy from.")
def command(name: str | None, world: str | None, pack: str | None, example: bool) -> None:
    """List the kinds of object, with their effects, prices and conditions.

    Effects are what one use adds to needs that run from 0 to 100. With a NAME, show that kind and
    all that it answers to.
    """
    from agentlife.worldmaps.drafting import rules_example

    if example or pack:
        click.echo(_pack_text(pack) if pack else rules_example(), nl=False)
    else:
        _list(name, world)


def _pack_text(typed: str) -> str:
    from importlib.resources import files

    from agentlife.sim.engine.commands.parser import one_of
    from agentlife.worldmaps.parse.packs import CORE, pack_names

    name = one_of(typed, (CORE, *pack_names()), "rule pack")
    folder = files("agentlife.worldmaps.packs")
    parts = (folder / f"{name}.toml", folder / "incidents" / f"{name}.toml")
    return "\n".join(part.read_text(encoding="utf-8") for part in parts if part.is_file())


def _list(name: str | None, world: str | None) -> None:
    from agentlife.tui.cli.output import columns
    from agentlife.worldmaps.errors import InputError
    from agentlife.worldmaps.loader import load_world
    from agentlife.worldmaps.parse.kinds import kind_names, stock_kinds
    from agentlife.worldmaps.parse.packs import pack_names
    from agentlife.worldmaps.text import clean

    loaded = load_world(world) if world else None
    kinds = loaded.kinds if loaded else stock_kinds()
    if name:
        names = kind_names(kinds)
        if not names.find(name):
            noun = "kind" if world else "stock kind"
            mend = names.suggest(name, "`agentlife-tui kinds` lists them.")
            raise InputError(f'There is no {noun} called "{clean(name, 60)}". {mend}')
        kinds = {name: kinds[names.find(name)]}
    elif loaded:
        kinds = {thing.kind: kinds[thing.kind] for thing in loaded.objects}
    offered = _offered_in(loaded)
    rows = [("KIND", "中文", "SEATS", "NEEDS", "ACTION", "MINUTES", "EFFECT")]
    for kind in kinds.values():
        heading = (kind.name, "".join(kind.aliases[:1]), str(kind.seats), ", ".join(kind.requires))
        for use in list(_uses(offered(kind))) or [("(scenery)", "", "")]:
            rows.append((*heading, *use))
            heading = ("", "", "", "")
    click.echo(columns(rows))
    if name:
        if kinds[name].aliases:
            click.echo(f"\nAlso called: {', '.join(kinds[name].aliases)}")
    elif loaded:
        click.echo("\n".join(_definitions(loaded)))
    else:
        packs = ", ".join(pack_names()) or "none"
        click.echo(f"\nRule packs, for uses = [...]: {packs}. `kinds --pack PACK` prints one.")
        click.echo("`kinds --example` shows how to add needs, prices and rules of your own.")


def _offered_in(world: World | None) -> Callable[[Kind], Iterable[ActionSpec]]:
    from agentlife.sim.engine.context import EngineContext
    from agentlife.sim.engine.rules.plugins import with_declared
    from agentlife.sim.world.events import WorldCreated
    from agentlife.sim.world.reducers import first_state
    from agentlife.worldmaps.model import World
    from agentlife.worldmaps.parse.document import DEFAULT_START

    plugins = [spec for spec in installed_actions() if spec.plugin]
    state = first_state(WorldCreated(with_declared(world or World("", DEFAULT_START), plugins), 0))
    catalog = EngineContext(state, plugins).catalog
    return lambda kind: catalog.offered_by(kind).values()


def _definitions(world: World) -> Iterator[str]:
    from agentlife.tui.cli.output import columns
    from agentlife.worldmaps.model import POINT
    from agentlife.worldmaps.times import format_time_of_day

    if world.attributes:
        rows = [
            (a.name, "need" if a.need else ", ".join(a.of), str(a.start), f"{a.per_hour / POINT:g}")
            for a in world.attributes.values()
        ]
        yield "\n" + columns([("ATTRIBUTE", "OF", "START", "AN HOUR"), *rows])
    rows = []
    for rule in world.rules:
        daily = "" if rule.daily is None else format_time_of_day(rule.daily)
        when = filter(None, (daily, f"every {rule.every} min" * bool(rule.every), *rule.when))
        rows.append((rule.name, ", ".join(rule.of), ", ".join(when), "; ".join(rule.effects)))
    if rows:
        yield "\n" + columns([("RULE", "FOR", "WHEN", "EFFECT"), *rows])
    if world.incidents or world.settings.storyteller != "off":
        yield "\n" + columns([("INCIDENT", "TONE", "WHEN", "CHOICES"), *_incidents(world)])


def _incidents(world: World) -> Iterator[tuple[str, str, str, str]]:
    from agentlife.worldmaps.parse.incidents import stock_incidents
    from agentlife.worldmaps.times import format_datetime

    own = {incident.name: incident for incident in world.incidents}
    known = own | stock_incidents(world.uses, world.language) | own
    follows = {
        sequel: f"after {each.name}"
        for each in reversed(known.values())
        for sequel in (each.then, each.otherwise, *(choice.then for choice in each.choices))
        if sequel != each.name
    }
    for each in known.values():
        drawn = "by chance" if each.weight else "when asked for"
        when = format_datetime(each.at) if each.at else follows.get(each.name, drawn)
        if each.says:
            yield each.name, each.tone, when, ", ".join(choice.name for choice in each.choices)


def installed_actions() -> list[ActionSpec]:
    """The stock actions, and those of every plugin."""
    from agentlife.sim.engine.actions.catalog import builtin_actions
    from agentlife.sim.extend.manager import PluginManager

    with closing(PluginManager(no_web=True)) as plugin_manager:
        return [*builtin_actions(), *plugin_manager.actions()]


def _uses(specs: Iterable[ActionSpec]) -> Iterator[tuple[str, str, str]]:
    """An action's first effect is beside its name, and the rest are in rows below."""
    for spec in specs:
        limits = [f"requires {condition}" for condition in spec.requires]
        limits += ["{} from {} to {}".format(p.name, *p.span) for p in spec.parameters if p.span]
        limits += [f"takes {spec.people} people"] * (spec.people > 1)
        first, *rest = [*filter(None, [_effect(spec.gains)]), *spec.effects, *limits] or [""]
        yield spec.name, str(spec.minutes), first
        yield from (("", "", term) for term in rest)


def _effect(gains: Mapping[str, int]) -> str:
    return ", ".join(f"{need} {gain:+}" for need, gain in gains.items())
