"""Steering a procedure from what was said aloud: who acts next, and whether to move on."""

from agentlife.sim.engine.questions.answers import Direction
from agentlife.sim.engine.questions.types import Direct
from agentlife.sim.minds.llm import reply_schema
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.prompt import Prompt, clip
from agentlife.sim.minds.llm.reply_schema import Field, Filled, closest
from agentlife.worldmaps.model import Condition, ProcedureState, RolePrompt, Transition

_LINES_SHOWN = 8


def direct(question: Direct, inquiry: CallSession) -> Direction:
    state, page = question.state, Prompt(question.language, inquiry.gateway.settings.wording)
    page.system = "\n".join(
        [
            page.say("system.director", name=question.procedure, tongue=page.tongue),
            question.description,
            page.line("cast", (f"{name} ({role})" for name, role in question.cast.items())),
            page.line("stages", question.states),
        ]
    )
    if question.candidates:
        page.task("actor")
    if question.may_add_state:
        page.task("add_stage")
    tasks = (f"{role}: {clip(part.task, 160)}" for role, part in state.prompts.items())
    page.section("stage", [page.line("stage", state.name, goal=state.goal), *tasks])
    shown = question.lines[-_LINES_SHOWN * inquiry.depth :]
    page.section("talk", (f"{line.speaker}: {clip(line.words, 300)}" for line in shown))
    page.section("conditions", (f"{n}. {way.judge}" for n, way in enumerate(question.judged, 1)))
    fields = {"thought": reply_schema.text(page.hint("reason"))}
    if question.judged:
        fields["holds"] = reply_schema.whole(page.hint("holds"))
    if question.candidates:
        fields["next"] = reply_schema.one_of(question.candidates)
    if question.may_add_state:
        fields["add"] = _stage_field(page, question)

    def read(reply: Filled) -> Direction:
        number = reply.whole("holds", 0, 999, int(reply.flag("holds"))) if question.judged else 0
        if number > len(question.judged):
            raise Unusable("no_number", given=number, most=len(question.judged))
        added = reply.entries("add") if question.may_add_state and not number else []
        added = [entry for entry in added if entry.text("name")]
        actor = closest(reply.text("next"), question.candidates)
        if question.candidates and not (actor or number):
            choices = " | ".join(question.candidates)
            raise Unusable("no_action", given=reply.text("next"), choices=choices)
        return Direction(
            actor=actor or "",
            move_to=question.judged[number - 1].to if number else "",
            new_state=_stage(added[0], question) if added else None,
            thought=reply.text("thought"),
        )

    return inquiry.ask(page, fields, read)


def _stage_field(page: Prompt, question: Direct) -> Field:
    fields = {
        "name": reply_schema.text(page.hint("stage")),
        "task": reply_schema.text(page.hint("stage_task")),
        "turns": reply_schema.whole("1-6"),
        "then": reply_schema.one_of(question.states, page.hint("then")),
    }
    return reply_schema.many(reply_schema.shape(fields), 1)


def _stage(entry: Filled, question: Direct) -> ProcedureState:
    name, task = entry.text("name", 40, required=True), entry.text("task", required=True)
    if closest(name, question.states):
        raise Unusable("taken", given=name)
    then = closest(entry.text("then"), question.states)
    if then is None:
        raise Unusable("no_action", given=entry.text("then"), choices=" | ".join(question.states))
    turns, current = entry.whole("turns", 1, 6, 2), question.state
    return ProcedureState(
        name=name,
        goal=task,
        roles=current.roles,
        prompts={role: RolePrompt(task) for role in current.roles or question.cast.values()},
        place=current.place,
        max_turns=turns,
        transitions=(Transition(then, Condition(turns=turns)),),
    )
