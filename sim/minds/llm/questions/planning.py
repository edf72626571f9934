"""The day's plan, and second thoughts."""

from msgspec.structs import replace

from agentlife.sim.engine.procedures import ballot_options
from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import Choose, PlanDay, React
from agentlife.sim.minds.llm.action_list import ActionList
from agentlife.sim.minds.llm.action_ranking import ActionRanking
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.day_plan_format import DayPlanFormat
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.outlines import block_at, held_back
from agentlife.sim.minds.llm.questions import whispers
from agentlife.sim.minds.llm.questions.steps import plan_steps
from agentlife.sim.minds.llm.reply_schema import Filled, text
from agentlife.sim.minds.llm.side_tasks import SideTasks
from agentlife.sim.minds.llm.step_format import StepFormat
from agentlife.sim.world.records import Step

_FIRST_STEPS, _LATER_STEPS, _PEOPLE = 3, 3, 3


def plan_day(question: PlanDay, inquiry: CallSession) -> Decision:
    brief, page = question.brief, inquiry.briefing(question.brief)
    menu, riders = ActionList(page, question.options, None, question.blocked), SideTasks(page)
    page.task("plan", most=_FIRST_STEPS)
    page.show_life()
    menu.show()
    goals = page.show_goals()
    timetable = DayPlanFormat(page, menu, goals, question.start, question.end)
    timetable.show_fixed_hours()
    timetable.show_places()
    page.section("yesterday", [" | ".join(b.what for b in question.yesterday)])
    page.show_occasions()
    strongest = sorted(
        brief.ties, key=lambda n: -abs(brief.ties[n].liking) - brief.ties[n].familiarity
    )
    page.show_people(strongest[: _PEOPLE * page.depth])
    concerns = [*(goal.text for goal in goals), *(each.name for each in brief.occasions)]
    query = " ".join([page.say("query.plan"), *concerns])
    insights = page.memories.of_type("reflection")[-2 * page.depth :]
    recalled = page.recall(query, 6, skip={"plan"}, taking_stock=True)
    page.show_memories([*recalled, *insights, *page.outcomes(hours=24)])
    ended = (goal.text for goal in brief.goals if goal.status != "open")
    span = page.say(
        "line.day", start=brief.clock.hhmm(question.start), end=brief.clock.hhmm(question.end)
    )
    page.show_now(page.line("ended_goals", ended), span, at=question.start)
    riders.ask_goals(goals, review=bool(question.yesterday))
    riders.ask_invitations(afresh=True)
    riders.ask_working_memory()
    fields = {"thought": text(page.hint("thought")), "plan": timetable.field(least=1)}
    if menu.actions:
        fields["steps"] = StepFormat(page, menu, _FIRST_STEPS).field()

    def read(reply: Filled) -> Decision:
        blocks = timetable.read(reply)
        if not blocks:
            raise Unusable("missing", field="plan")
        form = StepFormat(page, menu, _FIRST_STEPS, blocks=blocks[:1])
        try:
            steps = _first_steps(form, reply, question.start, lenient=True)
        except Unusable:
            steps = ()  # the plan is sound, and the engine will ask for steps
        first = replace(blocks[0], start=question.start)
        now, later = held_back(brief, first, steps)
        return Decision(
            now,
            (first, *blocks[1:]),
            outlines=later,
            thought=reply.text("thought"),
            weighed=menu.weighed(steps),
            **riders.read(reply),
        )

    return inquiry.ask(page, fields | riders.fields, read, 1500)


def reconsider(question: Choose | React, inquiry: CallSession) -> Decision:
    """Choose must end in a step; React may carry on. Either may replan the rest of the day."""
    brief, trigger = question.brief, question.trigger
    if isinstance(question, Choose) and trigger.kind == "idle" and not brief.duty:
        return plan_steps(question, inquiry)
    page, must_act = inquiry.briefing(brief), isinstance(question, Choose)
    ahead = [block for block in brief.blocks if block.end > brief.tick]
    cue = trigger.words or trigger.text
    voting = any(ballot_options.TAG in option.tags for option in question.options)
    focus = None if voting else ActionRanking(page, ahead[:1], cue)
    menu, riders = ActionList(page, question.options, focus, question.blocked), SideTasks(page)
    upset = not must_act or any(trigger.subject == block.action != "" for block in ahead[:1])
    may_replan = bool(ahead) and upset and not brief.duty
    # A procedure takes one step at a time, and a day plan that is on its way brings its own.
    most = 1 if brief.duty or (brief.persona.planning and not brief.blocks) else _LATER_STEPS
    page.task("choose" if must_act else "react", most=most)
    if not (ahead or brief.duty) or page.depth > 1:
        page.show_life()
    menu.show()
    page.show_duty()
    goals = [] if ahead or most == 1 else page.show_goals()
    page.show_plan(ahead=8 if may_replan else 2)
    page.show_occasions(within_hours=16 if may_replan else 3)
    recalled = page.recall(cue or page.concerns(goals), 3, skip={"plan", "action"})
    if voting:
        choices = " ".join(option.does for option in question.options)
        page.show_people(name for name in brief.ties if name in choices)
        recalled += [*page.beliefs(8, f"{cue} {choices}"), *page.memories.recent(6)]
    outcomes = (m for m in page.outcomes() if m.text != trigger.text)
    page.show_memories([*outcomes, *recalled] or page.latest())
    whispered = question.whispered if isinstance(question, React) else None
    page.show_now(
        page.last_meal(),
        page.line("doing", brief.doing),
        page.queue(brief.steps, "queue_kept" if must_act else "queue_replaced"),
        page.say("line.bedtime") if brief.bedtime else "",
        page.line("whisper", cue)
        if trigger.kind == "whisper"
        else page.line("trigger", trigger.text),
        cue=cue,
    )
    fields = {"thought": text(page.hint("thought"))}
    fields |= whispers.fields(page, whispered) if whispered else {}
    block = block_at(brief, brief.tick)
    form = StepFormat(page, menu, most, goals, [block] if block else [])
    if menu.actions:
        fields["steps"] = form.field(least=int(must_act))
    timetable = DayPlanFormat(page, menu, [], brief.tick, ahead[-1].end if ahead else brief.tick)
    if may_replan:
        fields["plan"] = timetable.field()
        page.task("replan")
    if trigger.kind in ("saw", "heard", "whisper"):
        riders.ask_note()
    if whispered and whispers.is_open(whispered):
        riders.ask_goals([])
    riders.ask_invitations(afresh=may_replan and trigger.kind in ("occasion", "whisper"))

    def read(reply: Filled) -> Decision:
        steps = _first_steps(form, reply, brief.tick)
        if must_act and not steps:
            raise Unusable("missing", field="steps")
        blocks = timetable.read(reply) if may_replan else ()
        current = block_at(replace(brief, blocks=blocks), brief.tick) or block
        # A queue that is kept would get in ahead of whatever was held back.
        now, later = held_back(brief, None if must_act and brief.steps else current, steps)
        decision = Decision(
            now,
            blocks,
            outlines=later,
            thought=reply.text("thought", required=not steps) or steps[0].thought,
            weighed=menu.weighed(steps),
            **riders.read(reply),
        )
        if isinstance(question, React) and whispered:
            return whispers.taken(question, whispered, reply, decision)
        return decision

    return inquiry.ask(page, fields | riders.fields, read, 1200 if may_replan else 600)


def _first_steps(
    form: StepFormat, reply: Filled, start: int, *, lenient: bool = False
) -> tuple[Step, ...]:
    return tuple(form.read(Filled(reply.values, reply.last_chance or lenient), start)[0])
