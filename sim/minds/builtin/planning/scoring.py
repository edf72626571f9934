"""Weighing options by need, plan, habit, novelty, preferences and persona."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from agentlife.sim.engine.questions.types import Option
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued
from agentlife.sim.minds.builtin.planning import (
    activity_matching,
    economy,
    invitations,
    moods,
    motives,
)
from agentlife.sim.minds.builtin.planning.goal_kinds import aims
from agentlife.sim.minds.builtin.planning.means import Means
from agentlife.sim.minds.builtin.planning.progress import (
    FULL,
    MEAL_GAP_MINUTES,
    SHORT_MINUTES,
    Progress,
    ProjectedState,
)
from agentlife.sim.minds.builtin.planning.tastes import Tastes
from agentlife.sim.minds.builtin.similarity import RELATED
from agentlife.sim.world.records import Block, Weighed
from agentlife.worldmaps.model import POINT

STEP_MINUTES = 15

_RESTED_MINUTES, _LONELY = 60, 45
_SHOWN, _SHOWN_LATER = 5, 3


@dataclass(slots=True)
class Scored:
    """An option, and what each consideration adds to its score."""

    option: Option
    parts: dict[str, float]
    total: float
    detail: str = ""  # the persona's words, or the motive's subject
    then: Option | None = None  # what it is a means to

    @property
    def reason(self) -> str:
        return max(self.parts, key=lambda name: self.parts[name], default="idle")


def urgency(level: float) -> float:
    return 4 * ((100 - level) / 100) ** 3 + (1.2 if level < 22 else 0)


class OptionScorer:
    """Weighs the options of one question, for each step in turn."""

    def __init__(self, ctx: MindContext, options: Sequence[Option], start: int) -> None:
        self.ctx = ctx
        self.aims = aims(ctx)
        self.options = activity_matching.usable((*options, *ctx.blocked))
        self.means = Means(ctx.brief, self.options, start, -ctx.profile.kind)
        self._hunger, self._tiredness = ctx.brief.need_for("meal"), ctx.brief.need_for("rest")
        self._by_action: dict[str, list[Option]] = {}
        self._planned = {block.action for block in ctx.brief.blocks}
        self._occasions = [block for block in ctx.brief.blocks if block.action == "attend"]
        self._wanting = min(ctx.brief.needs.values()) < 30
        self._nearest: dict[tuple[str, str, str], Option] = {}
        self._taste = Tastes(ctx).of
        for (action, tags), group in groupby(self.options, attrgetter("action", "tags")):
            if "caring" not in tags and (thinkable := self._thinkable(list(group))):
                self._by_action.setdefault(action, []).extend(thinkable)
        self.progress = Progress(ctx, self.options, self._by_action)
        self._motives = motives.Motives(ctx, self.aims)

    def _thinkable(self, alike: list[Option]) -> list[Option]:
        """Most of a town's pastimes are far off and not to one's taste, and never come to mind."""
        first, here = alike[0], self.ctx.brief.place
        if self._is_only_for_the_lonely(first):
            return alike if self.ctx.brief.level("social") < _LONELY else []
        if (
            self._wanting
            or first.action in self._planned
            or not activity_matching.is_pastime(first)
        ):
            return alike
        at_home = self.ctx.at_home
        return [
            o for o in alike if o.place == here or at_home(o.place) or self._taste(o)[0] >= RELATED
        ]

    def _is_only_for_the_lonely(self, option: Option) -> bool:
        """What is done alone and in place of company, such as a letter, unless it was promised."""
        brief = self.ctx.brief
        return (
            len(option.gains) == 1
            and brief.need_for("social") in option.gains
            and option.target not in brief.ties
            and activity_matching.is_pastime(option)
            and not motives.promised(self.ctx, option)
        )

    def serves(self, need: str, prospect: ProjectedState) -> bool:
        """Whether anything meets a need, at once or by way of other steps."""
        means, expected = self.means, prospect.expected
        return any(
            not (option.subjects and means.gap(option, expected)) or means.chain(option, expected)
            for option in self.options
            if option.gains.get(need, 0) > 0
        )

    def offers(self, action: str) -> bool:
        return action in self._by_action

    def rank(
        self, prospect: ProjectedState, block: Block | None, bedtime: bool = False
    ) -> list[Scored]:
        """The best option of each action, best first."""
        pressure = {need: urgency(level) for need, level in prospect.needs.items()}
        ranked, spare = [], self.progress.spare_minutes(prospect)
        means, expected = self.means, prospect.expected
        purposes = economy.purposes(
            self.ctx,
            means,
            expected,
            prospect.needs,
            lambda end, lead: self._worth(end, lead, prospect, block),
        )
        for action, options in self._by_action.items():
            if options[0].subjects:
                options = [means.sized(o, expected) for o in options if not means.gap(o, expected)]
                options = [o for o in options if (action, o.target) in purposes] or options
                if not options:
                    continue
            if action in motives.ACTIONS:
                found = self._motives.best(options, block, action in prospect.done)
                if found is None:
                    continue
                option, reason, strength, detail = found
                parts = {reason: strength}
            else:
                option, parts, detail = self._likeliest(options, prospect, block), {}, ""
            self._add_needs(parts, option, prospect, pressure, bedtime)
            if block and (fit := self._fit(option, block, prospect)):
                parts["plan"] = fit
            else:
                detail = self._add_taste(parts, option, prospect, block) or detail
            purpose = None if bedtime else purposes.get((action, option.target))
            if purpose or option.appeal:
                parts.pop("repetition", None)
            if purpose:
                parts[purpose.reason], detail = purpose.strength, purpose.lacking
            elif option.subjects:
                parts |= economy.thrift(self.ctx, means, option, expected, prospect.needs)
                gain = economy.earnings(self.ctx, means, option, expected)
                if gain and "plan" not in parts:
                    parts[gain.reason], detail = gain.strength, gain.lacking
            if self.ctx.brief.promises and (pull := motives.promised(self.ctx, option)):
                parts["promise"] = pull
            if not (bedtime or purpose or option.appeal):
                parts |= moods.pull(self.ctx, option, "plan" in parts)
            if option.appeal:
                parts["appeal"] = option.appeal / 100
            if leaning := self.ctx.brief.preferences.get(f"action:{action}", 0):
                parts["insight"] = max(-0.6, min(0.6, leaning / 100))
            if (
                "plan" not in parts
                and activity_matching.is_pastime(option)
                and option.minutes > spare
            ):
                parts["clash"] = -0.6
            if "plan" not in parts and self._would_miss_an_occasion(option, prospect):
                parts["clash"] = -2.5
            if option.place != prospect.place and option.travel and "plan" not in parts:
                parts["distance"] = -min(1.0, option.travel / 30)
            if "plan" not in parts or (block and self.progress.is_meal(block)):
                parts |= self._out_of_place(option, prospect, block)
            total = sum(parts.values()) + 0.2 * self.ctx.dice.random()
            ranked.append(Scored(option, parts, total, detail, purpose.then if purpose else None))
        ranked.sort(key=lambda scored: -scored.total)
        return ranked

    def _would_miss_an_occasion(self, option: Option, prospect: ProjectedState) -> bool:
        """Nobody starts on something long, or on an outing, when they are expected elsewhere."""
        if option.elastic or option.minutes <= SHORT_MINUTES or option.action == "attend":
            return False
        over = prospect.tick + self.ctx.brief.clock.ticks(option.minutes + option.travel - 10)
        return any(b.start < over and prospect.tick < b.end for b in self._occasions)

    def _out_of_place(
        self, option: Option, prospect: ProjectedState, block: Block | None
    ) -> dict[str, float]:
        """Nobody pops home from a shift off the map, nor hangs about there once it is over."""
        places = self.ctx.places
        if block and block.place in places and places[block.place].away:
            return {} if self.ctx.within(option.place, block.place) else {"distance": -3.0}
        lingers = option.place == prospect.place and option.place in places
        idle = "idle" in option.tags or "work" in option.tags or not option.subjects
        return {"distance": -1.5} if lingers and idle and places[option.place].away else {}

    def _worth(
        self, option: Option, lead: int, prospect: ProjectedState, block: Block | None
    ) -> float:
        """What an option will be worth in `lead` minutes, unless something else does as well."""
        worth = option.appeal / 100
        for need, gain in option.gains.items():
            possible = (
                o for o in self.options if not o.obstacle and o.gains.get(need, 0) > gain / 3
            )
            if gain > 0 and all(
                o.subjects and self.means.gap(o, prospect.expected) for o in possible
            ):
                level = prospect.needs[need] + prospect.drift[need] / POINT * lead / 60
                worth += urgency(max(0, level)) * min(1.0, 0.25 + gain / 40)
        return worth + (self._fit(option, block, prospect) if block and worth else 0)

    def weighed(self, ranked: Sequence[Scored], step: int = 0) -> tuple[Weighed, ...]:
        rows = []
        for scored in ranked[: _SHOWN_LATER if step else _SHOWN]:
            chief = sorted(scored.parts.items(), key=lambda part: -abs(part[1]))[:3]
            reasons = [f"{self._reason(name)} {n * 100:+.0f}" for name, n in chief if abs(n) > 0.04]
            rows.append(
                Weighed(scored.option.does, round(scored.total * 100), ", ".join(reasons), step)
            )
        return tuple(rows)

    def _reason(self, name: str) -> str:
        need = self.ctx.brief.definitions.get(name)
        return self.ctx.wording.get(f"reason.{name}", need.label if need else name)

    def _likeliest(
        self, options: list[Option], prospect: ProjectedState, block: Block | None
    ) -> Option:
        key = options[0].action, prospect.place, block.place if block else ""
        if key not in self._nearest or options[0].subjects:
            self._nearest[key] = (
                options[0] if len(options) == 1 else self._best_placed(options, *key[1:])
            )
        return self._nearest[key]

    def _best_placed(self, options: list[Option], here: str, wanted: str) -> Option:
        ctx = self.ctx
        sleeps = "sleep" in options[0].tags
        there = None if here == ctx.brief.place else ctx.places.get(here)

        def cost(option: Option) -> float:
            planned = wanted != "" and not sleeps and ctx.within(option.place, wanted)
            distance = 0 if option.place == here else option.travel + 1
            if there and there.inside:
                # Travel is measured from where one is now, which by then will be somewhere else.
                distance = (
                    min(distance, 1) if ctx.within(option.place, there.inside) else 10 + distance
                )
            homely = (40 if sleeps else 3) * (option.own + ctx.at_home(option.place))
            # Rest with no seat is taken wherever one happens to be.
            spot = option.place if option.target else here
            homely -= 30 * ("idle" in option.tags and cued("place.private", spot))
            leaning = ctx.brief.preferences.get(f"place:{option.place}", 0) / 10
            return distance - 100 * planned - homely - leaning - sum(option.gains.values()) / 10

        return min(options, key=cost)

    def _fit(self, option: Option, block: Block, prospect: ProjectedState) -> float:
        venue = self.ctx.places.get(block.place)
        if option.action == block.action and venue and venue.away and "idle" not in option.tags:
            return 2.6 * self.ctx.within(option.place, block.place)
        if option.action == block.action:
            return 2.6 if option.action == "attend" else 1.7
        if self.progress.is_meal(block):
            return 1.2 * (option.action in self.progress.meals)
        if (
            self.ctx.brief.is_tagged(block.action, "work")
            and "work" in option.tags
            and not block.goal
        ):
            works_at = self.ctx.brief.persona.works_at
            theirs = not works_at or self.ctx.within(option.place, works_at)
            if (
                theirs
                and option.subjects
                and economy.earnings(self.ctx, self.means, option, prospect.expected)
            ):
                return 1.95
        if block.action and not self.offers(block.action):
            return 1.3 * (
                (self.progress.stand_in(block) or ("idle" if block.goal else "")) in option.tags
            )
        return 0

    def _add_needs(
        self,
        parts: dict[str, float],
        option: Option,
        prospect: ProjectedState,
        pressure: dict[str, float],
        bedtime: bool,
    ) -> None:
        if "sleep" in option.tags:
            need, proper = self._tiredness, "makeshift" not in option.tags
            if bedtime:
                parts["bedtime"] = 4.0 + proper
            elif prospect.needs.get(need, 100) < (22 if self._nearly_bedtime(prospect) else 30):
                parts[need] = pressure[need] + 0.2 * proper
            else:
                parts["repetition"] = -2.0
            return
        if "idle" in option.tags and self.progress.since(option.action, prospect) < _RESTED_MINUTES:
            return
        for need, gain in option.gains.items():
            if gain > 0:
                rate = gain * 45 / max(option.minutes, 1) if option.elastic else gain
                parts[need] = pressure[need] * min(1.0, 0.25 + rate / 40)
        fullness = prospect.needs.get(self._hunger, 100)
        if option.action in self.progress.meals and (
            fullness > FULL
            or (self.progress.since_meal(prospect) < MEAL_GAP_MINUTES and fullness > 30)
        ):
            parts["repetition"] = -3.0

    def _starts_the_day(self, option: Option) -> bool:
        return self.progress.just_up and "morning" in option.tags and "makeshift" not in option.tags

    def _nearly_bedtime(self, prospect: ProjectedState) -> bool:
        brief = self.ctx.brief
        return (brief.persona.sleeps - brief.clock.minute_of_day(prospect.tick)) % 1440 < 200

    def _add_taste(
        self, parts: dict[str, float], option: Option, prospect: ProjectedState, block: Block | None
    ) -> str:
        """What counts when the plan does not call for this. Gives the persona's words for it."""
        ctx, action = self.ctx, option.action
        since = self.progress.since(action, prospect)
        if "regular" in option.tags:
            since = min(since, ctx.minutes_ago(0) + round(300 * ctx.settled("nature")))
            parts["nature"] = 2.0 if since > 280 else -1.0
        elif action == "attend":
            known = next((o for o in ctx.brief.occasions if o.name == option.target), None)
            going = known and invitations.means_to_go(ctx, known)
            parts["occasion"] = 2.4 if going else -1.0
        elif "idle" in option.tags:
            parts["idle"] = 0.3 if since >= _RESTED_MINUTES else 0.01
            parts["repetition"] = -0.2 * (since < _RESTED_MINUTES)
        elif "work" in option.tags:
            late = ctx.part_of_day(prospect.tick) == "evening" or self.progress.just_up
            parts["duty"] = (0.1 + 0.1 * ctx.profile.diligent) if option.elastic else -0.5
            shifts = [each for each in ctx.brief.timetable if each.kind == "work"]
            off = not shifts or any(each.away for each in shifts)
            parts["repetition"] = -0.6 if late or (off and option.elastic) else -0.15 * (since < 60)
        elif self._starts_the_day(option) and ctx.part_of_day(prospect.tick) == "morning":
            need = ctx.brief.need_for("care")
            parts[need] = parts.get(need, 0) + 0.8
        elif activity_matching.is_pastime(option):
            likeness, words = self._taste(option)
            habit = ctx.brief.habits.get(action)
            parts["persona"] = 0.8 * likeness
            if not ctx.at_home(option.place) and option.place != prospect.place:
                parts["persona"] -= 0.4
            parts["habit"] = min(0.2, 0.03 * habit.count) if habit else 0.0
            # What goes on for as long as one likes palls less than what is over once done.
            stale = 600 if activity_matching.is_sociable(option) else 180 if option.elastic else 240
            if since < stale:
                palls = 0.45 if option.elastic else 1.8 if "game" in option.tags else 0.8
                parts["repetition"] = (since - stale) / stale * palls
            else:
                parts["novelty"] = 0.25 + 0.1 * ctx.profile.curious
            return words
        elif action not in motives.ACTIONS and "sleep" not in option.tags:
            parts.setdefault("repetition", -0.35 if since > 120 else -1.0)
        return ""
