"""What the words of a promise or a request ask for, and of whom."""

from collections.abc import Set

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import Meeting
from agentlife.sim.text.intentions import found, meal_ends, replaced
from agentlife.sim.text.sentences import bare
from agentlife.sim.text.words import mentions, names_person, stem, terms, tokens
from agentlife.sim.world.records import PromiseKind
from agentlife.sim.world.state import Agent, ScheduledOccasion

_GAINS = ("make_item", "take_item", "find_hidden", "give_item")


def as_deed(text: str) -> str:
    """As it follows `promises to`."""
    return replaced("promise.opens", replaced("promise.will_not", bare(text), "not "))


def is_vague(text: str, *, timed: bool) -> bool:
    """Whether the engine could not be sure that a promise with no test was broken."""
    definite = timed or found("promise.brings", text) or found("promise.speaks", text)
    unseen = (found(f"promise.{key}", text) for key in ("manner", "refrains", "comes", "permits"))
    return not definite or any(unseen)


def is_to_come(text: str, occasion: ScheduledOccasion | Meeting | None) -> bool:
    """By its verb, or because it says no more than which occasion, where and when."""
    deed = as_deed(text)
    if found("promise.comes", deed):
        return True
    if occasion is None or not mentions(deed, occasion.name):
        return False
    rest = replaced("promise.deadline", deed.replace(occasion.name, ""))
    more = found("promise.brings", deed) or found("promise.refrains", deed)
    return not more and bool(mentions(deed, occasion.place) or found("promise.goes", rest))


def check_for(ctx: EngineContext, by: Agent, text: str) -> tuple[PromiseKind, str, str]:
    """The kind of test that the state has for it, with its subject and its target."""
    if found("promise.refrains", text):
        return "word", "", ""
    stowed = (name for name, item in ctx.state.items.items() if item.hidden_by == by.name)
    if item := item_in(ctx, by, text) or next((n for n in stowed if mentions(text, n)), ""):
        return ("give", item, "") if found("promise.gives", text) else ("word", "", "")
    actions = ctx.catalog.actions.values()
    mend = next((spec.name for spec in actions if spec.aim == "broken"), "")
    for name, believed in by.known_objects.items():
        thing = ctx.state.objects.get(name)
        if mend and thing and believed == "broken" and mentions(text, thing.name):
            return "do", mend, name
    verb = stem(next(iter(tokens(text)), ""))
    verb *= verb in terms(text)  # `be` or `get` names no action
    for spec in actions:
        does = ctx.catalog.wording(spec).does
        meal = "shared" in spec.tags or ("meal" in spec.tags and meal_ends(text))
        same_verb = verb == stem(spec.name.partition("_")[0]) and (
            terms(text) == {verb} or meal or len(terms(text) & terms(does)) > 1
        )
        same_verb = same_verb or ("shared" in spec.tags and bool(found("promise.cooks", text)))
        if spec.aim in ("object", "here") and (same_verb or mentions(text, does)):
            return "do", spec.name, ""
    return "word", "", ""


def item_in(ctx: EngineContext, agent: Agent, text: str) -> str:
    carried = (name for name, item in ctx.state.items.items() if item.holder == agent.name)
    return max((name for name in carried if mentions(text, name)), key=len, default="")


def item_asked_for(ctx: EngineContext, agent: Agent, asker: str, text: str) -> str:
    """What a request asks to be handed to whoever makes it, and not kept or taken to another."""
    item = item_in(ctx, agent, text)
    wanted = item and found("promise.gives", text) and not found("promise.refrains", text)
    return (
        item if wanted and recipient_of(ctx, agent, asker, text.replace(item, " ")) == asker else ""
    )


def recipient_of(ctx: EngineContext, by: Agent, to: str, text: str) -> str:
    """Whom the words name, and else whom they were said to. `Bo's key` does not name Bo."""
    text = replaced("promise.owner", text)
    named = [n for n in ctx.state.agents if n != by.name and names_person(text, n)]
    return named[0] if named and to not in named and not found("promise.you", text) else to


def matter_of(ctx: EngineContext, text: str) -> frozenset[str]:
    """The terms of a promise, without its deadline and its people."""
    for name in ctx.state.agents:
        text = text.replace(name, " ")
    return terms(replaced("promise.deadline", text))


def is_same_deed(ctx: EngineContext, promised: str, done: str, effects: Set[str]) -> bool:
    """The verb and most other words must match, and the kinds of effect must bear them out."""
    wanted, given = matter_of(ctx, promised), terms(done)
    in_order = [term for term in map(stem, tokens(promised)) if term in wanted]
    fetches = found("goal.gets", promised)
    if fetches and effects.isdisjoint(_GAINS):
        return False
    spoken = found("goal.contacts", promised) or found("promise.speaks", promised)
    if effects == {"send_message"} and not spoken:
        return False
    # There are many verbs for getting a thing back, and the thing itself is the proof.
    same_deed = given.issuperset(in_order[bool(fetches) : 2])
    return same_deed and 3 * len(wanted & given) >= 2 * len(wanted) > 0


def is_a_handover(text: str) -> bool:
    return bool(found("promise.brings", text) or found("promise.pays", text))
