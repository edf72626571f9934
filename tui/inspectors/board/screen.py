"""What agents have posted, a line to comment on it, and the posts that await approval."""

import asyncio
from datetime import datetime

from rich.console import Group
from rich.padding import Padding
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from agentlife.sim.protocol.board import Board, BoardEntry, Decide, Outgoing, PostComment, ReadBoard
from agentlife.sim.protocol.frames import Frame
from agentlife.sim.protocol.request import Request
from agentlife.tui.screens.base import ViewScreen

_REFRESH_SECONDS = 1.0
_STAGES = {
    "waiting": ("waits for your approval", "yellow"),
    "queued": ("approved, goes out when the rate limit allows", "blue"),
    "sent": ("sent", "green"),
    "unsure": ("may or may not have been posted; never sent again", "red"),
    "failed": ("refused by the service", "red"),
    "rejected": ("rejected", "muted"),
}


class BoardScreen(ViewScreen):
    HEADING = "Board"
    HELP = (
        "People post here from a computer, and read one another's posts. Comment on a post and "
        "its author will read it, remember it and answer. Posts for real accounts wait at the top "
        "until you approve them."
    )
    DEFAULT_CSS = """
    BoardScreen OptionList, BoardScreen OptionList:focus { height: 1fr; border: none; }
    BoardScreen Input, BoardScreen Input:focus { border: round $border; display: none; }
    """
    BINDINGS = [
        Binding("c", "comment", "comment", tooltip="Comment on the chosen post (also Enter)"),
        Binding("a", "decide(True)", "approve", tooltip="Send the chosen post to its real account"),
        Binding("x", "decide(False)", "reject", tooltip="Never send the chosen post"),
        Binding("j", "move(1)", show=False),
        Binding("k", "move(-1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._board: Board | None = None
        self._rows: list[BoardEntry | Outgoing | None] = []
        self._answering = 0
        self._stale = asyncio.Event()

    def compose_body(self) -> ComposeResult:
        yield OptionList()
        line = Input()
        line.cursor_blink = False
        yield line

    def on_mount(self) -> None:
        self.query_one(OptionList).focus()
        self.run_worker(self._follow())

    def frame_changed(self, frame: Frame) -> None:
        self._stale.set()

    async def _follow(self) -> None:
        while True:
            self._stale.clear()
            await self._request(ReadBoard())
            await asyncio.sleep(_REFRESH_SECONDS)
            if not (self._board and any(post.stage == "queued" for post in self._board.outbox)):
                await self._stale.wait()

    async def _request(self, request: Request[Board]) -> bool:
        board = await self.ask(request)
        if board is not None and board != self._board:
            self._show(board)
        return board is not None

    def _show(self, board: Board) -> None:
        chosen, self._board = self._chosen, board
        rows: list[tuple[BoardEntry | Outgoing | None, Text | Padding]] = []
        if board.outbox:
            rows.append((None, self.text("For real accounts", "blue", bold=True)))
            rows += [(post, self._outgoing(post)) for post in board.outbox]
        for entry in board.entries:
            if rows and not entry.depth:
                rows.append((None, Text(" ")))
            rows.append((entry, self._entry(entry)))
        if not board.entries:
            words = "Nobody has posted yet. People post from a computer, in their free time."
            rows.append((None, self.text(words, "muted")))
        self._rows = [row for row, _ in rows]
        listing = self.query_one(OptionList)
        listing.set_options(Option(palette, disabled=row is None) for row, palette in rows)
        usable = {(type(row), row.id): index for index, row in enumerate(self._rows) if row}
        first = min(usable.values(), default=None)
        listing.highlighted = usable.get((type(chosen), chosen.id), first) if chosen else first
        posts = sum(not entry.depth for entry in board.entries)
        self.set_heading(f"posts {posts}, comments {len(board.entries) - posts}" if posts else "")
        self.refresh_bindings()

    def _entry(self, entry: BoardEntry) -> Padding:
        author = self.name_text(entry.author) if entry.author else self.text("You", bold=True)
        when = f"  {datetime.fromisoformat(entry.time):%a %H:%M}  #{entry.id}"
        heading = Text.assemble(author, self.text(when, "muted"))
        return Padding(Group(heading, self.text(entry.text)), (0, 0, 0, 3 * min(entry.depth, 5)))

    def _outgoing(self, post: Outgoing) -> Padding:
        stage, hue = _STAGES[post.stage]
        heading = Text.assemble(
            self.text(post.account, bold=True),
            self.text(f"  {stage}", hue),
            self.text(f"  {post.detail}", "muted"),
        )
        return Padding(Group(heading, self.text(post.text)), 0)

    @property
    def _chosen(self) -> BoardEntry | Outgoing | None:
        index = self.query_one(OptionList).highlighted if self._rows else None
        return None if index is None else self._rows[index]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        chosen = None if self._answering else self._chosen
        if action == "comment":
            return isinstance(chosen, BoardEntry) and not self.frame.status.past
        if action == "decide":
            stages = ("waiting",) if parameters[0] else ("waiting", "queued")
            return isinstance(chosen, Outgoing) and chosen.stage in stages
        return super().check_action(action, parameters)

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_bindings()

    def on_option_list_option_selected(self) -> None:
        if self.check_action("comment", ()):
            self.action_comment()

    def action_move(self, step: int) -> None:
        listing = self.query_one(OptionList)
        (listing.action_cursor_down if step > 0 else listing.action_cursor_up)()

    def action_comment(self) -> None:
        if isinstance(entry := self._chosen, BoardEntry):
            self._answering = entry.id
            line = self.query_one(Input)
            line.placeholder = f"Your comment on #{entry.id}; Enter posts it, Esc drops it"
            line.display = True
            self.set_focus(line)

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        words = event.value.strip()
        if self._answering and (
            not words or await self._request(PostComment(self._answering, words))
        ):
            self._close_line()

    def action_decide(self, approve: bool) -> None:
        if isinstance(post := self._chosen, Outgoing):
            self.run_worker(self._request(Decide(post.id, approve)))
            self._stale.set()

    def action_back(self) -> None:
        if self._answering:
            self._close_line()
        else:
            super().action_back()

    def _close_line(self) -> None:
        line = self.query_one(Input)
        line.value, line.display, self._answering = "", False, 0
        self.query_one(OptionList).focus()
