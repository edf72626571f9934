"""Every action of one world, and its wording in that world's language."""

from collections.abc import Iterable
from dataclasses import dataclass

from agentlife.sim.engine.actions.spec import ActionSpec, Situation
from agentlife.sim.text import languages
from agentlife.sim.text.messages import MessageCatalog
from agentlife.worldmaps.model import Kind, KindAction

_MEAL_GAIN, _PECKISH = 15, 70


@dataclass(frozen=True, slots=True)
class Wording:
    does: str
    doing: str
    did: str


class Catalog:
    def __init__(self, actions: Iterable[ActionSpec], words: MessageCatalog, language: str) -> None:
        self.actions = {spec.name: spec for spec in actions}
        self._words, self._language = words, language.partition("-")[0]
        self._by_kind: dict[str, tuple[Kind, dict[str, ActionSpec]]] = {}
        self._wordings: dict[tuple[str, str], Wording] = {}

    def offered_by(self, kind: Kind) -> dict[str, ActionSpec]:
        """The registered actions of a kind's base, and its own, which win over those."""
        known = self._by_kind.get(kind.name)
        if known is None or known[0] is not kind:
            names = {kind.name, kind.base}
            specs = {name: s for name, s in self.actions.items() if names.intersection(s.at)}
            specs |= {declared.name: _spec_of(declared) for declared in kind.actions}
            known = self._by_kind[kind.name] = kind, specs
        return known[1]

    def wording(self, spec: ActionSpec) -> Wording:
        key = spec.name, spec.does
        if key not in self._wordings:
            given = dict(spec.wording.get(self._language, {}))
            for form in ("does", "doing", "did") if spec.run else ():
                if (phrase := f"action.{spec.name}.{form}") in self._words:
                    given.setdefault(form, self._words.variants(phrase)[0])
            does = given.get("does", spec.does)
            doing = given.get("doing") or languages.language(self._language).gerund(does)
            did = given.get("did") or self._words.say("spent_time", doing=doing)
            self._wordings[key] = Wording(does, doing, did)
        return self._wordings[key]


def _peckish(now: Situation) -> bool:
    return now.needs["food"] < _PECKISH


def _spec_of(declared: KindAction) -> ActionSpec:
    gains = declared.needs
    meal = gains.get("food", 0) >= _MEAL_GAIN
    chief = max(gains, key=gains.__getitem__, default="")
    tags = {"fun": "leisure", "social": "social", "hygiene": "care", "energy": "rest"}
    return ActionSpec(
        name=declared.name,
        does=declared.does,
        minutes=declared.minutes,
        gains=gains,
        when=_peckish if meal else None,
        tags=(
            "meal" if meal else tags.get(chief, "leisure") if gains.get(chief, 0) > 0 else "chore",
        ),
    )
