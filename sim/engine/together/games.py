"""Who wins a game, and what it does to the players."""

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging, lifecycle
from agentlife.sim.engine.social import occasions
from agentlife.sim.engine.social.ties import adjust, set_kind
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.engine.systems.pace import pace
from agentlife.sim.engine.together.pastimes import GAME, game_named, name_of, phrase, say
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Agent

_SETTLED = "game settled"
# What makes a player. Each adds to a throw of `_LUCK`, and the highest sum wins.
_LUCK, _HOBBY, _A_GAME_PLAYED, _MOST_PRACTICE, _REPUTATION, _A_CHILD = 100, 25, 2, 24, 30, -25
_UPSET, _WEEK = 15, 7 * 24 * 60
_WON, _LOST, _FELT_HOURS, _GOOD_GAME, _SORE, _RIVALS_AFTER, _WANTS_A_WIN = 9, -6, 12, 3, -4, 4, 2
_COULD_BE_RIVALS = ("acquaintance", "colleague", "neighbour")


def settle(ctx: EngineContext, agent: Agent, step: Step, spec: ActionSpec) -> None:
    """The first to finish a game settles it for all who are playing the same one."""
    occasion = ctx.state.occasions.get(step.occasion)
    is_game = GAME in spec.tags or (occasion is not None and occasion.holds == GAME)
    if not is_game or ctx.on_cooldown(agent, _SETTLED):
        return
    others = [
        other
        for other in ctx.standing_in(agent.place)
        if other is not agent and (theirs := other.activity) and theirs.phase == "doing"
        if (theirs.step.action, theirs.step.target) == (step.action, step.target)
        if theirs.step.occasion == step.occasion and not ctx.on_cooldown(other, _SETTLED)
    ]
    if not others:
        return
    players, game = sorted((agent, *others), key=lambda each: each.number), name_of(ctx, spec)
    for other in others:
        ctx.start_cooldown(other, _SETTLED, ctx.clock.minutes(other.until - ctx.tick) + 2)
    skill = {each.name: skill_at(ctx, each, spec.name, players) for each in players}
    winner = max(players, key=lambda each: skill[each.name] + ctx.roll(each.name, "game", _LUCK))
    losers = [each for each in players if each is not winner]
    upset = skill[winner.name] + _UPSET <= max(skill.values())
    _declare(ctx, winner, losers, spec.name, game, upset)
    for loser in losers:
        _lose(ctx, loser, winner, spec.name, game)
    judging.note_game(ctx, players, spec.name)
    if occasion and occasion.private and occasion.phase == "on":
        occasions.end(ctx, ctx.state.occasions[occasion.name])


def skill_at(ctx: EngineContext, agent: Agent, action: str, players: list[Agent]) -> int:
    """Whoever somebody has always longed to beat is taken to be good at it."""
    habit = agent.habits.get(action)
    goals = (goal for each in players for goal in lifecycle.open_goals(each))
    feared = any(
        (goal.kind, goal.about, goal.source) == ("beat", agent.name, "worldmap")
        and goal.subject in ("", action)
        for goal in goals
    )
    return (
        _HOBBY * any(game_named(ctx, like) == action for like in agent.profile.likes)
        + min(_MOST_PRACTICE, _A_GAME_PLAYED * (habit.count if habit else 0))
        + _REPUTATION * feared
        + _A_CHILD * (agent.profile.stage == "child")
        + (pace(ctx, agent) - 100) // 3
    )


def _declare(
    ctx: EngineContext, winner: Agent, losers: list[Agent], action: str, game: str, upset: bool
) -> None:
    names = tuple(each.name for each in losers)
    fields = {"name": winner.name, "losers": ctx.words.join(names), "game": game}
    line = say(ctx, "game.upset" if upset else "game.won", **fields)
    won, lost = _wins(winner, losers[0], action) + 1, _wins(losers[0], winner, action)
    if len(losers) == 1 and won + lost > 1:
        line = say(ctx, "game.score", line=line, won=won, lost=lost)
    ctx.emit(e.GameWon(action, names, game, agent=winner.name, text=line))
    text, fact = say(ctx, "game.i_won", **fields), say(ctx, "game.fact", **fields)
    ctx.remember(winner, "action", text, 5 + upset, "did", people=names, topic="game", fact=fact)
    words = phrase(ctx, "feels.won", other=fields["losers"], game=game)
    feel(ctx, winner, f"game:{names[0]}", words, _WON + _WON * upset // 2, _FELT_HOURS, names[0])
    for name in names:
        adjust(ctx, winner, name, liking=_GOOD_GAME, familiarity=2)


def _lose(ctx: EngineContext, agent: Agent, winner: Agent, action: str, game: str) -> None:
    other, traits = winner.name, agent.profile.traits
    won, lost = _wins(agent, winner, action), _wins(winner, agent, action)
    sore = ctx.roll(agent.name, "sore") < 15 * (lost - won) - traits.get("kind", 0) // 2
    text = say(ctx, "game.i_lost", name=other, game=game)
    ctx.remember(agent, "action", text, 4 + sore, "did", people=(other,), topic="game")
    words = phrase(ctx, "feels.lost", other=other, game=game)
    feel(ctx, agent, f"game:{other}", words, _LOST * (1 + sore), _FELT_HOURS, other)
    adjust(ctx, agent, other, liking=_SORE if sore else _GOOD_GAME, familiarity=2)
    if sore and won + lost >= _RIVALS_AFTER and agent.ties[other].kind in _COULD_BE_RIVALS:
        set_kind(ctx, agent, other, "rival", say(ctx, "game.rivals", name=agent.name, other=other))
    tried = (g for g in agent.goals.values() if (g.kind, g.about) == ("beat", other))
    seeking = any(g.status == "open" or g.since > ctx.tick - ctx.clock.ticks(_WEEK) for g in tried)
    if (sore or lost - won >= _WANTS_A_WIN) and not seeking:
        test = f'wins(self, target, "{action}") > {won}'
        text = say(ctx, "game.rematch", other=other, game=game)
        terms = {"kind": "beat", "about": other, "subject": action, "done_when": (test,)}
        lifecycle.suggest(ctx, agent, text, "game_won", 7, **terms)


def _wins(winner: Agent, loser: Agent, action: str) -> int:
    return winner.wins.get(loser.name, {}).get(action, 0)
