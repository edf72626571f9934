"""What comes of a whisper, once a mind has weighed it."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, interrupt
from agentlife.sim.engine.actions.steps import spec_of
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging, lifecycle
from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import Whispered
from agentlife.sim.engine.rules import effects
from agentlife.sim.engine.rules.scope import TrueScope, subjects_of
from agentlife.sim.engine.sentences import phrases_of, sentences_of
from agentlife.sim.engine.social import occasions
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.engine.systems.knowledge import known_places
from agentlife.sim.engine.together.pastimes import spec_named
from agentlife.sim.engine.whispers import reading
from agentlife.sim.engine.whispers.restraint import forbids
from agentlife.sim.text import intentions
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Ask, Step, Wish
from agentlife.sim.world.state import Agent

_THINKING_MINUTES, _MOST_DAYS_OFF, _TOO_LATE = 5, 3, 16 * 60
_DAYS = {"avoid_person": 7, "avoid_action": 7, "avoid_place": 7, "confess": 2, "quarrel": 2}
_CHANGES_THE_DAY = ("goal", "day_off", "quit", "avoid_action", "avoid_place", "skip", "give_up")
_NEEDS_THEM = ("beat", "play", "peace", "befriend", "court", "meet", "talk")
_HELD_TO = ("vital", "unfit", "jobless")  # the obstacles that no mind can overrule
# An effect on an attribute that the world lacks does nothing.
_EFFECTS = {
    "quit": ("self.employed = 0", "lose_job(self)"),
    "warm_to": ("add_liking(self, target, 15)", "add_trust(self, target, 15)"),
    "turn_against": ("add_liking(self, target, -15)", "add_trust(self, target, -25)"),
}
_REVERSED = {
    "quit": ("self.employed = 1", "regain_job(self)"),
    "warm_to": ("add_liking(self, target, -15)", "add_trust(self, target, -15)"),
    "turn_against": ("add_liking(self, target, 15)", "add_trust(self, target, 25)"),
}
_FEELINGS = {"cheer": (14, 12), "dishearten": (-14, 12), "part": (-30, 96), "day_off": (8, 12)}

say, phrase = (
    sentences_of("agentlife.sim.engine.whispers"),
    phrases_of("agentlife.sim.engine.whispers"),
)


def settle(
    ctx: EngineContext,
    agent: Agent,
    ask: Ask,
    decision: Decision,
    steps: Sequence[Step],
    changed: bool,
) -> bool:
    """Log the outcome and bring it about. True if the rest of the day needs planning again."""
    assert ask.trigger
    heard = reading.read(ctx, agent, ask.trigger.words)
    wish = _as_taken(ctx, agent, heard, decision, changed)
    wish = replace(wish, since=ctx.tick, until=ctx.after(MINUTES_A_DAY), memory=ask.trigger.subject)
    if wish.heeded:
        wish = _with_span(ctx, agent, wish)
    line = _report(ctx, agent, wish, decision, steps)
    ctx.emit(e.Reacted(ask.trigger, wish.heeded or changed, ask.id, agent=agent.name, text=line))
    for earlier in agent.wishes if wish.heeded else ():
        if _is_lifted(ctx, earlier, wish, steps):
            ctx.emit(e.WishWeighed(replace(earlier, until=ctx.tick), agent=agent.name))
    ctx.emit(e.WishWeighed(wish, agent=agent.name))
    if wish.heeded:
        _grant(ctx, agent, wish, heard)
    today = wish.since < timetable.night(ctx, agent, ctx.tick)[0]
    planned_for = wish.kind == "goal" and (changed or not ctx.tick < agent.planned_until)
    return wish.heeded and wish.kind in _CHANGES_THE_DAY and today and not planned_for


def take_back(ctx: EngineContext, agent: Agent, memory: str) -> None:
    """A whisper that is undone or erased loses its hold. What was done meanwhile stays done."""
    for ask in ctx.asks(agent.name, "react"):
        if ask.trigger and (ask.trigger.kind, ask.trigger.subject) == ("whisper", memory):
            ctx.emit(e.Withdrawn(ask.id, agent=agent.name))
    for wish in agent.wishes:
        if wish.memory != memory or not wish.heeded or wish.until <= ctx.tick:
            continue
        ctx.emit(e.WishWeighed(replace(wish, until=ctx.tick), agent=agent.name))
        _apply(ctx, agent, wish, _REVERSED)
        if wish.kind in _FEELINGS:
            feel(ctx, agent, _feeling(wish), "", 0, 0)
        for goal in lifecycle.open_goals(agent):
            if (goal.source, goal.since) == ("whisper", wish.since):
                lifecycle.close(ctx, agent, goal, "dropped", "whisper")
        if wish.kind in _CHANGES_THE_DAY:
            plan_again(ctx, agent, ())


def plan_again(ctx: EngineContext, agent: Agent, steps: Sequence[Step]) -> None:
    """Leave off what no longer fits, and have the mind lay out the rest of the day afresh."""
    if agent.asleep or agent.duty or timetable.is_bedtime(ctx, agent, ctx.tick):
        return
    if not steps:
        drop_steps(ctx, agent)
        step = agent.activity.step if agent.activity else None
        spec = spec_of(ctx, step) if step else None
        barred = step and any(_forbids(ctx, each, step) for each in agent.heeds(ctx.tick))
        if (
            barred or (spec and spec.elastic and not (step and step.occasion))
        ) and not agent.conversation:
            interrupt(ctx, agent)
            pause = Step("go", "", agent.place, _THINKING_MINUTES, phrase(ctx, "thinking"))
            ctx.emit(e.StepsSet((pause,), agent=agent.name))
    if agent.persona.planning:
        past = (replace(b, end=min(b.end, ctx.tick)) for b in agent.blocks if b.start < ctx.tick)
        ctx.emit(e.Planned(tuple(past), agent=agent.name))
        ctx.withdraw(agent.name, "steps", "plan")
        ctx.ask(agent, "plan")


def _as_taken(
    ctx: EngineContext, agent: Agent, heard: Whispered, decision: Decision, changed: bool
) -> Wish:
    """A mind may have made more of the words than the engine did, if what it names is real."""
    wish, taken = heard.wish, decision.wish
    if taken is None:
        return replace(wish, kind="do", heeded=changed)
    if _is_real(ctx, agent, taken, heard) and not (wish.kind != "do" and wish.subject):
        wish = replace(wish, kind=taken.kind, subject=taken.subject)
    possible = heard.obstacle not in _HELD_TO and (
        wish.kind != "avoid_action" or bool(wish.subject)
    )
    if wish.kind == "do" or not possible:
        return replace(wish, heeded=changed and wish.kind == "do" and taken.heeded)
    return replace(wish, heeded=taken.heeded)


def _is_real(ctx: EngineContext, agent: Agent, wish: Wish, heard: Whispered) -> bool:
    if wish.kind == "avoid_action":
        spec = spec_named(ctx, wish.subject)
        return spec is not None and reading.can_do_without(spec)
    if wish.kind == "avoid_place":
        return (
            wish.subject in known_places(ctx, agent).places and wish.subject != agent.persona.home
        )
    if wish.kind in ("avoid_person", "warm_to", "turn_against", "confess"):
        return wish.subject in ctx.state.agents and wish.subject != agent.name
    if wish.kind == "goal":
        return bool(heard.goal or wish.subject)
    return wish.kind in ("do", "cheer", "dishearten")


def _with_span(ctx: EngineContext, agent: Agent, wish: Wish) -> Wish:
    clock = ctx.clock
    named = intentions.deadline(wish.words, clock.time(ctx.tick))
    due = clock.tick_at(named) if named else 0
    if wish.kind in _DAYS:
        until = timetable.night(ctx, agent, due)[0] if due else 0
        return replace(wish, until=max(until, due) or ctx.after(_DAYS[wish.kind] * MINUTES_A_DAY))
    if wish.kind != "day_off":
        return wish
    days = min(_MOST_DAYS_OFF, intentions.days_in(wish.words) or 1)
    since = ctx.tick
    at_work = timetable.commitment_at(ctx, agent, since, early=True)
    over = clock.minute_of_day(since) >= _TOO_LATE and not (
        at_work or due or _work_ahead(ctx, agent)
    )
    if over or timetable.is_bedtime(ctx, agent, since):
        since = timetable.morning(ctx, agent, since)
    while days == 1 and timetable.morning(ctx, agent, since + 1) < due:
        since = timetable.morning(ctx, agent, since + 1)
    last = since
    for _ in range(days - 1):
        last = timetable.morning(ctx, agent, last + 1)
    return replace(wish, since=since, until=timetable.night(ctx, agent, last + 1)[0])


def _work_ahead(ctx: EngineContext, agent: Agent) -> bool:
    fixed = (each for each in timetable.today(ctx, agent, ctx.tick) if each.kind == "work")
    return any((each.start or 0) > ctx.clock.minute_of_day(ctx.tick) for each in fixed)


def _forbids(ctx: EngineContext, wish: Wish, step: Step) -> bool:
    tags = ctx.catalog.tags.get(step.action, ())
    return forbids(ctx, wish, step.action, tags, step.target, step.place)


def _is_lifted(ctx: EngineContext, earlier: Wish, wish: Wish, steps: Sequence[Step]) -> bool:
    """A later whisper undoes an earlier one that it goes against."""
    alike = wish.subject == earlier.subject != "" and wish.kind != "turn_against"
    return alike or (earlier.binds(ctx.tick) and any(_forbids(ctx, earlier, s) for s in steps))


def _grant(ctx: EngineContext, agent: Agent, wish: Wish, heard: Whispered) -> None:
    kind, subject = wish.kind, wish.subject
    _apply(ctx, agent, wish, _EFFECTS)
    if kind in _FEELINGS:
        words = phrase(ctx, f"feels.{kind}", other=subject)
        feel(ctx, agent, _feeling(wish), words, *_FEELINGS[kind], subject)
    if kind == "goal":
        lifecycle.give(ctx, agent, heard.goal.text if heard.goal else subject, "whisper")
    for goal in lifecycle.open_goals(agent):
        shunned = kind == "avoid_person" and goal.about == subject and goal.kind in _NEEDS_THEM
        if shunned or (kind, subject) == ("give_up", goal.text):
            judging.end(ctx, agent, goal, "dropped", "whisper")
    for name in list(agent.occasions):
        occasion = ctx.state.occasions.get(name)
        if occasion and occasion.phase != "over":
            shunned = kind == "avoid_person" and subject in (occasion.host, *occasion.guests)
            if shunned or (kind, subject) == ("skip", name):
                occasions.answer(ctx, agent, name, going=False)
    if kind != "do":
        text = say(ctx, "i_heeded", words=wish.words)
        ctx.remember(agent, "plan", text, 7, "thought", topic="whisper")


def _apply(ctx: EngineContext, agent: Agent, wish: Wish, table: dict[str, tuple[str, str]]) -> None:
    if wish.kind in table and wish.subject in ("", *ctx.state.agents):
        scope = TrueScope(ctx, subjects_of(ctx, of_character(agent.name), wish.subject), "whisper")
        effects.apply(scope, table[wish.kind], "whisper")


def _feeling(wish: Wish) -> str:
    """To be this unhappy with a sweetheart is what offers the action of breaking up."""
    return f"unhappy:{wish.subject}" if wish.kind == "part" else "whisper"


def _report(
    ctx: EngineContext, agent: Agent, wish: Wish, decision: Decision, steps: Sequence[Step]
) -> str:
    if not wish.heeded:
        key = "resisted" if decision.wish and not decision.wish.heeded else "ignored"
        understood = decision.fluent or decision.wish is not None
        return say(ctx, key if understood else "beyond", name=agent.name)
    ahead = [step.doing or step.action.replace("_", " ") for step in steps[:2]]
    what = ctx.words.join(ahead or [block.what for block in decision.blocks[:1]])
    if wish.kind == "avoid_action" and (spec := spec_named(ctx, wish.subject)):
        what = ctx.catalog.wording(spec).does
    first, last = (
        ctx.words.say("weekdays", ctx.clock.time(t).weekday())
        for t in (wish.since, wish.until - ctx.clock.ticks(240))
    )
    days = first if first == last else phrase(ctx, "days", first=first, last=last)
    until = (
        phrase(ctx, "a_week")
        if wish.until == ctx.after(7 * MINUTES_A_DAY)
        else phrase(ctx, "until", day=last)
    )
    key = "confide" if wish.kind == "confess" and not wish.subject else wish.kind
    fields = {"other": wish.subject, "thing": wish.subject, "what": what, "days": days}
    return say(ctx, f"heeded.{key}", name=agent.name, until=until, **fields)
