"""Parses conditions and effects into trees. Python's parser reads the text; nothing runs it."""

from __future__ import annotations

import ast
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.limits import MAX_EXPRESSION, MAX_EXPRESSION_DEPTH, MAX_NUMBER


class Ref(NamedTuple):
    """An attribute of a subject, such as `self.money`."""

    subject: str
    name: str

    def __str__(self) -> str:
        return f"{self.subject}.{self.name}"


class Variable(NamedTuple):
    """A bare word: a number such as `hour`, or a subject that is given to a function."""

    name: str


class Call(NamedTuple):
    """An operator or a function."""

    name: str
    args: tuple[Node, ...]


Node = int | str | Ref | Variable | Call


class Effect(NamedTuple):
    """`call` is an assignment (`=`, `+=` or `-=`) or a named effect, done only if `guard` holds."""

    call: Call
    guard: Node = 1


ASSIGNMENTS = ("=", "+=", "-=")

_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "and", ast.Or: "or",
}  # fmt: skip
_AS_TYPED = {"≥": ">=", "≤": "<=", "≠": "!=", "×": "*", "−": "-", "–": "-", "&&": " and "}
_AS_TYPED |= {"||": " or ", "true": "1", "false": "0"}
_QUOTES = str.maketrans("“”‘’", "\"\"''")
_TOKEN = re.compile(r"""("[^"]*"|'[^']*')|[\w.]+|&&|\|\||\s+|.""")
_NUMBER = re.compile(r"\d+")
_EFFECT_FORM = "Write an effect as `self.money += 3`, with =, += or -=."


@lru_cache(maxsize=4096)
def parse_condition(text: str) -> Node:
    return _condition(_tokens(text))


@lru_cache(maxsize=4096)
def parse_effect(text: str) -> Effect:
    tokens, guard = _tokens(text), list[str]()
    if "if" in tokens:
        tokens, guard = tokens[: tokens.index("if")], tokens[tokens.index("if") + 1 :] or ["if"]
    match _statement(tokens):
        case ast.Assign([ast.Attribute() as target], value):
            call = Call("=", (_node(target), _node(value)))
        case ast.AugAssign(ast.Attribute() as target, ast.Add() | ast.Sub() as sign, value):
            call = Call(f"{_OPERATORS[type(sign)]}=", (_node(target), _node(value)))
        case ast.Expr(ast.Call() as named) if isinstance(found := _node(named), Call):
            call = found
        case _:
            raise InputError(f"this changes no attribute. {_EFFECT_FORM}")
    return Effect(call, _condition(guard) if guard else 1)


def walk(node: Node) -> Iterator[Node]:
    yield node
    for part in node.args if isinstance(node, Call) else ():
        yield from walk(part)


def refs(node: Node) -> list[Ref]:
    return [part for part in walk(node) if isinstance(part, Ref)]


def _tokens(text: str) -> list[str]:
    """As Python spells them. Names are the same in any letter case, and quoted text is kept."""
    if len(text) > MAX_EXPRESSION:
        raise InputError(f"it has {len(text):,} characters, and the limit is {MAX_EXPRESSION}.")
    tokens = []
    for found in _TOKEN.finditer(text.strip().translate(_QUOTES)):
        token = unicodedata.normalize("NFKC", found[0]).casefold()
        if found[1]:
            token = repr(found[1][1:-1])
        elif _NUMBER.fullmatch(token):
            token = str(int(token))
        elif token[0].isdigit() and "." in token:
            raise InputError(f"{token} is not a whole number.")
        elif token[0].isdigit() or token in "\\#;'\"":
            raise InputError(f"`{token}` has no meaning here.")
        tokens.append(" " if token.isspace() else _AS_TYPED.get(token, token))
    return tokens


def _statement(tokens: list[str]) -> ast.stmt:
    try:
        (statement,) = ast.parse("".join(tokens).strip()).body
    except (SyntaxError, ValueError):
        if tokens.count("(") != tokens.count(")"):
            raise InputError("its brackets do not match.") from None
        raise InputError("a number, a name or an operator is missing or out of place.") from None
    return statement


def _condition(tokens: list[str]) -> Node:
    statement = _statement(tokens)
    if not isinstance(statement, ast.Expr):
        raise InputError("a condition cannot change anything. To compare, write == or >=.")
    return _node(statement.value)


def _node(tree: ast.expr, depth: int = 0) -> Node:
    if depth > MAX_EXPRESSION_DEPTH:
        raise InputError(f"it is nested more than {MAX_EXPRESSION_DEPTH} deep.")

    def call(name: str, *parts: ast.expr) -> Call:
        return Call(name, tuple(_node(part, depth + 1) for part in parts))

    match tree:
        case ast.Constant(int(number)) if number > MAX_NUMBER:
            raise InputError(f"a number is at most {MAX_NUMBER:,}.")
        case ast.Constant(int(value) | str(value)):
            return value
        case ast.Name(name):
            return Variable(name)
        case ast.Attribute(ast.Name(subject), name):
            return Ref(subject, name)
        case ast.UnaryOp(ast.Not(), operand):
            return call("not", operand)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return call("-" if isinstance(sign, ast.USub) else "+", ast.Constant(0), operand)
        case ast.BinOp(_, ast.Div(), _):
            raise InputError("values are whole numbers, so divide with //.")
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return call(_OPERATORS[type(operator)], left, right)
        case ast.BoolOp(operator, values):
            return call(_OPERATORS[type(operator)], *values)
        case ast.Compare(first, signs, rest) if all(type(sign) in _OPERATORS for sign in signs):
            pairs = zip(signs, [first, *rest], rest, strict=False)
            tests = tuple(call(_OPERATORS[type(sign)], left, right) for sign, left, right in pairs)
            return tests[0] if len(tests) == 1 else Call("and", tests)
        case ast.Call(ast.Name(name), args, []):
            return call(name, *args)
    raise InputError(f"`{ast.unparse(tree)[:40]}` is not something that a rule can say.")
