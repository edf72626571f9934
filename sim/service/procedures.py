from collections.abc import Sequence

from agentlife.sim.history.indexes import Index
from agentlife.sim.protocol.procedures import Course, ListProcedures, Standing, StateChange
from agentlife.sim.service.context import Context
from agentlife.sim.world.events import Event, ProcedureMoved
from agentlife.sim.world.state import State

Moves = Sequence[tuple[int, ProcedureMoved]]


class _Moves(Index):
    KINDS = (ProcedureMoved,)

    def __init__(self) -> None:
        super().__init__()
        self.runs: dict[str, dict[str, list[tuple[int, ProcedureMoved]]]] = {}

    def absorb(self, seq: int, event: Event) -> None:
        assert isinstance(event, ProcedureMoved)
        self.runs.setdefault(event.procedure, {}).setdefault(event.id, []).append((seq, event))


def list_procedures(context: Context, request: ListProcedures) -> tuple[Standing, ...]:
    state, standings = context.state, []
    with _Moves.of(context.run.journal) as index:
        for name, procedure in state.procedures.items():
            begun = [m for m in index.runs.get(name, {}).values() if m[0][1].tick <= state.tick]
            latest = {moves[0][1].agent: moves for moves in begun}
            courses = tuple(_course(state, moves) for moves in latest.values())
            standings.append(Standing(procedure, courses, len(begun)))
    return tuple(standings)


def _course(state: State, events: Moves) -> Course:
    moves, run = [], None
    for seq, event in events:
        if event.tick > state.tick:
            break
        if event.run is None:
            moves.append(StateChange(seq, event.tick, "", event.reason))
        elif run is None or event.run.moves != run.moves:  # else only the cast has changed
            moves.append(StateChange(seq, event.tick, event.state, event.run.reason))
        run = event.run or run
    assert run
    acting = (a.agent for a in state.questions.values() if a.about == run.id and a.kind == "speak")
    return Course(
        state.running.get(run.id, run), run.id in state.running, tuple(moves), next(acting, "")
    )
