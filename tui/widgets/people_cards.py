"""The panels beside the map: one person, what they are reading, and the roster."""

from collections.abc import Mapping, Sequence

from agentlife.sim.protocol.frames import AgentView, PlayerTurn, Scene
from agentlife.sim.text.messages import MessageCatalog, load_messages
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.records import Display
from agentlife.tui.drawing import moods
from agentlife.tui.drawing.cell_grid import CellGrid, Span, span_width
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.drawing.text import fit, pad, printable, width_of, wrap
from agentlife.tui.map.figures import DESPERATE
from agentlife.tui.widgets import levels

Line = list[Span]

FULL_CARD = 15  # rows that hold everything about a person
_SHORTEST_ROLE, _ROOM_FOR_A_FEELING = 5, 10
_INNER_QUOTES = str.maketrans("“”", "‘’")


def panel(width: int, height: int, title: str, lines: Sequence[Line], palette: Palette) -> CellGrid:
    grid = CellGrid(width, height)
    grid.border(palette.ink("line"), [(title, palette.ink("muted", bold=True))])
    for y, line in enumerate(lines[: height - 2], 1):
        grid.spans(2, y, line, width - 2)
    return grid


def activity(agent: AgentView, language: str) -> str:
    words = load_messages("agentlife.tui", language)
    if agent.away and agent.phase != "walking":
        return printable(f"{words.say('away')} · {agent.doing or agent.place}")
    if agent.phase == "walking" and agent.bound_for:
        return printable(f"→ {agent.bound_for}" + (f" · {agent.doing}" if agent.doing else ""))
    if agent.phase == "waiting":
        return printable(words.say("waiting", place=agent.bound_for))
    return printable(agent.doing) or words.say("talking" if agent.conversation else "idle")


def person_card(
    agent: AgentView,
    mark: str,
    scene: Scene,
    palette: Palette,
    size: tuple[int, int],
    selected: bool,
) -> CellGrid:
    """As much as fits, in order of interest: action, thought, needs, plan, goal."""
    grid, words = CellGrid(*size), load_messages("agentlife.tui", scene.language)
    width, room = grid.width - 4, grid.height - 2
    colour = palette.agent_colour(agent.number)
    name = (" " + printable(agent.name), palette.ink(colour, bold=True))
    title = [(mark, palette.chip(colour)), name]
    mood = f" {words.say('mood')} {agent.mood:+} "
    free = grid.width - 5 - span_width(title)
    mood = mood if width_of(mood) <= free else f" {agent.mood:+} "
    role = words.say("played") if agent.played else printable(agent.job)
    if role and (left := free - width_of(mood) - 3) >= min(_SHORTEST_ROLE, width_of(role)):
        title.append((" · " + fit(role, left), palette.ink("muted")))
    edge = palette.ink(colour if selected else palette.tint(colour, 0.45) or "line")
    grid.border(edge, title, heavy=selected)
    grid.put(grid.width - 1 - width_of(mood), 0, mood, palette.ink(moods.hue(agent.mood)))
    _footnotes(grid, agent, scene, palette)

    quoted = f"“{agent.thought.translate(_INNER_QUOTES)}”" if agent.thought else ""
    wanted = len(wrap(quoted, width)) + len(wrap(activity(agent, scene.language), width, 2))
    # Room for a usual thought is kept even under a short one, so that the rows below stay put.
    means = levels.attribute_lines(agent, scene, palette, width)
    below = levels.need_bars(agent, scene, palette, width) + means
    if room - len(below) < max(4, wanted):
        below = [levels.need_strip(agent, scene, palette, width)] if room >= 3 else []
        below += means[: max(room >= 4, room - 1 - max(3, wanted))]
    spare = max(0, room - len(below) - max(4, wanted))
    feeling = [(fit(printable(agent.feeling), width), palette.ink(moods.hue(agent.mood)))]
    marked = [feeling] * (abs(agent.mood) >= moods.MARKED)
    below += [*marked, *_prospects(agent, words, scene.clock, palette)][:spare]
    free = room - len(below)
    thought = wrap(quoted, width, free - 1)
    doing = wrap(activity(agent, scene.language), width, min(2, free - len(thought)))
    above = [[(line, palette.ink(bold=True))] for line in doing]
    above += [[(line, palette.ink(palette.tint(colour, 0.95), italic=True))] for line in thought]
    for y, line in (*enumerate(above, 1), *enumerate(below, 1 + free)):
        grid.spans(2, y, line, grid.width - 2)
    return grid


