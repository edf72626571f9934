"""The day's plan, the next hour's steps, and second thoughts."""

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import Brief, Choose, PlanDay, PlanSteps, React
from agentlife.sim.minds.llm.action_list import ActionList
from agentlife.sim.minds.llm.action_ranking import ActionRanking
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.day_plan_format import DayPlanFormat
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Field, Filled, many, shape, text, whole
from agentlife.sim.minds.llm.side_tasks import SideTasks
from agentlife.sim.world.records import Goal, Step

_HORIZON_MINUTES = {1: 90, 2: 30, 3: 20}  # by depth: the less is planned, the sooner it thinks
_HOURS_BETWEEN_SUMMARIES = {1: 3, 2: 1, 3: 1}
_FIRST_STEPS_MINUTES = 30


def plan_day(question: PlanDay, inquiry: CallSession) -> Decision:
    brief, page = question.brief, inquiry.briefing(question.brief)
    menu, riders = ActionList(page, question.options, None, question.blocked), SideTasks(page)
    page.task("plan")
    page.show_life()
    menu.show()
    goals = page.show_goals()
    timetable = DayPlanFormat(page, menu, goals, question.start, question.end)
    timetable.show_fixed_hours()
    timetable.show_places()
    page.section("yesterday", [page.listed(page.clip(b.what, 40) for b in question.yesterday)])
    page.show_occasions()
    concerns = [*(goal.text for goal in goals), *(each.name for each in brief.occasions)]
    query = " ".join([page.say("query.plan"), *concerns])
    insights = page.memories.of_type("reflection")[-2 * page.depth :]
    page.show_memories([*page.recall(query, 7, skip={"plan"}), *insights])
    ended = (goal.text for goal in brief.goals if goal.status != "open")
    span = page.say(
        "line.day", start=brief.clock.hhmm(question.start), end=brief.clock.hhmm(question.end)
    )
    page.show_now(page.line("ended_goals", ended), span, at=question.start)
    riders.ask_goals(goals)
    riders.ask_invitations(afresh=True)
    riders.ask_working_memory()
    fields = {"thought": text(page.hint("thought")), "plan": timetable.field(least=1)}
    if menu.actions:
        fields["steps"] = _steps_field(menu, page, [], most=3)

    def read(reply: Filled) -> Decision:
        blocks = timetable.read(reply)
        if not blocks:
            raise Unusable("missing", field="plan")
        planned = replace(brief, blocks=blocks)
        try:
            steps = _steps(reply, menu, planned, [], question.start, _FIRST_STEPS_MINUTES)
        except Unusable:
            steps = ()  # the plan is sound, and the engine will ask for steps
        return Decision(
            steps,
            (replace(blocks[0], start=question.start), *blocks[1:]),
            thought=reply.text("thought"),
            weighed=menu.weighed(steps),
            **riders.read(reply),
        )

    return inquiry.ask(page, fields | riders.fields, read, 1500)


def plan_steps(question: PlanSteps, inquiry: CallSession) -> Decision:
    brief, block, page = question.brief, question.block, inquiry.briefing(question.brief)
    clock = brief.clock
    menu, riders = (
        ActionList(
            page, question.options, ActionRanking(page, block, question.hour), question.blocked
        ),
        SideTasks(page),
    )
    minutes = max(min(clock.minutes(question.end - question.start), _horizon(page)), 5)
    page.task("steps")
    if block is None or page.depth > 1:  # otherwise the plan has already taken it into account
        page.show_life()
    menu.show()
    page.show_duty()
    goals = page.show_goals() if block is None else []
    page.show_plan(at=question.start)
    page.show_occasions(within_hours=3)
    riders.ask_ratings(min(60, _horizon(page)))
    focus = f"{block.what} {question.hour}" if block else _concerns(page, goals)
    page.show_memories(page.recall(focus, 3, skip={"plan", "action"}))
    page.show_now(
        _last_meal(page),
        page.line("until_then", brief.doing),
        page.line("hour", question.hour),
        page.say("line.bedtime") if brief.bedtime else page.say("line.fill", minutes=minutes),
        at=question.start,
    )
    fields = {"steps": _steps_field(menu, page, goals, most=6, least=1)}
    if question.split:
        outline = text(page.hint("hours", count=question.split))
        fields = {"hours": many(outline, question.split)} | fields
    hour = clock.minute_of_day(question.start) // 60
    if not brief.working_memory or hour % _HOURS_BETWEEN_SUMMARIES[page.depth] == 0:
        riders.ask_working_memory()
        riders.ask_note()
    riders.ask_invitations()

    def read(reply: Filled) -> Decision:
        steps = _steps(reply, menu, brief, goals, question.start, minutes)
        if not steps:
            raise Unusable("missing", field="steps")
        hours = reply.texts("hours", 80)[: question.split]
        hours += [block.what] * (question.split - len(hours)) if block else []
        return Decision(
            steps,
            hours=tuple(hours),
            thought=steps[0].thought,
            weighed=menu.weighed(steps),
            **riders.read(reply),
        )

    return inquiry.ask(page, fields | riders.fields, read, 900)


