"""Firing a world's rules: by the clock, and when a condition turns true."""

from __future__ import annotations

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.editing import population
from agentlife.sim.engine.editing.reconcile import settle
from agentlife.sim.engine.rules import effects, values
from agentlife.sim.engine.rules.circumstances import ours
from agentlife.sim.engine.rules.scope import Glance, TrueScope, subjects_of
from agentlife.sim.world import attributes
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import WORLD, character_in, object_in
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Pending
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Rule
from agentlife.worldmaps.rules.evaluation import unmet
from agentlife.worldmaps.rules.syntax import Call, Ref, Variable, parse_condition, walk
from agentlife.worldmaps.rules.vocabulary import FUNCTIONS

# A condition can also turn true as time passes. Looking only this often keeps an idle tick free.
_LOOK_MINUTES = 10
MOST_ROUNDS = 20
_STEADY_FACTS = {"adult", "child", "animal", "broken", "has_job", "jobless", "work_week"}


def keep_time(ctx: EngineContext) -> None:
    for key, entry in [each for each in ctx.state.pending.items() if each[1].tick <= ctx.tick]:
        _carry_out(ctx, key, entry)
    minute, step = ctx.clock.minute_of_day(ctx.tick), ctx.clock.minutes(1) + 1
    for rule in ctx.catalog.timed_rules:
        near = rule.daily is None or (minute - rule.daily) % MINUTES_A_DAY <= step
        if near and _is_due(ctx, rule) and _is_on(ctx, rule):
            for holder in _holders(ctx, rule):
                scope = _scope(ctx, rule, holder)
                if unmet(rule.when, scope) is None:
                    _fire(scope, rule, latched=False)


def follow_up(ctx: EngineContext, *, look: bool = False) -> None:
    """Fire the rules that the latest changes have made true, and then those that they have."""
    # The first look is on the first tick, so that a command before it rolls no dice early.
    tick = ctx.tick
    look = tick == 1 or (look and tick > 0)
    timely = tick > 0 and tick % ctx.clock.ticks(_LOOK_MINUTES) == 0
    looping: dict[str, None] = {}
    for number in range(MOST_ROUNDS):
        while ctx.leaving:
            name, _ = ctx.leaving.popitem()
            if name in ctx.state.agents and len(ctx.state.agents) > 1:
                population.dismiss(ctx, ctx.state.agents[name])
        if "attributes started" not in ctx.derived:  # new objects and new households have none yet
            values.start_all(ctx)
            ctx.derived["attributes started"] = True
        if ctx.objects_changed:
            ctx.objects_changed = False
            settle(ctx)
        if not (look or timely or ctx.touched):
            return
        touched, ctx.touched = ctx.touched, {}
        seen: dict[str, Glance] = {}
        for rule in ctx.state.rules:
            if rule.daily is None and not rule.every and _is_on(ctx, rule):
                drifts, reads_world, _ = _depends_on(ctx, rule)
                everyone = look or (timely and drifts) or (reads_world and WORLD in touched)
                if not (everyone or touched):
                    continue
                fired = _watch(ctx, rule, None if everyone else touched, f"{number}", seen)
                if fired and number >= MOST_ROUNDS // 2:
                    looping[rule.name] = None
        look = timely = False
    ctx.touched, ctx.objects_changed = {}, False
    settle(ctx)
    if looping:
        text = ctx.say("rules_loop", rules=ctx.words.join(looping), rounds=MOST_ROUNDS)
        ctx.emit(e.RulesPaused(tuple(looping), ctx.after(MINUTES_A_DAY), text=text))


def _watch(
    ctx: EngineContext,
    rule: Rule,
    touched: dict[str, None] | None,
    salt: str,
    seen: dict[str, Glance],
) -> bool:
    """Rules share what has been `seen` of each holder, until one of them fires."""
    fired, by_chance = False, _depends_on(ctx, rule)[2]
    for holder in _holders(ctx, rule) if touched is None else _concerned(ctx, rule, touched):
        if holder not in seen:
            seen[holder] = Glance(TrueScope(ctx, subjects_of(ctx, holder)))
        own = _scope(ctx, rule, holder, salt) if by_chance else None
        holds = unmet(rule.when, own or seen[holder]) is None
        latched = f"{rule.name}|{holder}" in ctx.state.latched
        if holds and not latched:
            _fire(own or _scope(ctx, rule, holder, salt), rule, latched=True)
            seen.clear()
            fired = latched = True
            # It may have made itself false, and another rule may make it true again at once.
            holds = unmet(rule.when, _scope(ctx, rule, holder, salt)) is None
        if latched and not holds:
            ctx.emit(e.RuleReset(rule.name, holder, agent=character_in(holder)))
    return fired


