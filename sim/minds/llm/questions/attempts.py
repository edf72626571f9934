"""What comes of something that an agent attempts in its own words."""

from typing import get_args, get_type_hints

from agentlife.sim.engine.questions.answers import Effect, Resolution
from agentlife.sim.engine.questions.types import Resolve
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.reply_schema import Filled, closest, many, one_of, shape, text, whole

_KINDS = get_args(get_type_hints(Effect)["kind"])


def resolve(question: Resolve, inquiry: CallSession) -> Resolution:
    brief, page = question.brief, inquiry.briefing(question.brief)
    page.task("resolve", name=brief.name, needs=page.listed(brief.needs))
    page.show_memories(page.recall(question.what, 3, skip={"plan", "secret"}))
    page.show_now(
        page.line("items", question.items), page.line("attempt", question.what, name=brief.name)
    )
    effect = {
        "kind": one_of(_KINDS, page.hint("effect")),
        "subject": text(page.hint("subject")),
        "to": text(page.hint("to")),
        "amount": whole(page.hint("amount")),
    }
    fields = {
        "chance": whole(page.hint("chance")),
        "success": text(page.hint("success")),
        "failure": text(page.hint("failure")),
        "effects": many(shape(effect), 3),
    }

    def read(reply: Filled) -> Resolution:
        return Resolution(
            chance=reply.whole("chance", 0, 100, 50),
            success=reply.text("success", required=True),
            failure=reply.text("failure", required=True),
            effects=tuple(_effect(entry, question) for entry in reply.entries("effects")[:3]),
            recalled=tuple(page.recalled.values()),
        )

    return inquiry.ask(page, fields, read, 600)


def _effect(entry: Filled, question: Resolve) -> Effect:
    brief = question.brief
    kind = closest(entry.text("kind"), _KINDS)
    if kind is None:
        raise Unusable("no_action", given=entry.text("kind"), choices=", ".join(_KINDS))
    people = [seen.name for seen in brief.company]
    existing = {
        "use_up_item": [*brief.carrying, *question.items],
        "take_item": list(question.items),
        "give_item": list(brief.carrying),
        "break_object": list(brief.objects),
        "mend_object": [*brief.objects, *(trouble.label for trouble in brief.troubles)],
        "please": people,
        "upset": people,
        "need": list(brief.needs),
    }
    if kind in existing:
        subject = _among(entry.text("subject"), existing[kind])
    else:
        subject = entry.text("subject", 40, required=kind != "find_hidden")
    to = _among(entry.text("to"), people) if kind == "give_item" else ""
    return Effect(kind, subject, to, entry.whole("amount", -30, 30))


def _among(given: str, names: list[str]) -> str:
    if name := closest(given, names):
        return name
    raise Unusable("not_here", given=given, choices=" | ".join(dict.fromkeys(names)) or "-")
