"""Whether a world's own needs can be met, and whether its shops have someone to pay."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from agentlife.worldmaps.model import Action, World
from agentlife.worldmaps.parse.objects import ObjectEntry
from agentlife.worldmaps.parse.packs import core
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules.evaluation import mentions_owner
from agentlife.worldmaps.rules.syntax import Ref, parse_effect


def check_economy(world: World, top: Table, entries: Sequence[ObjectEntry]) -> None:
    present = [world.kinds[kind] for kind in {thing.kind for thing in world.objects}]
    names = {name for kind in present for name in (kind.name, kind.base)}
    actions = [action for kind in present for action in kind.actions]
    actions += [a for a in world.actions if not a.at or a.without != "never" or names & {*a.at}]
    raised = set(_raised(world, actions))
    for name, need in world.attributes.items():
        own = name in top.table("attributes") and name not in core().attributes
        if own and need.need and need.per_hour < 0 and name not in raised:
            fix = f"Give an object that is in the world an action with needs = {{ {name} = 40 }}."
            top.table("attributes").warn(name, f"Nothing can raise the need `{name}`.", fix)
    for entry in entries:
        thing = entry.thing
        unpaid = next(filter(mentions_owner, world.kinds[thing.kind].actions), None)
        if unpaid and not thing.owner and not unpaid.pack:
            message = f"The {thing.name} has no owner, so `owner` counts as 0 in `{unpaid.name}`."
            entry.table.warn("", message, 'Add owner = "a character".')


def _raised(world: World, actions: Sequence[Action]) -> Iterator[str]:
    yield from (need for action in actions for need, gain in action.needs.items() if gain > 0)
    for effects in (*(a.effects for a in actions), *(rule.effects for rule in world.rules)):
        for call, _ in map(parse_effect, effects):
            if call.name in ("=", "+=") and isinstance(call.args[0], Ref):
                yield call.args[0].name