def _depends_on(ctx: EngineContext, rule: Rule) -> tuple[bool, bool, bool]:
    """Whether its condition can turn true with no value set, reads `world`, and draws lots."""
    key = "depends", rule.name
    if key not in ctx.derived:
        nodes = [part for text in rule.when for part in walk(parse_condition(text))]
        known = ctx.catalog.attributes
        steady = {
            n for n, each in known.items() if not (each.need or each.per_hour)
        } | _STEADY_FACTS
        drifts = bool(rule.days) or any(
            isinstance(node, Variable)
            or (isinstance(node, Ref) and node.name not in steady)
            or (isinstance(node, Call) and node.name in FUNCTIONS)
            for node in nodes
        )
        world = rule.of == (WORLD,) or any(isinstance(n, Ref) and n.subject == WORLD for n in nodes)
        draws = any(isinstance(n, Call) and n.name in ("chance", "random") for n in nodes)
        ctx.derived[key] = drifts, world, draws
    found: tuple[bool, bool, bool] = ctx.derived[key]
    return found


def _concerned(ctx: EngineContext, rule: Rule, touched: dict[str, None]) -> list[str]:
    """The rule's holders that are among those touched, or whose home or owner is."""
    key = "concerned", rule.of
    if key not in ctx.derived:
        index = ctx.derived[key] = {}
        for holder in _holders(ctx, rule):
            for subject in {*subjects_of(ctx, holder).values()} - {WORLD}:
                index.setdefault(subject, []).append(holder)
    known = ctx.derived[key]
    return list({h: None for subject in touched if subject in known for h in known[subject]})


def _holders(ctx: EngineContext, rule: Rule) -> list[str]:
    key = "holders", rule.of
    if key not in ctx.derived:
        ctx.derived[key] = attributes.holders(ctx.state, rule.of)
    holders: list[str] = ctx.derived[key]
    return holders


def _scope(ctx: EngineContext, rule: Rule, holder: str, salt: str = "") -> TrueScope:
    return TrueScope(ctx, subjects_of(ctx, holder), f"rule {rule.name} {salt}")


def _is_on(ctx: EngineContext, rule: Rule) -> bool:
    today = not rule.days or ctx.clock.time(ctx.tick).weekday() in rule.days
    return today and ctx.state.paused_rules.get(rule.name, 0) <= ctx.tick


def _is_due(ctx: EngineContext, rule: Rule) -> bool:
    clock, tick = ctx.clock, ctx.tick
    if rule.daily is None:
        return clock.minutes(tick) // rule.every > clock.minutes(tick - 1) // rule.every
    # The moment at which the world starts is due on its first tick.
    return clock.next_at(rule.daily, tick - 1) == tick or (
        tick == 1 and not clock.next_at(rule.daily, 0)
    )


def _carry_out(ctx: EngineContext, key: str, entry: Pending) -> None:
    scope = TrueScope(ctx, entry.subjects, f"later {entry.cause}")
    text, actor = effects.filled(scope, entry.later.says), scope.actor
    ctx.emit(e.PendingChanged(key, entry.cause, agent=actor.name if actor else "", text=text))
    effects.apply(scope, entry.later.effects, entry.cause)
    _tell_the_household(ctx, actor, object_in(entry.subjects.get("target", "")))
    if actor and text:
        ctx.remember(actor, "observation", text, 6, "seen", topic=f"rule:{entry.cause}", fact=text)


def _tell_the_household(ctx: EngineContext, actor: Agent | None, name: str) -> None:
    """Those who were waiting for a repair or a delivery know that it has come."""
    state, thing = ctx.state, ctx.state.objects.get(name)
    if thing is None or thing.state != "ok":
        return
    household = household_of(state, actor.name).members if actor else ()
    for agent in state.agents.values():
        if name in agent.out_of_use and (agent.name in household or ours(state, agent, thing)):
            ctx.emit(e.Noticed(name, "ok", agent=agent.name))


def _fire(scope: TrueScope, rule: Rule, *, latched: bool) -> None:
    ctx, holder = scope.ctx, scope.subjects["self"]
    text = effects.filled(scope, rule.says)
    if text or latched:
        ctx.emit(e.RuleFired(rule.name, holder, latched, agent=character_in(holder), text=text))
    effects.apply(scope, rule.effects, rule.name)
    effects.postpone(scope, rule.later, rule.name)
    thing = ctx.state.objects.get(object_in(holder))
    if not (text and rule.importance):
        return
    if scope.actor:
        witnesses = [scope.actor]
    else:
        there = ctx.standing_in(thing.place) if thing else ctx.state.agents.values()
        witnesses = [agent for agent in there if not agent.asleep]
    for agent in witnesses:
        topic = f"rule:{rule.name}"
        ctx.remember(agent, "observation", text, rule.importance, "seen", topic=topic, fact=text)
