"""The look cursor, on a floor plan or on the board of places."""

from agentlife.tui.controls.base import Controls
from agentlife.tui.controls.prompt import LinePrompt
from agentlife.tui.drawing.text import printable
from agentlife.tui.keys import direction
from agentlife.tui.map.legend import describe_place, describe_thing, describe_tile
from agentlife.tui.map.places_board import Focus
from agentlife.worldmaps.model import Tile, WorldObject
from agentlife.worldmaps.text import normalize

_LEAPS = {"pageup": (0, -8), "pagedown": (0, 8), "home": (-8, 0), "end": (8, 0)}


class CursorControls(Controls):
    _jumped_to = ""  # tells apart two objects on one tile

    @property
    def tile(self) -> Tile | None:
        cursor = self.main.map_view.cursor
        return None if isinstance(cursor, Focus) else cursor

    @property
    def place(self) -> str:
        view = self.main.map_view
        if isinstance(view.cursor, Focus):
            return view.cursor.place
        return view.map_index.place_at(*view.cursor) if view.cursor else ""

    @property
    def thing(self) -> WorldObject | None:
        view, objects = self.main.map_view, self.frame.scene.objects
        if isinstance(view.cursor, Focus):
            return objects.get(view.cursor.thing)
        jumped = objects.get(self._jumped_to)
        if jumped and view.cursor in jumped.tiles:
            return jumped
        return view.map_index.things.get(view.cursor) if view.cursor else None

    @property
    def people(self) -> list[str]:
        view = self.main.map_view
        if isinstance(view.cursor, Focus):
            here = [name for name, a in self.frame.agents.items() if a.place == view.cursor.place]
            return [] if view.cursor.thing else here
        spots = view.spots.items()
        return [name for name, spot in spots if spot == view.cursor and name in self.frame.agents]

    def description(self) -> str:
        map_index, thing = self.main.map_view.map_index, self.thing
        if self.tile:
            x, y = self.tile
            return f"{x},{y}  {describe_tile(self.tile, thing, map_index, self.frame, self.people)}"
        if thing:
            return printable(f"{describe_thing(thing, map_index, self.frame)} · {self.place}")
        return printable(describe_place(self.place, map_index, self.frame))

    def enter(self) -> None:
        self.main.set_mode("watch" if self.main.mode == "look" else "look")

    def start(self) -> Tile | Focus | None:
        """On the selected person, or in the middle if the map has been scrolled away."""
        view, agent = self.main.map_view, self.frame.agents.get(self.app.selected)
        if not view.map_index.plan:
            place = agent.place if agent else next(iter(view.map_index.places), "")
            return Focus(place) if place else None
        if agent and agent.name in view.in_view:
            return view.spots[agent.name]
        (x0, y0), (x1, y1) = view.area
        return self.on_plan((x0 + x1) // 2, (y0 + y1) // 2)

    def on_plan(self, x: int, y: int) -> Tile:
        map_index = self.main.map_view.map_index
        return max(0, min(x, map_index.width - 1)), max(0, min(y, map_index.height - 1))

    def move(self, key: str) -> None:
        self._shift(*direction(key))

    def leap(self, key: str) -> None:
        self._shift(*_LEAPS[key])

    def _shift(self, dx: int, dy: int) -> None:
        view = self.main.map_view
        if self.tile:
            dx, dy = dx * view.stride[0], dy * view.stride[1]
            view.cursor = self.on_plan(self.tile[0] + dx, self.tile[1] + dy)
        elif view.board and (names := view.board.names):
            index = names.index(self.place) if self.place in names else 0
            index += dx + dy * view.board.columns
            view.cursor = Focus(names[max(0, min(index, len(names) - 1))])

    def next_object(self) -> None:
        self._jump(1)

    def previous_object(self) -> None:
        self._jump(-1)

    def _jump(self, step: int) -> None:
        """Go through the objects room by room, starting with the nearest."""
        view, current = self.main.map_view, self.thing
        rooms = {name: index for index, name in enumerate(view.map_index.places)}
        things = sorted(self._things, key=lambda thing: (rooms.get(thing.place, 0), thing.tiles))
        if not things:
            return
        ids = [thing.id for thing in things]
        if current and current.id in ids:
            target = things[(ids.index(current.id) + step) % len(things)]
        else:
            target = min(things, key=self._remoteness)
        self._go_to(target)

    def find(self) -> None:
        """Go to the nearest object of that name, as it is typed."""
        view = self.main.map_view
        things, start = sorted(self._things, key=self._remoteness), view.cursor

        def go(typed: str) -> WorldObject | None:
            words = normalize(typed).split()
            found = [
                thing
                for thing in things
                if all(w in normalize(f"{thing.name} {thing.id} {thing.place}") for w in words)
            ]
            # "bed" is a bed before it is a lamp in the bedroom.
            found.sort(key=lambda thing: -sum(w in normalize(thing.name).split() for w in words))
            found.sort(
                key=lambda thing: not any(w in normalize(thing.name + thing.id) for w in words)
            )
            if not (words and found):
                view.cursor = start
                return None
            self._go_to(found[0])
            return found[0]

        def settle(typed: str) -> None:
            if not go(typed) and typed:
                self.main.say(f"There is no “{typed}” here.", "red")

        hint = "an object, and its place if you like"
        self.main.prompt.open(LinePrompt("find", settle, "", hint, go, lambda: go("")))

    @property
    def _things(self) -> list[WorldObject]:
        map_index = self.main.map_view.map_index
        return [thing for thing in map_index.objects if thing.tiles or not map_index.plan]

    def _go_to(self, target: WorldObject) -> None:
        view, self._jumped_to = self.main.map_view, target.id
        view.cursor = min(target.tiles) if view.map_index.plan else Focus(target.place, target.id)

    def _remoteness(self, thing: WorldObject) -> tuple[bool, int]:
        x, y = self.tile or (0, 0)
        steps = min((abs(x - tx) + abs(y - ty) for tx, ty in thing.tiles), default=0)
        return thing.place != self.place, steps

    def choose(self) -> None:
        if people := self.people:
            selected = self.app.selected
            index = people.index(selected) + 1 if selected in people else 0
            self.app.select(people[index % len(people)])
