"""Choosing what to do now, and filling an hour with steps."""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Decision, Note
from agentlife.sim.engine.questions.types import Option, PlanSteps
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.planning import concerns, narration
from agentlife.sim.minds.builtin.planning.activity_matching import is_pastime
from agentlife.sim.minds.builtin.planning.block_outline import outline
from agentlife.sim.minds.builtin.planning.goal_kinds import Aim
from agentlife.sim.minds.builtin.planning.progress import ProjectedState
from agentlife.sim.minds.builtin.planning.scoring import STEP_MINUTES, OptionScorer, Scored
from agentlife.sim.text.grammar import closed
from agentlife.sim.world.records import Block, Step, Weighed

_MOST_STEPS = 8
_DESPERATE = 15
_AN_HOUR = 60
_CLOSE, _WORTH_DOING = 0.7, 0.2  # scores


class Stepper:
    """Makes one step after another, keeping track of how each should leave the agent."""

    def __init__(
        self, ctx: MindContext, options: Sequence[Option], start: int, opening: str = ""
    ) -> None:
        brief = ctx.brief
        self._opening = opening
        self.ctx = ctx
        self.scales = OptionScorer(ctx, options, start)
        self.progress = self.scales.progress
        place = next((step.place for step in reversed(brief.steps) if step.place), brief.place)
        self.prospect = ProjectedState(
            start,
            place if start > brief.tick else brief.place,
            dict(brief.needs),
            {need: brief.definitions[need].per_hour for need in brief.needs},
        )
        self.weighed: tuple[Weighed, ...] = ()
        self.notes: list[Note] = []
        self.outlined: tuple[Block | None, str] = (None, "")
        self._count = 0
        self._previous_block: Block | None = None
        self._previous = "rest" if brief.action == "go" else brief.action
        self._thought_keys = {*brief.thought_keys, *(step.thought_key for step in brief.steps)}
        ctx.avoid([brief.doing, *(step.thought for step in brief.steps)])

    def next(self, bedtime: bool = False) -> Step | None:
        block = self._block()
        ranked = self.scales.rank(self.prospect, block, bedtime)
        if not ranked:
            return None
        self.weighed += self.scales.weighed(ranked, self._count)
        self._count += 1
        bar = max(ranked[0].total - _CLOSE, _WORTH_DOING)
        best = self.ctx.close_call.among([ranked[0], *(s for s in ranked[1:] if s.total > bar)])
        if self._count == 1:
            self.ctx.think_back(block.what if block and best.reason == "plan" else best.option.does)
        return self.take(best, block)

    def take(self, scored: Scored, block: Block | None, thought: str = "") -> Step:
        ctx, option, prospect = self.ctx, scored.option, self.prospect
        if "amount" not in option.args:
            option = self.scales.means.sized(option, prospect.expected)
        clock = ctx.brief.clock
        ctx.beat = clock.minutes(prospect.tick) // STEP_MINUTES
        planned = block if scored.parts.get("plan") else None
        goal = block.goal if block and (planned or scored.reason == "goal") else 0
        aim = next((aim for aim in self.scales.aims if aim.goal.id == goal), None)
        again = self._under_way(planned, option) if planned else self._previous == option.action
        level = prospect.needs.get(scored.reason, 100)
        minutes = self._minutes(option, planned)
        key = 0
        if not thought:
            reason = narration.thought(ctx, scored, planned, aim, level, again, self._opening)
            if reason and not self._opening:
                key = _reason_key(ctx, scored, aim)
                reason, key = ("", 0) if key in self._thought_keys else (reason, key)
            thought = ctx.join(self._suffering(), reason)
        if not (thought or self._opening):
            # A step tends to overrun a little, and the next is chosen for after that.
            awake = STEP_MINUTES if "sleep" in option.tags else minutes + 1
            end = prospect.tick + clock.ticks(awake)
            thought, key = concerns.during(
                ctx, self._concerns, prospect.tick, end, self._thought_keys
            )
        self._thought_keys.add(key)
        step = Step(
            option.action,
            option.target,
            option.place,
            minutes,
            self._doing(option, planned, aim, again),
            ctx.addressed(thought),
            aim.goal.id if aim else 0,
            {p.name: ctx.dice.choice(p.choices) for p in option.parameters if p.choices}
            | option.args,
            thought_key=key,
        )
        if planned and planned.place and "idle" in option.tags:
            seated = option.target and ctx.within(option.place, planned.place)
            step = step if seated else replace(step, action="go", target="", place=planned.place)
        walk = option.travel if step.place != prospect.place else 0
        if option.subjects:
            prospect.moved = self.scales.means.after(option, prospect.expected, step.minutes).moved
        prospect.advance(option, step.minutes, clock.ticks(step.minutes + walk))
        prospect.place = step.place or prospect.place
        self._previous, self._previous_block = option.action, planned
        return step

    @cached_property
    def _concerns(self) -> list[concerns.Concern]:
        return concerns.of(self.ctx, self.scales.aims)

    def _minutes(self, option: Option, planned: Block | None) -> int:
        if not option.elastic:
            return option.minutes
        clock = self.ctx.brief.clock
        # A pastime looks the same from one quarter hour to the next, so it is one longer step.
        longest = STEP_MINUTES * ((4 if planned else 3) if is_pastime(option) else 1)
        if planned and "idle" in option.tags and planned.what not in self.progress.company:
            longest = STEP_MINUTES * 3
        if planned and option.tags and not {"work", "school"}.isdisjoint(option.tags):
            longest = STEP_MINUTES * (2 if self.ctx.at_home(option.place) else 4)
        if planned:
            left = clock.minutes(planned.end - self.prospect.tick)
            # The last few minutes of a block are no step of their own.
            return max(5, left if left < min(longest + STEP_MINUTES, _AN_HOUR + 1) else longest)
        return max(5, min(longest, self.progress.spare_minutes(self.prospect) - 10))

    def _doing(self, option: Option, planned: Block | None, aim: Aim | None, again: bool) -> str:
        """The first step of an hour's work is what the outline says that the hour is for."""
        if option.subjects and not (planned and planned.action == option.action):
            return "" if "amount" in option.args else option.doing
        block, hour = self.outlined
        if hour and planned == block and hour != self.ctx.brief.doing:
            self.outlined = None, ""
            self.ctx.avoid([hour, self.ctx.brief.doing])
            return hour
        return narration.doing(self.ctx, option, planned, aim, again)

    def _under_way(self, block: Block, option: Option) -> bool:
        """Whether a step carries a block on, and does not open it."""
        minutes = self.ctx.brief.clock.minutes(self.prospect.tick - block.start)
        before = self.ctx.block_at(block.start - 1)
        begun_early = (
            self._previous_block is None and before and before.action not in ("", block.action)
        )
        working_on = option.action == "work" and not block.goal
        if self._previous == option.action and (minutes >= 10 or begun_early or working_on):
            return True
        habit = self.ctx.brief.habits.get(option.action)
        resumed = habit is not None and habit.last > block.start and "idle" not in option.tags
        return resumed or block is self._previous_block or minutes >= 40

    def _block(self) -> Block | None:
        """The block to follow: the present one or, if that is nearly over or done, the next."""
        ctx, tick = self.ctx, self.prospect.tick
        soon = tick + ctx.brief.clock.ticks(4)
        late = tick - ctx.brief.clock.ticks(45)
        ahead = tick + ctx.brief.clock.ticks(20)
        open_goals = {0, *(goal.id for goal in ctx.goals)}
        for block in ctx.brief.blocks:
            if block.end <= late or block.start > ahead or block.goal not in open_goals:
                continue
            if (
                block.end <= soon
                and not ctx.brief.is_tagged(block.action, "morning")
                and not self.progress.is_meal(block)
            ):
                continue
            at = ctx.places.get(block.place)
            if at and at.away and self.progress.is_meal(block):
                ahead = max(ahead, block.end)  # whoever is not hungry works on
            outing = at and at.away and block.action == "rest" and at.name != self.prospect.place
            if at and outing and ctx.brief.clock.minutes(block.end - tick) <= 2 * at.travel:
                continue  # there is no time left to get there and back
            if self.progress.is_out_of_reach(block, self.prospect):
                continue
            if not block.action and block.end <= ahead and not self.progress.is_meal(block):
                continue
            if self.progress.is_meal(block) and not self.progress.offers_a_meal:
                continue
            if not self.progress.fulfilled(block, self.prospect):
                return block
        return None

    def _suffering(self) -> str:
        """A need that nothing on offer can meet comes to mind now and then, not at every step."""
        ctx = self.ctx
        if ctx.brief.low and ctx.brief.is_tagged(ctx.brief.action, "outburst"):
            return ""  # nothing is on offer only because they want nothing
        if not ctx.at_home(ctx.brief.place) and ctx.brief.doer != "adult":
            return ""  # a child who is out is only waiting to be taken home
        for need, level in self.prospect.needs.items():
            bodily = ctx.brief.definitions[need].tag not in ("leisure", "social")
            if bodily and level < _DESPERATE and not self.scales.serves(need, self.prospect):
                fact = ctx.about_need("feel.{}.news", need, name=ctx.name)
                if not self.notes and all(memory.fact != fact for memory in ctx.lately):
                    self.notes.append(Note(closed(ctx.spoken(fact)), 8, fact=fact))
                denied = next((o for o in ctx.blocked if o.gains.get(need, 0) > 0), None)
                if denied and ctx.chance(0.3):
                    return ctx.say("think.denied", do=denied.does, why=denied.obstacle)
                if ctx.chance(0.15):
                    return ctx.about_need("feel.{}.helpless", need)
        return ""


