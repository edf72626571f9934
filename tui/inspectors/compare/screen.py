"""Two branches side by side on one clock."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby, zip_longest
from operator import attrgetter

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from agentlife.sim.protocol import compare
from agentlife.sim.protocol.frames import LogLine
from agentlife.tui.app import AgentLifeApp
from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.drawing.page import TextPage
from agentlife.tui.drawing.text import pad, printable, wrap
from agentlife.tui.inspectors.compare import pages
from agentlife.tui.inspectors.compare.pages import Contrast
from agentlife.tui.inspectors.scrubbing import ScrubbingScreen
from agentlife.tui.inspectors.timeline.branches import enter_branch
from agentlife.tui.map.view import FAR, NORMAL, MapView, plan_size
from agentlife.tui.widgets.canvas import Canvas
from agentlife.tui.widgets.people_cards import activity
from agentlife.tui.widgets.reader import Reader
from agentlife.tui.widgets.timebar import Glyph

_HOURS_AT_A_TIME = 6
_HUES = ("sky", "yellow")
_TOPIC_WIDTH = 10
_FIXED_ROWS, _LEAST_PAGE = 8, 8


class _Captions(Canvas):
    """Above the maps, the names of the two sides; below them, what the selected person is at."""

    def __init__(self, screen: CompareScreen, titles: bool) -> None:
        super().__init__()
        self.styles.height = 1 if titles else 2
        self._screen, self._titles = screen, titles

    def paint(self, width: int, height: int) -> CellGrid:
        grid, half = CellGrid(width, height), width // 2
        palette, screen = self.palette, self._screen
        for side, x in enumerate((0, half)):
            if self._titles and screen.comparison:
                title = pad(" " + printable(screen.comparison.names[side]), half - 1)
                grid.put(x, 0, title, palette.chip(_HUES[side]))
            elif screen.moment and (agent := screen.moment.frames[side].agents.get(screen.agent)):
                colour, language = palette.agent_colour(agent.number), screen.frame.scene.language
                name = (printable(agent.name) + " ", palette.ink(colour, bold=True))
                grid.spans(x + 1, 0, [name, (activity(agent, language), palette.ink())], x + half)
                words = agent.speech or agent.thought
                thought = f"“{printable(words)}”" if words else ""
                grid.spans(x + 1, 1, [(thought, palette.ink(colour, italic=True))], x + half)
        return grid


class CompareScreen(ScrubbingScreen):
    app: AgentLifeApp
    HEADING = "Compare"
    HELP = (
        "Two branches at the same moment. The bar is marked wherever the selected person is doing "
        "something else, and the page lists all that differs by the time under the cursor. A "
        "what-if runs both sides from one moment while your own run waits, and its changed side "
        "is saved as a fork."
    )
    DEFAULT_CSS = """
    CompareScreen > #heading, CompareScreen > StatusLine { display: none; }
    CompareScreen MapView { margin-right: 1; }
    CompareScreen Reader { height: 1fr; }
    """
    BINDINGS = [
        Binding("v", "page", "logs", tooltip="Show the two logs, or the differences"),
        Binding("n", "apart", "next", tooltip="When this person next does something else"),
        Binding(
            "c", "run_on", "run on", tooltip=f"Run a what-if for {_HOURS_AT_A_TIME} hours more"
        ),
        Binding("o", "open", "open", tooltip="Leave this run for the branch on the right"),
        Binding("x", "discard", "discard", tooltip="Delete the what-if's fork, and go back"),
        Binding("M", "maps", show=False, tooltip="Hide or show the maps"),
    ]

    def __init__(self, command: str = "", run: str = "") -> None:
        super().__init__()
        self.comparison: compare.Comparison | None = None
        self.moment: compare.ComparedMoment | None = None
        self._command, self._run = command, run
        self._maps = MapView(), MapView()
        self._captions = _Captions(self, titles=True), _Captions(self, titles=False)
        self._page = Reader("differences", leads=False)
        self._whole: compare.Difference | None = None
        self._logs = self._running_on = self._discarding = False

    def compose_body(self) -> ComposeResult:
        yield self._captions[0]
        with Horizontal(id="maps"):
            yield from self._maps
        yield self._captions[1]
        yield self.bar
        yield self._page

    def on_mount(self) -> None:
        self.set_focus(self._page)
        self.bar.key = [("█", "yellow"), (" doing something else", "muted")]
        self.bar.first = self.bar.last = self.bar.cursor = self.bar.start = self.frame.tick
        self._page.show(lambda page: page.remark("Forking…" if self._command else "Comparing…"))
        self.run_worker(self._begin())

    def on_resize(self, event: events.Resize) -> None:
        scene, (width, height) = self.frame.scene, event.size
        room = max(3, height - _FIXED_ROWS - max(_LEAST_PAGE, height // 3))
        rows = min(room, plan_size(scene, NORMAL)[1]) if scene.plan else room
        self.query_one("#maps").styles.height = rows
        if scene.plan:
            wide, tall = plan_size(scene, NORMAL)
            for view in self._maps:
                view.zoom = FAR if rows < 8 <= tall <= 2 * rows and wide <= width else NORMAL
        self.call_after_refresh(self.agent_changed)

    async def _begin(self) -> None:
        request = compare.WhatIf(self._command) if self._command else compare.CompareWith(self._run)
        self.comparison = comparison = await self.ask(request)
        if comparison is None:
            self._leave()
            return
        bar = self.bar
        lead = 0 if self._command else bar.clock.ticks(10)
        bar.first, bar.last = max(0, comparison.start - lead), comparison.end
        if self._command:
            self.go(bar.first)
            self.action_run_on()
        else:
            await self._survey()
            self.go(bar.last)

    async def _run_on(self) -> None:
        """The cursor keeps up with the newest moment, unless the user has moved it."""
        assert self.comparison
        while self.comparison.end < self.bar.horizon:
            if (reached := await self.ask(compare.RunOn(self.bar.horizon))) is None:
                break
            following = self.bar.cursor == self.bar.last and not self.direction
            moved, self.comparison, self.bar.last = reached != self.comparison, reached, reached.end
            if moved:
                await self._survey(show=following)
        self._running_on = False
        self.show_caption()

    async def _survey(self, show: bool = False) -> None:
        if moment := await self.ask(compare.ShowMoment(self.bar.last)):
            self._whole = moment.difference
            if show and self.moment and self.bar.cursor == self.moment.difference.tick:
                self.bar.aim(self.bar.last)
                self.moment = moment
            self.agent_changed()

    async def load(self) -> None:
        if self.comparison and (moment := await self.ask(compare.ShowMoment(self.bar.cursor))):
            self.moment = moment
            self.agent_changed()

    def agent_changed(self) -> None:
        bar = self.bar
        bar.aim(bar.cursor)
        bar.marks = {}
        for start, end in self._apart():
            first = start - (start - bar.start) % bar.step
            bar.marks |= dict.fromkeys(range(first, end, bar.step), ("█", "yellow"))
        self.show_caption()
        for captions in self._captions:
            captions.redraw()
        if self.moment:
            for view, frame in zip(self._maps, self.moment.frames, strict=True):
                view.show(frame, self.agent)
            self._page.show(
                *((self._write_logs, "Logs") if self._logs else (self._write, "Differences"))
            )

    def _apart(self) -> tuple[compare.Pair, ...]:
        agents = self._whole.agents if self._whole else ()
        return next((agent.apart for agent in agents if agent.name == self.agent), ())

    def remark(self) -> list[Glyph]:
        if self._discarding:
            return [("Press x again to delete this fork.", "red")]
        running = f"running both to {self.bar.clock.hhmm(self.bar.horizon)}…  " * self._running_on
        note = self.comparison.note if self.comparison else ""
        return [(running, "yellow"), (printable(note), "muted")]

    def _write(self, page: TextPage) -> None:
        assert self.moment
        difference = self.moment.difference
        if difference.parting is None:
            page.remark("Up to this moment the two are the same, event for event.")
            return
        _columns(page, pages.world_contrasts(difference, page.clock))
        for agent in sorted(difference.agents, key=self._interest, reverse=True):
            page.row(page.name(agent.name), page.quiet(" · " + pages.summary(agent, page.clock)))
            _columns(page, pages.agent_contrasts(agent, page.clock))

    def _interest(self, agent: compare.AgentDifference) -> tuple[bool, int, bool]:
        apart = sum(end - start for start, end in agent.apart)
        return agent.name == self.agent, apart, agent.changed

    def _write_logs(self, page: TextPage) -> None:
        """Newest first. A line that both sides have is dimmed."""
        assert self.moment
        left, right = (_by_tick(lines, self.agent) for lines in self.moment.logs)
        since = max((lines[0].tick for lines in self.moment.logs if lines), default=0)
        for tick in sorted((tick for tick in left | right if tick >= since), reverse=True):
            pairs = zip_longest(left.get(tick, ()), right.get(tick, ()), fillvalue="")
            _columns(page, [Contrast(page.clock.hhmm(tick), a, b) for a, b in pairs], dim_same=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("run_on", "discard"):
            return bool(self._command)
        return super().check_action(action, parameters)

    def reached_end(self) -> None:
        if not (self._running_on and self.direction > 0):
            self.stop()

    def action_play(self, direction: int) -> None:
        if direction > 0 and not self.direction and self.bar.cursor == self.bar.last:
            self.go(self.bar.first)
        super().action_play(direction)

    def action_run_on(self) -> None:
        if self.comparison and not self._running_on:
            self.bar.horizon = self.bar.last + self.bar.clock.ticks(60 * _HOURS_AT_A_TIME)
            self._running_on = True
            self.run_worker(self._run_on())

    def action_apart(self) -> None:
        starts = [start for start, _ in self._apart()]
        if starts:
            self.jump(next((start for start in starts if start > self.bar.cursor), starts[0]))

    def action_page(self) -> None:
        self._logs = not self._logs
        self._page.show(lambda page: None, afresh=True)
        self.agent_changed()

    def action_maps(self) -> None:
        maps = self.query_one("#maps")
        maps.display = not maps.display

    async def action_open(self) -> None:
        if comparison := self.comparison:
            self.workers.cancel_node(self)
            self.comparison = None
            await self.ask(compare.EndComparison())
            self.run_worker(self._open(comparison.right))

    async def _open(self, folder: str) -> None:
        if not await enter_branch(self.app, folder):
            self._leave()

    def on_key(self, event: events.Key) -> None:
        if self._discarding and event.key != "x":
            self._discarding = False
            self.show_caption()

    def action_discard(self) -> None:
        if self._discarding:
            self.app.send(compare.EndComparison(discard=True))
            self._leave()
        else:
            self._discarding = True
            self.show_caption()

    def action_back(self) -> None:
        self.app.send(compare.EndComparison())
        if self._command and self.comparison:
            name = self.comparison.names[1].rpartition(" · ")[2]
            self.app.main.say(f"The what-if is saved as {name}: t, then b, finds it.")
        self._leave()

    def _leave(self) -> None:
        self.comparison, self.bar.horizon = None, 0
        self.release_world()
        self.dismiss()
        self.workers.cancel_node(self)


def _by_tick(lines: Iterable[LogLine], agent: str) -> dict[int, list[str]]:
    told = [
        line
        for line in lines
        if line.prominence
        and line.kind != "set_out"
        and agent in (line.agent or agent, *line.others)
    ]
    return {tick: [line.text for line in each] for tick, each in groupby(told, attrgetter("tick"))}


def _columns(page: TextPage, rows: Iterable[Contrast], dim_same: bool = False) -> None:
    """The rule between the two sides lines up with the gap between the maps."""
    left_width = max(8, page.width // 2 - _TOPIC_WIDTH - 2)
    right_width = max(8, page.width - _TOPIC_WIDTH - left_width - 3)
    for row in rows:
        plain = "muted" if dim_same and row.left == row.right else "text"
        hue = "green" if row.change > 0 else "red" if row.change < 0 else plain
        texts = [row.topic], wrap(row.left, left_width, 3), wrap(row.right, right_width, 3)
        for topic, left, right in zip_longest(*texts, fillvalue=""):
            page.row(
                page.quiet(pad(topic, _TOPIC_WIDTH)),
                page.say(pad(left, left_width), plain),
                page.say(" │ ", "line"),
                page.say(right, hue),
            )
