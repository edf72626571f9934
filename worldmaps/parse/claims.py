"""The `[[claims]]` of a worldmap."""

from collections.abc import Iterator
from contextlib import suppress

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Claim, World
from agentlife.worldmaps.names import Names, secret_id
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules import vocabulary
from agentlife.worldmaps.rules.syntax import Call, Node, parse_condition, parse_effect, walk

_USUAL_HURT = 40


def read_claims(tables: list[Table], people: Names, items: Names) -> tuple[Claim, ...]:
    ids, claims = Names("claim"), []
    for table in tables:
        table.require("id", "text")
        name = table.name("id")
        if ids.find(name):
            table.error("id", f'Two claims have the id "{name}".', "Rename one of them.")
        ids.add(name)
        wrongs = _references(table, "wrongs", people)
        claim = Claim(
            name,
            table.text("text"),
            table.flag("true") if "true" in table else None,
            _references(table, "believed_by", people),
            table.flag("secret"),
            table.reference("blames", people),
            wrongs,
            table.integer("hurt", _USUAL_HURT if wrongs else 0, 0, 100),
            _references(table, "rejected_by", people),
            _references(table, "evidence", items),
        )
        for both in (each for each in claim.rejected_by if each in claim.believed_by):
            message = f'{both} both believes and rejects "{name}".'
            table.error("rejected_by", message, "Take the name out of one list.")
        claims.append(claim)
        table.finish()
    return tuple(claims)


def claim_names(world: World) -> Names:
    """The ids of those that are declared, those that secrets get, and those that effects start."""
    names = Names("claim", (claim.id for claim in world.claims))
    for person in world.characters:
        for number in range(len(person.secrets)):
            names.add(secret_id(person.name, number))
    for call in _calls(world):
        if call.name in ("start_claim", "start_rumour") and len(call.args) > 1:
            names.add(str(call.args[1]))
    return names


def check_claims_in_rules(world: World, top: Table) -> None:
    names, signatures = claim_names(world), {**vocabulary.FUNCTIONS, **vocabulary.EFFECTS}
    for call in _calls(world):
        for kind, given in zip(signatures.get(call.name, ()), call.args, strict=False):
            named = kind == "claim" and isinstance(given, str) and "{" not in given
            if named and not names.find(str(given)):
                message = f'`{call.name}`: there is no claim called "{given}".'
                top.warn("claims", message, names.suggest(str(given)))


def _references(table: Table, key: str, names: Names) -> tuple[str, ...]:
    found = (table.resolve(key, typed, names) for typed in table.texts(key))
    return tuple(filter(None, dict.fromkeys(found)))


def _calls(world: World) -> Iterator[Call]:
    actions = (*world.actions, *(a for kind in world.kinds.values() for a in kind.actions))
    nodes: list[Node] = []
    for conditions, effects in (
        *((rule.when, rule.effects) for rule in world.rules),
        *((action.when + action.requires, action.effects) for action in actions),
        *((incident.when, incident.effects) for incident in world.incidents),
        *((c.requires + c.appeal, c.effects) for each in world.incidents for c in each.choices),
    ):
        with suppress(InputError):  # the reader of rules reports these
            nodes += map(parse_condition, conditions)
            nodes += (part for effect in effects for part in parse_effect(effect))
    states = (state for procedure in world.procedures for state in procedure.states)
    for ballot in (state.ballot for state in states if state.ballot):
        choices = ballot.choices
        nodes += (Call("believers", (claim,)) for choice in choices for claim in choice.claims)
        nodes += map(parse_condition, filter(None, (ballot.usual, *(c.appeal for c in choices))))
        for effect in (*ballot.effects, *ballot.then, *(e for c in choices for e in c.effects)):
            nodes += parse_effect(effect)
    return (part for node in nodes for part in walk(node) if isinstance(part, Call))
