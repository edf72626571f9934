"""Choosing whom and what to watch."""

from agentlife.sim.protocol.control import ViewTick
from agentlife.tui.controls.base import Controls
from agentlife.tui.controls.god import GodControls
from agentlife.tui.controls.prompt import LinePrompt
from agentlife.tui.keys import direction
from agentlife.tui.map.view import CLOSE_UP, NORMAL, fits
from agentlife.tui.screens.panes import PaneScreen
from agentlife.worldmaps.text import normalize


class WatchControls(Controls):
    def __init__(self, main: PaneScreen, god: GodControls) -> None:
        super().__init__(main)
        self._god = god

    def next_agent(self) -> None:
        self.app.select_next(1)

    def previous_agent(self) -> None:
        self.app.select_next(-1)

    def step_selection(self, key: str) -> None:
        self.app.select_next(direction(key)[1])

    def find(self) -> None:
        def select(typed: str) -> None:
            names = (name for name in self.frame.agents if normalize(typed) in normalize(name))
            self.app.select(next(names, self.app.selected))

        self.main.prompt.open(LinePrompt("find", select, changed=select))

    def pan(self, key: str) -> None:
        view = self.main.map_view
        if not view.map_index.plan:
            self._god.cursor.enter()
        elif not fits(self.frame.scene, view.level, *view.size):
            view.pan(*direction(key))
            self.main.say(f"f follows {self.app.selected} again.")

    def follow(self) -> None:
        view = self.main.map_view
        view.following = not view.following
        self.main.say(f"Following {self.app.selected}." if view.following else "The map stays put.")

    def zoom_out(self) -> None:
        """Once the whole plan is in view, come round to the usual zoom."""
        view = self.main.map_view
        if view.map_index.plan:
            whole = view.level >= NORMAL and fits(self.frame.scene, view.level, *view.size)
            view.zoom = None if whole else view.level + 1

    def zoom_in(self) -> None:
        view = self.main.map_view
        view.zoom = max(CLOSE_UP, view.level - 1)

    def legend(self) -> None:
        people = self.main.people
        if self.frame.scene.plan:
            people.listing = "" if people.listing == "legend" else "legend"
        else:
            self.main.say("On the board, ✗ is broken, - is removed and ! has no power or water.")

    def roster(self) -> None:
        self.main.set_mode("roster")

    def back(self) -> None:
        main, log = self.main, self.main.log_view
        if self._god.drop_what_is_held():
            return
        if main.mode != "watch":
            main.set_mode("watch")
        elif main.people.listing:
            main.people.listing = ""
        elif self.frame.status.past:
            self.app.send(ViewTick())
        elif log.words or log.only:
            log.words, log.only = "", self.frame.status.seat
            log.refilter()
