"""The run as a whole: opening, reloading, saving, leaving, and losing the host."""

import asyncio
import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from agentlife.sim.protocol.control import Detach, Quit
from agentlife.sim.protocol.errors import HostGone
from agentlife.sim.protocol.settings import RaiseBudget
from agentlife.sim.protocol.worldmap import ApplyReload, PreviewReload, ReloadPreview, SaveWorldmap
from agentlife.sim.runs.config import save_table
from agentlife.tui.controls.base import Controls
from agentlife.tui.controls.prompt import LinePrompt
from agentlife.tui.paths import expand, suggest_paths
from agentlife.worldmaps.errors import InputError

_PATIENCE = 5  # seconds that quitting waits for the host; it saves and stops by itself anyway


class RunControls(Controls):
    leaving = False

    def help(self) -> None:
        from agentlife.tui.screens.help import main_help

        self.app.push_screen(main_help(self.main.mode))

    def palette(self) -> None:
        self.app.action_command_palette()

    def switch_theme(self) -> None:
        palette = self.app.palette
        if palette.colours != "full":
            self.main.say("This terminal's own colours are in use, light or dark.")
            return
        self.app.set_palette(replace(palette, dark=not palette.dark))
        try:
            save_table("screen", {"theme": "light" if palette.dark else "dark"})
        except InputError as error:
            self.app.complain(str(error))

    def open(self) -> None:
        from agentlife.tui.screens.open import OpenScreen

        self.app.push_screen(OpenScreen())

    def raise_cap(self) -> None:
        self.app.send(RaiseBudget(), self.main.say)

    def reload(self) -> None:
        """Preview the run's own worldmap; if that fails, ask for a file."""

        async def preview(path: str) -> None:
            found = await self.app.ask(PreviewReload(path and str(expand(path))))
            if found is None:
                prompt = LinePrompt(
                    "reload from:", retry, path, "Enter tries again", suggest=suggest_paths
                )
                self.main.prompt.open(prompt)
                self.main.redraw()
            elif found.changes:
                self._confirm_reload(found)
            else:
                self.main.say(f"Nothing has changed in {found.path}")

        def retry(path: str) -> None:
            self.main.run_worker(preview(path))

        retry("")

    def _confirm_reload(self, preview: ReloadPreview) -> None:
        def apply() -> None:
            self.app.send(ApplyReload(preview.path, preview.digest))

        lines = [preview.path, "", *preview.changes]
        lines += [f"! {warning}" for warning in preview.warnings]
        lines += ["", "The clock, memories and relationships are kept."]
        self.main.dialog("Reload the worldmap?", lines, [("enter", "reload", apply)], "cancel")

    def save_worldmap(self) -> None:
        def write(path: Path, overwrite: bool) -> None:
            request = SaveWorldmap(str(path), overwrite)
            self.app.send(request, lambda saved: self.main.say(f"Saved {saved}"))

        def save(typed: str) -> None:
            if not typed:
                return
            path = expand(typed)
            if os.path.exists(path):
                replace_it = ("y", "replace it", lambda: write(path, True))
                self.main.dialog("That file exists", [str(path)], [replace_it], "keep it")
            else:
                write(path, False)

        name = re.sub(r"\W+", "-", self.frame.scene.name.lower()).strip("-") or "world"
        self.main.prompt.open(LinePrompt("save as:", save, f"{name}.toml", suggest=suggest_paths))

    def detach(self) -> None:
        self.app.send(Detach(), self.app.exit)

    def quit(self) -> None:
        async def leave() -> None:
            farewell, frame = None, self.app.frame
            with suppress(TimeoutError):
                stops = await asyncio.wait_for(self.app.ask(Quit()), _PATIENCE)
                if frame and stops:
                    farewell = f"Saved {frame.status.run}. `agentlife-tui` carries on from here."
                elif frame and stops is not None:
                    farewell = f"{frame.status.run} goes on for its other viewers."
            self.app.exit(farewell)

        self.leaving = True
        self.app.run_worker(leave())

    def host_gone(self, gone: HostGone, trouble: str = "") -> None:
        def resume() -> None:
            self.main.say("Resuming…")
            self.app.switch_run(status.folder, lambda cause: self.host_gone(gone, cause))

        status = self.frame.status
        self.main.dialog(
            "The run has stopped" if gone.orderly else "The host died",
            [str(gone), f"You were watching {status.run}, at tick {status.head}.", trouble],
            [("r", "resume", resume), ("q", "quit", self.app.exit)],
        )
