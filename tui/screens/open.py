"""Choosing a bundled world, a saved run or a file."""

import asyncio
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from agentlife.sim.runs.registry import list_runs
from agentlife.tui.drawing.text import pad, printable
from agentlife.tui.paths import matching_paths, unquoted
from agentlife.tui.screens.base import ViewScreen
from agentlife.worldmaps.loader import bundled_summaries
from agentlife.worldmaps.text import normalize


class _Entry(NamedTuple):
    section: str
    name: str
    title: str
    note: str
    target: str


def _library() -> list[_Entry]:
    worlds = [_Entry("New world", key, name, note, key) for key, name, note in bundled_summaries()]
    runs = []
    for run in list_runs():
        facts = (run.status, f"{run.time:%a %H:%M}" if run.time else "", f"{run.size / 1e6:.1f} MB")
        note = " · ".join(filter(None, (*facts, run.mind, run.parent and f"fork of {run.parent}")))
        runs.append(_Entry("Saved runs", run.name, run.world, note, str(run.folder)))
    return worlds + runs


class OpenScreen(ViewScreen):
    HEADING = "Open"
    HELP = (
        "Start a bundled world, go back to a saved run, or type the path of a worldmap. The run "
        "you leave is saved, and stops unless others are watching it."
    )
    DEFAULT_CSS = """
    OpenScreen OptionList { height: 1fr; border: none; text-wrap: nowrap; text-overflow: ellipsis; }
    OpenScreen Input, OpenScreen Input:focus { border: round $border; }
    OpenScreen #outcome { height: auto; max-height: 60%; padding: 0 1; }
    """
    # None has priority, which would let it overtake the letters typed before it.
    BINDINGS = [
        Binding(
            "down",
            "move(1)",
            "choose",
            key_display="up down",
            tooltip="Choose a world, a run or a file",
        ),
        Binding("up", "move(-1)", show=False),
        Binding("enter", "open", "open", tooltip="Open it"),
        Binding("tab", "complete", "complete", tooltip="Complete the name"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._entries: list[_Entry] = []
        self._listed: list[_Entry | None] = []
        self._listed_for: str | None = None
        self._typed_early = 0
        self._opening = False

    def compose_body(self) -> ComposeResult:
        line = Input(placeholder="Type to search, or give the path of a worldmap")
        line.cursor_blink = line.select_on_focus = False
        yield line
        listing = OptionList()
        listing.can_focus = False
        yield listing
        yield Static(id="outcome")

    async def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))
        self._entries = await asyncio.to_thread(_library)
        if self.is_current:
            self._listed_for = None
            self._list()

    def _bindings_in_use(self) -> list[Binding]:
        """The line has the arrows and Enter first, and passes them on."""
        own = list(Binding.make_bindings(self.BINDINGS))
        actions = {each.action for each in own}
        return own + [each for each in super()._bindings_in_use() if each.action not in actions]

    def on_key(self, event: events.Key) -> None:
        """Letters that came before the line had the focus belong at its start."""
        if event.is_printable and event.character:
            event.stop()
            line = self.query_one(Input)
            line.insert(event.character, self._typed_early)
            line.cursor_position = len(line.value)
            self._typed_early += 1

    def on_input_changed(self) -> None:
        self._list()

    def _list(self) -> None:
        typed = self.query_one(Input).value
        if typed == self._listed_for:
            return
        self._listed_for = typed
        wanted = normalize(typed)
        found = [each for each in self._entries if wanted in normalize(f"{each.name} {each.title}")]
        found.sort(key=lambda each: normalize(each.name) != wanted)
        found += [
            _Entry("Files", path, "", "", path)
            for path in matching_paths(typed)
            if typed or path[-1] != "/"
        ]
        options: list[Option] = []
        self._listed = []
        for index, entry in enumerate(found):
            if not index or found[index - 1].section != entry.section:
                options.append(Option(self.text(entry.section, "blue", bold=True), disabled=True))
                self._listed.append(None)
            options.append(Option(self._row(entry)))
            self._listed.append(entry)
        listing = self.query_one(OptionList)
        listing.set_options(options)
        listing.highlighted = 1 if found else None

    def _row(self, entry: _Entry) -> Text:
        if not entry.title:
            return self.text(f"  {printable(entry.name)}")
        here = "this run · " if entry.target == self.frame.status.folder else ""
        return Text.assemble(
            self.text(f"  {pad(printable(entry.name), 16)} ", bold=True),
            self.text(pad(printable(entry.title), 22) + " "),
            self.text(here + printable(entry.note), "muted"),
        )

    @property
    def _chosen(self) -> _Entry | None:
        self._list()
        index = self.query_one(OptionList).highlighted
        return None if index is None else self._listed[index]

    def action_move(self, step: int) -> None:
        self._list()
        listing = self.query_one(OptionList)
        (listing.action_cursor_down if step > 0 else listing.action_cursor_up)()

    def action_complete(self) -> None:
        if entry := self._chosen:
            line = self.query_one(Input)
            line.value, line.cursor_position = entry.name, len(entry.name)

    def on_input_submitted(self) -> None:
        self.action_open()

    def on_option_list_option_selected(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        entry, typed = self._chosen, unquoted(self.query_one(Input).value)
        if entry and entry.target.endswith("/") and typed != entry.target[:-1]:
            if not typed.endswith("/"):
                self.action_complete()
                return
            entry = None
        if (target := entry.target if entry else typed) and not self._opening:
            self._opening = True
            self._tell(f"Opening {entry.name if entry else target}…", "yellow")
            self.app.switch_run(target, failed=self._failed)

    def _failed(self, cause: str) -> None:
        self._opening = False
        if self.is_attached:
            self._tell(cause, "red")

    def _tell(self, words: str, hue: str) -> None:
        self.query_one("#outcome", Static).update(self.text(words, hue))
