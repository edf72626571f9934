"""One screen of what mattered, and of what is still open."""

from textual.app import ComposeResult
from textual.binding import Binding

from agentlife.sim.protocol.story import Recap, Recount, Sentence
from agentlife.tui.drawing.page import TextPage, counted
from agentlife.tui.inspectors.stories.pages import write_recap
from agentlife.tui.keys import view_class
from agentlife.tui.screens.base import ViewScreen
from agentlife.tui.widgets.reader import Reader

_WEEK_MINUTES = 7 * 24 * 60
_MOST_WORDS, _FEWEST_WORDS, _WORDS_A_ROW = 380, 50, 12


class AwayScreen(ViewScreen):
    """With no `first` tick, it recounts the last week."""

    HEADING = "While you were away"
    HELP = (
        "What mattered since anyone last watched this run, and what is still open. Every line "
        "stands for events in the log. The stories view has the rest."
    )
    DEFAULT_CSS = "AwayScreen Reader { height: 1fr; }"
    BINDINGS = [
        Binding("enter", "play", "play the scene", tooltip="Play the scene of the chosen line"),
        Binding("v", "stories", "all stories", tooltip="The chosen line's story, among all"),
        Binding("space", "back", show=False),
    ]

    def __init__(self, first: int | None = None) -> None:
        super().__init__()
        self._first = first
        self._reader = Reader("recap", leads=True)

    def compose_body(self) -> ComposeResult:
        yield self._reader

    def on_mount(self) -> None:
        if self._first is None:
            self.query_one("#heading").display = False
        self._reader.show(lambda page: page.remark("Catching up…"))
        self.call_after_refresh(self.run_worker, self._load())

    async def _load(self) -> None:
        """Ask for fewer words until it fits the screen."""
        clock, tick, room = self.frame.scene.clock, self.frame.tick, self._reader.room
        week = max(0, tick - clock.ticks(_WEEK_MINUTES))
        first = week if self._first is None else self._first
        words = min(_MOST_WORDS, room * _WORDS_A_ROW)
        while recap := await self.ask(Recount(first, words)):
            if words <= _FEWEST_WORDS or self._rows(recap) <= room:
                self._show(recap)
                return
            words = words * 9 // 10

    def _rows(self, recap: Recap) -> int:
        width, frame = max(16, self._reader.size.width - 4), self.frame
        page = TextPage(width, self.palette, self.app.colour_of, frame.scene.clock, frame.tick)
        write_recap(page, recap, ())
        return len(page.lines)

    def _show(self, recap: Recap) -> None:
        hours = self.frame.scene.clock.minutes(recap.last - recap.first) // 60
        self.set_heading(counted(hours // 24, "day") if hours >= 48 else counted(hours, "hour"))
        names = list(self.frame.agents)
        self._reader.show(lambda page: write_recap(page, recap, names), recap.heading, afresh=True)

    def action_play(self) -> None:
        if isinstance(line := self._reader.chosen, Sentence):
            self.app.push_screen(view_class("timeline")(scene=(line.tick, line.agent, line.text)))

    def action_stories(self) -> None:
        line = self._reader.chosen
        self.app.switch_screen(view_class("stories")(thread=getattr(line, "thread", "")))
