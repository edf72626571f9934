"""A modest referee for what a player attempts in their own words."""

import re

from agentlife.sim.engine.questions.answers import Effect, Resolution
from agentlife.sim.engine.questions.types import Resolve
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, first_cued, key_phrase, without
from agentlife.sim.text.grammar import observed, predicate, shorten
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.sentences import bare, quotation
from agentlife.sim.text.words import content_words, mentions, names_person

# The first kind whose cue is in the words, and that has something to act on, is taken.
_CHANCES = {"invite": 80, "message": 95, "order": 90, "pay": 95, "give": 95, "take": 90}
_CHANCES |= {"break": 70, "mend": 50, "search": 65, "upset": 80, "please": 75, "eat": 85}
_CHANCES |= {"make": 55, "play": 90}
_DONE_THERE = ("take", "break", "mend", "search", "enter")
_DELIVERY_HOURS, _GUEST_COMES_IN = 6, 1


def resolve(ctx: MindContext, question: Resolve) -> Resolution:
    what = bare(shorten(question.what, 160))
    phrase = observed(predicate(what, ctx.name) if language_of(what).inflects else what)
    room = max((each for each in question.scene.rooms if mentions(what, each)), key=len, default="")
    if room and not mentions(what, ctx.brief.place) and first_cued("attempt", _DONE_THERE, what):
        return Resolution(effects=(Effect("enter", room),))
    possible = _effects(ctx, question)
    cues = [kind for kind in _CHANCES if first_cued("attempt", (kind,), what)]
    kind = next((kind for kind in cues if kind in possible), "")
    chance = _CHANCES.get(kind, 60) + round(20 * ctx.interest(what)[0])
    chance -= 20 * (ctx.brief.level("rest") < 25)
    # Words that ask for something which is not here must not pass off as done.
    beyond = cued("attempt.impossible", what) or bool(cues and not kind)
    fields = {"name": ctx.name, "what": phrase}
    plain = kind in ("upset", "please", "play", "message")
    return Resolution(
        chance=0 if beyond else min(95, chance),
        success=ctx.say(
            f"attempt.{'success' if plain else 'begun' if kind else 'harmless'}", **fields
        ),
        failure=ctx.say("attempt.failure", **fields),
        effects=(possible[kind],) if kind else (),
    )


def _effects(ctx: MindContext, question: Resolve) -> dict[str, Effect]:
    """The one effect that words of each kind could have on what the attempt names."""
    scene, what = question.scene, question.what

    def named(names: tuple[str, ...] | dict[str, str]) -> str:
        return max((name for name in names if mentions(what, name)), key=len, default="")

    person = next((name for name in scene.present if names_person(what, name)), "")
    anyone = person or next((name for name in scene.absent if names_person(what, name)), "")
    held, lying, thing = named(scene.carried), named(scene.lying), named(scene.objects)
    kind, guest = named(scene.kinds), "" if anyone else _guest(what)
    number, currency = re.search(r"\d{1,6}", what), next(iter(scene.currencies), "")
    message = Effect("send_message", quotation(what), anyone) if anyone else None
    effects = {
        "invite": Effect("visit", guest, hours=_GUEST_COMES_IN) if guest else message,
        "message": message,
        "order": Effect("place_object", kind, hours=_DELIVERY_HOURS) if kind else None,
        "pay": Effect("transfer", currency, person, int(number[0]))
        if number and currency and person
        else None,
        "give": Effect("give_item", held, person) if held and person else None,
        "take": Effect("take_item", lying) if lying else None,
        "break": Effect("break_object", thing) if thing else None,
        "mend": Effect("mend_object", thing) if thing else None,
        "search": Effect("find_hidden"),
        "upset": Effect("upset", person, amount=10) if person else None,
        "please": Effect("please", person, amount=8) if person else None,
        "eat": Effect("use_up_item", held) if held else None,
        "make": Effect("build_object", kind) if kind else Effect("make_item", key_phrase(what)),
        "play": Effect("need", ctx.brief.need_for("leisure"), amount=10),
    }
    return {kind: effect for kind, effect in effects.items() if effect}


def _guest(what: str) -> str:
    """A name with a capital or, in a script that has none, the words between the cues."""
    if language_of(what).inflects:
        found = re.search(r"(?<=\s)[A-Z][^\W\d]+(?: [A-Z][^\W\d]+)?(?!['’\w])", what)
        return found[0] if found else ""
    return next(iter(content_words(without("attempt.invite", without("attempt.over", what)))), "")
