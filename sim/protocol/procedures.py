"""Procedures: their graphs, and how each run of one has gone."""

from agentlife.sim.protocol.request import Request
from agentlife.sim.world.state import ProcedureRun
from agentlife.worldmaps.model import Procedure, Record


class StateChange(Record):
    """A run entered `state` or, with none, ended."""

    seq: int
    tick: int
    state: str
    reason: str


class Course(Record):
    """`run` is as it stands or, once it is no longer `live`, as it stood last."""

    run: ProcedureRun
    live: bool
    moves: tuple[StateChange, ...]
    acting: str = ""  # whose turn it is


class Standing(Record):
    """`courses` holds the latest run: one for each member, where each goes through it alone."""

    procedure: Procedure
    courses: tuple[Course, ...]
    times: int


class ListProcedures(Request[tuple[Standing, ...]], tag="procedures.ListProcedures"):
    pass
