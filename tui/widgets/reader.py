"""A framed page that scrolls, with a cursor on the parts that can be chosen."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from textual import events
from textual.binding import Binding
from textual.message import Message

from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.drawing.page import TextPage
from agentlife.tui.drawing.text import printable
from agentlife.tui.widgets.canvas import Canvas

_WHEEL_LINES = 3


class Reader(Canvas, can_focus=True):
    """Up and down go to the next part that is in sight, and otherwise scroll.

    The page is written again for each new width or palette. With `leads`, the cursor shows even
    while another widget has the focus. With `tails`, a reader at the end stays at the end.
    """

    BINDINGS = [
        Binding("down,j", "move(1)", show=False, key_display="up down", tooltip="Move or scroll"),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown", "leap(1)", show=False, key_display="pgup pgdn", tooltip="Move a page"),
        Binding("pageup", "leap(-1)", show=False),
        Binding("end", "leap(100000)", show=False),
        Binding("home", "leap(-100000)", show=False),
    ]

    class Moved(Message):
        """The user has chosen another part."""

        def __init__(self, reader: Reader) -> None:
            super().__init__()
            self.reader = reader

    def __init__(self, id: str, leads: bool = False) -> None:
        super().__init__(id=id)
        self.chosen: Hashable = None
        self.tails = False
        self._leads = leads
        self._title = ""
        self._write: Callable[[TextPage], object] = lambda page: None
        self._page: TextPage | None = None
        self._top = 0
        self._at_end = False
        self._seeking = False

    @property
    def room(self) -> int:
        """How many lines are in sight."""
        return max(1, self.size.height - 2)

    def show(
        self, write: Callable[[TextPage], object], title: str = "", afresh: bool = False
    ) -> None:
        """Show a page, keeping the user's place unless it is a new subject."""
        before = self._page.items.get(self.chosen) if self._page else None
        self._write, self._title, self._page = write, printable(title), None
        if afresh:
            self.rewind()
        after = self._laid_out().items.get(self.chosen)
        if before and after and not afresh and (self._top or after.stop > self.room):
            self._top += after.start - before.start
        self.redraw()

    def rewind(self) -> None:
        """Forget the user's place."""
        self._top, self.chosen, self._at_end = 0, None, self.tails

    def choose(self, key: Hashable, centred: bool = False) -> None:
        """Put the cursor on a part, if there is one with this key, and bring it into sight."""
        if key in self._laid_out().items:
            self.chosen, self._seeking, self._at_end = key, True, False
            if centred:
                self._top = self._laid_out().items[key].start - self.room // 2
            self.redraw()

    def _laid_out(self) -> TextPage:
        width, frame = max(16, (self.size.width or self.app.size.width) - 4), self.app.frame
        if self._page is None or (self._page.width, self._page.palette) != (width, self.palette):
            assert frame
            self._page = TextPage(
                width, self.palette, self.app.colour_of, frame.scene.clock, frame.tick
            )
            self._write(self._page)
            if self.chosen not in self._page.items:
                self.chosen = next(iter(self._page.items), None) if self._leads else None
        return self._page

    def _settle(self, page: TextPage) -> None:
        last = max(0, len(page.lines) - self.room)
        if self._seeking and (part := page.items.get(self.chosen)):
            self._top = min(max(self._top, part.stop + 1 - self.room), part.start - 1)
        self._seeking = False
        self._top = last if self._at_end and self.tails else max(0, min(self._top, last))

    def paint(self, width: int, height: int) -> CellGrid:
        page, palette, grid = self._laid_out(), self.palette, CellGrid(width, height)
        self._settle(page)
        title = [(self._title, palette.ink("text" if self.has_focus else "muted", bold=True))]
        heavy = self.has_focus and palette.colours == "none"
        grid.border(
            palette.ink("blue" if self.has_focus else "line"), title * bool(self._title), heavy
        )
        part = page.items.get(self.chosen) if self.has_focus or self._leads else None
        wash = palette.tint("blue", 0.22 if self.has_focus else 0.1)
        for y, line in enumerate(page.lines[self._top : self._top + self.room], 1):
            if part and (number := self._top + y - 1) in part:
                grid.put(1, y, " " * (width - 2), palette.ink(bg=wash))
                grid.put(1, y, "▸" if number == part[0] else "", palette.ink("orange"))
            grid.spans(2, y, line, width - 2)
        if (hidden := len(page.lines) - self.room) > 0:
            length = max(1, self.room**2 // len(page.lines))
            start = 1 + -(-self._top * (self.room - length) // hidden)
            for y in range(start, start + length):
                grid.put(width - 1, y, "#" if palette.ascii_only else "█", palette.ink("grey"))
            if self._top < hidden:
                grid.put(width - 11, height - 1, " more ▼ ", palette.ink("muted"))
        return grid

    def _in_sight(self, part: range) -> bool:
        return part.start < self._top + self.room and part.stop > self._top

    def action_move(self, step: int) -> None:
        page = self._laid_out()
        keys, part = list(page.items)[::step], page.items.get(self.chosen)
        if part is not None and self._in_sight(part):
            unread = part.stop > self._top + self.room if step > 0 else part.start < self._top
            ahead = [] if unread else keys[keys.index(self.chosen) + 1 :][:1]
        else:
            ahead = [key for key in keys if self._in_sight(page.items[key])][:1]
        slack = self.room if self._leads else 2
        reach = range(self._top - slack, self._top + self.room + slack)
        if ahead and page.items[ahead[0]][0 if step > 0 else -1] in reach:
            self._go_to(ahead[0])
        else:
            self._scroll(step)

    def action_leap(self, pages: int) -> None:
        page, lines = self._laid_out(), pages * max(1, self.room - 1)
        part = page.items.get(self.chosen)
        self._scroll(lines)
        if part is not None and self._leads:
            self._go_to(
                min(page.items, key=lambda k: abs(page.items[k].start - part.start - lines))
            )

    def _go_to(self, key: Hashable) -> None:
        if key != self.chosen:
            self.choose(key)
            self.post_message(self.Moved(self))

    def _scroll(self, lines: int) -> None:
        self._top += lines
        self._at_end = self._top >= len(self._laid_out().lines) - self.room
        self.redraw()

    def on_click(self, click: events.Click) -> None:
        for key, part in self._laid_out().items.items():
            if self._top + click.y - 1 in part:
                self._go_to(key)

    def on_mouse_scroll_down(self) -> None:
        self._scroll(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-_WHEEL_LINES)

    def on_resize(self) -> None:
        self._seeking, self._page = self._leads, None

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.redraw()
