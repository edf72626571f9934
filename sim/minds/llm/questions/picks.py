"""Picking one of the built-in mind's answers, for a model too small to keep to the facts."""

from collections.abc import Sequence
from difflib import get_close_matches
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.engine.questions import types as asked
from agentlife.sim.engine.questions.answers import Answer, Decision, Line
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.prompt import Prompt, Wording
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Filled, one_of
from agentlife.sim.minds.registry import PICKED
from agentlife.sim.world.records import Weighed

_LINES_SHOWN = 4
_ALIKE = 0.8  # with no grammar to hold it to them, a model may copy the words loosely
_NO_ESCAPES = str.maketrans('"', "'", "\\")


class Menu(NamedTuple):
    """Answers, by the words that set each apart. They all begin with what is `shared`."""

    offers: dict[str, Answer]
    shared: Sequence[str]

    @property
    def is_a_choice(self) -> bool:
        return len(self.offers) > 1

    @property
    def usual(self) -> Answer:
        """The built-in mind's own answer."""
        return next(iter(self.offers.values()))


def menu_of(
    question: asked.Question, memories: Memories, mind: BuiltinMind, wording: Wording | None = None
) -> Menu:
    """Of answers that read alike, the first is kept."""
    answers, page = mind.alternatives(question, memories), Prompt(question.brief.language, wording)
    courses = [_course(question, answer, page) for answer in answers]
    alike = takewhile(lambda parts: len(set(parts)) == 1, zip(*courses, strict=False))
    shared = [parts[0] for parts in alike]
    offers: dict[str, Answer] = {}
    for answer, course in zip(answers, courses, strict=True):
        words = next(iter(course[len(shared) :]), page.say("pick.carry_on"))
        offers.setdefault(words.translate(_NO_ESCAPES), answer)
    return Menu(offers, shared)


def pick(question: asked.Question, menu: Menu, inquiry: CallSession) -> Answer:
    page, offers = inquiry.briefing(question.brief), menu.offers
    page.section("goals", [page.goal(g) for g in question.brief.goals if g.status == "open"][:2])
    if isinstance(question, asked.Speak):
        _show_talk(question, page)
    else:
        _show_moment(question, menu.shared, page)
    page.section("offers", (f"- {words}" for words in offers))
    page.task("pick_move", name=question.brief.name)

    def read(reply: Filled) -> Answer:
        given = reply.text("choice", 2000, required=True)
        chosen = next(iter(get_close_matches(given, offers, 1, _ALIKE)), "")
        if not chosen:
            raise Unusable("no_action", given=given, choices=" | ".join(offers))
        return _credited(menu, chosen)

    # A small model picks better by the words than by a number.
    return inquiry.ask(page, {"choice": one_of(offers, page.hint("choice"))}, read, 300)


def _credited(menu: Menu, chosen: str) -> Answer:
    """Of several steps only one was picked. The others keep their own reasons."""
    answer = menu.offers[chosen]
    steps = list(answer.steps) if isinstance(answer, Decision) else []
    at = len(menu.shared) if steps else 0
    rows = [Weighed(words, int(words == chosen), "", at) for words in menu.offers]
    answer = replace(answer, weighed=(*rows, *(row for row in answer.weighed if row.step != at)))
    if at >= len(steps):
        return answer
    steps[at] = replace(steps[at], mind=PICKED.id)
    return replace(answer, steps=tuple(steps))


def _course(question: asked.Question, answer: Answer, page: Prompt) -> list[str]:
    """What an answer comes to, part by part."""
    if isinstance(answer, Line):
        return [answer.words or page.say("pick.silence")]
    if not isinstance(answer, Decision):
        return []
    if answer.wish:
        return [page.say("pick.heed" if answer.wish.heeded else "pick.ignore")]
    if isinstance(question, asked.PlanDay):
        return [f"{question.brief.clock.hhmm(block.start)} {block.what}" for block in answer.blocks]
    options: Sequence[asked.Option] = getattr(question, "options", ())
    does = {option.action: option.does for option in options}
    return [step.doing or does.get(step.action, step.action) for step in answer.steps]


def _show_talk(question: asked.Speak, page: PromptSections) -> None:
    names = [other.name for other in question.others]
    lines = question.lines[-_LINES_SHOWN * page.depth :]
    page.show_people(names)
    page.show_memories(page.beliefs(2, " ".join(line.words for line in lines), names))
    page.show_now(full=False, in_mind=False)
    page.section("talk", (f"{line.speaker}: {line.words}" for line in lines))


def _show_moment(question: asked.Question, before: Sequence[str], page: PromptSections) -> None:
    lines = [page.line("first", before)]
    if isinstance(question, asked.Choose | asked.React):
        trigger = question.trigger
        voice = trigger.words if trigger.kind == "whisper" else ""
        lines.append(page.line("whisper", voice) or page.line("trigger", trigger.text))
    start = question.start if isinstance(question, asked.PlanSteps) else None
    page.show_now(*lines, in_mind=False, at=start)
