"""Areas of a plan, handled as horizontal runs so that large open ground costs little."""

import re
from collections.abc import Iterable, Iterator, Sequence

from agentlife.worldmaps.model import Rect, Tile

Run = tuple[int, int, int]  # y, first x, x past the end


def areas(rows: Sequence[str], run_pattern: str) -> list[list[Run]]:
    """Connected areas of one character each, in reading order, among the runs that match."""
    pattern = re.compile(run_pattern)
    runs: list[Run] = []
    parents: list[int] = []

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    above = row_start = 0
    for y, row in enumerate(rows):
        above, row_start = row_start, len(runs)
        for match in pattern.finditer(row):
            start, end = match.span()
            index = len(runs)
            runs.append((y, start, end))
            parents.append(index)
            while above < row_start and runs[above][2] <= start:
                above += 1
            other = above
            while other < row_start and runs[other][1] < end:
                if rows[y - 1][runs[other][1]] == row[start]:
                    first, second = root(other), root(index)
                    parents[max(first, second)] = min(first, second)
                other += 1
    found: dict[int, list[Run]] = {}
    for index, run in enumerate(runs):
        found.setdefault(root(index), []).append(run)
    return list(found.values())


def tiles_of(runs: Iterable[Run]) -> Iterator[Tile]:
    return ((x, y) for y, start, end in runs for x in range(start, end))


def runs_of(rects: Iterable[Rect]) -> Iterator[Run]:
    return ((row, x, x + w) for x, y, w, h in rects for row in range(y, y + h))


def rects_of(runs: Iterable[Run]) -> tuple[Rect, ...]:
    """Rectangles that cover exactly these runs."""
    joined: list[Run] = []
    for y, start, end in sorted(runs):
        if joined and joined[-1][0] == y and joined[-1][2] >= start:
            joined[-1] = (y, joined[-1][1], max(end, joined[-1][2]))
        else:
            joined.append((y, start, end))
    rects: list[Rect] = []
    growing: dict[Run, int] = {}
    for y, start, end in joined:
        index = growing.pop((y - 1, start, end), len(rects))
        if index == len(rects):
            rects.append((start, y, end - start, 1))
        else:
            x, top, width, height = rects[index]
            rects[index] = (x, top, width, height + 1)
        growing[y, start, end] = index
    return tuple(rects)


def beside(tile: Tile) -> tuple[Tile, Tile, Tile, Tile]:
    x, y = tile
    return (x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)


class Layer:
    """A number for each tile, which is -1 where nothing is painted and off the plan."""

    def __init__(self, plan: Sequence[str], painted: Iterable[Iterable[Run]] = ()) -> None:
        self.rows = [[-1] * len(row) for row in plan]
        for value, runs in enumerate(painted):
            self.paint(runs, value)

    def __getitem__(self, tile: Tile) -> int:
        x, y = tile
        return self.rows[y][x] if 0 <= y < len(self.rows) and 0 <= x < len(self.rows[y]) else -1

    def paint(self, runs: Iterable[Run], value: int) -> None:
        for y, start, end in runs:
            self.rows[y][start:end] = [value] * (end - start)


def terrain_at(plan: Sequence[str], tile: Tile) -> str:
    """The character on a tile, or "" off the plan."""
    x, y = tile
    return plan[y][x] if 0 <= y < len(plan) and 0 <= x < len(plan[y]) else ""
