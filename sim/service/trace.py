from agentlife.sim.engine.commands.parser import one_of
from agentlife.sim.history.tracing import stories, trace_claim, trace_memory, trace_occasion
from agentlife.sim.protocol.trace import (
    Hearing,
    ListTraceables,
    OccasionReach,
    Realise,
    Trace,
    Traceables,
)
from agentlife.sim.runs.names import quoted
from agentlife.sim.service.beliefs import standings
from agentlife.sim.service.context import Context
from agentlife.worldmaps.errors import InputError


def list_talk(context: Context, request: ListTraceables) -> Traceables:
    state = context.state
    people = state.agents.values()
    occasions = [
        OccasionReach(
            occasion, {a.name: a.occasions[name].stance for a in people if name in a.occasions}
        )
        for name, occasion in state.occasions.items()
    ]
    occasions.sort(
        key=lambda word: (word.occasion.phase == "over", abs(word.occasion.start - state.tick))
    )
    found, total = stories(context.run.journal, request.count, state.tick, request.newest)
    rumours = tuple(state.invented_names.values())[::-1]
    claims = tuple(claim for claim in standings(state) if claim.version_of or "#" not in claim.id)
    more = total - len(found)
    return Traceables(len(people), tuple(occasions), tuple(found), rumours, more, claims)


def trace(context: Context, request: Trace) -> tuple[Hearing, ...]:
    tick, journal = context.tick, context.run.journal
    if request.claim:
        return tuple(trace_claim(journal, request.claim, tick))
    if request.occasion:
        return tuple(trace_occasion(journal, request.occasion, tick))
    return tuple(trace_memory(journal, request.memory, tick))


def realise(context: Context, request: Realise) -> str:
    context.check_present()
    lines = context.command(f"realise {quoted(request.name)}")
    return lines[0].text if lines else ""


def trace_named(context: Context, what: str) -> tuple[Hearing, ...]:
    """Trace a memory or a claim by its id, or else an occasion by its name."""
    if hearings := trace(context, Trace(memory=what)) or trace(context, Trace(claim=what)):
        return hearings
    if "#" in what and what not in context.state.occasions:
        raise InputError(f"There is no memory {what} up to this tick.")
    return trace(context, Trace(occasion=one_of(what, context.state.occasions, "occasion")))
