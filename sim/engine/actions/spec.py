"""The one shape that decorated, worldmap and plugin actions all take."""

import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Literal

from agentlife.sim.engine.questions.types import Parameter
from agentlife.sim.world.records import Post
from agentlife.worldmaps.limits import MAX_EXPRESSIONS
from agentlife.worldmaps.model import PEOPLE, Aim, Attribute, Character, Doer, Later, Without
from agentlife.worldmaps.rules.syntax import parse_effect

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


@dataclass(frozen=True, slots=True)
class Situation:
    """What a precondition may look at."""

    persona: Character
    needs: Mapping[str, int]
    minute_of_day: int
    bedtime: bool
    minutes_since: Callable[[str], int]
    notes: Mapping[str, str]
    board: Sequence[Post] = ()
    attributes: Mapping[str, int] = field(default_factory=dict)  # such as `self.money`


class Effects:
    """What a plugin's action returns to change the world, as in `Effects("self.money += 2")`."""

    def __init__(self, *effects: str) -> None:
        if len(effects) > MAX_EXPRESSIONS:
            raise ValueError(f"an action has at most {MAX_EXPRESSIONS} effects")
        for effect in effects:
            parse_effect(effect)
        self.effects = effects


@dataclass(frozen=True, slots=True, eq=False)
class ActionSpec:
    """An action. `wording` gives `does`, `doing` and `did` by language; `does` is the fallback."""

    name: str
    does: str
    run: Callable[..., Any] | None = None
    aim: Aim = "object"
    at: tuple[str, ...] = ()
    minutes: int = 15
    elastic: bool = False
    gains: Mapping[str, int] = field(default_factory=dict)
    when: Callable[[Situation], bool] | None = None
    tags: tuple[str, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    wording: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    tool: bool = False
    wanted: tuple[str, ...] = ()  # the `when` of an action that is data
    requires: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    hidden_effects: tuple[str, ...] = ()  # no mind is shown these
    later: Later | None = None
    appeal: int = 0
    by: tuple[Doer, ...] = PEOPLE
    thought: str = ""
    without: Without = "never"
    people: int = 1
    importance: int = 2
    says: str = ""
    for_others: bool = False  # it deals with the object's owner, so that anyone may use it
    plugin: str = ""
    declares: tuple[Attribute, ...] = ()  # its plugin's attributes

    @property
    def gains_at_end(self) -> bool:
        """Whether its gains wait for `requires` to be checked, so that none are had for nothing."""
        return bool(self.requires) and not self.elastic and "sleep" not in self.tags

    def arguments(self, given: Mapping[str, str]) -> dict[str, object]:
        """A step's arguments in their declared types. Raises ValueError if one does not fit."""
        typed: dict[str, object] = {}
        for parameter in self.parameters:
            text = given.get(parameter.name, "")
            if parameter.span:
                typed[parameter.name] = amount_within(parameter.span, text)
            elif text:
                typed[parameter.name] = _convert(parameter, text)
            elif parameter.required:
                raise ValueError(f"{self.name} needs `{parameter.name}`")
        return typed


def action(
    *,
    at: tuple[str, ...] = (),
    aim: Aim | None = None,
    minutes: int = 15,
    elastic: bool = False,
    gains: Mapping[str, int] | None = None,
    when: Callable[[Situation], bool] | None = None,
    tags: tuple[str, ...] = (),
    wording: Mapping[str, Mapping[str, str]] | None = None,
    tool: bool = False,
    requires: Sequence[str] = (),
    effects: Sequence[str] = (),
) -> Callable[[Callable[..., Any]], ActionSpec]:
    """Make an action of a function: its name, docstring and typed arguments are what minds see.

    `at` names the stock kinds that offer it; with none it is done on the spot. `gains` is what
    `minutes` of it adds to each need, and `when` is a pure precondition. The function's first
    argument is its context. It runs in the engine when the action ends or, for a `tool`, in the
    host, where it may do I/O. `requires` and `effects` are as in a worldmap, and the function may
    return more `Effects`.
    """

    def register(function: Callable[..., Any]) -> ActionSpec:
        summary = (inspect.getdoc(function) or function.__name__).splitlines()[0].rstrip(".")
        return ActionSpec(
            name=function.__name__,
            does=summary[0].lower() + summary[1:],
            run=function,
            aim=aim or ("object" if at else "here"),
            at=at,
            minutes=minutes,
            elastic=elastic,
            gains=gains or {},
            when=when,
            tags=(*tags, "outside") if tool else tags,
            parameters=parameters_of(function),
            wording=wording or {},
            tool=tool,
            requires=(requires,) if isinstance(requires, str) else tuple(requires),
            effects=(effects,) if isinstance(effects, str) else tuple(effects),
        )

    return register


def parameters_of(function: Callable[..., Any]) -> tuple[Parameter, ...]:
    declared = list(inspect.signature(function).parameters.values())[1:]
    # The context's annotation is left alone: it may name a class that is not defined yet.
    annotated = SimpleNamespace(
        __annotations__={p.name: p.annotation for p in declared if p.annotation is not p.empty}
    )
    hints = typing.get_type_hints(annotated, getattr(inspect.unwrap(function), "__globals__", {}))
    parameters = []
    for parameter in declared:
        hint = hints.get(parameter.name, str)
        choices = typing.get_args(hint) if typing.get_origin(hint) is Literal else ()
        required = parameter.default is inspect.Parameter.empty
        kind = _JSON_TYPES.get(hint, "string")
        parameters.append(Parameter(parameter.name, kind, tuple(map(str, choices)), required))
    return tuple(parameters)


def amount_within(span: tuple[int, int], text: str) -> int:
    """The nearest amount that is allowed, or the least for what is no number."""
    try:
        return max(span[0], min(span[1], int(text)))
    except ValueError:
        return span[0]


def _convert(parameter: Parameter, text: str) -> object:
    if parameter.choices and text not in parameter.choices:
        raise ValueError(f"`{parameter.name}` must be one of {', '.join(parameter.choices)}")
    if parameter.type == "boolean":
        return text.casefold() in ("true", "yes", "1")
    return {"integer": int, "number": float}.get(parameter.type, str)(text)
