"""The actions open to an agent: those whose precondition holds by its own beliefs."""

import dataclasses
from collections.abc import Collection, Iterator
from functools import cached_property

from msgspec.structs import replace

from agentlife.sim.engine.actions import reach, repairs
from agentlife.sim.engine.actions.offers import Offered, offers_to, provided_with
from agentlife.sim.engine.actions.repairs import OUT_OF_USE
from agentlife.sim.engine.actions.spec import ActionSpec, Situation
from agentlife.sim.engine.actions.steps import spec_of, spots_for, worded
from agentlife.sim.engine.actions.terms import refused_key, variables_of, with_terms
from agentlife.sim.engine.actions.wants import Wants
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.household.limits import Limits
from agentlife.sim.engine.questions.types import Option
from agentlife.sim.engine.rules.effects import obstacle
from agentlife.sim.engine.rules.plugins import readable
from agentlife.sim.engine.rules.scope import KnownScope, TrueScope, subjects_of
from agentlife.sim.engine.systems import outside, timetable
from agentlife.sim.engine.systems.knowledge import (
    CUT_OFF,
    belief,
    known_places,
    may_enter,
    travel_times,
)
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.households import housemates
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.rules.evaluation import unmet

_OPTIONS_KEPT = 20_000

_EARLY_GUEST, _BETWEEN_MEALS = 30, 3 * 60


def survey(
    ctx: EngineContext, agent: Agent, tick: int, *, whole_day: bool = False
) -> tuple[tuple[Option, ...], tuple[Option, ...]]:
    """What the agent could start at `tick`, and what it wants to but lacks the means for.

    With `whole_day`, it is what the agent could want at some time today.
    """
    found = list(_Survey(ctx, agent, tick, whole_day).all())
    return tuple([o for o in found if not o.obstacle]), tuple([o for o in found if o.obstacle])


def options(ctx: EngineContext, agent: Agent) -> tuple[Option, ...]:
    return survey(ctx, agent, ctx.tick)[0]


def obstacle_to(ctx: EngineContext, agent: Agent, step: Step) -> str:
    """Why the agent knows that a step's `requires` does not hold, if it does know."""
    spec = spec_of(ctx, step)
    if spec is None or not spec.requires:
        return ""
    if ctx.on_cooldown(agent, refused_key(step.action, step.target)):
        return ctx.words.say("obstacle.lately")
    scope = KnownScope(ctx, agent, step.target, ctx.tick, variables_of(spec, step))
    condition = unmet(spec.requires, scope)
    return "" if condition is None else obstacle(scope, condition)


def options_for(ctx: EngineContext, agent: Agent, step: Step) -> Iterator[Option]:
    """Those of one action that the agent could start now."""
    return (o for o in _Survey(ctx, agent, ctx.tick, False, step).all() if not o.obstacle)


def match(ctx: EngineContext, agent: Agent, step: Step) -> Option | None:
    """The option that best carries out a step now, if the agent knows of any."""
    found = options_for(ctx, agent, step)
    within = ctx.space.within

    def misfit(option: Option) -> tuple[bool, ...]:
        aimed = bool(step.target) and step.target in (option.target, option.label)
        there = bool(step.place) and within(option.place, step.place)
        return (
            not aimed,
            option.args.get("item") != step.args.get("item"),
            not there,
            not option.own,
        )

    best = min(found, key=lambda option: (misfit(option), option.travel), default=None)
    spec = ctx.catalog.actions.get(step.action)
    if best is None or spec is None:
        return best
    particular = spec.aim in ("person", "item", "occasion", *OUT_OF_USE)
    if (
        particular
        and step.target
        and (misfit(best)[0] or ("item" in step.args and misfit(best)[1]))
    ):
        return None
    return None if spec.aim == "place" and step.place != best.place else best


def still_wanted(ctx: EngineContext, agent: Agent, step: Step) -> bool:
    """False when a step has no point any more, such as a meal for someone who has just eaten."""
    spec = spec_of(ctx, step)
    if spec is None:
        return True
    wants = Wants(ctx, agent, ctx.tick, urged=_is_mealtime(ctx, agent, step))
    aimed = step.target in ctx.state.objects
    here = not aimed or wants.at(spec, step.target, ctx.state.objects[step.target].place)
    return wants.anywhere(spec) and here and step.action not in _errands_of_others(ctx, agent)