def _reason_key(ctx: MindContext, scored: Scored, aim: Aim | None) -> int:
    """The same reason for doing the same thing is given once a day."""
    option = scored.option
    if aim:
        return concerns.key_of(aim.goal.id, ctx.days_ago(0))
    return concerns.key_of(scored.reason, option.action, option.target, ctx.days_ago(0))


def plan_steps(ctx: MindContext, question: PlanSteps) -> Decision:
    brief, block = ctx.brief, question.block
    hours = outline(ctx, block, question.split) if block and question.split else ()
    stepper = Stepper(ctx, question.options, question.start)
    if block and block.action == "work":
        stepper.outlined = (block, hours[0] if hours else question.hour)
    bedtime = brief.blocks[-1].end if brief.blocks else question.end
    steps: list[Step] = []
    while stepper.prospect.tick < question.end - brief.clock.ticks(3) or not steps:
        step = stepper.next(brief.bedtime or stepper.prospect.tick >= bedtime)
        if step is None:
            break
        steps.append(step)
        if (
            brief.is_tagged(step.action, "sleep")
            or len(steps) == _MOST_STEPS
            or stepper.progress.just_up
        ):
            break
    notes = tuple(stepper.notes)
    return Decision(steps=tuple(steps), hours=hours, weighed=stepper.weighed, remember=notes)


def choose(ctx: MindContext, options: Sequence[Option], opening: str = "") -> Decision:
    """One step, whose thought starts with `opening`."""
    stepper = Stepper(ctx, options, ctx.brief.tick, opening)
    step = stepper.next(ctx.brief.bedtime)
    if step is None and options:
        step = stepper.take(Scored(options[0], {"idle": 0.0}, 0.0), None)
    return decided(stepper, step, opening)


def decided(stepper: Stepper, step: Step | None, opening: str = "") -> Decision:
    ctx = stepper.ctx
    if step is None:
        return Decision(thought=opening)
    thought = ctx.join(opening, step.thought)
    step = replace(step, thought=thought)
    return Decision(
        thought=thought, steps=(step,), weighed=stepper.weighed, remember=tuple(stepper.notes)
    )
