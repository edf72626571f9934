"""A person's needs and attributes, in as much room as their card has."""

from collections.abc import Mapping

from agentlife.sim.protocol.frames import AgentView, Scene
from agentlife.sim.text.messages import load_messages
from agentlife.tui.drawing.attributes import label, listed
from agentlife.tui.drawing.cell_grid import Span, span_width
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.drawing.text import cut, fit, pad, width_of

Line = list[Span]

_SHORT_NAME, _MOST_ATTRIBUTE_ROWS = 4, 3


def lack(scene: Scene, need: str) -> str:
    words = load_messages("agentlife.tui", scene.language)
    return words.get(f"no_{need}", f"{label(scene, need)}!")


def need_bars(agent: AgentView, scene: Scene, palette: Palette, width: int) -> list[Line]:
    """Two to a row. Long labels take room from the bars, down to three cells."""
    names = [label(scene, need) for need in agent.needs]
    longest = [max(map(width_of, names[side::2]), default=0) + 1 for side in (0, 1)]
    widths = [max(8, longest[0]), max(7, longest[1])]
    while sum(widths) > max(15, width - 7):
        widths[widths.index(max(widths))] -= 1
    length = max(1, (width - 2 - sum(widths)) // 2)
    full, empty = "#." if palette.ascii_only else "■·"
    lines: list[Line] = [[] for _ in names[::2]]
    for index, (name, level) in enumerate(zip(names, agent.needs.values(), strict=True)):
        filled = -(-level * length // 100)
        lines[index // 2] += [
            (pad(name, widths[index % 2] - 1) + " ", palette.ink("muted")),
            (full * filled, palette.ink(_hue(level))),
            (empty * (length - filled), palette.ink("line")),
            ("" if index % 2 else " " * (width - sum(widths) - 2 * length), palette.ink()),
        ]
    return lines


def need_strip(agent: AgentView, scene: Scene, palette: Palette, width: int) -> Line:
    """One row, with as few names shortened as will do. If all do not fit, it has the lowest."""
    words = load_messages("agentlife.tui", scene.language)
    marks = "0123456789" if palette.ascii_only else "▁▂▃▄▅▆▇"
    whole = {need: label(scene, need) for need in agent.needs}
    short = {need: cut(name, _SHORT_NAME) for need, name in whole.items()}
    short |= {n: words.get(f"short_{n}", short[n]) for n in short if n not in scene.labels}

    def strip(names: Mapping[str, str], gap: str) -> Line:
        line: Line = []
        for need, name in names.items():
            level = agent.needs[need]
            line.append((" " * bool(line) + name + gap, palette.ink("muted")))
            line.append((marks[level * len(marks) // 101], palette.ink(_hue(level))))
        return line

    names, saving = dict(whole), {need: len(whole[need]) - len(short[need]) for need in whole}
    for most in sorted(set(saving.values()), reverse=True):
        if span_width(strip(names, " ")) > width:
            names |= {need: short[need] for need in whole if saving[need] == most}
    if span_width(line := strip(names, " ")) > width:
        line = strip(short, "")
    while len(short) > 1 and span_width(line) > width:
        del short[max(short, key=agent.needs.__getitem__)]
        line = [*strip(short, ""), (f" +{len(whole) - len(short)}", palette.ink("muted"))]
    return line


def attribute_lines(agent: AgentView, scene: Scene, palette: Palette, width: int) -> list[Line]:
    rows: list[str] = []
    for entry in listed(scene, agent.attributes):
        if rows and (width_of(rows[-1] + entry) + 3 <= width or len(rows) == _MOST_ATTRIBUTE_ROWS):
            rows[-1] += f" · {entry}"
        else:
            rows.append(entry)
    return [[(fit(row, width), palette.ink("sky"))] for row in rows]


def _hue(level: int) -> str:
    return "red" if level < 20 else "yellow" if level < 45 else "green"
