"""The map of any frame: a floor plan that scrolls, follows and zooms, or a board of places."""

from datetime import datetime

from textual import events
from textual.message import Message

from agentlife.sim.protocol.frames import Frame, Scene
from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.drawing.text import initials
from agentlife.tui.map import marks
from agentlife.tui.map.absent import list_absent
from agentlife.tui.map.figures import Figures, spots
from agentlife.tui.map.map_index import MapIndex
from agentlife.tui.map.overview import Overview
from agentlife.tui.map.places_board import Focus, PlacesBoard, people_in
from agentlife.tui.map.scenery import Scenery
from agentlife.tui.widgets.canvas import Canvas
from agentlife.worldmaps.model import Tile

# FAR draws a tile to the column, and WHOLE as many as it takes to fit the window.
CLOSE_UP, NORMAL, FAR, WHOLE = range(4)
_SLACK = 2  # the columns of a close-up that lie outside its east wall


def darkness_at(time: datetime) -> float:
    """0 by day, a half at dusk and dawn, and 1 at night."""
    return 0 if 7 <= time.hour < 19 else 0.5 if time.hour in (6, 19, 20) else 1


def plan_size(scene: Scene, zoom: int) -> tuple[int, int]:
    """In cells, at any zoom but WHOLE."""
    width, height = len(scene.plan[0]), len(scene.plan)
    if zoom <= NORMAL:
        scale = 2 - zoom
        return width * 2 * scale, height * scale
    return width, (height + 1) // 2


def fits(scene: Scene, zoom: int, width: int, height: int) -> bool:
    columns, rows = plan_size(scene, zoom)
    return zoom == WHOLE or (columns - _SLACK * (zoom == CLOSE_UP) <= width and rows <= height)


