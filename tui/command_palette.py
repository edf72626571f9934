"""The command palette's entries: every key that works here, and everyone to jump to."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import cast

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from agentlife.tui.drawing.text import printable
from agentlife.tui.keys import GROUPS, keys_of
from agentlife.tui.screens.main import MainScreen
from agentlife.tui.session import SessionApp
from agentlife.worldmaps.text import normalize


class CommandProvider(Provider):
    def _entries(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        app, main = cast(SessionApp, self.app), self.screen
        if isinstance(main, MainScreen):
            usable = set(keys_of(main.mode).values())
            for group in GROUPS:
                for key in group.keys:
                    if key in usable and not key.reads_key and key.action != "run.palette":
                        yield f"{group.title}: {key.help}", key.shown, partial(main.perform, key)
        for name in app.frame.agents if app.frame else ():
            yield f"Go to: {printable(name)}", "", partial(app.select, name)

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
