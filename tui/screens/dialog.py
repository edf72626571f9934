"""A box of text with a few keys for answers."""

from collections.abc import Callable, Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from agentlife.tui.widgets.keybar import KeyBar
from agentlife.worldmaps.text import clean

Answer = tuple[str, str, Callable[[], object]]


class Dialog(ModalScreen[None]):
    """Each answer is a key, its label and what it does. With an `escape` label, Esc closes it."""

    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > Vertical {
        width: 76; max-width: 100%; height: auto; max-height: 100%;
        border: round $accent; border-title-style: bold; background: $background;
    }
    Dialog VerticalScroll { height: auto; max-height: 70vh; margin: 1 2; }
    """

    def __init__(
        self, title: str, lines: Sequence[str], answers: Sequence[Answer], escape: str = ""
    ) -> None:
        super().__init__()
        self._title, self._lines, self._answers, self._escape = title, lines, answers, escape

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = Content(self._title)
            with VerticalScroll():
                yield Static(Content(clean("\n".join(self._lines), lines=True)))
            yield KeyBar()

    def on_mount(self) -> None:
        hints = [(key, label) for key, label, _ in self._answers]
        self.query_one(KeyBar).show([*hints, ("esc", self._escape)] if self._escape else hints)

    def on_key(self, event: events.Key) -> None:
        answer = next((do for key, _, do in self._answers if key == event.key), None)
        if self.is_active and (answer or (self._escape and event.key in ("escape", "q"))):
            event.stop()
            self.dismiss()
            if answer:
                answer()