class MapView(Canvas):
    """Call `show` with each frame. With no `zoom` set, a small plan gets a close-up."""

    DEFAULT_CSS = "MapView { width: 1fr; height: 1fr; }"

    class Clicked(Message):
        def __init__(self, spot: Tile | Focus, agent: str) -> None:
            super().__init__()
            self.spot, self.agent = spot, agent

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.frame: Frame | None = None
        self.selected = ""
        self.map_index = MapIndex((), (), (), {})
        self.zoom: int | None = None
        self.following = True
        self.cursor: Tile | Focus | None = None
        self.corner: Tile | None = None  # the other end of what the cursor is marking out
        self.in_view: list[str] = []
        self.spots: dict[str, Tile] = {}
        self.board: PlacesBoard | None = None
        self._plan: Scenery | Overview | None = None
        self._plan_for: tuple[MapIndex, Palette, int, float] | None = None
        self._origin = (0, 0)
        self._centre: Tile | None = None
        self._backdrop: tuple[object, CellGrid] | None = None
        self._marks: dict[str, str] = {}

    def show(self, frame: Frame, selected: str = "") -> None:
        """Draw `frame`, keeping `selected` in view."""
        before, scene = self.frame, frame.scene
        if before is None or (before.scene is not scene and not _same_map(before.scene, scene)):
            parts = scene.plan, scene.places.values(), scene.objects.values(), scene.kinds
            self.map_index = MapIndex(*parts, scene.locked, scene.cut)
        if self._marks.keys() != frame.agents.keys():
            self._marks = initials(frame.agents)
        self.frame, self.selected = frame, selected
        self.redraw()

    @property
    def level(self) -> int:
        """The zoom level in use."""
        if self.zoom is not None:
            return self.zoom
        close = self.frame and self.map_index.plan and fits(self.frame.scene, CLOSE_UP, *self.size)
        return CLOSE_UP if close else NORMAL

    @property
    def area(self) -> tuple[Tile, Tile]:
        """The tiles at the top left and bottom right of the window."""
        if self._plan is None:
            return (0, 0), (0, 0)
        (x, y), (width, height) = self._origin, self.size
        return self._plan.tile_of(x, y), self._plan.tile_of(x + width - 1, y + height - 1)

    @property
    def stride(self) -> Tile:
        """The tiles that the cursor must move by to be seen to move."""
        if isinstance(self._plan, Overview):
            return self._plan.tile_of(1, 1)
        return 1, 1

    def pan(self, dx: int, dy: int) -> None:
        """Move the window by a quarter of its size, and stop following."""
        self.following = False
        x, y = self._origin
        self._origin = x + dx * (self.size.width // 8 * 2), y + dy * max(1, self.size.height // 4)
        self.redraw()

    def paint(self, width: int, height: int) -> CellGrid:
        if self.frame is None:
            return CellGrid(width, height)
        if not self.map_index.plan:
            grid = self._paint_board(self.frame, width, height)
        else:
            grid = self._paint_plan(self.frame, width, height)
        list_absent(grid, self.frame, self._marks, self.palette)
        return grid

    def _paint_board(self, frame: Frame, width: int, height: int) -> CellGrid:
        board, wanted = self.board, (self.map_index, self.palette, width, height)
        if board is None or (board.map_index, board.palette, board.width, board.height) != wanted:
            board = self.board = PlacesBoard(*wanted)
        focus = self.cursor if isinstance(self.cursor, Focus) else None
        grid = board.draw(frame, self.selected, focus, darkness_at(frame.time))
        self.in_view = people_in(frame, board.boxes)
        return grid

    def _paint_plan(self, frame: Frame, width: int, height: int) -> CellGrid:
        plan = self._projection(frame)
        cursor = None if isinstance(self.cursor, Focus) else self.cursor
        self.spots = spots(frame, self.map_index, self.selected)
        followed = self.spots.get(self.selected) if self.following else None
        self._aim(plan, cursor or followed, width, height)
        grid = self._scenery(frame, plan, width, height).copy()
        if marks.mark_of(frame):
            marks.scatter(grid, frame, plan, self._origin, self.palette)
        figures = Figures(grid, plan, self._origin, self.palette)
        chosen = frame.agents.get(self.selected)
        if chosen:
            figures.route(chosen)
        plan.name_places(grid, *self._origin, self._standing(frame))
        for name, tile in reversed(self.spots.items()):
            figures.figure(frame.agents[name], tile, self._marks[name], name == self.selected)
        if chosen and len(frame.agents) > 1:
            figures.pointer(chosen)
        if cursor:
            self._draw_cursor(figures, cursor)
        else:
            figures.speech(frame.agents, self.selected)
        self.in_view = [name for name in frame.agents if name in figures.boxes]
        return grid

    def _standing(self, frame: Frame) -> set[Tile]:
        """The tiles of those who are not just passing, and that of the selected one's pointer."""
        still = {n: at for n, at in self.spots.items() if frame.agents[n].phase != "walking"}
        pointer = [(x, y - 1) for name, (x, y) in still.items() if name == self.selected]
        return {*still.values(), *pointer * (len(frame.agents) > 1)}

    def _projection(self, frame: Frame) -> Scenery | Overview:
        map_index, level, palette = self.map_index, self.level, self.palette
        width, height = self.size
        whole = level == WHOLE
        step = max(1, map_index.width / width, map_index.height / 2 / height) if whole else 1
        if self._plan is None or self._plan_for != (map_index, palette, level, step):
            if self._plan_for and self._plan_for[2] != level:
                (x0, y0), (x1, y1) = self.area
                self._centre = (x0 + x1) // 2, (y0 + y1) // 2
            self._plan_for = (map_index, palette, level, step)
            if level > NORMAL:
                self._plan = Overview(map_index, palette, step)
            else:
                owners = {name: palette.agent_colour(a.number) for name, a in frame.agents.items()}
                self._plan = Scenery(self.map_index, palette, 2 - level, owners)
        return self._plan

    def _aim(self, plan: Scenery | Overview, target: Tile | None, width: int, height: int) -> None:
        """Stay still until the target nears an edge, then jump: scrolling redraws every cell."""
        origin = list(self._origin)
        recentre, target = self._centre is not None, target or self._centre
        self._centre = None
        for axis, (window, margin) in enumerate(((width, 6), (height, 2))):
            if target:
                at = plan.cell_of(target)[axis]
                if recentre or not margin <= at - origin[axis] < window - margin - 1:
                    origin[axis] = at - window // 2
            spare = plan.size[axis] - window
            spare = 0 if not axis and self.level == CLOSE_UP and 0 < spare <= _SLACK else spare
            origin[axis] = max(0, min(origin[axis], spare)) if spare > 0 else -(-spare // 2)
        self._origin = (origin[0], origin[1])

    def _scenery(self, frame: Frame, plan: Scenery | Overview, width: int, height: int) -> CellGrid:
        darkness = darkness_at(frame.time)
        lit: frozenset[str] = frozenset()
        if darkness and isinstance(plan, Scenery) and "power" not in frame.scene.cut:
            lit = frozenset(agent.place for agent in frame.agents.values() if not agent.asleep)
        window = (*self._origin, width, height, darkness, lit)
        if self._backdrop is None or self._backdrop[0] != (plan, window):
            self._backdrop = ((plan, window), plan.view(*window))
        return self._backdrop[1]

    def _draw_cursor(self, figures: Figures, cursor: Tile) -> None:
        grid, plan, ink = figures.grid, figures.plan, self.palette.chip("yellow")
        (x0, y0), (x1, y1) = figures.cell(cursor), figures.cell(self.corner or cursor)
        left, right = min(x0, x1), max(x0, x1) + plan.tile_width
        for y in range(max(0, min(y0, y1)), min(grid.height, max(y0, y1) + plan.tile_height)):
            row = grid.rows[y]
            for x in range(max(0, left), min(grid.width, right)):
                row[x] = (row[x][0], ink)
            for x in range(max(1, left), min(grid.width, right + 1)):
                if not row[x][0]:
                    row[x - 1], row[x] = (row[x - 1][0], ink), ("", ink)
        for y in range(y0, y0 + plan.tile_height):
            grid.put(x0 - 1, y, "[", self.palette.ink("yellow", bold=True))
            grid.put(x0 + plan.tile_width, y, "]", self.palette.ink("yellow", bold=True))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None:
            return
        if self.map_index.plan and self._plan:
            tile = self._plan.tile_of(at.x + self._origin[0], at.y + self._origin[1])
            cell = self._plan.cell_of(tile)
            here = (name for name, spot in self.spots.items() if self._plan.cell_of(spot) == cell)
            self.post_message(self.Clicked(tile, next(here, "")))
        elif self.board:
            for name, (x, y, width, height) in self.board.boxes.items():
                if x <= at.x < x + width and y <= at.y < y + height:
                    self.post_message(self.Clicked(Focus(name), ""))


def _same_map(a: Scene, b: Scene) -> bool:
    parts = ("plan", "locked", "cut", "objects", "places", "kinds")
    return all(getattr(a, part) == getattr(b, part) for part in parts)
