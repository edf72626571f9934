"""An attempt, in two calls. A referee who knows the truth names its effects, and writes no prose.

A narrator, who is told only what came of it, then puts that into words.
"""

from agentlife.sim.engine.attempts import limits
from agentlife.sim.engine.questions.answers import Effect, Resolution
from agentlife.sim.engine.questions.scene import Scene
from agentlife.sim.engine.questions.types import Resolve
from agentlife.sim.minds.llm.call_session import CallSession, GaveUp
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Filled, closest, many, one_of, shape, text, whole
from agentlife.sim.text.sentences import bare
from agentlife.sim.text.words import mentions

_ABSENT_SHOWN = 12


def resolve(question: Resolve, inquiry: CallSession) -> Resolution:
    page = inquiry.briefing(question.brief)
    chance, effects = _judge(question, page, inquiry)
    recalled = tuple(page.recalled.values())
    try:
        possible = limits.checked(effects, question.scene)
    except limits.Impossible:
        return Resolution(chance, effects=effects, recalled=recalled)  # the engine says why not
    if possible and possible[0].kind == "enter":
        return Resolution(chance, effects=effects, recalled=recalled)
    worked = question.roll < chance
    try:
        prose = _narrate(question, inquiry, possible if worked else None)
    except GaveUp:
        prose = ""
    return Resolution(chance, prose * worked, prose * (not worked), effects, recalled=recalled)


def _judge(
    question: Resolve, page: PromptSections, inquiry: CallSession
) -> tuple[int, tuple[Effect, ...]]:
    brief, scene = question.brief, question.scene
    page.task("resolve", name=brief.name, best=limits.BEST_CHANCE, most=limits.MOST_EFFECTS)
    page.section("effects", _effects_on_offer(page, scene))
    recalled = page.recall(question.what, 3, skip={"plan"})
    page.show_memories([*page.outcomes(hours=24), *recalled])
    facts = (
        page.say(f"truth.{'true' if fact.true else 'false'}", number=number, text=fact.text)
        for number, fact in enumerate(scene.facts, 1)
    )
    hidden = (f"{name} ({about})" if about else name for name, about in scene.hidden.items())
    holdings = (
        f"{holder}: {page.listed(f'{name} {value}' for name, value in held.items() if value)}"
        for holder, held in scene.holdings.items()
        if any(held.values())
    )
    nothing_hidden = page.say("truth.nothing_hidden")
    borne = (page.line("borne", items, name=name) for name, items in scene.borne.items())
    concealed = page.line("hidden", hidden) or nothing_hidden
    things = [*_described(page, scene), *_terms_of_sale(page, scene)]
    page.section("truth", [*facts, concealed, *borne, *holdings, *things])
    absent = sorted(
        scene.absent, key=lambda name: (not mentions(scene.what, name), name not in brief.ties)
    )
    absent = [f"{name} ({scene.sought[name]})" if name in scene.sought else name for name in absent]
    page.show_now(
        page.line("items", scene.lying),
        page.line("absent", absent[:_ABSENT_SHOWN]),
        page.line("rooms", scene.rooms),
        page.line("attempt", question.what, name=brief.name),
    )
    effect = {
        "kind": one_of(limits.KINDS, page.hint("effect")),
        "subject": text(page.hint("subject")),
        "to": text(page.hint("to")),
        "amount": whole(page.hint("amount")),
        "hours": whole(page.hint("hours")),
    }
    fields = {
        "chance": whole(page.hint("chance")),
        "effects": many(shape(effect), limits.MOST_EFFECTS),
    }

    def read(reply: Filled) -> tuple[int, tuple[Effect, ...]]:
        if "chance" not in reply.values:
            raise Unusable("missing", field="chance")
        chance = reply.whole("chance", 0, limits.BEST_CHANCE, 50)
        effects = tuple(_effect(entry, question) for entry in reply.entries("effects"))
        try:
            limits.checked(effects, scene)
        except limits.Impossible as obstacle:
            if chance and not (obstacle.is_final or reply.last_chance):
                why, choices = obstacle.words(brief.language), " | ".join(obstacle.choices)
                why = f"{obstacle.name}: {why}" if obstacle.reason == "not_at_hand" else why
                raise Unusable("no_effect", why=f"{why} ({choices})" if choices else why) from None
        return chance, effects

    return inquiry.ask(page, fields, read, 600)


def _described(page: PromptSections, scene: Scene) -> list[str]:
    return [page.line("described", about, name=name) for name, about in scene.described.items()]


def _terms_of_sale(page: PromptSections, scene: Scene) -> list[str]:
    """The world's own price and wait for what the attempt names, which no referee can alter."""
    named = {kind for word, kind in scene.kinds.items() if mentions(scene.what, word)}
    return [
        page.say(
            "truth.price",
            thing=scene.labels[kind],
            price=page.listed(f"{name} {cost}" for name, cost in price.items()),
            hours=scene.waits.get(kind, limits.SOONEST_DELIVERY),
        )
        for kind, price in scene.prices.items()
        if kind in named
    ]


def _effects_on_offer(page: PromptSections, scene: Scene) -> list[str]:
    bounds = {
        "needs": page.listed(scene.needs),
        "need": limits.MOST_NEED,
        "feeling": limits.MOST_FEELING,
        "soonest": limits.SOONEST_DELIVERY,
        "longest": limits.LONGEST_WAIT,
        "stay": limits.LONGEST_STAY,
    }
    needed = {"rooms": scene.rooms, "company": scene.present, "facts": scene.facts}
    groups = ("rooms", "things", "means", "word", "company", "facts", "self")
    return [page.say(f"effect.{key}", **bounds) for key in groups if needed.get(key, True)]


def _effect(entry: Filled, question: Resolve) -> Effect:
    kind, subject = closest(entry.text("kind"), limits.KINDS), entry.text("subject", 200)
    if kind is None:
        raise Unusable("no_action", given=entry.text("kind"), choices=", ".join(limits.KINDS))
    facts, number = question.scene.facts, entry.whole("subject", 0, 99)
    if kind in ("convince", "dissuade") and 1 <= number <= len(facts):
        subject = facts[number - 1].id
    amount, hours = entry.whole("amount", -(10**6), 10**6), entry.whole("hours", 0, 10**3)
    return Effect(kind, subject, entry.text("to", 60), amount, hours)


def _narrate(question: Resolve, inquiry: CallSession, happened: tuple[Effect, ...] | None) -> str:
    brief, page = question.brief, inquiry.briefing(question.brief)
    page.task("narrate", name=brief.name)
    results = limits.told(happened or (), question.scene, brief.language)
    # Witnesses remember these words, so the actor's feelings and promises stay off the page.
    seen = [
        page.line("where", brief.place, when=page.date_and_time(brief.tick)),
        page.line("company", map(page.seen, brief.company)) or page.say("line.alone"),
        *([] if brief.company else _described(page, question.scene)),
        page.line("attempt", question.what, name=brief.name),
        page.say("line.failed" if happened is None else "line.worked"),
        page.line("results", " ".join(results)) or page.say("line.no_results"),
    ]
    page.section("now", seen)
    fields = {"told": text(page.hint("told"))}

    def read(reply: Filled) -> str:
        told = reply.text("told", 300, required=True)
        if bare(told) in page.say("task.narrate", name=brief.name):
            raise Unusable("missing", field="told")  # a small model copies its task
        return told

    return inquiry.ask(page, fields, read, 300)
