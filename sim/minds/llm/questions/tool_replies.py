"""Picking, digesting and writing for a tool. What the tool brings is quoted, as data."""

import re

from agentlife.sim.engine.questions.answers import ToolPromptAnswer
from agentlife.sim.engine.questions.types import ToolPrompt
from agentlife.sim.minds.llm import reply_schema
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.json_extraction import Unusable, is_error_text
from agentlife.sim.minds.llm.prompt import clip, quoted
from agentlife.sim.minds.llm.reply_schema import Filled, closest
from agentlife.sim.world.records import ToolReply, ToolRequest
from agentlife.worldmaps.text import clean

_OFFERS_SHOWN = 10
_LONGEST_PUZZLE, _READING, _BACKGROUND = 8000, 1000, 600  # in characters


def advise(question: ToolPrompt, inquiry: CallSession) -> ToolPromptAnswer:
    consult, page = question.consult, inquiry.briefing(question.brief)
    offers = consult.offers[: _OFFERS_SHOWN * page.depth]
    coding = consult.purpose == "code"
    page.task("code" if coding else consult.kind, task=consult.task)
    cue = consult.title or " ".join(offer.title for offer in offers[:4]) or consult.text[:200]
    if consult.kind != "pick" or not question.intent or page.depth > 1:
        page.show_memories(page.recall(cue or consult.task, 2, skip={"plan", "action", "secret"}))
    if (consult.kind == "write" and not coding) or page.depth > 1:
        page.show_now(full=False)
    page.section("intent", [question.intent])
    listed = (
        quoted(
            " - ".join(filter(None, (clip(each.title, 110), clip(each.summary, 70 * page.depth))))
        )
        for each in offers
    )
    if consult.kind == "pick":
        page.section("offers", (f"{n}. {offer}" for n, offer in enumerate(listed, 1)))
    else:
        page.section("earlier", listed)
    text = clean(consult.text, _LONGEST_PUZZLE, lines=True) if coding else consult.text
    room = _BACKGROUND if consult.kind == "write" else _READING
    shown = (clean(consult.title, 200), text if coding else page.clip(text, room))
    page.section("text", (quoted(part) for part in shown if part))

    fields = {"thought": reply_schema.text(page.hint("thought"))}
    if consult.kind == "pick":
        fields["pick"] = reply_schema.whole(page.hint("pick"))
    elif consult.kind == "digest":
        fields["keep"] = reply_schema.text(page.hint("keep"))
        fields["weight"] = reply_schema.whole(page.hint("weight"))
    else:
        fields["text"] = reply_schema.text(
            page.hint("code" if coding else "text", limit=consult.limit)
        )

    def read(reply: Filled) -> ToolPromptAnswer:
        wanted = next(key for key in ("pick", "keep", "text") if key in fields)
        if wanted not in reply.values:
            raise Unusable("missing", field=wanted)
        if consult.kind == "pick":
            given = ToolReply(index=_picked(reply, [offer.title for offer in offers]))
        else:
            words = _code(reply, consult) if coding else reply.text(wanted, consult.limit)
            given = ToolReply(text=words, importance=reply.whole("weight", 1, 10, 3))
        return ToolPromptAnswer(
            given, thought=reply.text("thought"), recalled=tuple(page.recalled.values())
        )

    return inquiry.ask(page, fields, read, 400 + consult.limit // 3)


def _picked(reply: Filled, titles: list[str]) -> int | None:
    given = reply.text("pick")
    if not given.isdigit() and (title := closest(given, titles)):
        return titles.index(title)
    numbers = reply.wholes("pick")
    if not given or numbers[:1] == [0]:
        return None
    if not numbers or not 1 <= numbers[0] <= len(titles):
        raise Unusable("no_number", given=given, most=len(titles))
    return numbers[0] - 1


def _code(reply: Filled, consult: ToolRequest) -> str:
    written = reply.values["text"]
    if not isinstance(written, str) or is_error_text(written):
        raise Unusable("missing", field="text")
    fenced = re.search(r"```\w*\n(.*?)```", written, re.DOTALL)
    return clean(fenced[1] if fenced else written, consult.limit, lines=True)
