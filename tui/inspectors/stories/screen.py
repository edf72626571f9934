"""The threads of a run, each with its beats."""

from textual.binding import Binding

from agentlife.sim.protocol.story import Beat, ListThreads, Thread
from agentlife.tui.drawing.page import counted
from agentlife.tui.inspectors.base import InspectorScreen
from agentlife.tui.inspectors.stories.pages import write_beats, write_threads

_A_PAGE = 100


class StoriesScreen(InspectorScreen):
    HEADING = "Stories"
    HELP = (
        "The stories that have formed so far, with those in which most has changed first. "
        "○ marks one that is still open, and ● one that has ended. You see more than the people "
        "in them do: their secrets, and which rumours are false."
    )
    PER_AGENT = True
    TABS = ("all", "open", "latest", "one person's")
    DEFAULT_CSS = """
    StoriesScreen #list { width: 48; }
    StoriesScreen.narrow #list { height: 9; }
    """
    BINDINGS = [
        Binding("enter", "play", "play", tooltip="Read the story, or play the chosen beat's scene"),
        Binding("a", "anyway", "anyway?", tooltip="Would this have happened anyway?"),
        Binding("w", "why", "why", tooltip="Explain the chosen beat"),
        Binding("r", "recap", "recap", tooltip="A recap of the last week"),
    ]

    def __init__(self, thread: str = "") -> None:
        super().__init__()
        self._threads: list[Thread] = []
        self._shown: Thread | None = None
        self._wanted, self._count = thread, _A_PAGE

    def agent_changed(self) -> None:
        if self.is_active:  # playing a scene selects its person too
            self.tab = 3
            super().agent_changed()

    async def load(self) -> None:
        self.head(self.name_text(self.agent) if self.tab == 3 else "everyone's")
        if (found := await self.ask(ListThreads())) is None:
            return
        self._threads = [
            thread
            for thread in found
            if (self.tab != 1 or thread.status == "open")
            and (self.tab != 3 or self.agent in thread.people)
        ]
        if self.tab == 2:
            self._threads.sort(key=lambda thread: -thread.beats[-1].seq)
        wanted = (n for n, thread in enumerate(self._threads, 1) if thread.id == self._wanted)
        self._count = max(self._count, next(wanted, 0))
        self._show_list()
        self.list.choose(self._wanted)
        self._wanted = ""

    def _show_list(self) -> None:
        shown, title = self._threads[: self._count], counted(len(self._threads), "story", "stories")
        self.list.show(lambda page: write_threads(page, shown, not self.has_class("narrow")), title)

    async def load_detail(self) -> None:
        thread = next((each for each in self._threads if each.id == self.list.chosen), None)
        if thread in self._threads[self._count - 1 : self._count]:
            self._count += _A_PAGE
            self._show_list()
        afresh = not (thread and self._shown and thread.id == self._shown.id)
        self._shown = thread
        title = f"{thread.title} · {thread.status}" if thread else ""
        self.detail.show(lambda page: write_beats(page, thread) if thread else None, title, afresh)
        self.refresh_bindings()

    @property
    def _beat(self) -> Beat | None:
        chosen = self.detail.chosen if self.focused is self.detail else None
        beats = self._shown.beats if self._shown else ()
        return next((beat for beat in beats if beat.seq == chosen), None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "why":
            return self._beat is not None
        if action == "anyway":
            return bool(self._shown and self._shown.beats[-1].role != "premise")
        return super().check_action(action, parameters)

    def action_enter(self) -> None:
        super().action_enter()
        if self._shown and self.detail.chosen is None:
            self.detail.choose(self._shown.beats[0].seq)

    def action_play(self) -> None:
        if beat := self._beat:
            self.open_view("timeline", scene=(beat.tick, beat.agent, beat.text))
        else:
            self.action_enter()

    def action_why(self) -> None:
        if self._beat:
            self.open_view("why", seq=self._beat.seq)

    def action_anyway(self) -> None:
        self.open_view("anyway", thread=self._shown)

    def action_recap(self) -> None:
        self.open_view("away")
