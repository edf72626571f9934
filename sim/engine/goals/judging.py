"""Goals succeed and fail by the state of the world, and by nobody's word."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import consequences, purchases
from agentlife.sim.engine.goals.lifecycle import aim_of, close, open_goals, read_all, say
from agentlife.sim.engine.goals.reading import named_in
from agentlife.sim.engine.rules.scope import TrueScope, subjects_of
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.engine.systems.pace import pace
from agentlife.sim.text import grammar, intentions
from agentlife.sim.text.statements import bearing
from agentlife.sim.text.words import names_person, terms
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Goal, GoalStatus, Spoken
from agentlife.sim.world.state import Agent, ScheduledOccasion
from agentlife.worldmaps.rules.evaluation import unmet

_EVERY_MINUTES, _WORRY_MINUTES, _WORRY = 10, 36 * 60, -8
_MANY_PEOPLE, _A_GATHERING = 8, 4
_UNPREPARED, _PREPARED = 10, 70  # the chance in a trial, in percent
_NO_WORK = frozenset(("meal", "care", "sleep"))
_WITH_SOMEONE = ("beat", "peace", "befriend", "court", "meet", "talk", "persuade", "play", "help")


def judge_all(ctx: EngineContext) -> None:
    """Called every minute. A test that was read from prose is looked at less often."""
    tick = ctx.tick
    thorough = tick % ctx.clock.ticks(_EVERY_MINUTES) == 0
    if thorough:
        read_all(ctx)
    due = [
        (agent, goal)
        for agent in ctx.state.agents.values()
        for goal in agent.goals.values()
        if goal.status == "open"
        if thorough
        or goal.kind == "stated"
        or goal.fails_when
        or 0 < goal.due <= tick
        or goal.knows
    ]
    for agent, goal in due:
        if goal is agent.goals.get(goal.id):
            judge(ctx, agent, goal)


def advance(ctx: EngineContext, agent: Agent, goal_id: int, action: str, minutes: int) -> None:
    """Count work towards a goal. Work alone finishes only a goal that has no other test."""
    goal, minutes = agent.goals.get(goal_id), round(minutes * pace(ctx, agent) / 100)
    idle = _NO_WORK.intersection(ctx.catalog.tags.get(action, ()))
    if goal is None or goal.status != "open" or not minutes or idle:
        return
    if goal.tested or goal.minutes + minutes < goal.effort:
        ctx.emit(e.GoalChanged(replace(goal, minutes=goal.minutes + minutes), agent=agent.name))
    else:
        end(ctx, agent, goal, "done", "effort")


def take_report(ctx: EngineContext, agent: Agent, goal: Goal, status: GoalStatus) -> None:
    """A mind may give a goal up. To call one done counts only where the state bears it out."""
    if status == "done" and _was_run(ctx, agent, goal):
        end(ctx, agent, goal, "done", "test")
    elif status == "done":
        judge(ctx, agent, goal)
    else:
        end(ctx, agent, goal, "dropped", "choice")


def _was_run(ctx: EngineContext, agent: Agent, goal: Goal) -> bool:
    """Whether a goal is only to search, say, learn or get something, and that has happened."""
    if goal.done_when or goal.makes or goal.subject:
        return False
    phrase = grammar.predicate(goal.text, agent.name)
    named = [goal.about] if goal.about else [n for n in agent.ties if names_person(phrase, n)]
    if goal.kind == "inquire" and _has_learned(ctx, agent, goal, named):
        return True
    if goal.knows:
        return False
    if intentions.found("goal.searches", phrase):
        searches = filter(None, map(agent.habits.get, ("search_place", "attempt")))
        return any(habit.last > goal.since for habit in searches)
    if intentions.found("goal.gets", phrase):
        carried = (name for name, item in ctx.state.items.items() if item.holder == agent.name)
        return any(terms(name) & terms(phrase) for name in carried)
    ties = (tie for name, tie in agent.ties.items() if name in named or not named)
    talked = any((tie.last_talk or 0) > goal.since for tie in ties)
    return talked and goal.kind != "persuade" and bool(intentions.found("goal.says", phrase))


def _has_learned(ctx: EngineContext, agent: Agent, goal: Goal, people: list[str]) -> bool:
    """Whether a standing truth about the goal's matter or its people has come out since."""
    fresh = (n for n, b in agent.beliefs.items() if b.stance == "believes" and b.tick > goal.since)
    return any(
        claim.true and not claim.news and (claim.blames in people or bearing(goal.text, claim.text))
        for claim in filter(None, map(ctx.state.claims.get, fresh))
        if goal.knows in ("", claim.id)
    )


