"""The value of an expression. None stands for a value that an agent does not know."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Protocol, TypeVar

from agentlife.worldmaps.limits import MAX_NUMBER
from agentlife.worldmaps.model import Action
from agentlife.worldmaps.rules.syntax import (
    ASSIGNMENTS,
    Call,
    Node,
    Ref,
    Variable,
    parse_condition,
    parse_effect,
    refs,
    walk,
)
from agentlife.worldmaps.rules.vocabulary import FUNCTIONS

Key = TypeVar("Key")

_LARGEST = MAX_NUMBER**2

OPERATIONS: dict[str, Callable[..., int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda left, right: max(-_LARGEST, min(_LARGEST, left * right)),
    "//": lambda left, right: left // right if right else 0,
    "%": lambda left, right: left % right if right else 0,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "not": operator.not_,
    "min": min,
    "max": max,
}


class Scope(Protocol):
    def lookup(self, node: Ref | Variable | Call) -> int | None:
        """An attribute, a variable, or the result of one of the vocabulary's functions."""


_Evaluator = Callable[[Scope], int | None]


def evaluate(node: Node, scope: Scope) -> int | None:
    """True is 1 and false is 0. `and` and `or` are known as soon as one side settles them."""
    return _evaluator(node)(scope)


@lru_cache(maxsize=4096)
def compiled(condition: str) -> _Evaluator:
    """As `evaluate`, without the cost of hashing a tree on each use."""
    return _evaluator(parse_condition(condition))


@lru_cache(maxsize=8192)
def _evaluator(node: Node) -> _Evaluator:
    """The tree as nested functions, which run several times faster than a walk of it."""
    if isinstance(node, int | str):
        constant = node if isinstance(node, int) else None
        return lambda scope: constant
    if not isinstance(node, Call) or node.name not in (*OPERATIONS, "and", "or"):
        return lambda scope: scope.lookup(node)
    match node.args:
        case (Ref() | Variable() as name, int(number)) if node.name in OPERATIONS:
            return _with_number(OPERATIONS[node.name], name, number)
    parts = [_evaluator(part) for part in node.args]
    if node.name in ("and", "or"):
        return _connective(parts, settles=node.name == "or")
    return _operation(OPERATIONS[node.name], parts)


def _with_number(operation: Callable[..., int], name: Ref | Variable, number: int) -> _Evaluator:
    """The commonest form, such as `self.food < 30`."""

    def run(scope: Scope) -> int | None:
        value = scope.lookup(name)
        return None if value is None else int(operation(value, number))

    return run


def _connective(parts: list[_Evaluator], *, settles: bool) -> _Evaluator:
    def run(scope: Scope) -> int | None:
        result: int | None = int(not settles)
        for part in parts:
            if (value := part(scope)) is None:
                result = None
            elif bool(value) == settles:
                return int(settles)
        return result

    return run


def _operation(operation: Callable[..., int], parts: list[_Evaluator]) -> _Evaluator:
    def binary(scope: Scope) -> int | None:
        left, right = parts[0](scope), parts[1](scope)
        return None if left is None or right is None else int(operation(left, right))

    def general(scope: Scope) -> int | None:
        values = [part(scope) for part in parts]
        return None if None in values else int(operation(*values))

    return binary if len(parts) == 2 else general


def shortfall(node: Node, scope: Scope) -> int:
    """How far a condition is from holding: 0 if it holds or may, and 2 for `1 >= 3`."""
    if evaluate(node, scope) != 0:
        return 0
    if isinstance(node, Call) and node.name in ("and", "or"):
        gaps = [shortfall(part, scope) for part in node.args]
        return sum(gaps) if node.name == "and" else min(gaps)
    if isinstance(node, Call) and node.name in ("<", "<=", ">", ">=", "=="):
        left, right = (evaluate(part, scope) or 0 for part in node.args)
        return abs(left - right) + (node.name in ("<", ">"))
    return 1


def unmet(conditions: Iterable[str], scope: Scope) -> Node | None:
    """The first condition that is known not to hold."""
    for text in conditions:
        if compiled(text)(scope) == 0:
            return parse_condition(text)
    return None


def changes(effects: Iterable[str], scope: Scope, key: Callable[[Ref], Key]) -> dict[Key, int]:
    """What assignments add up to, each reading the state as it is now, before any clamping.

    `key` tells when two subjects are the same holder, as when an owner buys from their own shop.
    """
    assigned: dict[Key, int] = {}
    added: dict[Key, int] = {}
    for sign, ref, amount, guard in filter(None, map(_assignment, effects)):
        if not guard(scope) or (value := amount(scope)) is None:
            continue
        if sign != "=":
            added[key(ref)] = added.get(key(ref), 0) + (value if sign == "+=" else -value)
        elif (now := scope.lookup(ref)) is not None:
            assigned[key(ref)] = value - now
    return {cell: assigned.get(cell, 0) + added.get(cell, 0) for cell in assigned | added}


@lru_cache(maxsize=4096)
def _assignment(effect: str) -> tuple[str, Ref, _Evaluator, _Evaluator] | None:
    call, guard = parse_effect(effect)
    if call.name not in ASSIGNMENTS or not isinstance(ref := call.args[0], Ref):
        return None
    return call.name, ref, _evaluator(call.args[1]), _evaluator(guard)


@lru_cache(maxsize=4096)
def inputs(conditions: tuple[str, ...], effects: tuple[str, ...]) -> dict[str, Ref | Call]:
    """The attributes and functions that these read, by their `str`."""
    roots = [*map(parse_condition, conditions)]
    for call, guard in map(parse_effect, effects):
        roots += (*call.args, guard)
    nodes = (node for root in roots for node in walk(root))
    return {
        str(node): node
        for node in nodes
        if isinstance(node, Ref) or (isinstance(node, Call) and node.name in FUNCTIONS)
    }


class _Unknown:
    def lookup(self, node: Ref | Variable | Call) -> int | None:
        return None


def fixed_gains(needs: Mapping[str, int], effects: Iterable[str]) -> dict[str, int]:
    """What an action adds to its doer's attributes whatever the state."""
    gains = dict(needs)
    for ref, change in changes(effects, _Unknown(), lambda ref: ref).items():
        if ref.subject == "self":
            gains[ref.name] = gains.get(ref.name, 0) + change
    return gains


def mentions_owner(action: Action) -> bool:
    """Whether it deals with an object's owner, and so is meant for other people too."""
    nodes = [*map(parse_condition, action.requires)]
    nodes += [part for effect in map(parse_effect, action.effects) for part in effect]
    return any(ref.subject == "owner" for node in nodes for ref in refs(node))
