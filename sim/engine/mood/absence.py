"""Missing somebody: noticing that they are gone, looking for them, and getting used to it."""

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.mood import errands, phrase, say
from agentlife.sim.engine.social.conversations import approachable
from agentlife.sim.engine.social.kinship import COUPLE, FAMILY
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.systems.feelings import feel, strength
from agentlife.sim.engine.systems.knowledge import may_enter
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.households import household_of, housemates, is_home
from agentlife.sim.world.records import Absence, Step
from agentlife.sim.world.state import Agent

_MISSED_FROM, _DEEPEST = 10, 60
# In thousandths, at each look.
_NOTICED_AT_HOME, _NOTICED_BY_A_FRIEND = 120, 10
_UNREMARKED_MINUTES, _HOPE_MINUTES, _APART_MINUTES = 180, 4 * MINUTES_A_DAY, 3 * MINUTES_A_DAY


def keep_time(ctx: EngineContext, agent: Agent) -> None:
    state = ctx.state
    for name in [name for name in agent.missing if name in state.agents]:
        _see_again(ctx, agent, state.agents[name])
    for name in (name for name in state.departed if name in agent.ties):
        gone, absence = state.departed[name], agent.missing.get(name)
        if absence is None and ctx.clock.minutes(ctx.tick - gone.until) >= _UNREMARKED_MINUTES:
            near = _lived_with(ctx, agent, gone) and is_home(state, agent)
            odds = _NOTICED_AT_HOME if near else _NOTICED_BY_A_FRIEND
            others = housemates(state, agent) if near else ()
            told = any(name in other.missing and is_home(state, other) for other in others)
            if told or ctx.roll(agent.name, f"miss {name}", 1000) < odds:
                _notice(ctx, agent, gone)
        elif absence and absence.stage != "accepted":
            _go_on_missing(ctx, agent, gone, absence)


