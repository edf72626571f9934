"""Laying out a day: fixed things first, then meals and work, then goals, then free time."""

from collections.abc import Sequence
from dataclasses import replace

from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import KnownPlace, Option, PlanDay
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, themes
from agentlife.sim.minds.builtin.planning import activity_matching, goal_kinds, invitations
from agentlife.sim.minds.builtin.planning.activity_matching import Pursuit
from agentlife.sim.minds.builtin.planning.block_outline import field_of
from agentlife.sim.minds.builtin.planning.day_slots import MEALS, SLOT, DaySlots
from agentlife.sim.minds.builtin.planning.tastes import Tastes
from agentlife.sim.minds.builtin.reflection import goal_review
from agentlife.sim.minds.builtin.similarity import RELATED
from agentlife.sim.text import grammar
from agentlife.sim.world.opening_hours import minutes_open
from agentlife.sim.world.records import Block, Commitment
from agentlife.sim.world.rng import draw

_ON_THE_MAP = KnownPlace("")
_LONGEST_PUSH = 210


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


def _takes_time(aim: goal_kinds.Aim) -> bool:
    """Saving takes none, nor does what is only waiting for its day."""
    goal = aim.goal
    ready = goal.kind in ("keep", "trial", "buy") and goal.minutes >= goal.effort
    return goal.kind not in ("save", "clear", "repair") and not ready


def _takes_only_work(aim: goal_kinds.Aim) -> bool:
    return not aim.goal.tested or aim.goal.done_when == (f"minutes >= {aim.goal.effort}",)


