"""Falling for somebody, asking them, settling down and parting.

Conversations give the feelings. The core pack's actions are then open to any mind, and their
effects, which are here, take the answer from the other's tie.
"""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.mood import phrase, say
from agentlife.sim.engine.rules.named_effects import HANDLERS
from agentlife.sim.engine.social import moving
from agentlife.sim.engine.social.kinship import COUPLE, may_pair
from agentlife.sim.engine.social.ties import adjust, friction, set_kind
from agentlife.sim.engine.systems.feelings import feel, strength
from agentlife.sim.text import intentions
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Tie, TieKind
from agentlife.sim.world.rng import draw
from agentlife.sim.world.state import Agent

_FALLS_FROM, _ACCEPTS_FROM, _SETTLES_FROM = 40, 30, 55  # liking
_DRAWN, _WILLING, _TALKS_FIRST, _CHANCE_TO_FALL = 68, 58, 5, 25
_COURTING_DAYS, _GETTING_OVER_DAYS = 9, 14
_BETWEEN_DOUBTS_MINUTES = 20 * 60
_GETTING_OVER = "getting over it"


def after_talking(ctx: EngineContext, agent: Agent, other: Agent, quarrel: bool) -> None:
    tie, name = agent.ties[other.name], other.name
    if tie.kind in COUPLE:
        tried = tie.kind == "sweetheart" and not ctx.on_cooldown(agent, f"courting:{name}")
        if tie.liking < (0 if tie.kind == "sweetheart" else -15) or (
            tried and _cools(ctx, agent, other)
        ):
            _doubt(ctx, agent, other, 6 if tie.kind == "sweetheart" else 3)
        elif tried and tie.liking >= _SETTLES_FROM and not quarrel:
            _have(ctx, agent, other, "devoted", 6, 96, "said")
    elif not quarrel and _falls_for(ctx, agent, other):
        _have(ctx, agent, other, "smitten", 7, 120, "said")
        text = say(ctx, "tie.i_am_smitten", other=name)
        ctx.remember(agent, "note", text, 7, "thought", people=(name,), topic="smitten")


def court(ctx: EngineContext, actor: Agent, other: Agent) -> None:
    """Ask somebody out or, if they are a sweetheart already, to share a life."""
    if not may_pair(ctx.state, actor, other):
        return
    kind, theirs = actor.ties.get(other.name, Tie()).kind, other.ties.get(actor.name, Tie())
    if kind == "sweetheart":
        if theirs.liking >= _SETTLES_FROM and not _cools(ctx, other, actor):
            _become(ctx, actor, other, "partner")
            moving.move_in(ctx, actor, other)
        else:
            _refuse(ctx, actor, other, "not_yet", -12)
    elif kind != "partner":
        willing = theirs.liking >= _ACCEPTS_FROM and _attraction(ctx, other, actor) >= _WILLING
        if willing and _may_court(ctx, other, actor):
            _become(ctx, actor, other, "sweetheart")
            _make_jealous(ctx, actor, other)
        else:
            _refuse(ctx, actor, other, "refused", -24)


