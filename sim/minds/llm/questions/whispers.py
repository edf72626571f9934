"""Whether a whisper is heeded, and what the model takes it for where the engine could not tell."""

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import React, Whispered
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Field, Filled, closest, flag, text
from agentlife.sim.world.records import Wish, WishKind

_VAGUE_BAN = ("avoid_action", "")


def is_open(heard: Whispered) -> bool:
    """Whether the engine found nothing lasting in the words."""
    wish = heard.wish
    return not heard.obstacle and (wish.kind == "do" or (wish.kind, wish.subject) == _VAGUE_BAN)


def fields(page: PromptSections, heard: Whispered) -> dict[str, Field]:
    asked = {"heed": flag(page.hint("heed"))}
    return asked | ({"keep_from": text(page.hint("keep_from"))} if is_open(heard) else {})


def taken(question: React, heard: Whispered, reply: Filled, decision: Decision) -> Decision:
    """Whoever will not heed it carries on as before, whatever else the reply holds."""
    wish = heard.wish
    if not reply.flag("heed", default=bool(decision.steps or decision.blocks or decision.goals)):
        refused = replace(wish, heeded=False)
        return replace(decision, steps=(), blocks=(), outlines={}, goals=(), wish=refused)
    if is_open(heard) and (ban := _ban(question, reply.text("keep_from"))):
        return replace(decision, wish=ban)
    if is_open(heard) and decision.goals:
        return replace(decision, goals=(), wish=Wish("goal", decision.goals[0].text))
    return replace(decision, wish=wish)


def _ban(question: React, named: str) -> Wish | None:
    known: dict[WishKind, list[str]] = {
        "avoid_person": list(question.brief.ties),
        "avoid_action": [option.action for option in question.options],
        "avoid_place": [place.name for place in question.brief.places],
    }
    found = ((kind, closest(named, names)) for kind, names in known.items())
    return next((Wish(kind, subject) for kind, subject in found if subject), None)