def _is_out(commitment: Commitment) -> bool:
    return commitment.kind == "school" or (commitment.away and commitment.kind != "meal")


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
        timetable = self.ctx.brief.timetable
        self._out_of_the_house([each for each in timetable if _is_out(each)])
        self._occasions()
        self._meals(timetable)
        self._routine([each for each in timetable if not _is_out(each)])
        self._goals(kept)
        self._before_dinner()
        self._tools_of_the_trade()
        self._free_time()
        return self.blocks()

    def is_open(self, place: str, start: int, end: int) -> bool:
        known = self.ctx.places.get(place)
        if known is None or not (known.hours or known.days):
            return True
        weekday = self.clock.time(self.start).weekday() - self.now // (24 * 60)
        return minutes_open(known.hours, known.days, weekday, start) >= end - start

    def _out_of_the_house(self, fixed: Sequence[Commitment]) -> None:
        """School, and work or outings off the map, with the way there and a meal in a long day."""
        ctx = self.ctx
        for each in sorted(fixed, key=lambda each: each.kind == "other"):
            known = ctx.places.get(each.place)
            if known is None or each.start is None or each.end is None:
                continue
            if each.end - self.now < known.travel + 45 * bool(known.travel):
                continue
            offered = (o for o in self.options if each.kind in o.tags and o.place == each.place)
            option = next(offered, None)
            visit = ctx.phrase("plan.visit", place=ctx.the(each.place))
            what = activity_matching.as_doing(ctx, each.what) if each.what else visit
            if each.kind != "other":
                what = ctx.phrase(f"plan.{each.kind}", job=ctx.brief.persona.job)
            if each.end - each.start >= 5 * 60 and known.away:
                noon = each.start + 90 <= 12 * 60 + 30 <= each.end - 90
                middle = 12 * 60 + 30 if noon else (each.start + each.end) // 2
                meal = "lunch" if 10 * 60 < middle < 16 * 60 else "break"
                meal = "dinner" if 16 * 60 <= middle < 22 * 60 else meal
                self.put(Pursuit(ctx.phrase(f"plan.{meal}"), "", each.place), middle, middle + 30)
            pursuit = Pursuit(what, option.action if option else "rest", each.place)
            self.put(pursuit, each.start - known.travel, each.end)

    def _occasions(self) -> None:
        for occasion in self.ctx.brief.occasions:
            if occasion.start < self.end and invitations.means_to_go(self.ctx, occasion):
                start, end = self.minute(occasion.start), self.minute(occasion.end)
                self.put(Pursuit(occasion.name, "attend", occasion.place), start, end)
                if occasion.host == self.ctx.name and not occasion.private:
                    what = self.ctx.phrase("plan.host", occasion=self.ctx.the(occasion.name))
                    self.put(Pursuit(what, "rest", occasion.place), start - 45, start)

    def _meals(self, habits: Sequence[Commitment]) -> None:
        ctx = self.ctx
        fixed = [h.start for h in habits if h.start and not h.loose and h.kind != "meal"]
        hurried = any(0 <= start - self.wakes <= 60 for start in fixed)
        washes = [option for option in self.options if "morning" in option.tags]
        wash = activity_matching.handiest(
            ctx, [o for o in washes if "makeshift" not in o.tags] or washes
        )
        morning = max(self.wakes, self.first)
        if wash and morning < self.wakes + 180:
            pursuit = Pursuit(ctx.phrase("plan.wash"), wash.action, wash.place)
            morning = self.fit(pursuit, morning, SLOT, 30)
        times = dict(zip(MEALS, (morning, *self._mealtimes()), strict=True))
        meals = [habit for habit in habits if habit.kind == "meal"]
        others = set(ctx.brief.housemates.values()) - {"animal"}
        hungry_again = 0
        for meal, time in times.items():
            habit = next((habit for habit in meals if habit.what == meal), None)
            if habit is None and meal == "lunch":
                habit = next((habit for habit in meals if not habit.what), None)
            late_riser = meal == "lunch" and not habit and 11 * 60 <= self.wakes < 18 * 60
            had = any(held and held.what == ctx.phrase(f"plan.{meal}") for held in self.slots)
            had &= meal == "lunch" or self.wakes < 11 * 60
            if (meal == "breakfast" and self.now > self.wakes + 180) or late_riser or had:
                continue
            if habit and habit.start and not habit.loose:
                time = habit.start
            elif not others:
                time = max(time, hungry_again)
            place = habit.place if habit and not habit.away else ""
            if not place and meal != "breakfast":
                place = self._eatery(meal)
            quick = meal == "breakfast" and (hurried or ("child" not in others and ctx.chance(0.4)))
            quick |= meal == "lunch" and not (place or others) and ctx.chance(0.3)
            hungry_again = self._meal(meal, time, place, quick)

    def _mealtimes(self) -> tuple[int, int]:
        """Lunch and dinner are at the same time for a whole household, and early with children."""
        brief = self.ctx.brief
        day = brief.clock.time(self.start).toordinal()
        shift = draw(brief.seed, min(brief.name, *brief.housemates, brief.name), day) % 16
        children = not {"child", "baby"}.isdisjoint(brief.housemates.values())
        lunch = 12 * 60 + 30 + SLOT * (shift % 3)
        dinner = 17 * 60 + 45 if children else 18 * 60 + SLOT * (1 + shift // 4)
        if self.wakes >= 18 * 60:
            return self.wakes + 5 * 60, self.wakes + 10 * 60
        return max(lunch, self.wakes + 3 * 60 + 30), max(dinner, self.wakes + 2 * 60 + 45)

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

    def _routine(self, habits: Sequence[Commitment]) -> None:
        ctx, cursor = self.ctx, self.wakes + 45
        for habit, following in zip(habits, [*habits[1:], None], strict=False):
            if habit.kind == "work":
                cursor = self._work(habit, following, cursor)
            elif habit.kind == "meal" and habit.what == "dinner":
                cursor = max(cursor, 19 * 60 + 30)
            elif habit.kind == "meal" and not habit.what and habit.place and not habit.away:
                # Somewhere that one goes to eat is somewhere that one stays a while.
                what = ctx.phrase("plan.visit", place=ctx.the(habit.place))
                there = (n for n, at in enumerate(self.slots) if at and at.place == habit.place)
                after = self.first + (next(there, 20) + 2) * SLOT
                self.fit(Pursuit(what, "rest", habit.place), after, 45, 8 * 60)
            elif habit.kind == "other" and habit.what:
                cursor = self._habit(habit, cursor)

    def _habit(self, habit: Commitment, cursor: int) -> int:
        ctx, start = self.ctx, cursor if habit.start is None else habit.start
        if (habit.start is None or habit.loose) and not ctx.chance(0.85):
            return cursor
        text = f"{habit.what} {habit.place}" if habit.place not in habit.what else habit.what
        pursuit = activity_matching.pastime(ctx, self.options, text, habit.what)
        minutes = (habit.end - start if habit.end else habit.minutes) or pursuit.minutes or 60
        if minutes <= 90:
            return self.fit(pursuit, start, max(SLOT, minutes), 75)
        self.put(pursuit, start, start + minutes)
        return start + minutes

    def _work(self, habit: Commitment, following: Commitment | None, cursor: int) -> int:
        """Plan a stretch of work, and give its end. With no hours stated, one sets one's own."""
        ctx, persona = self.ctx, self.ctx.brief.persona
        place = habit.place or activity_matching.workplace(ctx, self.options)
        phrased = grammar.is_activity(habit.what) and habit.what
        what = phrased or ctx.phrase("plan.work", job=persona.job)
        if habit.start is None and not (habit.end or habit.minutes or habit.what):
            start = max(self.wakes + 90, 8 * 60) + SLOT * ctx.dice.randrange(3)
            shift = 105 + round(45 * ctx.profile.diligent) + 45 * (not ctx.goals)
            self.put(Pursuit(what, "work", place), start, start + shift + 60)
            self.put(Pursuit(what, "work", place), start + 300, start + 300 + shift)
            return cursor
        start = max(cursor, min(self.wakes + 90, 9 * 60)) if habit.start is None else habit.start
        usual_end = start + 195 if habit.loose else 17 * 60 if start < 11 * 60 else start + 7 * 60
        end = habit.end or (start + habit.minutes + 45 if habit.minutes else usual_end)
        end += 24 * 60 * (end < start and end < self.wakes)
        if not habit.end and following and following.start and following.start > start + 60:
            end = min(end, following.start)
        if habit.minutes and not habit.place and field_of(ctx, habit.what) != ctx.profile.field:
            place = persona.home
        self.put(Pursuit(what, "work", place), start, min(end, self.last - 30))
        return end

    def _goals(self, kept: list[goal_kinds.Aim]) -> None:
        ctx = self.ctx
        tended = {block.goal for block in self.yesterday}

        def patience(aim: goal_kinds.Aim) -> float:
            left = goal_review.days_left(ctx, aim.goal)
            pressing = left is not None and (aim.goal.kind != "keep" or left < 5)
            urgency = pressing * (1 + 4 / (1 + (left or 0))) + (aim.kind == "buy")
            return 0.5 * (aim.goal.id in tended) - urgency + ctx.dice.random()

        for rank, aim in enumerate(sorted(filter(_takes_time, kept), key=patience)):
            days = goal_review.days_left(ctx, aim.goal) if _takes_only_work(aim) else None
            if rank >= 2 and (days is None or days > 2):
                continue
            pursuit = activity_matching.towards(ctx, self.options, aim)
            wanted = (60 if pursuit.action == "rest" else 90) + 30 * round(ctx.profile.diligent)
            wanted, to_do = pursuit.minutes or wanted, aim.goal.effort - aim.goal.minutes
            if aim.kind == "people" or aim.goal.kind == "keep":
                wanted = pursuit.minutes or 30
            elif days is not None:
                # The diligent keep up, and the rest leave more and more for the last day.
                last_day = ctx.brief.clock.time(aim.goal.due).hour >= 18
                share = to_do / max(1, days + last_day) * (1.15 + 0.3 * ctx.profile.diligent)
                wanted = max(wanted, min(_LONGEST_PUSH, SLOT * round(share / SLOT)))
            # Interruptions and a slow pace eat into the time that is set aside.
            wanted = min(wanted, max(30, to_do * 3 // 2 + SLOT))
            shift = [
                (n, held)
                for n, held in enumerate(self.slots)
                if held and held.action == "work" and not held.goal
                if not ctx.places.get(held.place, _ON_THE_MAP).away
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
            if activity_matching.is_for_adults(ctx, pursuit.place):
                near, slack = 18 * 60, 4 * 60
            for minutes in (wanted, min(wanted, 45)):
                if pursuit not in self.slots:
                    self.fit(pursuit, near, minutes, slack)
            # On a full day, a deadline gets whatever gaps there are.
            for _ in range(wanted // 30 if days is not None else 0):
                if self.slots.count(pursuit) * SLOT < wanted:
                    self.fit(pursuit, near, 30, 12 * 60)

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
                if self.is_open(pursuit.place, minute, minute + max(45, pursuit.minutes))
                if minute >= 12 * 60 or not activity_matching.is_for_adults(ctx, pursuit.place)
            }
            scores[idle] = 0.5
            ranked = sorted(scores, key=lambda pursuit: -scores[pursuit])
            chosen = ctx.close_call.among([p for p in ranked if scores[p] >= scores[idle]])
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
        covered, tastes = {pursuit.action for pursuit in appeal}, Tastes(ctx)
        for action, options in by_action.items():
            handy = activity_matching.handiest(ctx, options)
            if handy and action not in covered and not activity_matching.is_sociable(handy):
                appeal[activity_matching.of_option(handy)] = (
                    tastes.of(handy)[0] + 0.35 * ctx.dice.random() - 0.05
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
