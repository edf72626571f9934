"""Checks that every name in a condition or an effect means something where it stands."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Attribute, TieKind
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.rules import vocabulary
from agentlife.worldmaps.rules.evaluation import OPERATIONS
from agentlife.worldmaps.rules.syntax import (
    ASSIGNMENTS,
    Call,
    Node,
    Ref,
    Variable,
    parse_condition,
    parse_effect,
)

# What a subject can be: "character", "world", "object" for any object, or kinds of object.
Subjects = Mapping[str, tuple[str, ...]]

CHARACTER, WORLD, OBJECT = ("character",), ("world",), ("object",)
HOME = ("home",)


def scope_of(holders: tuple[str, ...]) -> str:
    return holders[0] if holders in (CHARACTER, WORLD, HOME) else "object"


def belongs_to(attribute: Attribute, holders: tuple[str, ...]) -> bool:
    """Whether any of these holders has the attribute."""
    return scope_of(attribute.of) == scope_of(holders) and (
        OBJECT in (holders, attribute.of) or not set(holders).isdisjoint(attribute.of)
    )


def subjects_of_action(target: tuple[str, ...]) -> Subjects:
    subjects: dict[str, tuple[str, ...]] = {"self": CHARACTER, "world": WORLD, "home": HOME}
    if target:
        subjects["target"] = target
    return subjects | ({"owner": CHARACTER} if target not in ((), CHARACTER) else {})


def subjects_of_rule(holders: tuple[str, ...]) -> Subjects:
    subjects: dict[str, tuple[str, ...]] = {"self": holders, "world": WORLD}
    if holders == CHARACTER:
        return subjects | {"home": HOME}
    return subjects | ({"owner": CHARACTER} if scope_of(holders) == "object" else {})


@dataclass(frozen=True, slots=True)
class Checker:
    """Its methods raise InputError with the cause and, for a name, the nearest valid one."""

    attributes: Mapping[str, Attribute]
    subjects: Subjects
    variables: Collection[str] = ()

    def condition(self, text: str) -> None:
        self._number(parse_condition(text))

    def effect(self, text: str) -> None:
        call, guard = parse_effect(text)
        self._number(guard)
        if call.name not in ASSIGNMENTS:
            self._arguments(call, vocabulary.EFFECTS, "effect")
            if call.name in vocabulary.NEED_AN_ACTOR and self.subjects["self"] != CHARACTER:
                raise InputError(f"only a character can {call.name.replace('_', ' ')}.")
            return
        for part in call.args:
            self._number(part)
        if isinstance(ref := call.args[0], Ref) and ref.name not in self.attributes:
            raise InputError(f"`{ref}` can be read, but not changed.")

    def _number(self, node: Node) -> None:
        match node:
            case str():
                raise InputError(f'"{node}" is text, where a number is needed.')
            case Ref():
                self._attribute(node)
            case Variable(name) if name not in (*vocabulary.CLOCK_VARIABLES, *self.variables):
                dotted = [f"{s}.{known}" for s in self.subjects for known in self._readable(s)]
                known = Names("name", (*vocabulary.CLOCK_VARIABLES, *self.variables, *dotted))
                exact = next((each for each in dotted if each.endswith(f".{name}")), name)
                raise InputError(f"`{name}` has no value here. {known.suggest(exact)}")
            case Call("min" | "max" as name, args) if len(args) < 2:
                raise InputError(f"`{name}` takes two numbers or more.")
            case Call(name, args) if name in OPERATIONS or name in ("and", "or"):
                for part in args:
                    self._number(part)
            case Call():
                self._arguments(node, vocabulary.FUNCTIONS, "function")

    def _attribute(self, ref: Ref) -> None:
        holders, attribute = self._subject(ref.subject), self.attributes.get(ref.name)
        if attribute and belongs_to(attribute, holders):
            return
        if ref.name in (readable := self._readable(ref.subject)):
            return
        elsewhere = [s for s in self.subjects if ref.name in self._readable(s)]
        fix = Names("attribute", readable).suggest(ref.name, f"Add [attributes.{ref.name}].")
        if elsewhere:
            fix = f'Did you mean "{elsewhere[0]}.{ref.name}"?'
        elif ref.name in self.attributes:
            fix = f"That is an attribute of: {', '.join(self.attributes[ref.name].of)}."
        raise InputError(f"`{ref.subject}` has no attribute `{ref.name}`. {fix}")

    def _subject(self, name: str) -> tuple[str, ...]:
        if name not in self.subjects:
            fix = Names("subject", self.subjects).suggest(name)
            raise InputError(f"there is no `{name}` here. {fix}")
        return self.subjects[name]

    def _readable(self, subject: str) -> list[str]:
        holders = self.subjects[subject]
        own = [name for name, each in self.attributes.items() if belongs_to(each, holders)]
        return [*own, *vocabulary.FACTS.get(scope_of(holders), ())]

    def _arguments(self, call: Call, known: Mapping[str, Sequence[str]], noun: str) -> None:
        if call.name not in known:
            names = Names(noun, (*known, *(("min", "max") if noun == "function" else ())))
            raise InputError(f"there is no {noun} called `{call.name}`. {names.suggest(call.name)}")
        wanted = known[call.name]
        misuse = InputError(f"write it as {call.name}({', '.join(wanted).upper()}).")
        if len(call.args) != len(wanted):
            raise misuse
        for kind, given in zip(wanted, call.args, strict=True):
            if kind == "number":
                self._number(given)
            elif kind == "condition" and given and isinstance(given, str):
                Checker(self.attributes, subjects_of_action(()), ("minutes",)).condition(given)
            elif kind == "tie" and isinstance(given, str):
                ties = Names("kind of tie", get_args(TieKind))
                if ties.find(given) != given.casefold():
                    raise InputError(f'"{given}" is no kind of tie. {ties.suggest(given)}')
            elif isinstance(given, Variable) and kind in ("character", "object"):
                holders = self._subject(given.name)
                if holders in (WORLD, HOME) or (holders == CHARACTER) != (kind == "character"):
                    raise misuse
            elif not isinstance(given, str):
                raise misuse