def part_from(ctx: EngineContext, actor: Agent, other: Agent) -> None:
    if actor.ties.get(other.name, Tie()).kind not in COUPLE:
        return
    fondness = max(0, other.ties.get(actor.name, Tie()).liking)
    _announce(ctx, actor, other, "ex")
    for one, two in ((actor, other), (other, actor)):
        _forget(ctx, one, two, "unhappy", "devoted", "in_love")
        ctx.start_cooldown(one, _GETTING_OVER, _GETTING_OVER_DAYS * MINUTES_A_DAY)
    _have(ctx, actor, other, "parted", -14, 96)
    _have(ctx, other, actor, "left", -25 - fondness // 4, 240)
    adjust(ctx, other, actor.name, liking=-30, trust=-25)
    moving.move_out(ctx, actor, other)


HANDLERS.update(court=court, part_from=part_from)


def _falls_for(ctx: EngineContext, agent: Agent, other: Agent) -> bool:
    """Whoever has set out to win somebody needs no more than a talk or two."""
    tie, goals = agent.ties[other.name], agent.goals.values()
    if any((g.status, g.kind, g.about) == ("open", "court", other.name) for g in goals):
        drawn = tie.talks >= 2 and may_pair(ctx.state, agent, other)
    else:
        drawn = (
            tie.liking >= _FALLS_FROM
            and tie.talks >= _TALKS_FIRST
            and ctx.roll(agent.name, f"fall for {other.name}") < _CHANCE_TO_FALL
            and _attraction(ctx, agent, other) >= _DRAWN
            and _may_court(ctx, agent, other)
        )
    taken = any(each.key.startswith("smitten:") for each in agent.felt(ctx.tick))
    return drawn and not taken and not ctx.on_cooldown(agent, _GETTING_OVER)


def _doubt(ctx: EngineContext, agent: Agent, other: Agent, amount: int) -> None:
    """It grows at most once a day, so that nobody leaves over one bad evening."""
    last = agent.feelings.get(f"unhappy:{other.name}")
    if last is None or last.since <= ctx.after(-_BETWEEN_DOUBTS_MINUTES):
        worse = (last.at(ctx.tick) if last else 0) - amount
        _have(ctx, agent, other, "unhappy", max(-30, worse), 240, "said")


def _attraction(ctx: EngineContext, agent: Agent, other: Agent) -> int:
    """Mostly a matter of the two together, and fixed by the seed. Great liking adds to it."""
    seed = ctx.state.seed
    shared = draw(seed, "attraction", *sorted((agent.name, other.name))) % 70
    own = draw(seed, "attraction of", agent.name, other.name) % 30
    return shared + own + max(0, agent.ties[other.name].liking - 60) // 2


def _cools(ctx: EngineContext, agent: Agent, other: Agent) -> bool:
    """Whether it wears off with the novelty, as it more often does between unlike people."""
    luck = draw(ctx.state.seed, "lasts", agent.name, other.name) % 100
    return luck < 15 + 5 * friction(agent, other)


def _may_court(ctx: EngineContext, agent: Agent, other: Agent) -> bool:
    younger, older = sorted((agent.persona.age, other.persona.age))
    near_in_age = not younger or younger >= older // 2 + 7
    single = all(map(_is_single, (agent, other)))
    return near_in_age and single and _is_free(agent, other) and may_pair(ctx.state, agent, other)


def _is_free(agent: Agent, other: Agent) -> bool:
    """Not under a vow, and not out to win somebody else."""
    wooed = {g.about for g in agent.goals.values() if (g.status, g.kind) == ("open", "court")}
    return wooed <= {other.name} and not intentions.found("job.celibate", agent.persona.job)


def _is_single(agent: Agent) -> bool:
    lost = {name for name, absence in agent.missing.items() if absence.stage == "accepted"}
    lost -= {feeling.about for feeling in agent.feelings.values()}
    return not any(tie.kind in COUPLE and name not in lost for name, tie in agent.ties.items())


def _announce(ctx: EngineContext, actor: Agent, other: Agent, kind: TieKind) -> None:
    text = say(ctx, f"tie.{kind}", name=actor.name, other=other.name)
    set_kind(ctx, actor, other.name, kind, text)
    set_kind(ctx, other, actor.name, kind)
    fact = say(ctx, f"tie.news.{kind}", name=actor.name, other=other.name)
    for one, two in ((actor, other), (other, actor)):
        mine = say(ctx, f"tie.mine.{kind}", other=two.name)
        ctx.remember(one, "action", mine, 9, "did", people=(two.name,), topic="couple", fact=fact)
        adjust(ctx, one, two.name, view=say(ctx, f"tie.view.{kind}"))


def _become(ctx: EngineContext, actor: Agent, other: Agent, kind: TieKind) -> None:
    _announce(ctx, actor, other, kind)
    for one, two in ((actor, other), (other, actor)):
        adjust(ctx, one, two.name, liking=20, trust=15)
        _forget(ctx, one, two, "smitten", "devoted")
        _have(ctx, one, two, "in_love", 24, 168)
        ctx.start_cooldown(one, f"courting:{two.name}", _COURTING_DAYS * MINUTES_A_DAY)


def _refuse(ctx: EngineContext, actor: Agent, other: Agent, key: str, hurt: int) -> None:
    text = say(ctx, f"tie.{key}", name=actor.name, other=other.name)
    tie = actor.ties.get(other.name, Tie())
    ctx.emit(e.TieChanged(other.name, tie, "refused", agent=actor.name, text=text))
    _forget(ctx, actor, other, "smitten", "devoted")
    _have(ctx, actor, other, "turned_down", hurt, 96)
    for hold in (_GETTING_OVER, f"courting:{other.name}"):
        ctx.start_cooldown(actor, hold, _GETTING_OVER_DAYS * MINUTES_A_DAY)
    for one, two in ((actor, other), (other, actor)):
        ctx.remember(one, "action", text, 8, "did", people=(two.name,), topic="couple")


def _make_jealous(ctx: EngineContext, actor: Agent, other: Agent) -> None:
    for won, winner in ((actor, other), (other, actor)):
        for third in ctx.state.agents.values():
            if strength(third, f"smitten:{won.name}", ctx.tick):
                _forget(ctx, third, won, "smitten")
                _have(ctx, third, winner, "jealous", -18, 120)
                adjust(ctx, third, winner.name, liking=-30)


def _have(
    ctx: EngineContext,
    agent: Agent,
    other: Agent,
    sort: str,
    amount: int,
    hours: int,
    cause: str = "",
) -> None:
    text = phrase(ctx, f"feels.{sort}", other=other.name)
    feel(ctx, agent, f"{sort}:{other.name}", text, amount, hours, other.name, cause)


def _forget(ctx: EngineContext, agent: Agent, other: Agent, *sorts: str) -> None:
    for sort in sorts:
        _have(ctx, agent, other, sort, 0, 0)
