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

from agentlife.tui.diff_renderer import DiffRenderer, PlacedLine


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
