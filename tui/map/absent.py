"""Those who are off the map, listed along its bottom edge."""

from collections.abc import Mapping

from agentlife.sim.protocol.frames import Frame
from agentlife.sim.text.messages import load_messages
from agentlife.tui.drawing.cell_grid import CellGrid, Span, span_width
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.drawing.text import printable


def list_absent(grid: CellGrid, frame: Frame, marks: Mapping[str, str], palette: Palette) -> None:
    """With where each of them is, if there is room for that."""
    absent = [agent for agent in frame.agents.values() if agent.away]
    if not absent:
        return
    muted = palette.ink("muted", bg="page")
    for detailed in (True, False):
        line: list[Span] = [
            (f" {load_messages('agentlife.tui', frame.scene.language).say('away')} ", muted)
        ]
        for agent in absent:
            line.append((marks[agent.name], palette.chip(palette.agent_colour(agent.number))))
            where = f"→ {agent.bound_for}" if agent.phase == "walking" else agent.place
            line.append((f" {printable(where)}  " if detailed else " ", muted))
        if span_width(line) <= grid.width:
            break
    grid.spans(0, grid.height - 1, line, grid.width)