def _is_mealtime(ctx: EngineContext, agent: Agent, step: Step) -> bool:
    """A model plans meals by the clock, so one that comes hours after the last needs no hunger."""
    if not (step.written and ctx.catalog.is_tagged(step.action, "meal")):
        return False
    eaten = (h.last for action, h in agent.habits.items() if ctx.catalog.is_tagged(action, "meal"))
    last = max(eaten, default=None)
    return last is not None and last <= ctx.after(-_BETWEEN_MEALS)


def _errands_of_others(ctx: EngineContext, agent: Agent) -> set[str]:
    doing = (o.activity.step.action for o in housemates(ctx.state, agent) if o.activity)
    return {action for action in doing if ctx.catalog.is_tagged(action, "errand")}


def _needs_an_object(spec: ActionSpec) -> bool:
    return spec.aim == "object" and not (spec.without or spec.tool or "caring" in spec.tags)


def situation(ctx: EngineContext, agent: Agent, target: str = "") -> Situation:
    now = Wants(ctx, agent, ctx.tick).now
    return dataclasses.replace(now, attributes=readable(ctx.state, agent.name, target))


class _Survey:
    """One look over what an agent could do; with `step`, over that step's action alone."""

    def __init__(
        self, ctx: EngineContext, agent: Agent, tick: int, whole_day: bool, step: Step | None = None
    ) -> None:
        self.ctx, self.state, self.agent, self.tick = ctx, ctx.state, agent, tick
        self.whole_day, self.step = whole_day, step
        self.known_places = known_places(ctx, agent)
        self.travel = travel_times(ctx, agent)
        self._made: dict[object, Option] = ctx.derived.setdefault("options", {})
        self._found: dict[str, list[Option]] = {}
        self._in_order = not (agent.known_objects or self.state.first_beliefs)
        self._offers = offers_to(ctx, agent)
        self._doer = roles.doer(agent)
        self._errands = _errands_of_others(ctx, agent)
        self._cut_off = ctx.on_cooldown(agent, CUT_OFF)
        mealtime = step is not None and _is_mealtime(ctx, agent, step)
        self._wants = Wants(ctx, agent, tick, whole_day, mealtime)

    def all(self) -> Iterator[Option]:
        limits = Limits(self.ctx, self.agent, self.tick, self.whole_day)
        allowed = filter(limits.allow, self._candidates())
        return filter(self._in_reach, allowed) if self._cut_off else allowed

    def _in_reach(self, option: Option) -> bool:
        return not self._cut_off or self.ctx.space.reaches(
            self.agent.tile, spots_for(self.ctx, option.target, option.place)
        )

    def _open(self, key: str) -> bool:
        return self.agent.cooldowns.get(key, 0) <= self.tick

    def _considered(self, actions: Collection[str]) -> list[str]:
        if self.step:
            actions = [self.step.action] if self.step.action in actions else []
        unavailable, cooldowns, tick = self.state.unavailable, self.agent.cooldowns, self.tick
        errands = self._errands
        return [
            action
            for action in actions
            if not (action in errands or action in unavailable or cooldowns.get(action, 0) > tick)
        ]

    def _candidates(self) -> list[Option]:
        found, specs = list[Option](), self.ctx.catalog.actions
        for action in self._considered(self._offers):
            found += self._at_objects(action)
        for spec in map(specs.__getitem__, self._considered(self._without_objects())):
            if spec.aim in OUT_OF_USE and self._in_order:
                continue
            if "caring" in spec.tags:
                found += self._for_dependants(spec)
            elif self._wants.anywhere(spec):
                found += self._elsewhere(spec)
        return found

    def _without_objects(self) -> list[str]:
        derived, cares = self.ctx.derived, bool(roles.dependants(self.ctx, self.agent))
        if (key := ("without objects", self._doer, cares)) not in derived:
            derived[key] = [
                spec.name
                for spec in self.ctx.catalog.actions.values()
                if self._doer in spec.by and not _needs_an_object(spec)
                if cares or "caring" not in spec.tags
            ]
        names: list[str] = derived[key]
        return names

    def _for_dependants(self, spec: ActionSpec) -> Iterator[Option]:
        """A carer knows how its small children and animals are, wherever they are."""
        ctx, asked = self.ctx, self.step.target if self.step else ""
        for each in () if self.whole_day else roles.dependants(ctx, self.agent):
            scope = TrueScope(ctx, subjects_of(ctx, of_character(self.agent.name), each.name))
            if asked in ("", each.name) and not each.asleep and unmet(spec.wanted, scope) is None:
                yield from self._option(spec, each.place, each.name, each.name)

    def _at_objects(self, action: str) -> list[Option]:
        """In each place, the best object that can be used, or else one that has an obstacle."""
        if action in self._found:
            return self._found[action]
        specs = self.ctx.derived["specs", self.agent.name].get(action, ())
        wanted = [s for s in specs if self._wants.anywhere(s) and not self._has_better(s)]
        if not wanted:
            return []
        named, cooldowns = self.step.target if self.step else "", self.agent.cooldowns
        mine, places = self.ctx.derived["own", self.agent.name], self._offers.get(action, {})
        if mine and self.ctx.catalog.is_tagged(action, "personal"):
            places = self._own_if_usable(places, mine)
        found, in_order, tick = [], self._in_order, self.tick
        for place, pairs in places.items():
            best = None
            for listed, spec in sorted(pairs, key=lambda p: p[0].id != named) if named else pairs:
                if (
                    spec in wanted
                    and (in_order or belief(self.state, self.agent, listed) == "ok")
                    and cooldowns.get(name := listed.id, 0) <= tick
                    and (made := self._option(spec, place, name, listed.name, name in mine))
                ):
                    if not made[0].obstacle:
                        best = made[0]
                        break
                    best = best or made[0]
            if best:
                found.append(best)
        self._found[action] = found
        return found

    def _own_if_usable(self, places: Offered, mine: set[str]) -> Offered:
        own = {place: [x for x in pairs if x[0].id in mine] for place, pairs in places.items()}
        usable = (belief(self.state, self.agent, x[0]) == "ok" for xs in own.values() for x in xs)
        return own if any(usable) else places

    def _has_better(self, spec: ActionSpec) -> bool:
        """Nobody spends the night on a makeshift who has a bed."""
        makeshift = "sleep" in spec.tags and "makeshift" in spec.tags
        if not (makeshift and timetable.is_bedtime(self.ctx, self.agent, self.tick)):
            return False
        beds = (s for s in self.ctx.catalog.actions.values() if "sleep" in s.tags)
        return any(self._can(bed.name) for bed in beds if "makeshift" not in bed.tags)

    def _can(self, action: str) -> bool:
        return any(not o.obstacle and self._in_reach(o) for o in self._at_objects(action))

    def _elsewhere(self, spec: ActionSpec) -> Iterator[Option]:
        """The options of an action that need no object that offers it."""
        agent, here = self.agent, self.agent.place
        if spec.without == "unprovided":
            need = max(spec.gains, key=spec.gains.__getitem__, default="")
            if not provided_with(self.ctx, agent, need):
                yield from self._option(spec, here)
        elif spec.without == "unusable":
            if not self._has_better(spec) and not self._can(spec.name):
                for place in dict.fromkeys((agent.persona.home or here, here)):
                    yield from self._option(spec, place)
        elif spec.without == "absent":
            if all(option.place != here for option in self._at_objects(spec.name)):
                yield from self._option(spec, here)
        elif spec.without == "workplace":
            yield from self._at_workplaces(spec)
        elif spec.without == "away" and not self._can(spec.name) and spec.name not in self._offers:
            yield from self._outside(spec)
        elif spec.aim in OUT_OF_USE:
            yield from self._repairs(spec)
        elif spec.tool and spec.at:
            # A world of places often lists no furniture, and is not cut off from tools by that.
            if not self.state.plan and spec.name not in offers_to(self.ctx, agent):
                yield from self._option(spec, here)
        elif spec.aim == "here":
            yield from self._option(
                spec, self.step.place if self.step and self._may_go(self.step.place) else here
            )
        elif spec.aim == "place":
            asked = [self.step.place] if self.step and self._may_go(self.step.place) else []
            places, known = self.state.places, self.known_places.places
            for place in asked or [p for p in known if p != here and not places[p].implied]:
                yield from self._option(spec, place, label=place)
        elif spec.aim == "away":
            yield from self._outside(spec)
        elif spec.aim == "person":
            yield from self._with_people(spec)
        elif spec.aim == "item":
            yield from self._with_items(spec)
        elif spec.aim == "occasion":
            yield from self._occasions(spec)

    def _at_workplaces(self, spec: ActionSpec) -> Iterator[Option]:
        """Work off the map, and school, are open in their hours. Other work is at any time."""
        ctx, agent, desks = self.ctx, self.agent, self._offers.get(spec.name, {})
        week = timetable.week_of(ctx, agent).commitments
        kept = [c for c in week if c.kind in spec.tags and (c.away or c.kind == "school")]
        if kept:
            soon = self.tick + ctx.clock.ticks(_EARLY_GUEST)
            due = [timetable.commitment_at(ctx, agent, t, early=True) for t in (self.tick, soon)]
            on = timetable.today(ctx, agent, self.tick) if self.whole_day else filter(None, due)
            places = dict.fromkeys(c.place for c in on if c.kind in spec.tags and c.place)
            yield from (o for p in places if p not in desks for o in self._option(spec, p))
        elif "school" not in spec.tags:
            work = self.known_places.work
            if work.isdisjoint(desks) if work else not desks:
                yield from self._option(
                    spec, agent.persona.works_at or agent.persona.home or agent.place
                )

    def _may_go(self, place: str) -> bool:
        return may_enter(self.ctx, self.agent, place)

    def _outside(self, spec: ActionSpec) -> Iterator[Option]:
        if (place := outside.general(self.ctx)) in self.state.places:
            yield from self._option(spec, place)

    def _repairs(self, spec: ActionSpec) -> Iterator[Option]:
        for thing in repairs.due(self.ctx, self.agent, spec):
            if self._may_go(thing.place) and self._open(f"{spec.name}:{thing.id}"):
                yield from self._option(spec, thing.place, thing.id, thing.name)

    @cached_property
    def _people(self) -> list[tuple[Agent, str]]:
        return reach.people(self.ctx, self.agent, self.tick, self.step.target if self.step else "")

    def _with_people(self, spec: ActionSpec) -> Iterator[Option]:
        agent, items = self.agent, self.state.items.values()
        carried = ({"item": item.name} for item in items if item.holder == agent.name)
        variants = list(carried) if spec.name == "give" else [{}]
        for other, place in self._people:
            if reach.may_approach(self.ctx, agent, other, spec.name, self.tick):
                for args in variants:
                    yield from self._option(spec, place, other.name, other.name, args=args)

    def _with_items(self, spec: ActionSpec) -> Iterator[Option]:
        agent = self.agent
        for item in self.state.items.values():
            if spec.name != "take":
                if item.holder == agent.name:
                    yield from self._option(spec, agent.place, item.name, item.name)
            elif item.place and (
                item.hidden_by == agent.name if item.hidden else item.place == agent.place
            ):
                for option in self._option(spec, item.place, item.name, item.name):
                    yield replace(option, tags=(*option.tags, "hidden")) if item.hidden else option

    def _occasions(self, spec: ActionSpec) -> Iterator[Option]:
        ahead = self.ctx.clock.ticks(MINUTES_A_DAY if self.whole_day else _EARLY_GUEST)
        for name in self.agent.occasions:
            occasion = self.state.occasions.get(name)
            if occasion is None or occasion.phase == "over":
                continue
            if occasion.start - ahead <= self.tick < occasion.end:
                yield from self._option(spec, occasion.place, name, name)

    def _option(
        self,
        spec: ActionSpec,
        place: str,
        target: str = "",
        label: str = "",
        own: bool = False,
        args: dict[str, str] | None = None,
    ) -> tuple[Option, ...]:
        """The option, unless it is not wanted at this target or place."""
        ctx, made = self.ctx, self._made
        if spec.wanted and not ("caring" in spec.tags or self._wants.at(spec, target, place)):
            return ()
        key = spec, place, target, self.travel[place], own, label
        if args or (option := made.get(key)) is None:
            args, wording = args or {}, ctx.catalog.wording(spec)
            option = Option(
                spec.name,
                worded(ctx, wording.does, label, args),
                worded(ctx, wording.doing, label, args),
                place,
                target,
                label,
                spec.minutes,
                spec.elastic,
                dict(spec.gains),
                self.travel[place],
                spec.tags,
                args,
                tuple(p for p in spec.parameters if p.name not in args),
                own,
            )
            if not args and len(made) < _OPTIONS_KEPT:
                made[key] = option
        if spec.requires or spec.effects or spec.people > 1 or spec.appeal:
            option = with_terms(ctx, self.agent, self.tick, option, spec, self.step)
        return (option,)
