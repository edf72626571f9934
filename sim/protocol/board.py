"""The local board, and the posts that wait to go to real accounts."""

from agentlife.sim.protocol.request import Request
from agentlife.worldmaps.model import Record


class BoardEntry(Record):
    """`author` is empty for the user. `depth` counts the posts and comments above it."""

    id: int
    author: str
    text: str
    time: str
    reply_to: int
    depth: int


class Outgoing(Record):
    id: int
    account: str
    text: str
    stage: str
    detail: str


class Board(Record):
    """Threads, the one with the newest entry first; and the outbox, less what is long done."""

    entries: tuple[BoardEntry, ...] = ()
    outbox: tuple[Outgoing, ...] = ()


class ReadBoard(Request[Board], tag="board.ReadBoard"):
    pass


class PostComment(Request[Board], tag="board.Comment"):
    post: int
    text: str


class Decide(Request[Board], tag="board.Decide"):
    """Approve or reject a post in the outbox."""

    outgoing: int
    approve: bool
