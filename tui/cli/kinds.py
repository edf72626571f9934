"""`kinds`: list the kinds of object and what each offers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from agentlife.sim.engine.actions.spec import ActionSpec
    from agentlife.worldmaps.model import Kind


@click.command()
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """List the stock kinds of object, with their effects.

    Effects are what one use adds to needs that run from 0 to 100. With a NAME, show that kind and
    all that it answers to.
    """
    from agentlife.tui.cli.output import columns
    from agentlife.worldmaps.errors import InputError
    from agentlife.worldmaps.parse.kinds import kind_names, stock_kinds
    from agentlife.worldmaps.text import clean

    kinds = stock_kinds()
    if name:
        names = kind_names(kinds)
        if not names.find(name):
            mend = names.suggest(name, "`agentlife-tui kinds` lists them.")
            raise InputError(f'There is no stock kind called "{clean(name, 60)}". {mend}')
        kinds = {name: kinds[names.find(name)]}
    actions = installed_actions()
    rows = [("KIND", "中文", "SEATS", "NEEDS", "ACTION", "MINUTES", "EFFECT")]
    for kind in kinds.values():
        heading = (kind.name, kind.aliases[0], str(kind.seats), ", ".join(kind.requires))
        for use in list(_uses(kind, actions)) or [("(scenery)", "", "")]:
            rows.append((*heading, *use))
            heading = ("", "", "", "")
    click.echo(columns(rows))
    if name:
        click.echo(f"\nAlso called: {', '.join(kinds[name].aliases)}")


def installed_actions() -> list[ActionSpec]:
    """The stock actions, and those of every plugin."""
    from agentlife.sim.engine.actions.catalog import builtin_actions
    from agentlife.sim.extend.manager import PluginManager

    with closing(PluginManager(no_web=True)) as plugin_manager:
        return [*builtin_actions(), *plugin_manager.actions()]


def _uses(kind: Kind, actions: list[ActionSpec]) -> Iterator[tuple[str, str, str]]:
    for spec in actions:
        if (kind.base or kind.name) in spec.at:
            yield spec.name, str(spec.minutes), _effect(spec.gains)
    for action in kind.actions:
        yield action.name, str(action.minutes), _effect(action.needs)


def _effect(gains: Mapping[str, int]) -> str:
    return ", ".join(f"{need} {gain:+}" for need, gain in gains.items())