def reconsider(question: Choose | React, inquiry: CallSession) -> Decision:
    """Choose must end in a step; React may carry on. Either may replan the rest of the day."""
    brief, trigger, page = question.brief, question.trigger, inquiry.briefing(question.brief)
    must_act = isinstance(question, Choose)
    ahead = [block for block in brief.blocks if block.end > brief.tick]
    cue = trigger.words or trigger.text
    focus = ActionRanking(page, next(iter(ahead), None), cue)
    menu, riders = ActionList(page, question.options, focus, question.blocked), SideTasks(page)
    upset = not must_act or any(trigger.subject == block.action != "" for block in ahead[:1])
    may_replan = bool(ahead) and upset and not brief.duty
    # A procedure takes one step at a time, and a day plan that is on its way brings its own.
    most = 1 if brief.duty or (brief.persona.planning and not brief.blocks) else 3
    page.task("choose" if must_act else "react", most=most)
    if not (ahead or brief.duty) or page.depth > 1:
        page.show_life()
    menu.show()
    page.show_duty()
    goals = [] if ahead or most == 1 else page.show_goals()
    page.show_plan(ahead=8 if may_replan else 2)
    page.show_occasions(within_hours=16 if may_replan else 3)
    page.show_memories(page.recall(cue or _concerns(page, goals), 3, skip={"plan", "action"}))
    whispered = trigger.kind == "whisper"
    page.show_now(
        _last_meal(page),
        page.line("doing", brief.doing),
        page.say("line.bedtime") if brief.bedtime else "",
        page.line("whisper", cue) if whispered else page.line("trigger", trigger.text),
    )
    fields = {"thought": text(page.hint("thought"))}
    if menu.actions:
        fields["steps"] = _steps_field(menu, page, goals, most=most, least=int(must_act))
    timetable = DayPlanFormat(page, menu, [], brief.tick, ahead[-1].end if ahead else brief.tick)
    if may_replan:
        fields["plan"] = timetable.field()
        page.task("replan")
    if trigger.kind in ("saw", "heard", "whisper"):
        riders.ask_note()
    if whispered:
        riders.ask_goals([])
    riders.ask_invitations(afresh=may_replan and trigger.kind in ("occasion", "whisper"))

    def read(reply: Filled) -> Decision:
        steps = _steps(reply, menu, brief, goals, brief.tick, _horizon(page))
        if must_act and not steps:
            raise Unusable("missing", field="steps")
        return Decision(
            steps,
            timetable.read(reply) if may_replan else (),
            thought=reply.text("thought", required=not steps) or steps[0].thought,
            weighed=menu.weighed(steps),
            **riders.read(reply),
        )

    return inquiry.ask(page, fields | riders.fields, read, 1200 if may_replan else 600)


def _horizon(page: PromptSections) -> int:
    return _HORIZON_MINUTES[page.depth]


def _steps_field(
    menu: ActionList, page: PromptSections, goals: list[Goal], most: int, least: int = 0
) -> Field:
    goal = {"goal": whole(page.hint("goal"))} if goals else {}
    return many(shape(menu.step_fields() | goal), most, least)


def _steps(
    reply: Filled, menu: ActionList, brief: Brief, goals: list[Goal], start: int, minutes: int
) -> tuple[Step, ...]:
    """The steps that begin within `minutes`, with one meal at most."""
    entries = reply.entries("steps")
    if not entries and reply.texts("steps"):
        entries = [Filled({"do": name}, reply.last_chance) for name in reply.texts("steps")]
    block = next((each for each in brief.blocks if each.start <= start < each.end), None)
    steps: list[Step] = []
    taken, eaten = 0, False
    for entry in entries:
        step, option = menu.step(entry)
        if option.obstacle and not steps and start <= brief.tick and not reply.last_chance:
            raise Unusable("blocked", action=step.action, why=option.obstacle)
        if taken >= minutes or (eaten and "meal" in option.tags):
            continue
        eaten |= "meal" in option.tags
        taken += minutes if brief.bedtime and "sleep" in option.tags else step.minutes
        if 1 <= (number := entry.whole("goal", 0, 99)) <= len(goals):
            step = replace(step, goal=goals[number - 1].id)
        elif block and (step.action == block.action or "work" in option.tags):
            step = replace(step, goal=block.goal)
        thought = step.thought or reply.text("thought", required=not (steps or reply.last_chance))
        steps.append(replace(step, thought=thought))
    return tuple(steps)


def _last_meal(page: PromptSections) -> str:
    habits = page.brief.habits
    meals = [name for name in habits if page.brief.is_tagged(name, "meal")]
    last = max((habits[name].last for name in meals), default=None)
    return "" if last is None else page.line("last_meal", page.relative_time(last))


def _concerns(page: PromptSections, goals: list[Goal]) -> str:
    brief = page.brief
    duty = brief.duty.goal if brief.duty else ""
    return " ".join([duty, brief.working_memory, *(goal.text for goal in goals), brief.place])
