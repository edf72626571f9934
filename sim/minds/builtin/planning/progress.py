"""How far an agent expects to have got with its day, and which blocks of its plan are over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from agentlife.sim.engine.questions.types import Option
from agentlife.sim.minds.builtin.context import NEVER, MindContext
from agentlife.sim.minds.builtin.planning import (
    activity_matching,
)
from agentlife.sim.minds.builtin.planning.day_slots import MEALS
from agentlife.sim.minds.builtin.planning.means import Cell, Expected
from agentlife.sim.world.records import Block
from agentlife.worldmaps.model import POINT

SHORT_MINUTES = 20
FULL, MEAL_GAP_MINUTES = 72, 100


@dataclass(slots=True)
class ProjectedState:
    """The agent as it expects to be when a step starts."""

    tick: int
    place: str
    needs: dict[str, float]
    drift: dict[str, int]  # thousandths an hour
    moved: dict[Cell, int] = field(default_factory=dict)  # how far other attributes will have
    done: dict[str, int] = field(default_factory=dict)  # the tick at which each action ends

    @property
    def expected(self) -> Expected:
        return Expected(self.tick, self.moved)

    def advance(self, option: Option, minutes: int, ticks: int) -> None:
        share = minutes / max(1, option.minutes) if option.elastic else 1
        for need, level in self.needs.items():
            change = option.gains.get(need, 0) * share + self.drift[need] / POINT * minutes / 60
            self.needs[need] = max(0.0, min(100.0, level + change))
        self.tick += ticks
        self.place = option.place or self.place
        self.done[option.action] = self.tick
        if activity_matching.is_meal(option):
            self.done["meal"] = self.tick


class Progress:
    """Judges the day's plan against the options of one question, which are also given by action."""

    def __init__(
        self, ctx: MindContext, options: Sequence[Option], by_action: Mapping[str, list[Option]]
    ) -> None:
        self.ctx, self._options, self._by_action = ctx, options, by_action
        self.meals = {option.action for option in options if "meal" in option.tags}
        self.company = ctx.wording.variants("plan.company")
        self._meal_names = [ctx.wording.say(f"plan.{meal}") for meal in (*MEALS, "break")]

    @property
    def offers_a_meal(self) -> bool:
        return bool(self.meals)

    @property
    def just_up(self) -> bool:
        """Whether the day's plan is still to be made."""
        brief = self.ctx.brief
        return not brief.blocks and brief.persona.planning and not brief.duty

    def is_meal(self, block: Block) -> bool:
        return block.action in self.meals or block.what in self._meal_names

    def fulfilled(self, block: Block, prospect: ProjectedState) -> bool:
        """Whether a block that calls for one thing, such as a meal, has had it or cannot."""
        options = self._by_action.get(block.action, ())
        since = self.ctx.brief.clock.minutes(prospect.tick - block.start)
        if self.is_meal(block):
            full = prospect.needs.get(self.ctx.brief.need_for("meal"), 100) > FULL
            return full or self.since_meal(prospect) < max(since, 0) + MEAL_GAP_MINUTES
        if block.what in self.company:
            return self._waited_enough(block, prospect, since)
        if not options:
            stand_in = self.stand_in(block)
            if stand_in == "morning":
                others = any(stand_in in option.tags for option in self._options)
                return self.since(block.action, prospect) < 120 or not others
            return bool(block.action) and not block.goal and not stand_in
        short = options[0].minutes <= SHORT_MINUTES
        if options[0].elastic or (block.goal and not short):
            return False
        left = self.ctx.brief.clock.minutes(block.end - prospect.tick)
        once = short or "care" in options[0].tags or left < options[0].minutes * 0.6
        grace = 120 if "care" in options[0].tags else 30 * short
        return once and self.since(block.action, prospect) <= since + grace

    def is_out_of_reach(self, block: Block, prospect: ProjectedState) -> bool:
        """Whether a block is time in a place that is no longer on offer, as a park in the rain."""
        ctx, place = self.ctx, self.ctx.places.get(block.place)
        if not (place and ctx.brief.is_tagged(block.action, "idle")) or place.implied:
            return False
        ways = (o.place for o in self._by_action.get("go", ()))
        reached = (prospect.place, ctx.brief.place, *ways)
        return "go" in self._by_action and not any(ctx.within(at, place.name) for at in reached)

    def stand_in(self, block: Block) -> str:
        """The tag of what fills a block whose own action is not on offer."""
        brief = self.ctx.brief
        if brief.is_tagged(block.action, "morning"):
            return "" if brief.is_tagged(block.action, "makeshift") else "morning"
        return "idle" if block.action == "attend" or brief.is_tagged(block.action, "work") else ""

    def _waited_enough(self, block: Block, prospect: ProjectedState, minutes: int) -> bool:
        """Nobody waits long for company in an empty room, nor at all in their own home."""
        ctx = self.ctx
        if ctx.at_home(block.place):
            looked = ctx.brief.doing in self.company or {"talk", "rest"} & prospect.done.keys()
            return minutes >= 10 or bool(looked)
        there = ctx.within(ctx.brief.place, block.place)
        return minutes >= 45 or (minutes >= 20 and there and not ctx.brief.company)

    def spare_minutes(self, prospect: ProjectedState) -> int:
        """How long a pastime may last before it holds up the plan, or the making of one."""
        brief = self.ctx.brief
        if not brief.blocks:
            return 0 if self.just_up else NEVER
        ahead = (b.start for b in brief.blocks if b.action and b.start > prospect.tick)
        return brief.clock.minutes(min(ahead, default=brief.blocks[-1].end) - prospect.tick) + 10

    def since(self, action: str, prospect: ProjectedState) -> int:
        brief = self.ctx.brief
        if action in prospect.done:
            return brief.clock.minutes(prospect.tick - prospect.done[action])
        if action == brief.action:
            return 0
        return self.ctx.minutes_since(action) + brief.clock.minutes(prospect.tick - brief.tick)

    def since_meal(self, prospect: ProjectedState) -> int:
        return min((self.since(action, prospect) for action in self.meals), default=NEVER)