def end(ctx: EngineContext, agent: Agent, goal: Goal, status: GoalStatus, reason: str) -> None:
    close(ctx, agent, goal, status, reason)
    consequences.follow(_scope(ctx, agent, goal), agent, goal, status, reason)
    for helper in list(ctx.state.agents.values()):
        for each in open_goals(helper):
            if (each.kind, each.about, each.subject) == ("help", agent.name, str(goal.id)):
                end(ctx, helper, each, status, "test")


def judge(ctx: EngineContext, agent: Agent, goal: Goal) -> None:
    late = 0 < goal.due <= ctx.tick
    if goal.kind == "trial" and (late or (not goal.due and goal.minutes >= goal.effort)):
        prepared = (_PREPARED - _UNPREPARED) * min(goal.minutes, goal.effort) // goal.effort
        won = ctx.roll(agent.name, f"trial {goal.id}") < _UNPREPARED + prepared
        end(ctx, agent, goal, "done" if won else "failed", "test")
    elif _CHECKS.get(goal.kind, _conditions_hold)(ctx, agent, goal):
        end(ctx, agent, goal, "done", "test")
    elif goal.fails_when and unmet(goal.fails_when, _scope(ctx, agent, goal)) is None:
        end(ctx, agent, goal, "failed", "test")
    elif late:
        end(ctx, agent, goal, "failed", "test" if goal.kind == "keep" else "deadline")
    elif goal.kind in _WITH_SOMEONE and goal.about and goal.about not in ctx.state.agents:
        end(ctx, agent, goal, "dropped", "gone")
    elif goal.due and goal.source in ("worldmap", "god"):
        _worry(ctx, agent, goal)


def note_occasion(ctx: EngineContext, occasion: ScheduledOccasion) -> None:
    """An occasion has ended: its host's hopes are met or not, as are those of meeting someone."""
    came = occasion.attended if occasion.outcome == "held" else ()
    for agent in filter(None, map(ctx.state.agents.get, dict.fromkeys((occasion.host, *came)))):
        hosts = agent.name == occasion.host and not occasion.private
        for goal in open_goals(agent):
            if goal.kind == "meet" and goal.about in came and agent.name in came:
                _note_meeting(ctx, agent, goal, occasion)
            elif goal.kind == "host" and hosts and goal.subject in ("", occasion.name):
                met = _was_a_success(ctx, agent, goal, occasion, came)
                end(ctx, agent, goal, "done" if met else "failed", "test")


def _note_meeting(
    ctx: EngineContext, agent: Agent, goal: Goal, occasion: ScheduledOccasion
) -> None:
    """One meeting is enough, unless something is to be taught. A party is no lesson."""
    minutes = ctx.clock.minutes(occasion.end - occasion.start) * occasion.private
    lessons = intentions.found("goal.lessons", grammar.predicate(goal.text, agent.name))
    if lessons and (not minutes or goal.minutes + minutes < goal.effort):
        ctx.emit(e.GoalChanged(replace(goal, minutes=goal.minutes + minutes), agent=agent.name))
    else:
        end(ctx, agent, goal, "done", "test")


def note_game(ctx: EngineContext, players: Collection[Agent], action: str) -> None:
    names = {player.name for player in players}
    for agent in players:
        for goal in open_goals(agent):
            if goal.kind == "play" and goal.subject == action and goal.about in ("", *names):
                end(ctx, agent, goal, "done", "test")
            elif goal.done_when:
                judge(ctx, agent, goal)


def note_agreement(ctx: EngineContext, agent: Agent, asked: Spoken) -> None:
    """The agent has said yes to this line, which may be what its speaker was after."""
    speaker = ctx.state.agents.get(asked.speaker)
    for goal in open_goals(speaker) if speaker else ():
        # To be called by name is not yet to be asked for anything.
        words = f"{asked.words} {asked.subject}".replace(agent.name, " ")
        if goal.kind == "persuade" and goal.about == agent.name and bearing(goal.text, words):
            assert speaker
            end(ctx, speaker, goal, "done", "test")


def note_message(ctx: EngineContext, agent: Agent, to: str) -> None:
    """A goal to write to somebody or to ring them is reached when word is sent."""
    for goal in open_goals(agent):
        phrase = grammar.predicate(goal.text, agent.name)
        if (
            not goal.tested
            and intentions.found("goal.contacts", phrase)
            and terms(to) & terms(phrase)
        ):
            end(ctx, agent, goal, "done", "test")


def note_forgiveness(ctx: EngineContext, one: Agent, other: Agent) -> None:
    """Once either has forgiven the other, there is no peace left to make."""
    for agent, about in ((one, other), (other, one)):
        for goal in open_goals(agent):
            if (goal.kind, goal.about) == ("peace", about.name):
                end(ctx, agent, goal, "done", "test")


def note_vote(ctx: EngineContext, choices: Collection[str], winner: str) -> None:
    for agent in list(ctx.state.agents.values()):
        for goal in open_goals(agent):
            if goal.kind == "vote" and goal.subject in choices:
                end(ctx, agent, goal, "done" if goal.subject == winner else "failed", "test")


