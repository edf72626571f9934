"""Asking someone to a game, a walk or a meal, and holding an occasion of one's own."""

from agentlife.sim.engine.questions.answers import Meeting
from agentlife.sim.engine.questions.types import Pastime
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Topic, Turn
from agentlife.sim.minds.builtin.planning.activity_matching import place_named
from agentlife.sim.text import intentions
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Goal

_FRIEND, _WAITING, _SOON, _A_PARTY = 20, 10, 20, 120
_GRIEVING = -25
_USUAL_NOTICE, _SPANS = 20 * 60, ("limit", "week", "next_week", "month")
_AFTER_A_GOAL_HOURS, _AFTER_A_WHIM_HOURS = 20, 60
_TOO_LATE = 19 * 60  # for a child
# The times of day that suit each, and the notice that it takes, in minutes.
_HOURS = {"game": (20 * 60, 17 * 60), "walk": (17 * 60 + 15, 12 * 60), "meal": (18 * 60 + 30,)}
_NOTICE = {"game": _SOON, "walk": _SOON, "meal": 150}


def wanted_with(ctx: MindContext, name: str) -> Goal | None:
    """The goal that would be served by arranging something with this person now."""
    if not _is_free_to_ask(ctx, _AFTER_A_GOAL_HOURS):
        return None
    for goal in ctx.goals:
        anyone = not goal.about and ctx.fondness(name) >= 0
        if goal.kind in ("beat", "play", "meet", "court") and (goal.about == name or anyone):
            return goal
        if goal.kind == "host" and not goal.subject and anyone:
            return goal
    return None


def topics(scene: TalkContext, *, only_for_goals: bool = False) -> list[Topic]:
    ctx = scene.ctx
    if any(line.occasion or line.tone == "angry" for line in scene.lines) or ctx.brief.duty:
        return []
    if ctx.brief.doer != "adult" or ctx.brief.bedtime:
        return []
    if goal := wanted_with(ctx, scene.other):
        turn = _for_goal(scene, goal)
    elif only_for_goals or scene.fondness < _FRIEND:
        return []
    else:
        turn = _on_a_whim(scene)
    return [(1.45 if goal else 0.95, lambda: turn)] if turn else []


def _is_free_to_ask(ctx: MindContext, hours: int) -> bool:
    if any(each.host == ctx.name or each.private for each in ctx.brief.occasions):
        return False
    own = (m for m in ctx.memories.of_type("plan")[-24:] if m.topic.startswith("occasion:"))
    return all(ctx.minutes_ago(memory.tick) >= 60 * hours for memory in own)


def _for_goal(scene: TalkContext, goal: Goal) -> Turn | None:
    ctx, known = scene.ctx, scene.ctx.brief.pastimes
    if goal.kind == "host":
        return _party(scene, goal.text, _notice_for(ctx, goal))
    if goal.kind in ("beat", "play"):
        fitting = [p for p in known if p.holds == "game" and goal.subject in ("", p.action)]
    else:
        named = [
            holds for holds in ("meal", "walk") if intentions.found(f"occasion.{holds}", goal.text)
        ]
        fitting = [p for p in known if p.holds in (named or ("walk", "meal"))]
    pastime = ctx.dice.choice(fitting) if fitting else None
    return _ask(scene, pastime, "challenge" if goal.kind == "beat" else "") if pastime else None


def _on_a_whim(scene: TalkContext) -> Turn | None:
    ctx, brief = scene.ctx, scene.ctx.brief
    keen = 0.25 + 0.2 * ctx.profile.sociable + scene.fondness / 400 + brief.mood / 400
    today = ctx.days_ago(0)
    if ctx.settled("propose", today) > keen or not _is_free_to_ask(ctx, _AFTER_A_WHIM_HOURS):
        return None
    if any(f.about in brief.missing and f.amount <= _GRIEVING for f in brief.feelings):
        return None
    friends = sum(tie.liking >= _FRIEND for tie in brief.ties.values())
    feasted = any(m.topic == "attended" and len(m.people) > 1 for m in ctx.lately)
    festive = friends > 1 and brief.mood >= 0 and not feasted
    if festive and ctx.settled("party", today) < 0.15 + 0.15 * ctx.profile.sociable:
        return _party(scene, "")
    housemate = brief.housemates.get(scene.other)
    fitting = [p for p in brief.pastimes if not (housemate and p.holds == "meal")]
    fitting = [
        p for p in fitting if housemate != "child" or (p.holds == "game" and ctx.at_home(p.place))
    ]

    def appeal(pastime: Pastime) -> float:
        return ctx.interest(pastime.name)[0] + 0.6 * ctx.dice.random()

    return _ask(scene, max(fitting, key=appeal)) if fitting else None


