"""Whether a thread would have ended as it did without the command or incident behind it."""

from textual.app import ComposeResult

from agentlife.sim.protocol.story import StopTrying, Thread, TryOn, TryWithout, Verdict
from agentlife.tui.inspectors.stories.pages import write_verdict
from agentlife.tui.screens.base import ViewScreen
from agentlife.tui.widgets.reader import Reader


class AnywayScreen(ViewScreen):
    HEADING = "Would this have happened anyway?"
    HELP = (
        "The run is lived again from just before the command or incident behind this story, with "
        "and without it, and with different luck each time. The ending counts if it comes no more "
        "than a day later than it did. This run stays as it is, and the trials are not kept."
    )
    DEFAULT_CSS = "AnywayScreen Reader { height: 1fr; }"

    def __init__(self, thread: Thread) -> None:
        super().__init__()
        self._thread, self._reader = thread, Reader("verdict")

    def compose_body(self) -> ComposeResult:
        yield self._reader

    def on_mount(self) -> None:
        self._show(None)
        self.run_worker(self._try())

    async def _try(self) -> None:
        verdict = await self.ask(TryWithout(self._thread.id))
        while verdict:
            self._show(verdict)
            verdict = await self.ask(TryOn()) if verdict.progress < 100 else None

    def _show(self, verdict: Verdict | None) -> None:
        thread = self._thread
        self._reader.show(lambda page: write_verdict(page, thread, verdict), thread.title)

    def action_back(self) -> None:
        self.app.send(StopTrying())
        self.dismiss()
