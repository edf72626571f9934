"""Choosing what to do now, and filling an hour with steps."""

from __future__ import annotations

from collections.abc import Sequence

from agentlife.sim.engine.answers import Decision, Note
from agentlife.sim.engine.questions import Option, PlanSteps
from agentlife.sim.minds.builtin import dayplan, narration
from agentlife.sim.minds.builtin.outlook import Outlook
from agentlife.sim.minds.builtin.scoring import STEP_MINUTES, Prospect, Scales, Scored
from agentlife.sim.world.records import Block, Step, Weighed

_MOST_STEPS = 8
_DESPERATE = 15


class Stepper:
    """Makes one step after another, keeping track of how each should leave the agent."""

    def __init__(self, outlook: Outlook, options: Sequence[Option], start: int) -> None:
        brief = outlook.brief
        self.outlook = outlook
        self.scales = Scales(outlook, options)
        place = next((step.place for step in reversed(brief.steps) if step.place), brief.place)
        self.prospect = Prospect(
            start, place if start > brief.tick else brief.place, dict(brief.needs)
        )
        self.weighed: tuple[Weighed, ...] = ()
        self.notes: list[Note] = []
        self._previous = "rest" if brief.action == "go" else brief.action
        outlook.avoid([brief.doing, *(step.thought for step in brief.steps)])

    def next(self, bedtime: bool = False) -> Step | None:
        block = self._block()
        ranked = self.scales.rank(self.prospect, block, bedtime)
        if not ranked:
            return None
        if not self.weighed:
            self.weighed = self.scales.weighed(ranked)
            self.outlook.recall(
                block.what if block and ranked[0].reason == "plan" else ranked[0].option.does
            )
        return self.take(ranked[0], block)

    def take(self, scored: Scored, block: Block | None, thought: str = "") -> Step:
        outlook, option, prospect = self.outlook, scored.option, self.prospect
        clock = outlook.brief.clock
        planned = block if scored.parts.get("plan") else None
        goal = block.goal if block and (planned or scored.reason == "goal") else 0
        aim = next((aim for aim in self.scales.aims if aim.goal.id == goal), None)
        minutes = option.minutes
        if option.elastic:
            left = clock.minutes(planned.end - prospect.tick) if planned else STEP_MINUTES
            minutes = 45 if option.action in ("sleep", "nap") else max(5, min(STEP_MINUTES, left))
        again = (
            self._previous == option.action
            and bool(planned)
            and (clock.minutes(prospect.tick - (planned.start if planned else 0)) >= 10)
        )
        level = prospect.needs.get(scored.reason, 100)
        thought = (
            thought
            or self._suffering()
            or narration.thought(outlook, scored, planned, aim, level, again)
        )
        action, place, target = option.action, option.place, option.target
        if (
            planned
            and planned.place
            and not outlook.within(place, planned.place)
            and option.action == "rest"
        ):
            action, place, target = "go", planned.place, ""
        doing = narration.doing(outlook, option, planned, aim)
        walk = option.travel if place != prospect.place else 0
        prospect.advance(option, minutes, clock.ticks(minutes + walk))
        prospect.place = place
        self._previous = option.action
        chosen = {p.name: outlook.dice.choice(p.choices) for p in option.parameters if p.choices}
        return Step(
            action,
            target,
            place,
            minutes,
            doing,
            thought,
            aim.goal.id if aim else 0,
            chosen | option.args,
        )

    def _block(self) -> Block | None:
        """The block to follow: the present one or, if that is nearly over or done, the next."""
        outlook, tick = self.outlook, self.prospect.tick
        soon = tick + outlook.brief.clock.ticks(4)
        late = tick - outlook.brief.clock.ticks(45)
        ahead = tick + outlook.brief.clock.ticks(20)
        open_goals = {0, *(goal.id for goal in outlook.goals)}
        for block in outlook.brief.blocks:
            if block.end <= late or block.start > ahead or block.goal not in open_goals:
                continue
            if block.end <= soon and not self.scales.is_meal(block):
                continue
            if self.scales.is_meal(block) and not self.scales.serves("food"):
                continue
            if not self.scales.fulfilled(block, self.prospect):
                return block
        return None

    def _suffering(self) -> str:
        """A need that nothing on offer can meet comes to mind now and then, not at every step."""
        outlook = self.outlook
        for need in ("food", "energy", "hygiene"):
            if self.prospect.needs[need] < _DESPERATE and not self.scales.serves(need):
                fact = outlook.wording.say(f"feel.{need}.news", name=outlook.name)
                if not self.notes and all(memory.fact != fact for memory in outlook.lately):
                    self.notes.append(Note(narration.suffering(outlook, need), 8, fact=fact))
                if outlook.chance(0.4):
                    return narration.suffering(outlook, need)
        return ""


def plan_steps(outlook: Outlook, question: PlanSteps) -> Decision:
    stepper = Stepper(outlook, question.options, question.start)
    brief, steps = outlook.brief, list[Step]()
    bedtime = brief.blocks[-1].end if brief.blocks else question.end
    while stepper.prospect.tick < question.end - brief.clock.ticks(3) or not steps:
        step = stepper.next(brief.bedtime or stepper.prospect.tick >= bedtime)
        if step is None:
            break
        steps.append(step)
        if step.action in ("sleep", "nap") or len(steps) == _MOST_STEPS:
            break
    hours = (
        dayplan.outline(outlook, question.block, question.split)
        if question.block and question.split
        else ()
    )
    return Decision(
        steps=tuple(steps), hours=hours, weighed=stepper.weighed, remember=tuple(stepper.notes)
    )


def choose(outlook: Outlook, options: Sequence[Option], opening: str = "") -> Decision:
    """One step, whose thought starts with `opening`."""
    stepper = Stepper(outlook, options, outlook.brief.tick)
    step = stepper.next(outlook.brief.bedtime)
    if step is None and options:
        step = stepper.take(Scored(options[0], {"idle": 0.0}, 0.0), None)
    return decided(stepper, step, opening)


def decided(stepper: Stepper, step: Step | None, opening: str = "") -> Decision:
    outlook = stepper.outlook
    if step is None:
        return Decision(thought=opening)
    thought = outlook.join(opening, step.thought)
    step = Step(
        step.action,
        step.target,
        step.place,
        step.minutes,
        step.doing,
        thought,
        step.goal,
        step.args,
    )
    return Decision(
        thought=thought, steps=(step,), weighed=stepper.weighed, remember=tuple(stepper.notes)
    )
