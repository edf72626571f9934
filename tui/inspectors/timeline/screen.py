"""Rewinding: the map, the people and the log at any moment of the past."""

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from agentlife.sim.protocol.control import ViewTick
from agentlife.sim.protocol.frames import Frame
from agentlife.sim.protocol.timeline import Fork, Marks, NearestMark
from agentlife.tui.app import AgentLifeApp
from agentlife.tui.drawing.page import lasting
from agentlife.tui.drawing.text import fit, printable
from agentlife.tui.inspectors.scrubbing import ScrubbingScreen
from agentlife.tui.inspectors.stories.pages import MARKS
from agentlife.tui.inspectors.timeline.branches import BranchesScreen, enter_branch
from agentlife.tui.keys import view_class
from agentlife.tui.map.view import MapView
from agentlife.tui.screens.layout import layout_for
from agentlife.tui.widgets.log import LogView
from agentlife.tui.widgets.people import PeoplePanel
from agentlife.tui.widgets.timebar import Glyph
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.times import parse_datetime

_MARKS = {
    "god": ("◆", "yellow", "god"),
    "opening": (*MARKS["opening"], "a story opens"),
    "middle": (*MARKS["middle"], "moves"),
    "ending": (*MARKS["ending"], "ends"),
}
_LEAD_IN_MINUTES, _SCENE_MINUTES = 3, 10
_QUESTIONS = {
    "g": ("go to: ", " a time such as 14:30 or day 2 9:00, or a tick"),
    "W": ("what if: ", " a god command: break stove, or cancel and what to drop"),
}
_BAR_ROWS, _LEAST_LOG = 4, 2


