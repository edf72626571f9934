"""Holding a ballot. Everyone chooses at once and unseen, and nothing shows until the count.

A run's `done` holds what each voter gave: an amount, a choice's number from 1, or "" to abstain.
"""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, interrupt
from agentlife.sim.engine.claims import beliefs
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging
from agentlife.sim.engine.procedures.ballot_options import action_of
from agentlife.sim.engine.procedures.queries import active, state_of
from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.rules import effects, values
from agentlife.sim.engine.rules.scope import TrueScope, subjects_of
from agentlife.sim.engine.social import conversations
from agentlife.sim.text.languages import language
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import WORLD, of_character
from agentlife.sim.world.records import CERTAIN, Ask, Step, Trigger
from agentlife.sim.world.state import Agent, ProcedureRun
from agentlife.worldmaps.model import Ballot
from agentlife.worldmaps.rules.syntax import parse_condition, refs

_IMPORTANCE = 5


def call(ctx: EngineContext, run: ProcedureRun) -> bool:
    """Ask each voter who has not been asked. False once all have answered."""
    waiting = [ctx.state.agents[n] for n in active(ctx, run) if n not in dict(run.done)]
    for agent in waiting:
        if not any(ask.about == run.id for ask in ctx.asks(agent.name, "choose")):
            conversations.leave(ctx, agent)
            interrupt(ctx, agent)
            drop_steps(ctx, agent)
            ctx.ask(agent, "choose", trigger=Trigger("idle", _put(ctx, run, agent)), about=run.id)
    return bool(waiting)


def cast(ctx: EngineContext, agent: Agent, ask: Ask, decision: Decision) -> bool:
    """Take a decision as a vote. False if it was not asked for one."""
    run = ctx.state.running.get(ask.about)
    if run is None or (ballot := state_of(ctx, run).ballot) is None:
        return False
    given = _given(ballot, decision.steps[0]) if decision.steps else ""
    done = (*run.done, (agent.name, given))
    ctx.emit(e.ProcedureProgressed(replace(run, turns=run.turns + 1, done=done)))
    if given:
        chosen = ballot.choices[int(given) - 1].name if ballot.choices else given
        text = ctx.say("ballot.chose", question=_put(ctx, run, agent), choice=chosen)
        ctx.remember(agent, "action", text, 4, "did", topic=f"ballot:{run.procedure}")
    return True


def count(ctx: EngineContext, run: ProcedureRun, ballot: Ballot) -> None:
    cause, papers = f"{run.procedure}: {run.state}", dict(run.done)
    given = {name: int(papers[name]) for name in active(ctx, run) if papers.get(name)}
    world = TrueScope(ctx, subjects_of(ctx, WORLD), f"ballot {cause}")
    if ballot.stock:
        given = _deal(world, ballot.stock, given, cause)
    total, alike = len(given) if ballot.choices else sum(given.values()), Counter(given.values())
    members = [
        TrueScope(
            ctx,
            subjects_of(ctx, of_character(name)),
            f"ballot {cause}",
            {"amount": amount, "total": total, "alike": alike[amount]},
        )
        for name, amount in given.items()
    ]
    _announce(ctx, run, cause, *(effects.filled(scope, ballot.says) for scope in members))
    for scope in members:
        effects.apply(scope, ballot.effects, cause)
    if ballot.choices:
        _declare(world, run, ballot, alike, cause)
    elif not ballot.says:
        _announce(ctx, run, cause, ctx.say("ballot.total", total=total))
    world.variables = {"total": total}
    effects.apply(world, ballot.then, cause)


def _tally_wording(ctx: EngineContext, choice: str) -> str:
    return "ballot.votes_for_person" if choice in ctx.state.agents else "ballot.votes"


def _put(ctx: EngineContext, run: ProcedureRun, agent: Agent) -> str:
    state, scope = state_of(ctx, run), TrueScope(ctx, subjects_of(ctx, of_character(agent.name)))
    return effects.filled(scope, state.goal or state.name)


def _given(ballot: Ballot, step: Step) -> str:
    if ballot.amount is None:
        numbers = {action_of(choice): str(n) for n, choice in enumerate(ballot.choices, 1)}
        return numbers.get(step.action, "")
    try:
        return str(max(ballot.amount[0], min(ballot.amount[1], int(step.args["amount"]))))
    except (KeyError, ValueError):
        return ""


def _deal(world: TrueScope, stock: str, asked: Mapping[str, int], cause: str) -> dict[str, int]:
    """One unit at a time, each to someone at random whose request is not yet met."""
    holder, attribute = world.cell(next(iter(refs(parse_condition(stock)))))
    left, dealt = world.read(holder, attribute) or 0, dict(asked)
    if sum(asked.values()) > left:
        dealt = dict.fromkeys(asked, 0)
        for unit in range(left):
            unmet = [name for name in asked if dealt[name] < asked[name]]
            dealt[unmet[world.ctx.roll(cause, f"deal {unit}", len(unmet))]] += 1
    values.add(world.ctx, holder, {attribute: -sum(dealt.values())}, cause)
    return dealt


def _declare(
    world: TrueScope, run: ProcedureRun, ballot: Ballot, votes: Counter[int], cause: str
) -> None:
    ctx, say = world.ctx, world.ctx.words.say
    if not votes:
        _announce(ctx, run, cause, ctx.say("ballot.nobody"))
        return
    numbered = dict(enumerate(ballot.choices, 1))
    leaders = [each for n, each in numbered.items() if votes[n] == max(votes.values())]
    winner = leaders[ctx.roll(cause, "lot", len(leaders))]
    tally = [
        say(_tally_wording(ctx, each.name), choice=each.name, votes=votes[number])
        for number, each in numbered.items()
    ]
    if abstained := len(active(ctx, run)) - votes.total():
        tally.append(say("ballot.abstained", votes=abstained))
    _announce(
        ctx,
        run,
        cause,
        ctx.say("ballot.counted", tally=ctx.words.join(tally)),
        ctx.say("ballot.lot") if len(leaders) > 1 else "",
        effects.filled(world, winner.says) or ctx.say("ballot.wins", choice=winner.name),
    )
    earlier = set(ctx.state.claims)
    effects.apply(world, winner.effects, cause)
    for claim in [claim for name, claim in ctx.state.claims.items() if name not in earlier]:
        for name in run.cast if claim.true else ():
            beliefs.learn(ctx, ctx.state.agents[name], claim, CERTAIN, "seen", announced=True)
    judging.note_vote(ctx, [choice.name for choice in ballot.choices], winner.name)


def _announce(ctx: EngineContext, run: ProcedureRun, cause: str, *sentences: str) -> None:
    if text := language(ctx.state.language).word_gap.join(filter(None, sentences)):
        ctx.emit(e.RuleFired(cause, WORLD, text=text))
        for name in run.cast:
            agent, topic = ctx.state.agents[name], f"ballot:{run.procedure}"
            ctx.remember(agent, "observation", text, _IMPORTANCE, "seen", topic=topic)
