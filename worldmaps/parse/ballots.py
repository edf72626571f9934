"""A procedure's ballot: a vote among choices, or a number that each member names in private."""

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Ballot, BallotChoice
from agentlife.worldmaps.names import slug
from agentlife.worldmaps.parse.rules import RuleReader, read_amount
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules import checker
from agentlife.worldmaps.rules.syntax import Ref, parse_condition

_MOST_CHOICES, _MOST_DEALT = 12, 10_000
_MEMBER = checker.subjects_of_rule(checker.CHARACTER)
_WORLD = checker.subjects_of_rule(checker.WORLD)


def read_ballot(table: Table, rules: RuleReader) -> Ballot:
    entries = table.tables("choices", _MOST_CHOICES, short="name")
    choices = tuple(_choice(entry, rules) for entry in entries)
    if len({slug(choice.name) for choice in choices}) < len(choices):
        table.error("choices", "Two choices have the same name.", "Rename one of them.")
    if ("amount" in table) == ("choices" in table) or ("choices" in table and len(choices) < 2):
        table.error("", "A ballot takes two `choices` or more, or else amount = [LOW, HIGH].")
    ballot = Ballot(
        choices=choices,
        amount=read_amount(table),
        does=table.text("does"),
        usual=_expression(table, "usual", rules),
        stock=_expression(table, "stock", rules, _WORLD),
        effects=rules.effects(table, _MEMBER, (), ("amount", "total", "alike")),
        says=rules.says(table, _MEMBER, ""),
        then=rules.effects(table, _WORLD, (), ("total",), key="then"),
    )
    for key in ("does", "usual", "stock") if choices else ():
        if key in table:
            table.error(key, f"`{key}` goes with `amount`, not with `choices`.", "Remove it.")
    table.convert("stock", lambda _: _check_stock(ballot), None)
    table.finish()
    return ballot


def _check_stock(ballot: Ballot) -> None:
    if ballot.stock and not isinstance(parse_condition(ballot.stock), Ref):
        raise InputError('name an attribute of the world, such as "world.fish".')
    if ballot.amount and not 0 <= ballot.amount[0] <= ballot.amount[1] <= _MOST_DEALT:
        raise InputError(f"amounts that are dealt from a stock run from 0 to {_MOST_DEALT:,}.")


def _choice(table: Table, rules: RuleReader) -> BallotChoice:
    table.require("name")
    choice = BallotChoice(
        table.name(),
        table.texts("claims"),
        _expression(table, "appeal", rules),
        rules.effects(table, _WORLD),
        rules.says(table, _WORLD, ""),
    )
    table.finish()
    return choice


def _expression(
    table: Table, key: str, rules: RuleReader, subjects: checker.Subjects = _MEMBER
) -> str:
    texts = rules.conditions(table, key, subjects)
    if len(texts) > 1:
        table.error(key, f"`{key}` takes one expression, not a list.")
    return texts[0] if texts else ""
