"""Finding the offered action, and the place, that best answer to some words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from agentlife.sim.engine.questions import Option
from agentlife.sim.minds.builtin import grammar
from agentlife.sim.minds.builtin.aims import Aim
from agentlife.sim.minds.builtin.likeness import RELATED
from agentlife.sim.minds.builtin.outlook import Outlook
from agentlife.sim.minds.builtin.words import cued, has_han, mentions

_NOT_PASTIMES = frozenset({"meal", "care", "work", "move", "item", "freeform", "chore"})
_NEVER_PASTIMES = frozenset({"sleep", "nap", "rest", "talk", "attend", "follow", "repair"})


@dataclass(frozen=True, slots=True)
class Pursuit:
    """Something to spend a block on. `minutes` is 0 where it can last any time."""

    what: str
    action: str
    place: str
    minutes: int = 0
    goal: int = 0


def usable(options: Sequence[Option]) -> list[Option]:
    """Without those that need arguments in words, which this mind cannot make up."""
    return [
        option
        for option in options
        if "freeform" not in option.tags
        and all(p.choices or not p.required or p.name in option.args for p in option.parameters)
    ]


def is_pastime(option: Option) -> bool:
    return option.action not in _NEVER_PASTIMES and _NOT_PASTIMES.isdisjoint(option.tags)


def is_meal(option: Option) -> bool:
    return "meal" in option.tags or option.gains.get("food", 0) >= 20


def place_named(outlook: Outlook, text: str) -> str:
    named = [name for name in outlook.places if mentions(text, name)]
    if not named:
        # "the cafe" for "Lantern Cafe": the last word of a name says what the place is.
        heads = {name: name[-2:] if has_han(name) else name.split()[-1] for name in outlook.places}
        named = [
            name
            for name, head in heads.items()
            if mentions(text, head) and not cued("place.vague", head)
        ]
        named.sort(key=lambda name: (not outlook.at_home(name), outlook.places[name].travel))
        named = named[:1]
    if not named and cued("place.home", text):
        return outlook.brief.persona.home
    return max(named, key=len, default="")


def place_suiting(outlook: Outlook, text: str) -> str:
    """The place that the words name, or else one whose description is like them."""
    if named := place_named(outlook, text):
        return named
    described = {describe(p.name, p.description): p.name for p in outlook.brief.places}
    likeness, best = outlook.likeness.nearest(tuple(described), text)
    return described[best] if likeness >= RELATED + 0.05 else ""


def describe(name: str, description: str) -> str:
    return f"{name}. {description}" if description else name


def gathering_place(outlook: Outlook) -> str:
    """Somewhere to find company."""
    away = [place for place in outlook.brief.places if not place.home]
    lively = [p for p in away if cued("place.lively", describe(p.name, p.description))]
    lively = lively or [p for p in outlook.brief.places if cued("place.shared", p.name)]
    leanings = outlook.brief.leanings

    def appeal(name: str) -> float:
        return outlook.dice.random() + leanings.get(f"place:{name}", 0) / 60

    return max((place.name for place in lively), key=appeal, default="")


def handiest(outlook: Outlook, options: Sequence[Option], place: str = "") -> Option | None:
    """The option in `place` if there is one, else one's own, at home or near."""

    def distance(option: Option) -> tuple[bool, bool, bool, int]:
        elsewhere = not outlook.within(option.place, place)
        return elsewhere, not option.own, not outlook.at_home(option.place), option.travel

    return min(options, key=distance, default=None)


def option_for(outlook: Outlook, options: Sequence[Option], text: str) -> list[Option]:
    """The options of the one pastime that is most like the words, if any is."""
    pastimes = [option for option in options if is_pastime(option)]
    likeness, does = outlook.likeness.nearest(tuple({o.does: 0 for o in pastimes}), text)
    return [option for option in pastimes if option.does == does and likeness >= RELATED + 0.08]


def pastime(outlook: Outlook, options: Sequence[Option], text: str, what: str = "") -> Pursuit:
    """A hobby or a habit: at an object made for it, or else anywhere that suits."""
    place = place_named(outlook, text)
    matches = option_for(outlook, options, text)
    if place:
        matches = [option for option in matches if outlook.within(option.place, place)]
    what = what or text
    phrased = has_han(what) or what.partition(" ")[0].endswith("ing")
    if option := handiest(outlook, matches, place):
        return of_option(option, what if phrased and "outside" not in option.tags else "")
    what = what if phrased else outlook.phrase("plan.hobby", hobby=what)
    return Pursuit(what, "rest", place or place_suiting(outlook, text) or home_base(outlook))


def of_option(option: Option, what: str = "") -> Pursuit:
    minutes = 0 if option.elastic else option.minutes
    return Pursuit(what or option.doing, option.action, option.place, minutes)


def home_base(outlook: Outlook) -> str:
    return outlook.brief.persona.home or outlook.brief.place


def workplace(outlook: Outlook, options: Sequence[Option]) -> str:
    desk = handiest(outlook, [option for option in options if option.action == "work"])
    return outlook.brief.persona.works_at or (desk.place if desk else home_base(outlook))


def towards(outlook: Outlook, options: Sequence[Option], aim: Aim) -> Pursuit:
    """Where and how to work on a goal."""
    what = grammar.observed(outlook.phrase("plan.goal", aim=aim.phrase))
    text, goal = aim.goal.text, aim.goal.id
    if aim.kind in ("people", "probe", "seek"):
        place = place_suiting(outlook, text) if outlook.chance(0.6) else ""
        place = place or gathering_place(outlook) or home_base(outlook)
        return Pursuit(what, "rest", place, goal=goal)
    matches = [
        option for option in option_for(outlook, options, text) if "outside" not in option.tags
    ]
    if aim.kind != "write" and (option := handiest(outlook, matches)):
        return Pursuit(what, option.action, option.place, goal=goal)
    if aim.kind == "other" and (place := place_suiting(outlook, text)):
        return Pursuit(what, "rest", place, goal=goal)
    desks = [option for option in options if option.action == "work"]
    for_job = outlook.likeness.between(outlook.brief.persona.job or text, text) >= RELATED
    desk = handiest(outlook, desks, outlook.brief.persona.works_at if for_job else "")
    return Pursuit(what, desk.action if desk else "rest", desk.place if desk else "", goal=goal)