def _footnotes(grid: CellGrid, agent: AgentView, scene: Scene, palette: Palette) -> None:
    """On the bottom edge: a fallback mark or a pressing want, and the place or the needs."""
    x, y = 1, grid.height - 1
    need = min(agent.needs, key=agent.needs.__getitem__, default="")
    if agent.mind == "fallback":
        x = grid.put(2, y, " fallback ", palette.chip("yellow"))
    elif need and agent.needs[need] < DESPERATE:
        x = grid.put(
            2, y, f" {fit(levels.lack(scene, need), grid.width - 6)} ", palette.chip("red")
        )
    elif agent.mood <= -moods.MARKED and 5 <= grid.height < _ROOM_FOR_A_FEELING:
        feeling = f" {fit(printable(agent.feeling), grid.width - 6)} "
        x = grid.put(2, y, feeling, palette.ink(moods.hue(agent.mood)))
    if grid.height < 5 and x == 1:
        grid.spans(2, y, levels.need_strip(agent, scene, palette, grid.width - 4), grid.width - 2)
    elif grid.height < 6 and x == 1 and agent.attributes:
        means = levels.attribute_lines(agent, scene, palette, grid.width - 6)[0]
        grid.spans(2, y, [(" ", palette.ink()), *means, (" ", palette.ink())], grid.width - 2)
    elif place := fit(printable(agent.place), grid.width - x - 5):
        grid.put(grid.width - width_of(place) - 4, y, f" {place} ", palette.ink("muted"))


def _prospects(
    agent: AgentView, words: MessageCatalog, clock: Clock, palette: Palette
) -> list[Line]:
    rows = [(words.say("role"), agent.duty)]
    rows += [(clock.hhmm(block.start), block.what) for block in (agent.now, agent.next) if block]
    rows += [(words.say("goal"), agent.goal), (words.say("has"), ", ".join(agent.carrying))]
    return [
        [(pad(label, 6), palette.ink("muted")), (printable(text), palette.ink())]
        for label, text in rows
        if text
    ]


def reading_lines(display: Display, palette: Palette, width: int, room: int) -> list[Line]:
    """What someone is reading, searching or writing."""
    title = wrap(display.title, width, min(2, room))
    lines = [[(line, palette.ink(bold=True))] for line in title]
    address = [[(printable(display.address), palette.ink("sky"))]] if display.address else []
    address = address if room - len(lines) > 2 else []
    text = wrap(display.text[:2000], width, room - len(lines) - len(address))
    return lines + [[(line, palette.ink())] for line in text] + address


def roster_lines(
    agents: Sequence[AgentView],
    marks: Mapping[str, str],
    selected: str,
    language: str,
    palette: Palette,
    width: int,
) -> list[Line]:
    column = min(width // 2 - 2, max((width_of(agent.name) for agent in agents), default=0))
    lines = []
    for agent in agents:
        colour = palette.agent_colour(agent.number)
        name = palette.ink(colour)._replace(reverse=agent.name == selected)
        doing = "zZ" if agent.asleep else activity(agent, language)
        lines.append(
            [
                (marks[agent.name], palette.chip(colour)),
                (" ", palette.ink()),
                (pad(printable(agent.name), column), name),
                (" fallback" if agent.mind == "fallback" else "", palette.ink("yellow")),
                (
                    f" {agent.mood:+}" * (agent.mood <= -moods.MARKED),
                    palette.ink(moods.hue(agent.mood)),
                ),
                (" " + doing, palette.ink("muted")),
            ]
        )
    return lines


def perception_lines(turn: PlayerTurn, palette: Palette, width: int) -> list[Line]:
    """What a played character sees and remembers."""
    company = [f"{name}, {doing}" if doing else name for name, doing in turn.company]
    sections = (
        ("Your part", [turn.duty] if turn.duty else []),
        ("With you", company),
        ("Out of use", turn.troubles),
        ("Here", [", ".join(turn.objects)] if turn.objects else []),
        ("You remember", turn.memories),
    )
    lines: list[Line] = []
    for heading, entries in sections:
        if entries:
            lines.append([(heading, palette.ink("muted", bold=True))])
        for entry in entries:
            for index, line in enumerate(wrap(entry, width - 2, 3)):
                bullet = ("  " if index else "· ", palette.ink("muted"))
                lines.append([bullet, (line, palette.ink())])
    return lines
