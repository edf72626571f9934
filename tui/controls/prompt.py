"""The line that is typed at the bottom of the main screen.

It takes keys in the order they arrive, with no change of focus, so a command that is typed ahead
or pasted over a slow link never sets off other keys.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from textual.dom import DOMNode

from agentlife.tui.drawing.text import common_start, printable

LONGEST_LINE = 4000


@dataclass
class LinePrompt:
    """`suggest` gives whole lines. `submit` is called once the prompt has closed."""

    label: str
    submit: Callable[[str], object]
    text: str = ""
    hint: str = ""
    changed: Callable[[str], object] | None = None
    cancelled: Callable[[], object] | None = None
    suggest: Callable[[str], Awaitable[Sequence[str]]] | None = None
    explain: Callable[[str], str] | None = None  # a note on a suggestion, or on the line so far
    history: list[str] = field(default_factory=list)
    caret: int = -1
    suggestions: Sequence[str] = ()
    picked: int | None = None

    def __post_init__(self) -> None:
        self.caret = len(self.text) if self.caret < 0 else self.caret


class PromptControls:
    def __init__(self, owner: DOMNode, redraw: Callable[[], object]) -> None:
        self._owner, self._redraw = owner, redraw
        self.current: LinePrompt | None = None
        self._suggested_for: str | None = None
        self._recalled = 0

    @property
    def _line(self) -> LinePrompt:
        assert self.current
        return self.current

    def open(self, prompt: LinePrompt) -> None:
        self.current, self._recalled, self._suggested_for = prompt, 0, None
        self._fetch_suggestions(prompt)

    def type(self, key: str, text: str) -> None:
        """Move the caret, erase, or insert `text`."""
        line, at = self._line, self._line.caret
        moves = {"left": at - 1, "right": at + 1, "home": 0, "end": len(line.text)}
        if key in moves:
            line.caret = max(0, min(moves[key], len(line.text)))
        elif key == "backspace":
            self._replace(max(0, at - 1), at, "")
        elif key == "delete":
            self._replace(at, at + 1, "")
        elif text:
            text = text if text.isprintable() else printable(text)
            self._replace(at, at, text[: LONGEST_LINE - len(line.text)])

    def erase_word(self) -> None:
        line = self._line
        self._replace(line.text[: line.caret].rstrip().rfind(" ") + 1, line.caret, "")

    def erase_line(self) -> None:
        self._replace(0, self._line.caret, "")

    def submit(self) -> None:
        line, self.current = self._line, None
        if line.text.strip() and line.history[-1:] != [line.text]:
            line.history.append(line.text)
        line.submit(line.text.strip())

    def cancel(self) -> None:
        line, self.current = self._line, None
        if line.cancelled:
            line.cancelled()

    def recall(self, key: str) -> None:
        line = self._line
        if not line.history or line.picked is not None:
            self._pick(-1 if key == "up" else 1)
            return
        self._recalled = max(0, min(self._recalled + (1 if key == "up" else -1), len(line.history)))
        self._replace(0, len(line.text), line.history[-self._recalled] if self._recalled else "")

    def complete(self) -> None:
        """Go as far as the suggestions agree; after that, take each in turn."""
        line = self._line
        if line.picked is None and self._suggested_for != line.text:
            self._fetch_suggestions(line, then_complete=True)
            return
        agreed = common_start(line.suggestions)
        if len(line.suggestions) == 1 and not agreed.endswith("/"):
            agreed += " "
        if line.picked is None and (len(agreed) > len(line.text) or len(line.suggestions) == 1):
            self._replace(0, len(line.text), agreed)
        else:
            self._pick(1)

    def complete_back(self) -> None:
        self._pick(-1)

    def _pick(self, step: int) -> None:
        line = self._line
        if line.suggestions:
            start = line.picked if line.picked is not None else -1 if step > 0 else 0
            line.picked = (start + step) % len(line.suggestions)
            line.text = line.suggestions[line.picked]
            line.caret = len(line.text)

    def _replace(self, start: int, stop: int, text: str) -> None:
        line = self._line
        line.text = line.text[:start] + text + line.text[stop:]
        line.caret, line.picked = start + len(text), None
        if line.changed:
            line.changed(line.text)
        self._fetch_suggestions(line)

    def _fetch_suggestions(self, line: LinePrompt, then_complete: bool = False) -> None:
        typed, suggest = line.text, line.suggest
        if suggest is None:
            return

        async def fetch() -> None:
            found = await suggest(typed)
            if line is self.current and line.text == typed and line.picked is None:
                line.suggestions, self._suggested_for = found, typed
                if then_complete:
                    self.complete()
                self._redraw()

        self._owner.run_worker(fetch())