def pine(ctx: EngineContext, agent: Agent) -> None:
    """A partner or a sweetheart who is in the world, but not seen for days, is missed too."""
    for name, tie in agent.ties.items():
        other = ctx.state.agents.get(name)
        apart = ctx.clock.minutes(ctx.tick - (tie.last_talk or 0)) >= _APART_MINUTES
        dear = tie.kind in (*COUPLE, "parent", "child") and tie.liking >= 20
        if other and apart and dear and roles.can_talk(other) and roles.can_talk(agent):
            if not strength(agent, f"missing:{name}", ctx.tick):
                text = phrase(ctx, "feels.missing", other=name)
                feel(ctx, agent, f"missing:{name}", text, -5 - tie.liking // 10, 48, name)
            if errands.is_free(ctx, agent) and approachable(ctx, other) and _is_off(ctx, agent):
                thought = say(ctx, "absence.long_time", other=name)
                errands.send(ctx, agent, Step("talk", name, thought=thought))
                return


def see_off(ctx: EngineContext, leaver: Agent) -> None:
    """Those who will miss someone know where they have gone."""
    for agent in ctx.state.agents.values():
        if _grief(ctx, agent, leaver) >= _MISSED_FROM:
            ctx.emit(e.AbsenceChanged(leaver.name, Absence("accepted", ctx.tick), agent=agent.name))
            _miss(ctx, agent, leaver, 60)


def call_off_occasions(ctx: EngineContext) -> None:
    """What somebody was to host does not take place without them. The guests notice."""
    state = ctx.state
    for name, occasion in list(state.occasions.items()):
        host = state.departed.get(occasion.host)
        if host and occasion.phase != "over" and ctx.after(30) >= occasion.start:
            over = replace(occasion, phase="over", outcome="called_off", end=ctx.tick)
            text = say(ctx, "absence.called_off", thing=name, other=host.name)
            ctx.emit(e.OccasionChanged(name, over, text=text))
            for guest in state.agents.values():
                if name in guest.occasions and guest.occasions[name].stance != "declined":
                    _forget_occasion(ctx, guest, name, text)
                    if host.name not in guest.missing and not guest.asleep:
                        _notice(ctx, guest, host)


def _forget_occasion(ctx: EngineContext, guest: Agent, name: str, text: str) -> None:
    ctx.remember(guest, "observation", text, 6, "seen", topic="called_off", fact=text)
    kept = tuple(block for block in guest.blocks if block.what != name)
    if kept != guest.blocks:
        ctx.emit(e.Planned(kept, agent=guest.name))


def _lived_with(ctx: EngineContext, agent: Agent, gone: Agent) -> bool:
    return gone.persona.home in household_of(ctx.state, agent.name).rooms


def _grief(ctx: EngineContext, agent: Agent, gone: Agent) -> int:
    tie = agent.ties.get(gone.name)
    if tie is None or tie.liking < -10 or gone.persona.guest:
        return 0
    bond = 25 * (tie.kind in (*FAMILY, *COUPLE)) + 12 * _lived_with(ctx, agent, gone)
    grief = (bond + max(0, tie.liking) * 2 // 5) * (4 + agent.profile.trait("anxious")) / 4
    return min(_DEEPEST, round(grief))


def _miss(ctx: EngineContext, agent: Agent, gone: Agent, share: int) -> None:
    """The deeper it goes, the longer it takes to fade: from three days to a month."""
    grief = _grief(ctx, agent, gone)
    text = phrase(ctx, "feels.missing", other=gone.name)
    hours = 56 + grief * grief // 5
    feel(ctx, agent, f"missing:{gone.name}", text, -grief * share // 100, hours, gone.name)


def _notice(ctx: EngineContext, agent: Agent, gone: Agent) -> None:
    if _grief(ctx, agent, gone) < _MISSED_FROM:
        return
    key = "absence.noticed" if roles.can_talk(agent) else "absence.pines"
    _turn(ctx, agent, gone, Absence("noticed", ctx.tick), key)
    _miss(ctx, agent, gone, 60 if roles.can_talk(agent) else 100)
    _remember(ctx, agent, gone, "absence.i_noticed", say(ctx, "absence.fact", other=gone.name))


def _go_on_missing(ctx: EngineContext, agent: Agent, gone: Agent, absence: Absence) -> None:
    looking = f"looking for:{gone.name}"
    if ctx.clock.minutes(ctx.tick - absence.since) >= _HOPE_MINUTES:
        key = "absence.accepted" if roles.can_talk(agent) else "absence.settles"
        _turn(ctx, agent, gone, Absence("accepted", ctx.tick), key)
        _remember(ctx, agent, gone, "absence.i_accepted")
    elif absence.stage == "sought" or not roles.can_talk(agent):
        return
    elif not ctx.on_cooldown(agent, looking):
        if errands.is_free(ctx, agent) and _is_off(ctx, agent):
            ctx.start_cooldown(agent, looking, _HOPE_MINUTES)
            errands.send(ctx, agent, *_search(ctx, agent, gone))
    elif not (agent.activity and agent.activity.step.args.get("for") == gone.name):
        _turn(ctx, agent, gone, Absence("sought", ctx.tick), "absence.sought")
        _miss(ctx, agent, gone, 100)
        _remember(ctx, agent, gone, "absence.i_sought")


def _is_off(ctx: EngineContext, agent: Agent) -> bool:
    return not timetable.is_due_out(ctx, agent, ctx.tick)


def _search(ctx: EngineContext, agent: Agent, gone: Agent) -> list[Step]:
    """Where they slept, where they worked and where they last were. A child keeps to the house."""
    rooms = household_of(ctx.state, agent.name).rooms
    haunts = dict.fromkeys((gone.persona.home, gone.persona.works_at, gone.place))
    places = [
        place
        for place in haunts
        if place in ctx.state.places and place not in ctx.space.away
        if place in rooms or not roles.is_child(agent)
        if place == gone.persona.home or may_enter(ctx, agent, place)
    ]
    doing = phrase(ctx, "absence.looking", other=gone.name)
    thought = say(ctx, "absence.where", other=gone.name)
    return [
        Step("go", "", place, 10, doing, thought * (not number), args={"for": gone.name})
        for number, place in enumerate(places or [agent.place])
    ]


def _see_again(ctx: EngineContext, agent: Agent, other: Agent) -> None:
    if agent.place == other.place or (_lived_with(ctx, agent, other) and is_home(ctx.state, agent)):
        _turn(ctx, agent, other, None, "absence.back")
        feel(ctx, agent, f"missing:{other.name}", "", 0, 0)
        text, joy = phrase(ctx, "feels.back", other=other.name), _grief(ctx, agent, other) // 2
        feel(ctx, agent, f"back:{other.name}", text, joy, 72, other.name)
        _remember(
            ctx, agent, other, "absence.is_back", say(ctx, "absence.is_back", other=other.name)
        )


def _turn(ctx: EngineContext, agent: Agent, gone: Agent, to: Absence | None, key: str) -> None:
    text = say(ctx, key, name=agent.name, other=gone.name)
    ctx.emit(e.AbsenceChanged(gone.name, to, agent=agent.name, text=text))


def _remember(ctx: EngineContext, agent: Agent, gone: Agent, key: str, fact: str = "") -> None:
    text, topic = say(ctx, key, other=gone.name), f"absence:{gone.name}"
    ctx.remember(agent, "observation", text, 8, "seen", people=(gone.name,), topic=topic, fact=fact)
