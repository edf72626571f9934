from agentlife.sim.history.indexes import Index
from agentlife.sim.history.tracing import remembered
from agentlife.sim.protocol.memories import (
    Browse,
    Erase,
    Evidence,
    Examine,
    Examined,
    InnerState,
    MemoryList,
    SelfView,
    ShowInnerState,
)
from agentlife.sim.runs.names import agent_named, quoted
from agentlife.sim.service.context import Context
from agentlife.sim.world.events import Event, SelfRevised
from agentlife.worldmaps.errors import InputError

_LONGEST_QUERY, _DEEPEST_TREE, _LARGEST_TREE = 500, 8, 300


def browse(context: Context, request: Browse) -> MemoryList:
    name = agent_named(context.state, request.agent)
    view, query, count = context.memories(name), request.query.strip(), max(1, request.count)
    if len(query) > _LONGEST_QUERY:
        raise InputError(f"A search has at most {_LONGEST_QUERY} characters.")
    reach = len(view) if request.types or request.down_to else count + 1
    likeness: dict[str, int] = {}
    if query and request.by == "meaning":
        if not view.embeddings.ready():
            raise InputError("The embedding model is still loading. Search by word meanwhile.")
        scored = [pair for pair in view.search_meaning(query, reach) if pair[1] >= 0.01]
        found = [memory for memory, _ in scored]
        likeness = {memory.id: round(cosine * 100) for memory, cosine in scored}
    elif query:
        found = view.search_words(query, reach)
    else:
        found = list(view.of_type(*request.types) if request.types else view.recent(reach))[::-1]
    if request.types:
        found = [memory for memory in found if memory.type in request.types]
    count = max([count, *(n for n, memory in enumerate(found, 1) if memory.id == request.down_to)])
    return MemoryList(
        tuple(found[:count]),
        len(view),
        len(found) > count,
        tuple(likeness[memory.id] for memory in found[:count] if likeness),
        context.state.agents[name].persona.long_term_memory,
    )


def examine(context: Context, request: Examine) -> Examined | None:
    owner = request.memory.rpartition("#")[0]
    view = context.run.streams.view(owner, context.tick if context.past else None)
    seen: set[str] = set()

    def grow(memory_id: str, depth: int) -> Evidence | None:
        held = view.get(memory_id)
        memory = held or remembered(context.run.journal, memory_id)
        if memory is None or (held is None and memory.tick > context.tick):
            return None
        cited = [source for source in memory.sources if source.rpartition("#")[0] == owner]
        if memory_id in seen or depth >= _DEEPEST_TREE or len(seen) >= _LARGEST_TREE:
            return Evidence(memory, held is None, repeated=bool(cited))
        seen.add(memory_id)
        grounds = filter(None, [grow(source, depth + 1) for source in cited])
        return Evidence(memory, held is None, grounds=tuple(grounds))

    tree = grow(request.memory, 0)
    if tree is None:
        return None
    recalled = view.last_recalled(request.memory)
    return Examined(
        tree,
        None if recalled == tree.memory.tick else recalled,
        tuple(m for m in view.of_type("reflection") if request.memory in m.sources)[::-1],
    )


class _SelfViews(Index):
    KINDS = (SelfRevised,)

    def __init__(self) -> None:
        super().__init__()
        self.views: dict[str, list[SelfView]] = {}

    def absorb(self, seq: int, event: Event) -> None:
        assert isinstance(event, SelfRevised)
        self.views.setdefault(event.agent, []).append(SelfView(event.tick, event.self_view))


def look_inward(context: Context, request: ShowInnerState) -> InnerState:
    state = context.state
    agent = state.agents[agent_named(state, request.agent)]
    with _SelfViews.of(context.run.journal) as index:
        views = [view for view in index.views.get(agent.name, ()) if view.tick <= state.tick]
    return InnerState(
        agent.working_memory,
        agent.persona.working_memory,
        tuple(views[::-1]),
        agent.preferences,
        agent.unreflected,
        state.settings.reflection_threshold,
    )


def erase(context: Context, request: Erase) -> str:
    context.check_present()
    name = request.memory.rpartition("#")[0]
    if context.memories(name).get(request.memory) is None:
        raise InputError(f"{name} does not hold that memory.")
    lines = context.command(f"erase {quoted(name)} {quoted(request.memory)}")
    return lines[0].text if lines else ""
