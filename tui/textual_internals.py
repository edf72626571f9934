"""Every use of Textual's private parts, which is why pyproject.toml pins its minor version.

Where a part is missing, Textual's own behaviour is left as it is.
"""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from importlib import import_module
from typing import Any

from textual.app import App
from textual.dom import DOMNode
from textual.events import Key
from textual.screen import Screen
from textual.widgets import OptionList
from textual.worker import WorkerFailed, get_current_worker

from agentlife.tui.diff_renderer import DiffRenderer, PlacedLine

# What opens a longer sequence, and what terminals send for Shift+Tab and for editing by the word.
_WITH_ESCAPE = "[O\tbf\x7f"


class DiffRenderingApp(App[str]):
    """Passes each screen update through a `DiffRenderer`."""

    @cached_property
    def renderer(self) -> DiffRenderer:
        return DiffRenderer(self.console.color_system)

    def _display(self, screen: Any, renderable: Any) -> None:
        try:
            from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate

            drawing = self._running and not (self._batch_count or self.is_headless)
            if drawing and isinstance(renderable, LayoutUpdate | ChopsUpdate):
                changes = self.renderer.changes(_lines(renderable))
                renderable = CompositorUpdate() if changes else None
                if renderable:
                    renderable.render_segments = lambda console: changes
        except (ImportError, AttributeError):
            self.renderer.forget()
        super()._display(screen, renderable)


class ForgivingApp(App[str]):
    """Offers each unhandled exception to `survive`, where Textual would exit."""

    def survive(self, error: Exception, screen: Screen[Any]) -> bool:
        """Whether the app goes on. `screen` is where the error arose."""
        raise NotImplementedError

    def _handle_exception(self, error: Exception) -> None:
        from textual._context import active_message_pump

        cause = error
        node: object = active_message_pump.get(None)
        if isinstance(error, WorkerFailed) and isinstance(error.error, Exception):
            cause, node = error.error, get_current_worker().node
        owners = node.ancestors_with_self if isinstance(node, DOMNode) else ()
        screen = next((owner for owner in owners if isinstance(owner, Screen)), None)
        if screen is None or not self.survive(cause, screen):
            super()._handle_exception(error)


def _page_only_when_laid_out() -> None:
    """An option list that has no size yet raises KeyError on Page Up and Page Down."""
    if move := getattr(OptionList, "_move_page", None):

        def guarded(self: OptionList, direction: int) -> None:
            if self.scrollable_content_region:
                move(self, direction)

        setattr(OptionList, "_move_page", guarded)  # noqa: B010


_page_only_when_laid_out()


def _lines(update: Any) -> Iterator[PlacedLine]:
    if hasattr(update, "strips"):
        for y, strips in enumerate(update.strips, update.region.y):
            yield update.region.x, y, [segment for strip in strips for segment in strip]
        return
    for y, start, stop in update.spans:
        for end, (x, strip) in zip(update.chop_ends[y], update.chops[y].items(), strict=False):
            if strip is not None and x < stop and end > start:
                yield x, y, strip


def read_keys_forgivingly(encoding: str) -> None:
    """Textual reads keys as strict UTF-8, so one accent from a Latin-1 terminal would end it."""
    try:
        codec = codecs.lookup(encoding)
    except LookupError:
        codec = codecs.lookup("ascii")
    decoder = codecs.getincrementaldecoder("utf-8" if codec.name == "ascii" else codec.name)
    with suppress(ImportError):
        driver = import_module("textual.drivers.linux_driver")
        vars(driver)["getincrementaldecoder"] = lambda _: partial(decoder, "replace")


def keep_escape_apart() -> None:
    """Escape and a key that arrive together look like Alt, which no key here uses."""
    with suppress(ImportError, AttributeError):
        driver = import_module("textual.drivers.linux_driver")
        parser = import_module("textual._xterm_parser").XTermParser
        plain = parser._sequence_to_key_events

        def keys(self: object, sequence: str, alt: bool = False) -> Iterator[Key]:
            pair = len(sequence) == 2 and sequence[0] == "\x1b" and sequence[1] not in _WITH_ESCAPE
            if alt or pair:
                yield Key("escape", None)
            yield from plain(self, sequence[1] if pair else sequence)

        vars(driver)["XTermParser"] = type("Parser", (parser,), {"_sequence_to_key_events": keys})
