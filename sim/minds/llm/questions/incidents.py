"""Choosing a way out of an incident, and making one up."""

from agentlife.sim.engine.questions.answers import Decision, Invention
from agentlife.sim.engine.questions.types import Decide, Invent
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.reply_schema import Filled, closest, one_of, text, whole
from agentlife.sim.world.records import Step

_STRONGEST_FEELING, _FEELING_HOURS, _GOAL_HOURS = 25, 36, 96
_NOTHING = "-"
_NO_QUOTES = str.maketrans("", "", '"“”\\{}')


def decide(question: Decide, inquiry: CallSession) -> Decision:
    page, situation = inquiry.briefing(question.brief), question.trigger.text
    names = {option.does: option.action for option in question.options}
    page.task("decide")
    page.show_memories(page.recall(situation, 4, skip={"plan"}))
    page.show_goals()
    page.show_people(question.people)
    page.show_now(page.line("trigger", situation), cue=situation)
    fields = {"thought": text(page.hint("reason")), "option": one_of(names)}

    def read(reply: Filled) -> Decision:
        if (chosen := closest(reply.text("option"), names)) is None:
            raise Unusable("no_action", given=reply.text("option"), choices=" | ".join(names))
        return Decision((Step(names[chosen]),), thought=reply.text("thought"))

    return inquiry.ask(page, fields, read, 200)


def invent(question: Invent, inquiry: CallSession) -> Invention:
    brief, page = question.brief, inquiry.briefing(question.brief)
    page.task("invent", name=brief.name)
    page.show_goals()
    page.show_now()
    fields = {
        "title": text(page.hint("incident_title")),
        "incident": text(page.hint("incident")),
        "feeling": text(page.hint("incident_feeling")),
        "mood": whole(f"-{_STRONGEST_FEELING}..{_STRONGEST_FEELING}"),
        "aim": text(page.hint("incident_aim")),
    }
    if question.objects:
        fields["breaks"] = one_of((_NOTHING, *question.objects))
    if question.attributes:
        fields["changes"] = one_of((_NOTHING, *question.attributes))
        fields["by"] = whole(f"-{question.most}..{question.most}")

    def read(reply: Filled) -> Invention:
        feeling = reply.text("feeling", 60, required=True).translate(_NO_QUOTES)
        mood = reply.whole("mood", -_STRONGEST_FEELING, _STRONGEST_FEELING)
        effects = [f'feel(self, "{feeling}", {mood}, {_FEELING_HOURS})']
        if aim := reply.text("aim", 120).translate(_NO_QUOTES).strip(_NOTHING):
            effects.append(f'give_goal(self, "{aim}", "minutes >= 90", {_GOAL_HOURS})')
        if thing := _named(reply, "breaks", question.objects):
            effects.append(f'break_object("{thing}")')
        by = reply.whole("by", -question.most, question.most)
        if by and (name := _named(reply, "changes", question.attributes)):
            effects.append(f"self.{name} {'+' if by > 0 else '-'}= {abs(by)}")
        return Invention(reply.text("title"), reply.text("incident", required=True), tuple(effects))

    return inquiry.ask(page, fields, read, 300)


def _named(reply: Filled, key: str, names: tuple[str, ...]) -> str:
    given = reply.text(key).strip(_NOTHING)
    if not (given and names):
        return ""
    if name := closest(given, names):
        return name
    raise Unusable("no_action", given=given, choices=" | ".join((_NOTHING, *names)))
