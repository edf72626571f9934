"""The line at the top of every screen: clock, speed, mind, and what the model costs."""

import re
import time
from collections.abc import Iterator

from agentlife.sim.protocol.frames import Frame, MeterView, RunStatus, Thinking
from agentlife.sim.world.attributes import WORLD
from agentlife.tui.drawing.attributes import listed
from agentlife.tui.drawing.cell_grid import CellGrid, Span, span_width
from agentlife.tui.drawing.text import fit, printable
from agentlife.tui.map.view import darkness_at
from agentlife.tui.widgets.canvas import Canvas

_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_SPEEDS = {"real": "real time", "full": "full speed"}
_GAP = 2
_PLAYERS_MOVE = "the player's move"
_PROGRESS = re.compile(r"[\d.,]+ (?:s|[kMG]B)\b")


class StatusLine(Canvas):
    """A second row holds the meter and who is thinking, when a model or a player takes part."""

    DEFAULT_CSS = "StatusLine { height: 1; }"

    def redraw(self) -> None:
        frame = self.app.frame
        rows = 2 if frame and has_second_row(frame) else 1
        if self.size.height not in (0, rows):
            self.styles.height = rows
        super().redraw()

    def paint(self, width: int, height: int) -> CellGrid:
        palette, frame = self.palette, self.app.frame
        past = frame is not None and frame.status.past
        back = palette.tint("purple", 0.3) if past else "bar"
        grid = CellGrid(width, height, palette.ink(bg=back))
        if frame is None:
            grid.put(1, 0, "agentlife-tui", palette.ink(bold=True))
            return grid
        parts = list(self._parts(frame, width))
        while len(parts) > 1 and sum(span_width(spans) + _GAP for _, spans in parts) > width:
            parts.remove(max(parts, key=lambda part: part[0]))
        x = 1
        for _, spans in parts:
            x = grid.spans(x, 0, spans) + _GAP
        if height > 1:
            self._second_row(grid, frame.status)
        return grid

    def _parts(self, frame: Frame, width: int) -> Iterator[tuple[int, list[Span]]]:
        """Each with its rank: the highest is the first to go when there is no room."""
        palette, status, now = self.palette, frame.status, frame.time
        muted = palette.ink("muted")
        yield 5, [(fit(printable(frame.scene.name), width // 5), palette.ink("orange", bold=True))]
        sky, hue = ("☾ ", "blue") if darkness_at(now) == 1 else ("☼ ", "yellow")
        clock = (f"{_DAYS[now.weekday()]} {now:%H:%M:%S}", palette.ink(bold=True))
        yield 0, [clock] if palette.ascii_only else [(sky, palette.ink(hue)), clock]
        yield 9, [(f"day {(now.date() - frame.scene.clock.start.date()).days + 1}", muted)]
        yield 2, [(f"tick {frame.tick}", muted)]
        if status.past:
            yield 1, [(" ◀ PAST ", palette.chip("purple"))]
        else:
            yield 1, self._pace(status)
        mind = "built-in mind" if status.mind == "built-in" else fit(status.mind, width // 4 + 2)
        yield 3, [(printable(mind), palette.ink("teal"))]
        shared = frame.attributes.get(WORLD, {})
        for name, text in zip(shared, listed(frame.scene, shared), strict=True):
            yield 4 if name in frame.scene.visible else 11, [(text, palette.ink("sky"))]
        if not status.embedder.ready:
            note = printable(status.embedder.note)
            if not note or len(note) > width - 68:
                note = "embeddings " + (_PROGRESS.findall(note) or ["…"])[-1]
            yield 4, [(note, palette.ink("yellow"))]
        if status.viewers > 1:
            yield 7, [(f"{status.viewers} viewers", muted)]
        if status.detached:
            yield 8, [("stays on", muted)]
        for source in status.sources:
            name = printable(source.name)
            if not source.ok:
                state = printable(source.note) or "✗"
                hue = "muted" if state in ("off", "waiting", "dry") else "red"
                yield 6 if name == "news" else 10, [(f"{name} ", muted), (state, palette.ink(hue))]
            elif name == "news":
                yield 6, [("news ", muted), ("✓", palette.ink("green"))]

    def _pace(self, status: RunStatus) -> list[Span]:
        palette, speed = self.palette, _SPEEDS.get(status.speed, status.speed + "×")
        if status.seeking:
            return [("▶| running on", palette.ink("green", bold=True))]
        if status.paused:
            chip = palette.chip("red" if status.halt else "yellow")
            return [(" PAUSED ", chip), (" " + speed, palette.ink("muted"))]
        if status.directed:
            pace = "▶▶ director" if status.hurrying else f"▶ {speed} director"
            return [(pace, palette.ink("green", bold=True))]
        if status.hurrying:
            return [("▶▶ all asleep", palette.ink("green", bold=True))]
        return [("▶ " + speed, palette.ink("green", bold=True))]

    def _second_row(self, grid: CellGrid, status: RunStatus) -> None:
        palette, end = self.palette, grid.width - 1
        if status.meter:
            text = _meter(status.meter, brief=grid.width < 110 and bool(status.thinking))
            end = max(1, end - len(text))
            grid.put(end, 1, text, palette.ink("red" if status.over_budget else "muted"))
        if status.thinking:
            lead, tail = _thinking(status.thinking, status.seat)
            x = grid.spans(1, 1, [(lead, palette.ink("yellow"))], max(16, end - 1 - len(tail)))
            grid.spans(x, 1, [(tail, palette.ink("yellow", bold=True))], end - 1)
        elif status.meter:
            warning, estimate = status.meter.warning, status.meter.estimate
            ink = palette.ink("yellow" if warning else "muted")
            grid.spans(1, 1, [(printable(warning or estimate), ink)], end - 2)


def has_second_row(frame: Frame) -> bool:
    return bool(frame.status.meter) or any(agent.played for agent in frame.agents.values())


def _count(number: int) -> str:
    if number >= 1_000_000:
        return f"{number / 1e6:.3g}M"
    return f"{number / 1e3:.0f}k" if number >= 10_000 else f"{number:,}"


def _money(dollars: float) -> str:
    """To the cent, or finer where the sum is small."""
    if dollars >= 1:
        return f"${dollars:,.2f}"
    return "$" + f"{dollars:.{3 if dollars >= 0.01 else 6}f}".rstrip("0").ljust(4, "0")


def _meter(meter: MeterView, brief: bool) -> str:
    tokens = _count(meter.tokens)
    if meter.cap_tokens is not None:
        tokens += f" of {_count(meter.cap_tokens)}"
    parts = [f"{meter.calls:,} calls", f"{tokens} tokens"]
    if meter.dollars is not None:
        cap = "" if meter.cap_dollars is None else f" of {_money(meter.cap_dollars)}"
        parts.append(_money(meter.dollars) + cap)
    if brief:
        return parts[1 if meter.cap_tokens is not None else -1]
    return " · ".join(parts)


def _thinking(thinking: tuple[Thinking, ...], seat: str) -> tuple[str, str]:
    """Who and about what, then the part that must not be cut: for how long, and any retry."""
    first = min(thinking, key=lambda each: (each.retry_at is None, each.since))
    others = f" (+{len(thinking) - 1})" if len(thinking) > 1 else ""
    lead = f"{first.agent or 'The controller'}{others} is thinking: {first.about}"
    if first.about == _PLAYERS_MOVE:
        whose = "your" if first.agent == seat else f"{first.agent}'s"
        lead = f"Waiting for {whose} move{others}"
    tail = f" {max(0, time.time() - first.since):.0f}s"
    if first.retry_at is not None:
        tail += f", retry in {max(0, first.retry_at - time.time()):.0f}s"
    return printable(f"{lead} ({first.note})" if first.note else lead), tail
