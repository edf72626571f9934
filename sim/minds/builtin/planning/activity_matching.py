"""Finding the offered action, and the place, that best answer to some words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from agentlife.sim.engine.questions.types import KnownPlace, Option
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, opens_with, themes, without
from agentlife.sim.minds.builtin.planning.goal_kinds import Aim
from agentlife.sim.minds.builtin.similarity import RELATED, overlap
from agentlife.sim.text import grammar, people
from agentlife.sim.text.sentences import bare
from agentlife.sim.text.words import mentions

_SAME_THING, _AN_OUTING = 0.45, 45
_NOT_PASTIMES = frozenset(
    {"meal", "care", "work", "move", "item", "freeform", "chore", "school", "sleep", "idle"}
)
_NEVER_PASTIMES = frozenset({"talk", "attend"})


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
        if not option.parameters
        or all(
            p.choices or p.span or not p.required or p.name in option.args
            for p in option.parameters
        )
    ]


def is_pastime(option: Option) -> bool:
    return (
        not option.appeal
        and option.action not in _NEVER_PASTIMES
        and _NOT_PASTIMES.isdisjoint(option.tags)
    )


def is_sociable(option: Option) -> bool:
    """Done for the company, when that is wanted, and so not put in a plan."""
    return "social" in option.tags or cued("replying", option.does)


def is_meal(option: Option) -> bool:
    return "meal" in option.tags


def place_named(ctx: MindContext, text: str) -> str:
    """The place that the words name, in full or by the word that says what it is."""
    buildings = [place.inside for place in ctx.brief.places if place.inside]
    declared = (place.name for place in ctx.brief.places if not place.implied)
    names = list(dict.fromkeys((*declared, *buildings)))
    if named := [name for name in names if mentions(text, name)]:
        rooms = [name for name in named if name not in buildings]
        return _room_of(ctx, max(rooms or named, key=len))
    for name in sorted(names, key=lambda name: not ctx.at_home(name)):
        head = grammar.head_word(name)
        if mentions(text, head) and not cued("place.vague", head):
            return _room_of(ctx, name)
    return ctx.brief.persona.home if cued("place.home", text) else ""


def _room_of(ctx: MindContext, building: str) -> str:
    rooms = [p.name for p in _fit_to_linger(ctx) if p.inside == building]
    rooms.sort(key=lambda room: room != ctx.brief.persona.works_at)
    return rooms[0] if rooms else building


def is_for_adults(ctx: MindContext, place: str) -> bool:
    """By its name, or by what its description calls it."""
    known = ctx.places.get(place, KnownPlace(place))
    return not known.home and cued("place.adult", f"{place}. {people.head(known.description)}")


def may_enter(ctx: MindContext, place: str) -> bool:
    return not (ctx.profile.stage in ("child", "teen") and is_for_adults(ctx, place))


def _fit_to_linger(ctx: MindContext) -> list[KnownPlace]:
    """The places where anyone might pass an hour: not a lavatory, nor another's bedroom."""
    return [
        place
        for place in ctx.brief.places
        if place.name == ctx.brief.persona.home
        or not (cued("place.private", place.name) or (place.home and "'s " in place.name))
        if may_enter(ctx, place.name) and not place.implied
    ]


def place_suiting(ctx: MindContext, text: str) -> str:
    """The place that the words name, or else one whose description is like them."""
    if named := place_named(ctx, text):
        return named
    described = {describe(p.name, p.description): p.name for p in _fit_to_linger(ctx)}
    likeness, best = ctx.similarity.nearest(tuple(described), text)
    return described[best] if likeness >= RELATED + 0.1 else ""


def describe(name: str, description: str) -> str:
    return f"{name}. {description}" if description else name