def _was_a_success(
    ctx: EngineContext, agent: Agent, goal: Goal, occasion: ScheduledOccasion, came: Collection[str]
) -> bool:
    people = {name for name, each in ctx.state.agents.items() if not each.profile.is_animal}
    if occasion.holds == "meal" and not occasion.food:
        return False
    if not intentions.found("occasion.everyone", goal.text):
        return len(came) >= min(_A_GATHERING - 1, len(people))
    at_home = people.intersection(household_of(ctx.state, agent.name).members)
    if occasion.place in household_of(ctx.state, agent.name).rooms and len(at_home) > 1:
        return at_home.issubset(came)
    return len(came) >= min(_A_GATHERING, len(people))


def _conditions_hold(ctx: EngineContext, agent: Agent, goal: Goal) -> bool:
    if not (goal.done_when or goal.knows) or not _knows(ctx, agent, goal):
        return False
    return not goal.done_when or unmet(goal.done_when, _scope(ctx, agent, goal)) is None


def _knows(ctx: EngineContext, agent: Agent, goal: Goal) -> bool:
    """To know a false claim is to reject it. A part of one counts if it bears on the goal."""
    if not goal.knows:
        return True
    belief, known = agent.beliefs.get(goal.knows), ctx.state.claims.get(goal.knows)
    right = "rejects" if known and known.true is False else "believes"
    if belief is None or belief.stance != right:
        return False
    sought = terms(goal.text) - terms(" ".join(ctx.state.agents))
    in_part = belief.only and goal.source == "thought"
    return not in_part or bool(sought & terms(" ".join(belief.only)))


def _is_found(ctx: EngineContext, agent: Agent, goal: Goal) -> bool:
    """A thing that turns up later counts, unless the seeker has simply made one."""
    items = ctx.state.items
    if goal.subject:
        return goal.subject in items and items[goal.subject].holder == agent.name
    real = (name for name, item in items.items() if item.holder != agent.name or item.description)
    if name := named_in(goal.text, real):
        ctx.emit(e.GoalChanged(replace(goal, subject=name), agent=agent.name))
    return False


def _has_gone_round(ctx: EngineContext, agent: Agent, goal: Goal) -> bool:
    met = sum((tie.last_talk or 0) > goal.since for tie in agent.ties.values())
    people = sum(not each.profile.is_animal for each in ctx.state.agents.values())
    return met >= max(1, min(_MANY_PEOPLE, people - 1))


def _is_at_peace(ctx: EngineContext, agent: Agent, goal: Goal) -> bool:
    """Liking is not enough while a quarrel or a wrong between the two still hurts."""
    hurts = (
        feeling.about == other and feeling.key.startswith(("quarrel:", "claim:"))
        for name, other in ((agent.name, goal.about), (goal.about, agent.name))
        if name in ctx.state.agents
        for feeling in ctx.state.agents[name].felt(ctx.tick)
        if feeling.amount < 0
    )
    return _conditions_hold(ctx, agent, goal) and not any(hurts)


def _is_repaired(ctx: EngineContext, agent: Agent, goal: Goal) -> bool:
    return goal.subject in ctx.state.objects and ctx.state.objects[goal.subject].state == "ok"


def _was_kept_up(ctx: EngineContext, agent: Agent, goal: Goal) -> bool:
    return goal.due <= ctx.tick and goal.minutes >= goal.effort


_CHECKS: dict[str, Callable[[EngineContext, Agent, Goal], bool]] = {
    "find": _is_found,
    "peace": _is_at_peace,
    "spread": _has_gone_round,
    "repair": _is_repaired,
    "keep": _was_kept_up,
    "buy": purchases.try_to_buy,
}


def _worry(ctx: EngineContext, agent: Agent, goal: Goal) -> None:
    """Once, as the deadline nears with much still to do."""
    left, key = ctx.clock.minutes(goal.due - ctx.tick), f"behind:{goal.id}"
    near = left <= min(_WORRY_MINUTES, ctx.clock.minutes(goal.due - goal.since) // 2)
    by_work = not goal.tested or goal.kind in ("trial", "keep")
    behind = not by_work or 3 * goal.minutes < 2 * goal.effort
    if near and behind and key not in agent.feelings and not agent.asleep:
        words = say(ctx, "feels.behind", aim=aim_of(agent, goal))
        feel(ctx, agent, key, words[:1].lower() + words[1:], _WORRY, 2 * left // 60 + 1)


def _scope(ctx: EngineContext, agent: Agent, goal: Goal) -> TrueScope:
    subjects = subjects_of(ctx, of_character(agent.name), goal.about)
    return TrueScope(ctx, subjects, f"goal {goal.id}", {"minutes": goal.minutes})
