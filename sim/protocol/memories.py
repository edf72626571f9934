"""Browsing and searching what one agent remembers."""

from typing import Literal

from agentlife.sim.protocol.request import Request
from agentlife.sim.world.records import Memory
from agentlife.worldmaps.model import Record


class MemoryList(Record):
    """`held` counts all that the agent remembers. `likeness` is in hundredths, by meaning only."""

    memories: tuple[Memory, ...]
    held: int
    more: bool = False
    likeness: tuple[int, ...] = ()
    long_term: bool = True


class Browse(Request[MemoryList], tag="memories.Browse"):
    """Newest first, or by meaning nearest first. No `types` means all of them.

    With `down_to`, the list runs on past `count` until it holds that memory.
    """

    agent: str
    types: tuple[str, ...] = ()
    query: str = ""
    by: Literal["word", "meaning"] = "word"
    count: int = 200
    down_to: str = ""


class Evidence(Record):
    """A memory, and those that it rests on. A `lost` one is erased or forgotten."""

    memory: Memory
    lost: bool = False
    repeated: bool = False  # its own grounds are given earlier in the tree
    grounds: tuple["Evidence", ...] = ()


class Examined(Record):
    tree: Evidence
    last_recalled: int | None = None
    supports: tuple[Memory, ...] = ()  # the insights that cite it


class Examine(Request[Examined | None], tag="memories.Examine"):
    memory: str


class SelfView(Record):
    tick: int
    text: str


class InnerState(Record):
    """`views` are the agent's descriptions of itself, newest first."""

    working_memory: str
    keeps_working_memory: bool
    views: tuple[SelfView, ...]
    preferences: dict[str, int]
    unreflected: int
    threshold: int


class ShowInnerState(Request[InnerState], tag="memories.LookInward"):
    agent: str


class Erase(Request[str], tag="memories.Erase"):
    """Erase one memory by god command, in the present. Result: the line for the log."""

    memory: str
