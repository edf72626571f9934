"""Commands that change what people believe, and nothing else."""

from agentlife.sim.engine.actions import tool_calls
from agentlife.sim.engine.actions.wants import URGED
from agentlife.sim.engine.claims import beliefs
from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.parser import CommandArgs, CommandPlan, CommandRefused
from agentlife.sim.engine.systems.perception import alert
from agentlife.sim.engine.whispers import outcomes as whispers
from agentlife.sim.world import events as e
from agentlife.sim.world.records import CERTAIN, Trigger
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import Claim
from agentlife.worldmaps.text import clean, normalize

_URGED_MINUTES = 10


def whisper(order: CommandArgs) -> CommandPlan:
    ctx = order.ctx
    agent, rest = w.leading_person(order.state, order.words)
    words = w.free_text(order, rest, "What to whisper")

    def act() -> None:
        text = ctx.say("god.inner_voice", words=words)
        memory = ctx.remember(agent, "inner_voice", text, 9, "god")
        ctx.start_cooldown(agent, URGED, _URGED_MINUTES)
        alert(ctx, agent, Trigger("whisper", text, memory.id, words=words))

    return CommandPlan(ctx.say("god.whisper", name=agent.name, words=words), act)


def announce(order: CommandArgs) -> CommandPlan:
    ctx, words = order.ctx, w.free_text(order, order.words, "What to announce")

    def act() -> None:
        text = ctx.say("god.announced", words=words)
        for agent in ctx.state.agents.values():
            ctx.remember(agent, "observation", text, 7, "god", topic="announcement")
            alert(ctx, agent, Trigger("heard", text, words=words))

    return CommandPlan(ctx.say("god.announce", words=words), act)


def plant(order: CommandArgs) -> CommandPlan:
    ctx = order.ctx
    agent, rest = w.leading_person(order.state, order.words)
    text = w.free_text(order, rest, "The memory")
    return CommandPlan(
        ctx.say("god.plant", name=agent.name, words=text),
        lambda: ctx.remember(agent, "background", text, 8, "god"),
    )


def convince(order: CommandArgs) -> CommandPlan:
    ctx = order.ctx
    agent, rest = w.leading_person(order.state, order.words)
    claim = _claim(order.state, w.free_text(order, rest, "The claim"))
    strength = CERTAIN if order.verb == "convince" else -CERTAIN
    return CommandPlan(
        ctx.say(f"god.{order.verb}", name=agent.name, words=claim.text),
        lambda: beliefs.learn(ctx, agent, claim, strength, "god"),
    )


def _claim(state: State, typed: str) -> Claim:
    """By its id, or else by words from its text."""
    try:
        return state.claims[w.one_of(typed, state.claims, "claim")]
    except w.UnknownName:
        found = [c for c in state.claims.values() if normalize(typed) in normalize(c.text)]
        if len(found) > 1:
            raise w.ambiguous(typed, [claim.id for claim in found]) from None
        if not found:
            raise
        return found[0]


def erase(order: CommandArgs) -> CommandPlan:
    """Erases the memory with an id, or every one that holds the words."""
    ctx = order.ctx
    agent, rest = w.leading_person(order.state, order.words)
    typed = w.free_text(order, rest, "The memory's id, or words from it,")
    memories = order.memories(agent.name)
    ids = (typed, f"{agent.name}#{typed.removeprefix('#')}")
    found = [m for m in memories if m.id in ids] or [
        m for m in memories if normalize(typed) in normalize(m.text)
    ]
    if not found:
        raise CommandRefused(f'{agent.name} has no memory that holds "{typed}".')

    def act() -> None:
        for memory in found:
            ctx.emit(e.MemoryErased(memory.id, agent=agent.name))
            whispers.take_back(ctx, agent, memory.id)
            for claim in [c for c, held in agent.beliefs.items() if held.memory == memory.id]:
                beliefs.forget(ctx, agent, claim)
        if any(
            normalize(part) in normalize(agent.working_memory) for part in (typed, found[0].text)
        ):
            ctx.emit(e.WorkingMemorySet("", agent=agent.name))

    key = "god.erase" if len(found) == 1 else "god.erase_many"
    return CommandPlan(
        ctx.say(key, name=agent.name, words=clean(found[0].text, 120), count=len(found)), act
    )


def comment(order: CommandArgs) -> CommandPlan:
    ctx, state = order.ctx, order.state
    number = w.number_in(
        w.required(order.words[:1], "The post's number").removeprefix("#"),
        "A post's number",
        1,
        999_999,
    )
    text = w.free_text(order, order.words[1:], "The comment")
    post = next((post for post in state.board if post.id == number), None)
    if post is None:
        raise CommandRefused(f"There is no post {number} among the latest on the board.")

    def act() -> None:
        tool_calls.post(ctx, "", text, number)
        if author := state.agents.get(post.author):
            readers = (a.name for a in ctx.catalog.actions.values() if "comments" in a.tags)
            if action := next(readers, ""):
                ctx.start_cooldown(author, action, 0)
            alert(ctx, author, Trigger("heard", ctx.say("god.new_comment"), action))

    return CommandPlan(ctx.say("god.comment", number=number, words=text), act, undoable=False)
