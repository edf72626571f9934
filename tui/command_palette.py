"""The command palette's entries: every key that works here, and everyone to jump to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from agentlife.tui.drawing.text import printable
from agentlife.tui.keys import GROUPS, keys_of
from agentlife.worldmaps.text import normalize

if TYPE_CHECKING:
    from agentlife.tui.app import AgentLifeApp


class CommandProvider(Provider):
    def _entries(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        viewer = cast("AgentLifeApp", self.app)
        main = viewer.main
        if self.screen is main:
            usable = set(keys_of(main.mode).values())
            for group in GROUPS:
                for key in group.keys:
                    if key in usable and not key.reads_key and key.action != "run.palette":
                        yield f"{group.title}: {key.help}", key.shown, partial(main.perform, key)
        for name in viewer.frame.agents if viewer.frame else ():
            yield f"Go to: {printable(name)}", "", partial(viewer.select, name)

    async def discover(self) -> Hits:
        for title, key, run in self._entries():
            yield DiscoveryHit(_shown(title, key), run, title)

    async def search(self, query: str) -> Hits:
        words = normalize(query).split()
        for title, key, run in self._entries():
            if all(word in normalize(title) for word in words):
                yield Hit(len(query) / len(title), _shown(title, key), run, title)


def _shown(title: str, key: str) -> Content:
    return Content.assemble((f"{key:<10}", "bold $accent"), title)