def gathering_place(ctx: MindContext) -> str:
    """Somewhere to find company."""
    places = _fit_to_linger(ctx)
    away = [place for place in places if not ctx.at_home(place.name)]
    lively = [place for place in places if cued("place.lively", place.name)]
    if len(lively) < 2:
        lively += [place for place in away if cued("place.lively", place.description)]
    lively = lively or [place for place in places if cued("place.shared", place.name)]
    preferences = ctx.brief.preferences

    def appeal(name: str) -> float:
        usual = 0.4 * ctx.settled("haunt", name)
        return ctx.dice.random() + usual + preferences.get(f"place:{name}", 0) / 60

    return max((place.name for place in lively), key=appeal, default="")


def handiest(ctx: MindContext, options: Sequence[Option], place: str = "") -> Option | None:
    """The option in `place` if there is one, else one's own, at home or near."""

    def distance(option: Option) -> tuple[bool, bool, bool, int]:
        elsewhere = not ctx.within(option.place, place)
        return elsewhere, not option.own, not ctx.at_home(option.place), option.travel

    return min(options, key=distance, default=None)


def option_for(
    ctx: MindContext, options: Sequence[Option], text: str, bar: float = _SAME_THING
) -> list[Option]:
    """The options of the one pastime that is most like the words, if any is like enough."""
    pastimes = [option for option in options if is_pastime(option)]
    by_gist = {gist(option.does): option.does for option in pastimes}
    likeness, nearest = ctx.similarity.nearest(tuple(by_gist), gist(text))
    return [o for o in pastimes if o.does == by_gist[nearest]] if likeness >= bar else []


@lru_cache(maxsize=4096)
def gist(text: str) -> str:
    """Without the words that would make every game like every instrument, or place like place."""
    return without("light", re.sub(r" in the \w+$", "", bare(text))) or text


def pastime(ctx: MindContext, options: Sequence[Option], text: str, what: str = "") -> Pursuit:
    """A hobby or a habit: at an object made for it, or else anywhere that suits."""
    place, what = place_named(ctx, text), what or text
    matches = option_for(ctx, options, what)
    if place:
        matches = [option for option in matches if ctx.within(option.place, place)]
    if option := handiest(ctx, matches, place):
        own_words = grammar.is_activity(what) and overlap(gist(what), gist(option.does)) >= 0.6
        return of_option(option, what if own_words and "outside" not in option.tags else "")
    outdoors = not place and ctx.similarity.setting(text) == "open_air"
    if not grammar.is_activity(what):
        # A subject, such as astronomy, is pursued by reading about it.
        sources = [o for o in options if "outside" in o.tags and cued("reading", o.does)]
        sources = [o for o in sources if ctx.at_home(o.place) and not cued("replying", o.does)]
        if sources and not place and ctx.chance(0.75):
            return of_option(ctx.dice.choice(sources))
        what = as_doing(ctx, what)
    if outdoors:
        open_air = [p.name for p in _fit_to_linger(ctx) if cued("place.outdoors", p.name)]
        further = tuple(name for name in open_air if not ctx.at_home(name))
        outside = next((p for p in ctx.brief.places if p.general), None)
        if outside and not further and ctx.brief.doer == "adult":
            return Pursuit(what, "rest", outside.name, _AN_OUTING + 2 * outside.travel)
        place = ctx.similarity.nearest(further or tuple(open_air), text)[1]
    return Pursuit(what, "rest", place or _setting(ctx, options, text))


def as_doing(ctx: MindContext, what: str) -> str:
    """`choir` or `at the gym`, made fit to follow `is`."""
    if grammar.is_activity(what):
        return what
    return ctx.phrase("plan.there" if opens_with("place.at", what) else "plan.hobby", hobby=what)


def kitchen_for(ctx: MindContext, options: Sequence[Option], hobby: str) -> str:
    """Where a hobby belongs if it is much the same as making a meal at home."""
    meals = [o for o in options if is_meal(o) and o.target and ctx.at_home(o.place)]
    meal = max(meals, key=lambda option: option.minutes, default=None)
    if meal is None or not grammar.is_activity(hobby) or place_named(ctx, hobby):
        return ""
    alike = ctx.similarity.between(gist(hobby), gist(meal.does)) >= RELATED + 0.1
    return meal.place if alike else ""


