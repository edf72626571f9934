"""God mode and the `:` line. Every key here only spells out a god command."""

from collections.abc import Sequence

from agentlife.sim.protocol.control import Command, Complete, ListVerbs, VerbHelp
from agentlife.sim.protocol.errors import HostError
from agentlife.sim.protocol.frames import LogLine
from agentlife.tui.controls.base import Controls
from agentlife.tui.controls.cursor import CursorControls
from agentlife.tui.controls.prompt import LinePrompt
from agentlife.tui.screens.panes import PaneScreen
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import normalize


class GodControls(Controls):
    held: tuple[str, str] | None = None  # what `m` picked up: how commands name it, and its name
    _verbs: tuple[VerbHelp, ...] = ()

    def __init__(self, main: PaneScreen, cursor: CursorControls) -> None:
        super().__init__(main)
        self.cursor = cursor
        self._history: list[str] = []

    def enter(self) -> None:
        self.main.set_mode("god")

    def give(self, command: str, typed: bool = False) -> None:
        """A `typed` command that is refused comes back to the line, to be mended."""

        async def exchange() -> None:
            assert self.app.client
            try:
                self._report(command, await self.app.client.ask(Command(command)))
            except (InputError, HostError) as error:
                if typed and not self.main.prompt.current:
                    self.command(command)
                self.app.complain(str(error))

        if command:
            self.main.say(f"{command}…", "muted")
            self.main.run_worker(exchange())

    def _report(self, command: str, lines: tuple[LogLine, ...]) -> None:
        told = [line.text for line in lines if line.prominence and line.kind != "god"]
        told = told or [line.text for line in lines] or [command]
        self.main.say(told[0], "yellow", [("N", "runs on to what comes of it")])

    # The line

    def command(self, text: str = "") -> None:
        self._open(LinePrompt(":", lambda line: self.give(line, typed=True), text))

    def what_if(self) -> None:
        if thing := self.cursor.thing:
            verbs = {"ok": "break", "broken": "repair", "removed": "restore"}
            self._compare(f"{verbs[thing.state]} {thing.id}")
        else:
            self.what_if_typed()

    def what_if_typed(self) -> None:
        self._open(LinePrompt("what if:", self._compare))

    def _compare(self, command: str) -> None:
        if command:
            self.main.open_view("compare", command=command)

    def _open(self, prompt: LinePrompt) -> None:
        prompt.history, prompt.suggest, prompt.explain = self._history, self._suggest, self._usage
        self.main.prompt.open(prompt)

    async def _suggest(self, line: str) -> Sequence[str]:
        self._verbs = self._verbs or await self.app.ask(ListVerbs()) or ()
        return await self.app.ask(Complete(line)) or ()

    def _usage(self, line: str) -> str:
        fitting = (
            verb for verb in self._verbs if f"{normalize(line)} ".startswith(f"{verb.name} ")
        )
        verb = max(fitting, key=lambda verb: len(verb.name), default=None)
        return f"{verb.usage} · {verb.help}" if verb else ""

    # Objects

    def break_(self) -> None:
        self._on_object("break")

    def remove(self) -> None:
        cursor = self.cursor
        if not cursor.thing and cursor.people:
            self.command(f"remove {cursor.people[0]}")
        else:
            self._on_object("remove")

    def repair(self) -> None:
        self._on_object("repair")

    def restore(self) -> None:
        self._on_object("restore")

    def _on_object(self, verb: str) -> None:
        if thing := self.cursor.thing:
            self.give(f"{verb} {thing.id}")
        else:
            self.main.say(f"There is nothing here to {verb}.", keys=[("tab", "jumps to an object")])

    def add(self) -> None:
        tile, kinds = self.cursor.tile, self.frame.scene.kinds
        where = f"at {tile[0]},{tile[1]}" if tile else f"in {self.cursor.place}"
        by_label = {kind.label: kind for kind in kinds.values()}

        async def catalogue(typed: str) -> list[str]:
            wanted = normalize(typed)
            found = [k.label for k in kinds.values() if wanted in normalize(f"{k.label} {k.name}")]
            return sorted(found, key=lambda label: (not normalize(label).startswith(wanted), label))

        def uses(label: str) -> str:
            kind = by_label.get(label)
            return ", ".join(action.does for action in kind.actions) if kind else ""

        def place(label: str) -> None:
            if label:
                self.give(f"add {by_label[label].name if label in by_label else label} {where}")

        self.main.prompt.open(LinePrompt(f"add {where}:", place, suggest=catalogue, explain=uses))

    def move(self) -> None:
        cursor = self.cursor
        if self.held:
            (what, _), self.held = self.held, None
            tile = cursor.tile
            self.give(f"move {what} to " + (f"{tile[0]},{tile[1]}" if tile else cursor.place))
        elif thing := cursor.thing:
            self.held = (thing.id, thing.name)
        elif cursor.people:
            name = self._person()
            self.held = (f'"{name}"', name)
        else:
            self.main.say("There is nothing here to move.")

    def undo(self) -> None:
        self.give("undo")

    def drop_what_is_held(self) -> bool:
        """Forget a half-made move or stretch. Returns whether there was one."""
        view = self.main.map_view
        pending = bool(self.held or view.corner)
        self.held = view.corner = None
        return pending

    # Walls and doors

    def wall(self) -> None:
        self._on_tiles("wall")

    def door(self) -> None:
        self._on_tiles("door")

    def floor(self) -> None:
        self._on_tiles("floor")

    def lock(self) -> None:
        self.main.map_view.corner = None
        self._on_tiles("unlock" if self.cursor.tile in self.frame.scene.locked else "lock")

    def mark(self) -> None:
        view = self.main.map_view
        view.corner = None if view.corner else self.cursor.tile

    def _on_tiles(self, verb: str) -> None:
        view, tile = self.main.map_view, self.cursor.tile
        if tile is None:
            self.main.say("This world has no floor plan to build on.")
            return
        ends, view.corner = [view.corner, tile] if view.corner else [tile], None
        self.give(f"{verb} " + " to ".join(f"{x},{y}" for x, y in ends))

    # People

    def character(self) -> None:
        start, place = "add character ", self.cursor.place
        text = f"{start} in {place}" if place else start
        self._open(
            LinePrompt(":", lambda line: self.give(line, typed=True), text, caret=len(start))
        )

    def edit(self) -> None:
        self.command(f"edit {self._person()} ")

    def _person(self) -> str:
        people, selected = self.cursor.people, self.app.selected
        return people[0] if people and selected not in people else selected
