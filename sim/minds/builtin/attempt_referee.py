"""A modest referee for what a player attempts in their own words."""

from agentlife.sim.engine.questions.answers import Effect, Resolution
from agentlife.sim.engine.questions.types import Resolve
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, first_cued, key_phrase
from agentlife.sim.text.grammar import observed, predicate, shorten
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.sentences import bare
from agentlife.sim.text.words import mentions, names_person

_CHANCES = {"give": 95, "take": 90, "break": 70, "mend": 50, "search": 65, "upset": 80}
_CHANCES |= {"please": 75, "eat": 85, "make": 55, "play": 90}


def resolve(ctx: MindContext, question: Resolve) -> Resolution:
    what = bare(shorten(question.what, 160))
    phrase = observed(
        predicate(what, ctx.name) if language_of(what).inflects else what, ctx.profile.pronouns
    )
    kind, effect = "", None
    for candidate in _CHANCES:
        if first_cued("attempt", (candidate,), what) and (
            effect := _effect(ctx, question, candidate)
        ):
            kind = candidate
            break
    chance = _CHANCES.get(kind, 60) + round(20 * ctx.interest(what)[0])
    chance -= 20 * (ctx.brief.level("rest") < 25)
    fields = {"name": ctx.name, "what": phrase}
    return Resolution(
        chance=0 if cued("attempt.impossible", what) else min(95, chance),
        success=ctx.say("attempt.success" if effect else "attempt.harmless", **fields),
        failure=ctx.say("attempt.failure", **fields),
        effects=(effect,) if effect else (),
    )


def _effect(ctx: MindContext, question: Resolve, kind: str) -> Effect | None:
    """The one effect that words of this kind could have on what is really here."""
    brief, what = ctx.brief, question.what

    def named(names: tuple[str, ...]) -> str:
        return max((name for name in names if mentions(what, name)), key=len, default="")

    person = next((seen.name for seen in brief.company if names_person(what, seen.name)), "")
    held, lying, thing = named(brief.carrying), named(question.items), named(brief.objects)
    effects = {
        "give": Effect("give_item", held, person) if held and person else None,
        "take": Effect("take_item", lying) if lying else None,
        "break": Effect("break_object", thing) if thing else None,
        "mend": Effect("mend_object", thing) if thing else None,
        "search": Effect("find_hidden"),
        "upset": Effect("upset", person, amount=10) if person else None,
        "please": Effect("please", person, amount=8) if person else None,
        "eat": Effect("use_up_item", held) if held else None,
        "make": Effect("make_item", key_phrase(what)),
        "play": Effect("need", brief.need_for("leisure"), amount=10),
    }
    return effects[kind]
