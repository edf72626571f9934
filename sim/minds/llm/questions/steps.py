"""The steps of the next few hours. One call outlines them, and later questions draw on that."""

from collections.abc import Sequence

from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import Brief, Choose, Option, PlanSteps
from agentlife.sim.minds.llm import outlines
from agentlife.sim.minds.llm.action_list import ActionList
from agentlife.sim.minds.llm.action_ranking import ActionRanking
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.reply_schema import Filled
from agentlife.sim.minds.llm.side_tasks import SideTasks
from agentlife.sim.minds.llm.step_format import MOST_STEPS, StepFormat
from agentlife.sim.world.records import Block, Outline

_HOUR, _USUAL_MINUTES = 60, 30
_WITH_A_PERSON = ("talk", "follow")


def plan_steps(question: PlanSteps | Choose, inquiry: CallSession) -> Decision:
    """A Choose comes here when the agent has simply run out of steps."""
    brief = question.brief
    if isinstance(question, PlanSteps):
        start, end, block = question.start, question.end, question.block
    else:
        start, block = brief.tick, outlines.block_at(brief, brief.tick)
        end = start + brief.clock.ticks(_HOUR)
        end = min(end, block.end) if block else end
    if block and (outline := outlines.standing(brief, block, inquiry.memories, question.options)):
        steps, outline = outlines.hand_out(brief, block, outline, start, end)
        steps = steps or outlines.linger(
            brief, block, outline, start, question.options, inquiry.depth
        )
        if steps:
            why = steps[0].thought or block.what
            return Decision(steps, outlines={block.start: outline}, thought=why)
    return _think(question, inquiry, block, start, end)


def _think(
    question: PlanSteps | Choose, inquiry: CallSession, block: Block | None, start: int, end: int
) -> Decision:
    brief, page = question.brief, inquiry.briefing(question.brief)
    blocks, until = outlines.window(brief, block, start, page.depth)
    ahead = [each for each in blocks if each is not block or each.start >= brief.tick]
    options = (*question.options, *_offered_later(brief, ahead, question))
    focus = ActionRanking(page, blocks, "")
    menu, riders = ActionList(page, options, focus, question.blocked), SideTasks(page)
    page.task("steps", most=MOST_STEPS)
    if block is None or page.depth > 1:  # otherwise the plan has already taken it into account
        page.show_life()
    menu.show()
    news = outlines.has_news(brief, page.memories)
    goals = page.show_goals() if block is None or news else []
    page.show_plan(ahead=len(blocks) + 1, at=block.start if block else start, numbered=len(blocks))
    page.show_occasions(within_hours=1 + brief.clock.minutes(until - start) // _HOUR)
    riders.ask_ratings(since=outlines.last_thought(brief))
    concern = " ".join(each.what for each in blocks) or page.concerns(goals)
    recalled = [*page.outcomes(), *page.recall(concern, 3, skip={"plan", "action"})]
    page.show_memories(recalled or page.latest())
    left = block.outline.steps[block.outline.taken :] if block and block.outline else ()
    span = {"start": brief.clock.hhmm(start), "end": brief.clock.hhmm(until)}
    page.show_now(
        page.last_meal(),
        page.line("doing" if start > brief.tick else "until_then", brief.doing),
        page.queue((*brief.steps, *left), "queue_replaced"),
        page.say("line.bedtime") if brief.bedtime else page.say("line.fill", **span),
        at=brief.tick,
        cue=concern,
        needs_by=start,
    )
    form = StepFormat(page, menu, MOST_STEPS, goals if block is None else (), blocks)
    riders.ask_achievements(goals if news else [])
    riders.ask_working_memory()
    if news:
        riders.ask_note()
    riders.ask_invitations()

    def read(reply: Filled) -> Decision:
        by_block = form.read(reply, start)
        if not any(by_block):
            raise Unusable("missing", field="steps")
        if not by_block[0]:  # it numbered them from the wrong block
            by_block = [*filter(None, by_block)]
        made = {
            each.start: Outline(tuple(steps), brief.tick)
            for each, steps in zip(blocks, by_block, strict=False)
        }
        steps = tuple(by_block[0])
        if block:
            steps, made[block.start] = outlines.hand_out(
                brief, block, made[block.start], start, end
            )
        return Decision(
            steps,
            outlines=made,
            thought=steps[0].thought,
            weighed=menu.weighed(step for steps in by_block for step in steps),
            **riders.read(reply),
        )

    return inquiry.ask(page, {"steps": form.field(least=1)} | riders.fields, read, 1300)


def _offered_later(
    brief: Brief, blocks: Sequence[Block], question: PlanSteps | Choose
) -> list[Option]:
    """The main action of a later block may not be on offer yet, such as lunch after breakfast."""
    offered = {option.action for option in (*question.options, *question.blocked)}
    return [
        Option(
            block.action,
            block.action,
            "",  # the plan's words may tell of something else, so the engine's own are used
            block.place or brief.place,
            name,
            name,
            minutes=_USUAL_MINUTES,
            elastic=True,  # its true length is not known yet, and the engine applies that
            tags=brief.action_tags.get(block.action, ()),
        )
        for block in blocks
        if block.action and block.action not in offered
        for name in (brief.ties if block.action in _WITH_A_PERSON else ("",))
    ]
