"""Reading the board, commenting on it, and approving real posts."""

from collections import defaultdict
from collections.abc import Sequence

from agentlife.sim.extend.outbox import Outbox
from agentlife.sim.protocol.board import Board, BoardEntry, Decide, Outgoing, PostComment, ReadBoard
from agentlife.sim.service.context import Context
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.records import Post
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

_DONE_SHOWN, LONGEST_COMMENT = 3, 400


def read_board(context: Context, request: ReadBoard) -> Board:
    return _board(context)


def comment(context: Context, request: PostComment) -> Board:
    context.command(comment_command(request.post, request.text))
    return _board(context)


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


def threads(posts: Sequence[Post], clock: Clock) -> tuple[BoardEntry, ...]:
    """Each post followed by its comments. The thread with the newest entry comes first."""
    known = {post.id for post in posts}
    below: dict[int, list[Post]] = defaultdict(list)
    for post in posts:
        below[post.reply_to if post.reply_to in known else 0].append(post)

    def thread(top: Post) -> list[BoardEntry]:
        entries, waiting = [], [(top, 0)]
        while waiting:
            post, depth = waiting.pop()
            time = clock.time(post.tick).isoformat()
            entries.append(BoardEntry(post.id, post.author, post.text, time, post.reply_to, depth))
            waiting += [(comment, depth + 1) for comment in reversed(below[post.id])]
        return entries

    ordered = sorted(map(thread, below[0]), key=lambda entries: -max(e.id for e in entries))
    return tuple(entry for entries in ordered for entry in entries)


def comment_command(post: int, text: str) -> str:
    """The god command that puts `text` under a post."""
    if len(text := clean(text)) > LONGEST_COMMENT:
        raise InputError(f"A comment holds at most {LONGEST_COMMENT} characters.")
    return f'comment {post} "{text}"'
