"""The tree of a run's branches."""

import asyncio
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding

from agentlife.sim.host.launch import Opening
from agentlife.sim.protocol.timeline import Branch, Branches
from agentlife.sim.runs.options import Options
from agentlife.tui.app import AgentLifeApp
from agentlife.tui.drawing.page import TextPage
from agentlife.tui.drawing.text import pad, width_of
from agentlife.tui.inspectors.compare.pages import branch_cells
from agentlife.tui.keys import view_class
from agentlife.tui.screens.base import ViewScreen
from agentlife.tui.widgets.reader import Reader
from agentlife.worldmaps.errors import InputError


async def enter_branch(app: AgentLifeApp, folder: str, greeting: str = "") -> bool:
    """Show another branch on the main screen, paused. If that fails, this run goes on."""

    async def switch() -> bool:
        try:
            opening = Opening(folder, Options(paused=True))
        except InputError as error:
            app.complain(str(error))
            return False
        entered = await app.switch_run(opening).wait()
        if entered and greeting:
            app.main.say(greeting, "purple")
        return entered

    # The switch closes the screen that asked for it, and with it that screen's workers.
    return await asyncio.shield(app.run_worker(switch()).wait())


class BranchesScreen(ViewScreen):
    app: AgentLifeApp
    HEADING = "Branches"
    HELP = (
        "Each fork is listed under the run that it came from, with the first thing that was "
        "changed in it. A fork is a run of its own: deleting its parent does it no harm."
    )
    DEFAULT_CSS = "BranchesScreen Reader { height: 1fr; }"
    BINDINGS = [
        Binding("c", "compare", "compare", tooltip="Set this branch beside the one you are in"),
        Binding("enter", "open", "open", tooltip="Leave this run for that branch"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._tree = Reader("tree", leads=True)
        self._branches: tuple[Branch, ...] = ()

    def compose_body(self) -> ComposeResult:
        yield self._tree

    def on_screen_resume(self) -> None:
        self.run_worker(self._load())

    async def _load(self) -> None:
        first_time = not self._branches
        self._branches = await self.ask(Branches()) or ()
        self._tree.show(self._write)
        others = [each.folder for each in self._branches if each.folder != self.frame.status.folder]
        if first_time and others:
            self._tree.choose(others[0])

    def _write(self, page: TextPage) -> None:
        rows = [branch_cells(branch, page.clock) for branch in self._branches]
        widths = [max(map(width_of, column)) + 2 for column in zip(*rows, strict=True)]
        for branch, (name, origin, reach, change) in zip(self._branches, rows, strict=True):
            here = branch.folder == self.frame.status.folder
            with page.item(branch.folder):
                page.row(
                    page.say(pad(name, widths[0]), "orange" if here else "text", bold=True),
                    page.quiet(pad(origin, widths[1]) + pad(reach, widths[2])),
                    page.say(change, "yellow"),
                    right=[page.say("here", "orange")] * here,
                )
        if len(rows) == 1:
            page.gap()
            page.remark("No forks yet. On the timeline, f forks from any moment.")

    def _other(self) -> str:
        chosen = self._tree.chosen
        if chosen == self.frame.status.folder:
            self.app.complain("That is the run you are in. Choose another branch.")
        return str(chosen) if chosen and chosen != self.frame.status.folder else ""

    def action_compare(self) -> None:
        if folder := self._other():
            arguments: dict[str, Any] = {"run": folder}
            self.app.push_screen(view_class("compare")(**arguments))

    def action_open(self) -> None:
        if folder := self._other():
            self.set_heading("opening…")
            self.run_worker(enter_branch(self.app, folder), exclusive=True, group="open")