def _ask(scene: TalkContext, pastime: Pastime, key: str = "") -> Turn | None:
    ctx = scene.ctx
    start = _time_for(scene, pastime.holds, pastime.minutes, _NOTICE[pastime.holds])
    if start is None or (scene.seen.child and ctx.brief.clock.minute_of_day(start) > _TOO_LATE):
        return None
    name = ctx.phrase(f"together.name.{pastime.holds}", host=ctx.name, game=pastime.name)
    end = start + ctx.brief.clock.ticks(pastime.minutes + _WAITING)
    fields = {"do": pastime.does, "game": pastime.name, "place": ctx.the(pastime.place)}
    words = scene.say(f"together.{key or pastime.holds}", when=ctx.when(start), **fields)
    meeting = Meeting(name, pastime.place, start, end, True, pastime.action)
    return Turn(words, "invite", "warm", meeting=meeting)


def _notice_for(ctx: MindContext, goal: Goal) -> int:
    """An occasion that is wanted on a certain day is held on that day, and not before."""
    if not goal.due or any(intentions.found(f"time.{key}", goal.text) for key in _SPANS):
        return _USUAL_NOTICE
    named = intentions.deadline(goal.text, ctx.brief.clock.time(goal.since))
    return max(_A_PARTY, -ctx.minutes_ago(goal.due) - 12 * 60) if named else _USUAL_NOTICE


def _party(scene: TalkContext, wish: str, notice: int = _USUAL_NOTICE) -> Turn | None:
    """A dinner at home, unless the wish names another kind of occasion or another place."""
    ctx = scene.ctx
    table = next((each.place for each in ctx.brief.pastimes if each.holds == "meal"), "")
    place, start = place_named(ctx, wish) or table, _time_for(scene, "meal", _A_PARTY, notice)
    if not place or start is None:
        return None
    named = intentions.found("occasion.name", wish)
    what = named[1] if named else ctx.phrase("together.name.dinner")
    name = ctx.phrase("together.name.own", host=ctx.name, what=what)
    words = scene.say("together.party", what=what, place=ctx.the(place), when=ctx.when(start))
    meeting = Meeting(name, place, start, start + ctx.brief.clock.ticks(_A_PARTY))
    return Turn(words, "invite", "warm", meeting=meeting)


def _time_for(scene: TalkContext, holds: str, minutes: int, notice: int) -> int | None:
    """The first suitable time at which one is free. Days to come are taken to be like today."""
    brief, clock = scene.ctx.brief, scene.ctx.brief.clock
    earliest = brief.tick + clock.ticks(notice)
    times = [
        clock.next_at(hour, earliest) + clock.ticks(days * MINUTES_A_DAY)
        for days in (0, 1)
        for hour in _HOURS[holds]
    ]
    fixed = [
        block
        for block in brief.blocks
        if (brief.is_tagged(block.action, "work", "school") and not block.goal)
        or (holds != "meal" and brief.is_tagged(block.action, "meal"))
    ]

    def is_free(start: int) -> bool:
        at, persona = clock.minute_of_day(start), brief.persona
        up_for = (persona.sleeps - persona.wakes) % MINUTES_A_DAY
        awake = (at - persona.wakes) % MINUTES_A_DAY + minutes + 45 <= up_for
        busy = any(
            -minutes < at - clock.minute_of_day(b.start) < clock.minutes(b.end - b.start)
            for b in fixed
        )
        end = start + clock.ticks(minutes)
        taken = any(begins < end and start < ends for begins, ends in scene.question.booked)
        return awake and not (busy or taken)

    return next(filter(is_free, sorted(times)), None)