class TimelineScreen(ScrubbingScreen):
    app: AgentLifeApp
    HEADING = "Timeline"
    HELP = (
        "Every moment is shown exactly as it was, and looking calls no model. Fork from any of "
        "them to change something: this run stays as it is, and the fork replays your later "
        "commands unless you cancel them."
    )
    DEFAULT_CSS = """
    TimelineScreen > #heading { display: none; }
    TimelineScreen #middle { height: 1fr; }
    TimelineScreen #left { width: 1fr; }
    """
    BINDINGS = [
        Binding(
            "n", "mark(0, 0)", "beat", key_display="n N", tooltip="Next or last beat or command"
        ),
        Binding("N", "mark(1, 0)", show=False),
        Binding("f", "fork", "fork", tooltip="Fork from this moment, and go to the fork"),
        Binding("b", "branches", "branches", tooltip="The tree of branches"),
        Binding("w", "view('why')", "why", tooltip="Why, at this moment"),
        Binding("g", "ask('g')", "go to", tooltip="Go to a time or a tick"),
        Binding("W", "ask('W')", "what if", tooltip="Try a command here, and compare"),
        Binding("enter", "stay", "look around", tooltip="Take this moment to the main screen"),
        Binding(
            "]", "mark(0, 1)", show=False, key_display="] [", tooltip="Next or last god command"
        ),
        Binding("[", "mark(1, 1)", show=False),
        Binding("m", "view('memories')", show=False, tooltip="Memories, as they were"),
        Binding("p", "view('plan')", show=False, tooltip="The day's plan, as it was"),
        Binding("i", "view('interview')", show=False, tooltip="Interview who they were then"),
        Binding("escape", "back", "back", tooltip="Back to the present"),
    ]

    def __init__(self, scene: tuple[int, str, str] | None = None) -> None:
        """A `scene` is played at once: its tick, whom to watch, and its caption."""
        super().__init__()
        self._scene = scene
        self._map, self._log = MapView(), LogView()
        self._people = PeoplePanel(self._map)
        self._asking = self._typed = ""
        self._marked: object = None
        self._forking = self._leaving = False

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="middle"):
            with Vertical(id="left"):
                yield self._map
                yield self._log
            yield self._people
        yield self.bar

    def on_mount(self) -> None:
        marks = _MARKS.values()
        self.bar.key = [
            g for c, hue, name in marks for g in ((f"  {c}", hue), (f" {name}", "muted"))
        ]
        self.bar.clock, self.bar.last = self.frame.scene.clock, self.frame.status.head
        self.go(self.log_line.tick if self.log_line else self.frame.tick)
        self.app.selected_line = None
        if self._scene:
            tick, name, _ = self._scene
            if name in self.frame.agents:
                self.app.select(name)
            self.go(tick - self.bar.clock.ticks(_LEAD_IN_MINUTES))
            self.action_play(1)

    def go(self, tick: int) -> None:
        if self._scene:
            lead, length = map(self.bar.clock.ticks, (_LEAD_IN_MINUTES, _SCENE_MINUTES))
            end = self._scene[0] + length
            if self.direction > 0 and self.bar.cursor < end <= tick:
                tick = end
                self.stop()
            elif self.direction and not self._scene[0] - lead <= tick <= end:
                self._scene = None
        super().go(tick)

    def jump(self, tick: int) -> None:
        self._scene = None
        super().jump(tick)

    def on_resize(self, event: events.Resize) -> None:
        size = event.size.with_height(event.size.height - _BAR_ROWS + 1)
        layout = layout_for(size, self.frame, None, False, False)
        self._people.display, self._people.styles.width = layout.side > 0, layout.side
        self._log.styles.height = max(_LEAST_LOG, layout.lower)
        self.call_after_refresh(self.go, self.bar.cursor)

    def on_screen_resume(self) -> None:
        self.frame_changed(self.frame)

    def frame_changed(self, frame: Frame) -> None:
        if frame.status.head != self.bar.last:
            self.bar.last = frame.status.head
            self.go(self.bar.cursor)
        self._log.lines = self.app.main.log_view.lines[-200:]
        self._log.refilter()
        self._map.show(frame, self.agent)
        self._log.redraw()
        self._people.redraw()

    def agent_changed(self) -> None:
        self.frame_changed(self.frame)

    async def load(self) -> None:
        bar = self.bar
        if not self._leaving:
            await self.ask(self._view_request())
        request = Marks(bar.start, bar.step, bar.columns)
        if self._marked != (wanted := (request, bar.last // bar.step)):
            self._marked = wanted
            bar.marks = {
                request.start + column * request.step: _MARKS[kind][:2]
                for column, kind in enumerate(await self.ask(request) or ())
                if kind
            }
            bar.redraw()

    def _view_request(self) -> ViewTick:
        return ViewTick(None if self.bar.cursor == self.bar.last else self.bar.cursor)

    def remark(self) -> list[Glyph]:
        if self._forking:
            return [("Forking…", "yellow")]
        if self._scene:
            return [(fit(printable(self._scene[2]), self.bar.columns - 8), "orange")]
        minutes = self.bar.clock.minutes(self.bar.last - self.bar.cursor)
        days, rest = divmod(minutes, 24 * 60)
        ago = f"{days}d {rest // 60}h" if days else lasting(minutes)
        return [("the present" if self.bar.cursor == self.bar.last else f"{ago} ago", "text")]

    async def action_mark(self, backwards: int, commands_only: int) -> None:
        request = NearestMark(self.bar.cursor, bool(backwards), bool(commands_only))
        if (tick := await self.ask(request)) is not None:
            self.jump(tick)

    async def action_view(self, name: str, **arguments: str) -> None:
        self.stop()
        await self.ask(self._view_request())
        self.app.push_screen(view_class(name)(**arguments))

    def action_branches(self) -> None:
        self.app.push_screen(BranchesScreen())

    def action_fork(self) -> None:
        if not self._forking:
            self._forking = True
            self.stop()
            self.run_worker(self._fork())

    async def _fork(self) -> None:
        if forked := await self.ask(Fork(self.bar.cursor)):
            greeting = (
                f"This is {forked.name}, paused at the fork. Press g or : to change something."
            )
            if forked.cap_note:
                greeting += f"\n{forked.cap_note}"
            if replays := forked.replays:
                listed = "\n".join(replays[:5]) + "\n…" * (len(replays) > 5)
                greeting += f"\nIt will replay these, unless you `cancel` them:\n{listed}"
            if await enter_branch(self.app, forked.folder, greeting):
                return
        self._forking = False
        self.show_caption()

    def on_key(self, event: events.Key) -> None:
        """The line takes its keys here, in order, so that those typed ahead are not misread."""
        if not self._asking and event.key not in _QUESTIONS:
            return
        event.stop()
        event.prevent_default()
        if not self._asking:
            self.action_ask(event.key)
        elif event.key in ("enter", "escape"):
            question, typed = self._asking, self._typed.strip() * (event.key == "enter")
            self.action_ask("")
            if typed and question == "g":
                self._go_to(typed)
            elif typed:
                self.run_worker(self.action_view("compare", command=typed))
        elif event.is_printable:
            self._show_line(self._typed + (event.character or ""))
        elif event.key in ("backspace", "ctrl+u"):
            self._show_line(self._typed[:-1] if event.key == "backspace" else "")

    def on_paste(self, event: events.Paste) -> None:
        if self._asking:
            self._show_line(self._typed + printable(event.text))

    def action_ask(self, question: str) -> None:
        self._asking = question
        self._show_line("")
        self.stop()

    def _show_line(self, typed: str) -> None:
        self._typed = typed
        self.show_caption()

    def show_caption(self) -> None:
        if not self._asking:
            super().show_caption()
            return
        label, hint = _QUESTIONS[self._asking]
        typed = self._typed[-(self.bar.columns - len(label) - 2) :]
        self.bar.caption = [(label, "orange"), (typed + "█", "text"), (hint * (not typed), "muted")]
        self.bar.redraw()

    def _go_to(self, typed: str) -> None:
        clock = self.bar.clock
        midnight = clock.time(self.bar.cursor).replace(hour=0, minute=0, second=0)
        try:
            if typed.isdecimal():
                self.jump(int(typed[:18]))
            else:
                self.jump(clock.tick_at(parse_datetime(typed, midnight, first_day=clock.start)))
        except InputError as error:
            self.app.complain(str(error))

    def action_stay(self) -> None:
        self.app.send(self._view_request())
        self._leaving = True
        self.dismiss()

    def action_back(self) -> None:
        self._leaving = True
        self.app.send(ViewTick(None))
        self.release_world()
        self.dismiss()
