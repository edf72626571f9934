"""What a character knows, as plain values. docs/own-minds.md promises every key."""

from typing import Any

from agentlife.sim.engine.questions import types as asked
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.world.answer_form import AnswerForm
from agentlife.sim.world.attributes import WORLD

Observation = dict[str, Any]

_RECENT_MEMORIES = 20


def observation(turn: str | None, memories: Memories, *questions: asked.Question) -> Observation:
    """It is made from questions alone, since they hold only what the character knows."""
    seen = _situation(questions[0].brief) | {
        "turn": turn,
        "memories": [memory.text for memory in memories.recent(_RECENT_MEMORIES)],
        "reason": "",
        "actions": [],
        "unavailable": [],
        "conversation": None,
        "question": None,
    }
    for question in questions:
        match question:
            case asked.Choose() | asked.React():
                seen["reason"] = question.trigger.text
                seen["actions"] = list(map(_action, question.options))
                seen["unavailable"] = [
                    {"action": each.action, "target": target_of(each), "why": each.obstacle}
                    for each in question.blocked
                ]
            case asked.Speak():
                seen["conversation"] = {
                    "with": [other.name for other in question.others],
                    "lines": [{"speaker": s.speaker, "words": s.words} for s in question.lines],
                }
            case asked.Interview():
                form = question.form or AnswerForm()
                seen["question"] = {
                    "text": question.question,
                    "scale": list(form.scale) if form.scale else None,
                    "choices": list(form.choices),
                }
    return seen


def target_of(option: asked.Option) -> str:
    return option.target or option.place


def _situation(brief: asked.Brief) -> Observation:
    persona, duty = brief.persona, brief.duty
    known = dict(brief.known_values)
    world = known.pop(WORLD, None)
    return {
        "name": brief.name,
        "tick": brief.tick,
        "time": brief.clock.time(brief.tick).isoformat(),
        "persona": {
            "age": persona.age,
            "job": persona.job,
            "personality": persona.personality,
            "background": persona.background,
        },
        "place": brief.place,
        "doing": brief.doing,
        "needs": dict(brief.needs),
        "attributes": {
            name: value
            for name, value in brief.attributes.items()
            if not brief.definitions[name].internal
        },
        "mood": brief.mood,
        "goals": [goal.text for goal in brief.goals if goal.status == "open"],
        "carrying": list(brief.carrying),
        "people": [{"name": other.name, "doing": other.doing} for other in brief.company],
        "objects": list(brief.objects),
        "world": dict(world.values) if world else {},
        "known": [
            {"name": each.label, "place": each.place, "attributes": dict(each.values)}
            for each in known.values()
        ],
        "ties": [
            {"name": name, "kind": tie.kind, "liking": tie.liking, "trust": tie.trust}
            for name, tie in brief.ties.items()
        ],
        "beliefs": [
            {"text": claim.text, "strength": claim.belief.strength}
            for claim in brief.claims.values()
        ],
        "duty": duty
        and {"procedure": duty.procedure, "role": duty.role, "task": duty.prompt.task or duty.goal},
    }


def _action(option: asked.Option) -> dict[str, Any]:
    blanks = {blank.name: blank for blank in option.parameters}
    span = blanks.pop("amount").span if "amount" in blanks and blanks["amount"].span else None
    return {
        "action": option.action,
        "target": target_of(option),
        "does": option.does,
        "place": option.place,
        "minutes": option.minutes,
        "gains": dict(option.gains),
        "changes": dict(option.changes),
        "amounts": list(span) if span else None,
        "args": dict.fromkeys(blanks, "") | option.args,
    }


# An entry of `actions` is a valid reply as it stands, so a reply may have these keys too.
DESCRIPTIVE_KEYS = ("does", "place", "gains", "changes", "amounts")
