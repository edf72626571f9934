"""Laying out a day: fixed things first, then meals and work, then goals, then free time."""

from collections.abc import Sequence
from dataclasses import replace

from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import Option, PlanDay
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, themes
from agentlife.sim.minds.builtin.persona.routine import MEALS, Custom, customs
from agentlife.sim.minds.builtin.planning import activity_matching, goal_kinds, invitations
from agentlife.sim.minds.builtin.planning.activity_matching import Pursuit
from agentlife.sim.minds.builtin.planning.block_outline import field_of
from agentlife.sim.minds.builtin.planning.day_slots import SLOT, DaySlots
from agentlife.sim.minds.builtin.reflection import goal_review
from agentlife.sim.minds.builtin.similarity import RELATED
from agentlife.sim.text import grammar
from agentlife.sim.text.sentences import sentences
from agentlife.sim.world.records import Block


def plan_day(ctx: MindContext, question: PlanDay) -> Decision:
    changes = goal_review.review(ctx, question)
    dropped = {change.id for change in changes}
    kept = [aim for aim in goal_kinds.aims(ctx) if aim.goal.id not in dropped]
    day = _Day(ctx, question)
    blocks = day.lay_out(kept)
    return Decision(thought=_thought(ctx, blocks, kept), blocks=blocks, goals=changes)


def _thought(ctx: MindContext, blocks: tuple[Block, ...], kept: list[goal_kinds.Aim]) -> str:
    brief = ctx.brief
    parts = []
    if brief.level("rest") < 60:
        parts.append(ctx.say("day.tired"))
    if ctx.losses:
        parts.append(ctx.say("day.trouble", thing=ctx.the(ctx.losses[0].label)))
    for block in blocks:
        if block.action == "attend":
            time = brief.clock.hhmm(block.start)
            parts.append(ctx.say("day.occasion", occasion=ctx.the(block.what), time=time))
    planned = {block.goal for block in blocks}
    if aim := next((aim for aim in kept if aim.goal.id in planned), None):
        ctx.recall(aim.goal.text)
        parts.append(ctx.say(f"day.goal.{aim.stage}", aim=aim.phrase))
    return ctx.join(*parts[:2]) or ctx.say("day.plain")


