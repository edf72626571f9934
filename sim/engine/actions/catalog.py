"""Every action of one world, and its wording in that world's language."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.questions.types import Parameter
from agentlife.sim.engine.rules.plugins import fitted
from agentlife.sim.text.languages import language
from agentlife.sim.text.messages import MessageCatalog, base_code
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import Action, Aim, Attribute, Kind
from agentlife.worldmaps.parse.packs import core
from agentlife.worldmaps.rules.evaluation import fixed_gains, mentions_owner

_SATING_GAIN = 15
# What the engine's own code for these actions takes from the mind.
_PARAMETERS = {"give": (Parameter("item"),), "attempt": (Parameter("what"),)}


@dataclass(frozen=True, slots=True)
class Wording:
    does: str
    doing: str
    did: str


class Catalog:
    """`actions` holds those of the core pack, the world and the plugins, and not kinds' own."""

    def __init__(self, state: State, plugins: Iterable[ActionSpec], words: MessageCatalog) -> None:
        self._words, self._language = words, base_code(state.language)
        self.attributes = core(state.language).attributes | state.definitions
        self.needs = {name: each for name, each in self.attributes.items() if each.need}
        rules = {rule.name: rule for rule in (*core(state.language).rules, *state.rules)}
        self.timed_rules = [rule for rule in rules.values() if rule.daily is not None or rule.every]
        self._amendments = list(
            {
                a.name: a for a in (*core(state.language).actions, *state.actions) if a.amends
            }.values()
        )
        declared = (a for a in (*core(state.language).actions, *state.actions) if not a.amends)
        plugins = fitted(plugins, state.plugins, self.attributes)
        specs = (*(spec_from(each, self.needs, self._language) for each in declared), *plugins)
        self.actions = {spec.name: self._amended(spec) for spec in specs}
        own = (spec for kind in state.kinds.values() for spec in kind.actions)
        self.tags = {a.name: spec_from(a, self.needs, self._language).tags for a in own}
        self.tags |= {name: spec.tags for name, spec in self.actions.items()}
        self._by_kind: dict[str, tuple[Kind, dict[str, ActionSpec]]] = {}
        self._wordings: dict[tuple[str, str], Wording] = {}

    def is_tagged(self, action: str, tag: str) -> bool:
        return tag in self.tags.get(action, ())

    def remedies(self, aim: Aim, kind: Kind | None) -> list[ActionSpec]:
        """The actions for one that is `broken` or `missing`: its kind's, then those for any."""
        names = {kind.name, kind.base} if kind else set()
        alike = [spec for spec in self.actions.values() if spec.aim == aim]
        return [s for s in alike if names.intersection(s.at)] + [s for s in alike if not s.at]

    def offered_by(self, kind: Kind) -> dict[str, ActionSpec]:
        """The actions for a kind or its base, and its own, which win over those."""
        known = self._by_kind.get(kind.name)
        if known is None or known[0] is not kind:
            names = {kind.name, kind.base}
            specs = {
                name: s
                for name, s in self.actions.items()
                if names.intersection(s.at) and s.aim not in ("broken", "missing")
            }
            for action in kind.actions:
                specs[action.name] = self._amended(spec_from(action, self.needs, self._language))
            known = self._by_kind[kind.name] = kind, specs
        return known[1]

    def tagged(self, *tags: str) -> ActionSpec | None:
        """The first action with all of these tags."""
        return next((spec for spec in self.actions.values() if {*tags} <= {*spec.tags}), None)

    def need_for(self, tag: str) -> str:
        """The first need that actions with this tag are for, such as `food` for `meal`."""
        return next((name for name, need in self.needs.items() if need.tag == tag), "")

    def served_by(self, kind: Kind) -> tuple[str, ...]:
        """The tags of what a kind of object is the proper means for."""
        proper = (spec for spec in self.offered_by(kind).values() if "makeshift" not in spec.tags)
        return tuple(dict.fromkeys(tag for spec in proper for tag in spec.tags))

    def wording(self, spec: ActionSpec) -> Wording:
        key = spec.name, spec.does
        if key not in self._wordings:
            given = spec.wording.get(self._language, {})
            does = given.get("does", spec.does)
            doing = given.get("doing") or language(self._language).gerund(does)
            did = given.get("did") or self._words.say("spent_time", doing=doing)
            self._wordings[key] = Wording(does, doing, did)
        return self._wordings[key]

    def _amended(self, spec: ActionSpec) -> ActionSpec:
        for extra in self._amendments:
            if not {spec.name, *spec.tags}.isdisjoint(extra.amends):
                spec = replace(
                    spec,
                    wanted=spec.wanted + extra.when,
                    requires=spec.requires + extra.requires,
                    effects=spec.effects + (() if extra.hidden else extra.effects),
                    hidden_effects=spec.hidden_effects + (extra.effects if extra.hidden else ()),
                    tags=spec.tags + extra.tags,
                )
        return spec


@cache
def builtin_actions() -> tuple[ActionSpec, ...]:
    return tuple(
        spec_from(action, core().attributes, "en") for action in core().actions if not action.amends
    )


def spec_from(action: Action, needs: Mapping[str, Attribute], language_code: str) -> ActionSpec:
    """With no `when` or `tags` of its own, an action has those that its gains suggest."""
    gains = {
        need: gain
        for need, gain in fixed_gains(action.needs, action.effects).items()
        if need in needs
    }
    sating = [
        need
        for need in needs.values()
        if need.sated < 100 and gains.get(need.name, 0) >= _SATING_GAIN
    ]
    chief = max(gains, key=gains.__getitem__, default="")
    tag = "chore"
    if sating:
        tag = sating[0].tag
    elif gains.get(chief, 0) > 0:
        tag = needs[chief].tag if needs[chief].sated == 100 else "leisure"
    hungry = " or ".join(f"self.{need.name} < {need.sated}" for need in sating)
    amount = (Parameter("amount", "integer", span=action.amount),) if action.amount else ()
    return ActionSpec(
        name=action.name,
        does=action.does,
        aim=action.aim or "object",
        at=action.at,
        minutes=action.minutes,
        elastic=action.elastic,
        gains=action.needs,
        tags=action.tags or (tag,),
        parameters=(*_PARAMETERS.get(action.name, ()), *amount),
        wording={language_code: {"doing": action.doing, "did": action.did}},
        wanted=action.when or ((hungry,) if hungry else ()),
        requires=action.requires,
        effects=action.effects,
        without=action.without,
        people=action.people,
        importance=action.importance,
        says=action.says,
        later=action.later,
        appeal=action.appeal,
        by=action.by,
        thought=action.thought,
        for_others=mentions_owner(action) or "public" in action.tags,
    )
