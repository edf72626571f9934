"""The texts that answering a question will probably compare. A miss costs only time."""

from collections.abc import Iterator, Sequence

from agentlife.sim.engine.questions import types as asked
from agentlife.sim.minds.builtin import tool_replies
from agentlife.sim.minds.builtin.persona import reader
from agentlife.sim.minds.builtin.planning import goal_kinds
from agentlife.sim.minds.builtin.planning.activity_matching import (
    describe,
    gist,
    is_pastime,
    pastime_text,
)


def of(question: asked.Question) -> list[str]:
    brief = question.brief
    texts = [block.what for block in brief.blocks]
    match question:
        case asked.ReadPersona():
            texts += (*reader.texts(brief), *_wishes(brief))
        case asked.PlanDay():
            texts += (*_wishes(brief), *_pastimes(question.options))
            texts += [describe(place.name, place.description) for place in brief.places]
        case asked.Choose():
            texts += (question.trigger.text, *_pastimes(question.options))
        case asked.React():
            texts.append(question.trigger.text)
        case asked.Speak():
            texts += [seen.name for seen in question.others]
        case asked.ToolPrompt(consult=consult) if consult.kind == "pick":
            texts += map(tool_replies.gist, consult.offers)
        case asked.ToolPrompt(consult=consult) if consult.kind == "digest":
            texts += (consult.title, *tool_replies.passages(consult))
    return [text for text in texts if text]


def _wishes(brief: asked.Brief) -> Iterator[str]:
    yield from (*brief.persona.hobbies, *map(gist, brief.persona.hobbies), *brief.profile.interests)
    for goal in brief.goals:
        yield from (goal.text, gist(goal_kinds.parse(goal.text, brief.name)[1]))


def _pastimes(options: Sequence[asked.Option]) -> Iterator[str]:
    for option in filter(is_pastime, options):
        yield from (pastime_text(option), gist(option.does))