class _Day(DaySlots):
    def __init__(self, ctx: MindContext, question: PlanDay) -> None:
        self.wakes = ctx.brief.persona.wakes
        super().__init__(ctx.brief.clock, question.start, question.end, self.wakes)
        self.ctx = ctx
        self.options = activity_matching.usable(
            (*question.options, *(o for o in question.blocked if "meal" in o.tags))
        )
        self.yesterday = question.yesterday
        self._cold_kitchen = any("meal" in loss.serves for loss in ctx.losses)

    def lay_out(self, kept: list[goal_kinds.Aim]) -> tuple[Block, ...]:
        persona = self.ctx.brief.persona
        habitual = [text for text in sentences(persona.background) if cued("routine.habit", text)]
        habits = customs(" ".join([persona.routine, *habitual]), persona.name)
        self._occasions()
        self._meals(habits)
        self._routine(habits)
        self._goals(kept)
        self._before_dinner()
        self._tools_of_the_trade()
        self._free_time()
        return self.blocks()

    def _occasions(self) -> None:
        for occasion in self.ctx.brief.occasions:
            if occasion.start < self.end and invitations.means_to_go(self.ctx, occasion):
                start, end = self.minute(occasion.start), self.minute(occasion.end)
                self.put(Pursuit(occasion.name, "attend", occasion.place), start, end)
                if occasion.host == self.ctx.name:
                    what = self.ctx.phrase("plan.host", occasion=self.ctx.the(occasion.name))
                    self.put(Pursuit(what, "rest", occasion.place), start - 45, start)

    def _meals(self, habits: Sequence[Custom]) -> None:
        ctx = self.ctx
        fixed = [habit.start for habit in habits if habit.exact and habit.start and not habit.meal]
        hurried = any(0 <= start - self.wakes <= 60 for start in fixed)
        washes = [option for option in self.options if "morning" in option.tags]
        wash = activity_matching.handiest(
            ctx, [o for o in washes if "makeshift" not in o.tags] or washes
        )
        morning = max(self.wakes, self.first)
        if wash and morning < self.wakes + 180:
            pursuit = Pursuit(ctx.phrase("plan.wash"), wash.action, wash.place)
            morning = self.fit(pursuit, morning, SLOT, 30)
        lunch = max(12 * 60 + ctx.dice.choice((0, 15, 30, 45)), self.wakes + 4 * 60)
        dinner = max(18 * 60 + ctx.dice.choice((15, 30, 45, 60)), lunch + 5 * 60)
        times = dict(zip(MEALS, (morning, lunch, dinner), strict=True))
        hungry_again = 0
        for meal, time in times.items():
            habit = next((habit for habit in habits if habit.meal == meal), None)
            if habit is None and meal == "lunch":
                habit = next((habit for habit in habits if habit.meal == "any"), None)
            if meal == "breakfast" and self.now > self.wakes + 180:
                continue
            time = habit.start if habit and habit.exact and habit.start else max(time, hungry_again)
            place = activity_matching.place_named(ctx, habit.text) if habit else ""
            if not place and meal != "breakfast":
                place = self._eatery(meal)
            quick = meal == "breakfast" and (hurried or ctx.chance(0.4))
            quick |= meal == "lunch" and not place and ctx.chance(0.3)
            hungry_again = self._meal(meal, time, place, quick)

    def _eatery(self, meal: str) -> str:
        """Lunch is eaten at work if it can be, and the sociable often eat out."""
        ctx = self.ctx
        served = [option.place for option in self.options if activity_matching.is_meal(option)]
        works_at = ctx.brief.persona.works_at
        if meal == "lunch" and any(ctx.within(place, works_at) for place in served):
            return works_at
        out = [p for p in served if not ctx.at_home(p) and activity_matching.may_enter(ctx, p)]
        out = out if meal == "lunch" else [place for place in out if cued("place.lively", place)]
        likely = (0.55 if meal == "lunch" else 0.15) + 0.15 * ctx.profile.sociable
        return ctx.dice.choice(out) if out and ctx.chance(likely) else ""

    def _meal(self, meal: str, time: int, place: str, quick: bool) -> int:
        """Plan a meal, and give the time by which it will have worn off."""
        ctx = self.ctx
        meals = [option for option in self.options if activity_matching.is_meal(option)]
        meals.sort(
            key=lambda option: (
                option.minutes if quick else -option.gains.get(ctx.brief.need_for("meal"), 0)
            )
        )
        near = [option for option in meals if ctx.within(option.place, place)]
        near = near or [option for option in meals if ctx.at_home(option.place)] or meals
        option = activity_matching.handiest(ctx, [o for o in near if o.action == near[0].action])
        if option is None:
            return 0
        pursuit = Pursuit(ctx.phrase(f"plan.{meal}"), option.action, option.place)
        end = self.fit(pursuit, time, option.minutes + 5, 90)
        return end + min(270, 5 * option.gains.get(ctx.brief.need_for("meal"), 0))

    def _routine(self, habits: Sequence[Custom]) -> None:
        ctx, persona = self.ctx, self.ctx.brief.persona
        employed = bool(persona.job) and not cued("routine.retired", persona.job)
        usual = activity_matching.workplace(ctx, self.options)
        cursor, worked = self.wakes + 45, False
        habits = [habit for habit in habits if habit.what]
        for habit, following in zip(habits, [*habits[1:], None], strict=False):
            if habit.meal and habit.meal != "any":
                cursor = max(cursor, 19 * 60 + 30) if habit.meal == "dinner" else cursor
                continue
            if habit.meal:
                # Somewhere that one goes to eat is somewhere that one stays a while.
                place = activity_matching.place_named(ctx, habit.text)
                what = ctx.phrase("plan.visit", place=ctx.the(place))
                lunch = next(
                    (n for n, held in enumerate(self.slots) if held and held.place == place), 20
                )
                self.fit(Pursuit(what, "rest", place), self.first + (lunch + 2) * SLOT, 45, 8 * 60)
                continue
            start = cursor if habit.start is None else habit.start
            if employed and self._is_work(habit, first=not worked):
                if habit.start is None:
                    start = max(start, min(self.wakes + 90, 9 * 60))
                usual_end = 17 * 60 if start < 11 * 60 else start + 7 * 60
                if habit.start is not None and not habit.exact:
                    usual_end = start + 195
                end = habit.end or (start + habit.minutes + 45 if habit.minutes else usual_end)
                if not habit.end and following and following.start and following.start > start + 60:
                    end = min(end, following.start)
                phrased = grammar.is_activity(habit.what) and not cued("routine.open", habit.what)
                sideline = field_of(ctx, habit.what) != ctx.profile.field
                place = activity_matching.place_named(ctx, habit.text)
                place = place or (
                    persona.home if sideline and habit.minutes and not worked else usual
                )
                what = habit.what if phrased else ctx.phrase("plan.work", job=persona.job)
                self.put(Pursuit(what, "work", place), start, min(end, self.last - 30))
                cursor, worked = end, True
            elif habit.exact or ctx.chance(0.85):
                pursuit = activity_matching.pastime(ctx, self.options, habit.text, habit.what)
                minutes = (
                    (habit.end - start if habit.end else habit.minutes) or pursuit.minutes or 60
                )
                if minutes > 90:
                    self.put(pursuit, start, start + minutes)
                    cursor = start + minutes
                else:
                    cursor = self.fit(pursuit, start, minutes, 75)
        if employed and not worked:
            start = max(self.wakes + 90, 8 * 60) + SLOT * ctx.dice.randrange(3)
            shift = 105 + round(45 * ctx.profile.diligent) + 45 * (not ctx.goals)
            work = Pursuit(ctx.phrase("plan.work", job=persona.job), "work", usual)
            self.put(work, start, start + shift + 60)
            self.put(work, start + 300, start + 300 + shift)

    def _is_work(self, habit: Custom, first: bool) -> bool:
        ctx, persona = self.ctx, self.ctx.brief.persona
        place = activity_matching.place_named(ctx, habit.text)
        if first and persona.works_at and place and ctx.within(persona.works_at, place):
            return True
        if cued("routine.work", habit.text) or habit.minutes >= 180 or (first and habit.end):
            return True
        alike = ctx.similarity.between(persona.job, habit.text) >= RELATED
        return first and not place and alike

    def _goals(self, kept: list[goal_kinds.Aim]) -> None:
        ctx = self.ctx
        tended = {block.goal for block in self.yesterday}

        def patience(aim: goal_kinds.Aim) -> float:
            due = goal_review.days_left(ctx, aim.goal) is not None
            return 0.5 * (aim.goal.id in tended) - due + ctx.dice.random()

        for aim in sorted(kept, key=patience)[:2]:
            pursuit = activity_matching.towards(ctx, self.options, aim)
            wanted = (60 if pursuit.action == "rest" else 90) + 30 * round(ctx.profile.diligent)
            wanted = min(
                pursuit.minutes or wanted, max(30, aim.goal.effort - aim.goal.minutes + SLOT)
            )
            shift = [
                (n, held)
                for n, held in enumerate(self.slots)
                if held and held.action == "work" and not held.goal
            ]
            if (
                pursuit.action == "work"
                and len(shift) > 12
                and activity_matching.serves_job(ctx, aim)
            ):
                for slot, held in shift[2 : 2 + wanted // SLOT]:
                    self.slots[slot] = replace(pursuit, place=held.place)
                continue
            hours = (10, 15, 17, 20) if pursuit.action == "work" else (11, 16, 17)
            near, slack = ctx.dice.choice(hours) * 60, 8 * 60
            if cued("place.adult", pursuit.place):
                near, slack = 18 * 60, 4 * 60
            for minutes in (wanted, min(wanted, 45)):
                if pursuit not in self.slots:
                    self.fit(pursuit, near, minutes, slack)

    def _before_dinner(self) -> None:
        """A hobby that is much like making a meal leads up to the evening's, and in its place."""
        ctx = self.ctx
        name = ctx.phrase("plan.dinner")
        dinner = next((n for n, held in enumerate(self.slots) if held and held.what == name), 0)
        if not dinner or self._cold_kitchen:
            return
        for hobby in ctx.brief.persona.hobbies:
            kitchen = activity_matching.kitchen_for(ctx, self.options, hobby)
            if kitchen and (meal := self.slots[dinner]) and meal.place == kitchen:
                end = self.first + dinner * SLOT
                self.put(Pursuit(hobby, "rest", kitchen), end - 2 * SLOT, end)

    def _tools_of_the_trade(self) -> None:
        """Whoever sets their own hours spends some on the tools that are like their job."""
        ctx = self.ctx
        tools = {o.action: o for o in self.options if "outside" in o.tags and ctx.at_home(o.place)}
        for option in tools.values():
            if (
                ctx.similarity.between(
                    ctx.brief.persona.job or "-", activity_matching.gist(option.does)
                )
                < RELATED
            ):
                continue
            shift = [
                n
                for n, held in enumerate(self.slots)
                if held and held.action == "work" and not held.goal and ctx.at_home(held.place)
            ]
            length = max(2, option.minutes // SLOT)
            starts = [
                n for n in shift[3:] if n + length in shift and n + 1 in shift and n - 1 in shift
            ]
            for slot in ctx.dice.sample(starts, min(len(starts), 1)):
                self.slots[slot : slot + length] = [activity_matching.of_option(option)] * length

    def _free_time(self) -> None:
        ctx, appeal = self.ctx, self._pastimes()
        idle = Pursuit(ctx.phrase("plan.idle"), "", "")
        for slot, held in enumerate(self.slots):
            if held is not None:
                continue
            minute, rest = self.first + slot * SLOT, self.slots[slot:]
            room = next((n for n, later in enumerate(rest) if later), len(rest))
            homebound = room < 3 or not self.wakes + 90 <= minute < min(
                self.last - 75, 21 * 60 + 15
            )
            scores = {
                pursuit: worth + 0.4 * ctx.dice.random()
                for pursuit, worth in appeal.items()
                if room > 1 and pursuit.minutes <= room * SLOT + 5
                if not homebound or ctx.at_home(pursuit.place)
                if minute >= 12 * 60 or not cued("place.adult", pursuit.place)
            }
            scores[idle] = 0.5
            chosen = max(scores, key=lambda pursuit: scores[pursuit])
            if chosen is not idle:
                appeal[chosen] -= 1.2 if chosen.action == "rest" else 0.7
            idling_in = chosen.action == "rest" and ctx.at_home(chosen.place)
            minutes = chosen.minutes or (
                30 if chosen is idle or idling_in else ctx.dice.choice((45, 60))
            )
            length = min(room, max(2, round(minutes / SLOT)))
            self.slots[slot : slot + length] = [chosen] * length

    def _pastimes(self) -> dict[Pursuit, float]:
        ctx = self.ctx
        appeal: dict[Pursuit, float] = {}
        for hobby in ctx.brief.persona.hobbies:
            pursuit = activity_matching.pastime(ctx, self.options, hobby)
            culinary = self._cold_kitchen and "food" in themes(hobby)
            if pursuit.action != "rest" or not (
                culinary or activity_matching.kitchen_for(ctx, self.options, hobby)
            ):
                appeal[pursuit] = 0.9
        by_action: dict[str, list[Option]] = {}
        for option in filter(activity_matching.is_pastime, self.options):
            by_action.setdefault(option.action, []).append(option)
        covered = {pursuit.action for pursuit in appeal}
        for action, options in by_action.items():
            handy = activity_matching.handiest(ctx, options)
            if handy and action not in covered and not activity_matching.is_sociable(handy):
                appeal[activity_matching.of_option(handy)] = (
                    activity_matching.taste(ctx, handy)[0] + 0.35 * ctx.dice.random() - 0.05
                )
        if len(ctx.brief.ties) and (place := activity_matching.gathering_place(ctx)):
            what = ctx.phrase("plan.company")
            lonely = (60 - ctx.brief.level("social")) / 100
            appeal[Pursuit(what, "rest", place)] = 0.85 + 0.4 * ctx.profile.sociable + lonely
        yesterday = {block.what for block in self.yesterday}
        today = {held.action if held.action != "rest" else held.what for held in self.slots if held}
        for pursuit in appeal:
            appeal[pursuit] += ctx.brief.preferences.get(f"action:{pursuit.action}", 0) / 100
            appeal[pursuit] -= 0.15 * (pursuit.what in yesterday)
            appeal[pursuit] -= 0.6 * (pursuit.action in today or pursuit.what in today)
        return appeal