def _setting(ctx: MindContext, options: Sequence[Option], text: str) -> str:
    """Where to do something that no object is made for: among kindred things, or at home."""
    if kitchen := kitchen_for(ctx, options, text):
        return kitchen
    kindred = option_for(ctx, options, text, RELATED + 0.1)
    option = handiest(ctx, [o for o in kindred if may_enter(ctx, o.place)])
    seats = [o for o in options if o.action == "rest" and o.target and ctx.at_home(o.place)]
    option = option or handiest(ctx, seats, home_base(ctx))
    return place_suiting(ctx, text) or (option.place if option else home_base(ctx))


def pastime_text(option: Option) -> str:
    return f"{option.label}: {option.does}" if option.label else option.does


def of_option(option: Option, what: str = "") -> Pursuit:
    minutes = 0 if option.elastic else option.minutes
    return Pursuit(what or option.doing, option.action, option.place, minutes)


def home_base(ctx: MindContext) -> str:
    return ctx.brief.persona.home or ctx.brief.place


def workplace(ctx: MindContext, options: Sequence[Option]) -> str:
    desk = handiest(ctx, [option for option in options if option.action == "work"])
    return ctx.brief.persona.works_at or (desk.place if desk else home_base(ctx))


def towards(ctx: MindContext, options: Sequence[Option], aim: Aim) -> Pursuit:
    """Where and how to work on a goal."""
    what, text, goal = ctx.phrase("plan.goal", aim=aim.phrase), aim.goal.text, aim.goal.id
    if game := handiest(ctx, [o for o in options if o.action == aim.goal.subject]):
        return replace(of_option(game), what=ctx.phrase("plan.practise", aim=aim.phrase), goal=goal)
    hobby = "" if aim.kind == "buy" else hobby_like(ctx, aim.phrase, RELATED + 0.1)
    means = pastime(ctx, options, hobby) if hobby else None
    offline = (
        any(o.action == means.action and "outside" not in o.tags for o in options)
        if means
        else False
    )
    sociable = aim.kind in ("probe", "seek") or cued("goal.people", aim.phrase)
    if (
        means
        and offline
        and not sociable
        and aim.kind not in ("write", "learn")
        and not serves_job(ctx, aim)
    ):
        return replace(means, what=what, goal=goal)
    if aim.kind == "people" and aim.people and ctx.brief.housemates.keys() >= set(aim.people):
        shared = (p.name for p in ctx.brief.places if p.home and cued("place.shared", p.name))
        return Pursuit(what, "rest", next(shared, home_base(ctx)), goal=goal)
    if sociable or aim.kind == "people":
        place = place_suiting(ctx, text) if ctx.chance(0.9 if aim.kind == "seek" else 0.6) else ""
        place = "" if aim.kind == "people" and ctx.at_home(place) else place
        return Pursuit(what, "rest", place or gathering_place(ctx), goal=goal)
    if aim.kind == "other" and not serves_job(ctx, aim):
        return Pursuit(what, "rest", _setting(ctx, options, text), goal=goal)
    desks = [option for option in options if option.action == "work"]
    works_at = ctx.brief.persona.works_at if serves_job(ctx, aim) else ""
    desk = handiest(ctx, desks, works_at)
    return Pursuit(what, desk.action if desk else "rest", desk.place if desk else "", goal=goal)


def serves_job(ctx: MindContext, aim: Aim) -> bool:
    """Whether a goal is part of one's work, and may take working hours."""
    if aim.kind in ("people", "probe", "seek", "practise"):
        return False
    if aim.goal.source == "thought" and aim.goal.due:
        return True  # the only deadlines that this mind sets itself are for its work
    job = ctx.brief.persona.job
    return ctx.profile.field in themes(aim.phrase) or overlap(job, aim.phrase) > 0


def hobby_like(ctx: MindContext, text: str, bar: float) -> str:
    """The person's hobby that the words are about, if there is one."""
    hobbies = {gist(hobby): hobby for hobby in ctx.brief.persona.hobbies}
    likeness, nearest = ctx.similarity.nearest(tuple(hobbies), gist(text))
    return hobbies[nearest] if likeness >= bar else ""
