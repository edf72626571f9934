"""What someone remembers, and what they make of it."""

from collections.abc import Hashable
from typing import Literal

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from agentlife.sim.protocol.memories import Browse, Erase, Examine, MemoryList, ShowInnerState
from agentlife.tui.drawing.page import TextPage, counted
from agentlife.tui.inspectors.base import InspectorScreen
from agentlife.tui.inspectors.memories.pages import write_examined, write_inward, write_shelf
from agentlife.tui.screens.dialog import Dialog

_STREAM, _INSIGHTS, _SECRETS, _SELF = range(4)
_TYPES = {_INSIGHTS: ("reflection",), _SECRETS: ("background", "secret", "inner_voice")}
_EMPTY = {
    _STREAM: "Nothing is remembered yet.",
    _INSIGHTS: "No insights yet. They come once enough has happened: see tab 4.",
    _SECRETS: "No past and no secrets were given.",
}
_A_PAGE, _NEAREST = 200, 40


class MemoriesScreen(InspectorScreen):
    HEADING = "Memories"
    HELP = (
        "One person's memories, newest first, each with its importance from 1 to 10. An insight "
        "shows the evidence that it rests on. Tab 4 has the working memory and the person's "
        "view of themselves. Looking changes nothing."
    )
    PER_AGENT = True
    TABS = ("all", "insights", "past", "self")
    AUTO_FOCUS = "#list"
    DEFAULT_CSS = """
    MemoriesScreen #list { width: 58%; height: 1fr; }
    MemoriesScreen.narrow #detail { height: 9; }
    MemoriesScreen.narrow.entered #detail { height: 1fr; }
    MemoriesScreen.inward #list { width: 1fr; }
    MemoriesScreen.inward #detail { display: none; }
    MemoriesScreen Input, MemoriesScreen Input:focus { border: round $border; display: none; }
    MemoriesScreen.searching Input, MemoriesScreen.searching Input:focus { display: block; }
    """
    BINDINGS = [
        Binding("slash", "search('word')", "word", tooltip="Search by word"),
        Binding("s", "search('meaning')", "meaning", tooltip="Search by meaning"),
        Binding("t,T", "trace", "trace", tooltip="Trace who told whom of this memory"),
        Binding("x,delete", "erase", "erase", tooltip="Erase this memory"),
        Binding("enter", "open", "open", tooltip="Read the memory, or go to the chosen evidence"),
    ]

    def __init__(self, memory: str = "") -> None:
        super().__init__()
        self._owner = memory.rpartition("#")[0]
        self._sought = memory
        self._by: Literal["word", "meaning"] = "word"
        self._query = ""
        self._count = _A_PAGE
        self._shelf = MemoryList((), 0)
        self._listed: Hashable = None
        self._examined: Hashable = None
        self._line = Input()
        self._line.cursor_blink = False

    def compose_body(self) -> ComposeResult:
        yield self._line
        yield from super().compose_body()

    def agent_changed(self) -> None:
        self._owner = ""
        super().agent_changed()

    def subject_changed(self) -> None:
        self._count, self._sought = _A_PAGE, ""
        self.set_class(self.tab == _SELF, "inward")
        if self.tab == _SELF:
            self._stop_searching()
        super().subject_changed()

    async def load(self) -> None:
        name = self._owner or self.agent
        self.head(self.name_text(name))
        if name not in self.frame.agents:
            self.list.show(lambda page: page.remark(f"{name or 'Nobody'} is not in this world."))
        elif self.tab != _SELF:
            await self._load_shelf(name)
        elif inward := await self.ask(ShowInnerState(name)):
            self.list.show(lambda page: write_inward(page, inward))

    async def _load_shelf(self, name: str) -> None:
        query, tab = self._query, self.tab
        count = _NEAREST if query and self._by == "meaning" else self._count
        shelf = await self.ask(
            Browse(name, _TYPES.get(tab, ()), query, self._by, count, self._sought)
        )
        if shelf is None:
            if query:
                self._go_to("")
            return
        if (query, tab) != (self._query, self.tab):
            return
        if self._listed != (listed := (name, tab, query, self._by)):
            self._listed = listed
            self.list.rewind()
        self._shelf, self._count = shelf, max(self._count, len(shelf.memories))

        def write(page: TextPage) -> None:
            write_shelf(page, shelf)
            if not shelf.memories:
                page.remark("No memory matches." if query else _EMPTY[tab])

        title = counted(shelf.held, "memory", "memories")
        if query or tab != _STREAM:
            title = f"{len(shelf.memories)}{'+' * shelf.more} of {title}"
        self.list.show(write, title + " · long-term memory is off" * (not shelf.long_term))
        self.list.choose(self._sought)
        if self._sought and self.list.chosen != self._sought:
            self.app.complain(f"{name} no longer holds that memory.")
        self._sought = ""

    async def load_detail(self) -> None:
        chosen, shelf = self.list.chosen, self._shelf
        if shelf.more and not shelf.likeness and chosen == shelf.memories[-1].id:
            self._count += _A_PAGE
            self.reload()
        found = await self.ask(Examine(chosen)) if isinstance(chosen, str) else None
        afresh, self._examined = chosen != self._examined, chosen
        if found:
            self.detail.show(lambda page: write_examined(page, found), str(chosen), afresh)
        else:
            self.detail.show(lambda page: None, afresh=True)

    @property
    def _memory(self) -> str:
        """The id of the memory under the cursor."""
        if self.focused is self.detail and isinstance(self.detail.chosen, tuple):
            return str(self.detail.chosen[0])
        return self.list.chosen if isinstance(self.list.chosen, str) else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("trace", "erase", "open"):
            return bool(self._memory) and not (action == "erase" and self.frame.status.past)
        return self.tab != _SELF if action == "search" else super().check_action(action, parameters)

    def action_search(self, by: Literal["word", "meaning"]) -> None:
        self._by = by
        self._line.border_title = f"Search by {by}"
        self._line.placeholder = (
            "Words that it holds" if by == "word" else "What it is about, then Enter"
        )
        self.add_class("searching")
        self.remove_class("entered")
        self.set_focus(self._line)
        self._search()

    def _search(self) -> None:
        self._query = self._line.value.strip()
        if self._query and self._by == "meaning":
            self.list.show(lambda page: page.remark("Searching…"))
        self.reload()

    def on_input_changed(self) -> None:
        if self.has_class("searching") and self._by == "word":  # by meaning, each query is embedded
            self._search()

    def on_input_submitted(self) -> None:
        if self._query != self._line.value.strip():
            self._search()
        self.action_leave()

    def key_down(self) -> None:
        if self.focused is self._line:
            self.call_later(self.on_input_submitted)

    def _stop_searching(self) -> None:
        self.remove_class("searching")
        self._line.value = self._query = ""
        self.action_leave()

    def action_back(self) -> None:
        if self.has_class("searching"):
            self._go_to(self._memory)
        else:
            super().action_back()

    def _go_to(self, memory: str) -> None:
        self._stop_searching()
        self._sought = memory
        self.reload()

    def action_open(self) -> None:
        if self._memory == self.list.chosen:
            self.action_enter()
        else:
            self.tab = _STREAM
            self._go_to(self._memory)

    def action_trace(self) -> None:
        self.open_view("trace", memory=self._memory)

    def action_erase(self) -> None:
        memory = self._memory
        words = [each.text for each in self._shelf.memories if each.id == memory]
        note = (
            "Whoever was told keeps their own memory of it. The god command `undo` brings it back."
        )

        def erased(line: str) -> None:
            self.notify(line, markup=False)
            self.reload()

        answers = [("y", "erase", lambda: self.app.send(Erase(memory), erased))]
        self.app.push_screen(Dialog(f"Erase {memory}?", [*words, "", note], answers, "keep"))
