"""Functions and effects that reach what is already brewing, without having to name it."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.items import examine
from agentlife.sim.engine.claims.beliefs import believes, learn
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging
from agentlife.sim.engine.goals.lifecycle import open_goals
from agentlife.sim.engine.mood import absence
from agentlife.sim.engine.rules.functions import FUNCTIONS
from agentlife.sim.engine.rules.named_effects import HANDLERS, named
from agentlife.sim.engine.social import occasions
from agentlife.sim.world import events as e
from agentlife.sim.world.records import CERTAIN, Goal
from agentlife.sim.world.state import Agent, ScheduledOccasion, State
from agentlife.worldmaps.model import Claim, Item
from agentlife.worldmaps.text import clean, normalize

_OCCASION_MINUTES, _OCCASION_STARTS = 120, 19 * 60


def project_of(who: Agent) -> Goal | None:
    """The oldest goal that work alone finishes."""
    return next((goal for goal in open_goals(who) if not goal.tested), None)


def _kept_from(state: State, keeper: Agent, other: Agent) -> Claim | None:
    """The keeper's own secret that would matter most to the other."""
    own = (
        claim
        for name, belief in keeper.beliefs.items()
        if (claim := state.claims.get(name)) and claim.secret and claim.true
        if claim.blames == keeper.name or not (claim.blames or belief.teller)
        if belief.source == "worldmap" or claim.blames
        if believes(keeper, name) and not believes(other, name)
    )
    return max(own, key=lambda claim: (other.name in claim.wrongs, claim.hurt), default=None)


def _falsehood(state: State, who: Agent) -> Claim | None:
    held = (state.claims.get(name) for name in who.beliefs if believes(who, name))
    untrue = (claim for claim in held if claim and claim.true is False and not claim.news)
    return max(untrue, key=lambda claim: claim.hurt, default=None)


def hides(state: State, keeper: Agent, other: Agent) -> int:
    return _kept_from(state, keeper, other) is not None


def misled(state: State, who: Agent) -> int:
    return _falsehood(state, who) is not None


def has_project(state: State, who: Agent) -> int:
    return project_of(who) is not None


def achieved(state: State, who: Agent, text: str) -> int:
    """Whether the latest goal with these words was reached."""
    alike = [goal for goal in who.goals.values() if normalize(goal.text) == normalize(text)]
    return bool(alike) and alike[-1].status == "done"


def has_hobby(state: State, who: Agent) -> int:
    return bool(who.persona.hobbies)


def reveal(ctx: EngineContext, actor: Agent | None, keeper: Agent, to: Agent) -> None:
    if claim := _kept_from(ctx.state, keeper, to):
        learn(ctx, to, claim, CERTAIN, "seen")


def confide(ctx: EngineContext, actor: Agent | None, keeper: Agent, to: Agent) -> None:
    if claim := _kept_from(ctx.state, keeper, to):
        learn(ctx, to, claim, CERTAIN, "seen", keeper.name)


def hand_to(ctx: EngineContext, actor: Agent | None, who: Agent, name: str) -> None:
    """The item comes into their hands from wherever it is."""
    item = ctx.state.items.get(named(name, ctx.state.items))
    if item and item.holder != who.name:
        held = Item(item.name, item.description, holder=who.name)
        ctx.emit(e.ItemChanged(item.name, held, agent=who.name))
        examine(ctx, who, held)


def lose_item(ctx: EngineContext, actor: Agent | None, name: str) -> None:
    if item := named(name, ctx.state.items):
        ctx.emit(e.ItemChanged(item))


def set_straight(ctx: EngineContext, actor: Agent | None, who: Agent) -> None:
    if claim := _falsehood(ctx.state, who):
        learn(ctx, who, claim, -CERTAIN, "seen")


def advance_project(ctx: EngineContext, actor: Agent | None, who: Agent, minutes: int) -> None:
    if (goal := project_of(who)) and goal.minutes + minutes >= goal.effort:
        judging.end(ctx, who, goal, "done", "effort")
    elif goal:
        moved = replace(goal, minutes=max(0, goal.minutes + minutes))
        ctx.emit(e.GoalChanged(moved, agent=who.name))


def move_away(ctx: EngineContext, actor: Agent | None, who: Agent) -> None:
    """Leave the world with a goodbye, so that nobody goes looking."""
    absence.see_off(ctx, who)
    ctx.leaving[who.name] = None


def host_evening(ctx: EngineContext, actor: Agent | None, who: Agent, name: str, days: int) -> None:
    """An occasion at someone's home, which they have yet to tell anyone of."""
    state, name = ctx.state, clean(name, 80)
    known = state.occasions.get(name)
    if name and who.persona.home in state.places and not (known and known.phase != "over"):
        start = ctx.clock.next_at(_OCCASION_STARTS, ctx.after(24 * 60 * max(0, min(366, days))))
        length, booked = ctx.clock.ticks(_OCCASION_MINUTES), occasions.booked(ctx, who)
        while any(begins < start + length and start < ends for begins, ends in booked):
            start = ctx.clock.next_at(_OCCASION_STARTS, start + length)
        end = start + length
        occasions.found(ctx, ScheduledOccasion(name, who.name, who.persona.home, start, end), "did")


FUNCTIONS.update(
    {each.__name__: each for each in (hides, misled, has_project, achieved, has_hobby)}
)
HANDLERS.update(
    reveal=reveal,
    move_away=move_away,
    lose_item=lose_item,
    confide=confide,
    hand_to=hand_to,
    set_straight=set_straight,
    advance_project=advance_project,
    host_evening=host_evening,
)
