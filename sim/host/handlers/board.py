"""Reading the board, commenting on it, and approving real posts."""

from agentlife.sim.extend.outbox import Outbox
from agentlife.sim.host.context import Context, handles
from agentlife.sim.protocol.board import Board, Decide, Outgoing, PostComment, ReadBoard
from agentlife.sim.runs.board import comment_command, threads

_DONE_SHOWN = 3


@handles(ReadBoard)
def read_board(context: Context, request: ReadBoard) -> Board:
    return _board(context)


@handles(PostComment)
def comment(context: Context, request: PostComment) -> Board:
    context.command(comment_command(request.post, request.text))
    return _board(context)


@handles(Decide)
def decide(context: Context, request: Decide) -> Board:
    Outbox().decide(request.outgoing, request.approve)
    return _board(context)


def _board(context: Context) -> Board:
    outgoing = Outbox().posts()
    shown = [
        Outgoing(post.id, post.account, post.text, post.stage, post.detail)
        for post in outgoing
        if post.stage in ("waiting", "queued") or post in outgoing[-_DONE_SHOWN:]
    ]
    return Board(threads(context.state.board, context.state.clock), tuple(shown))
