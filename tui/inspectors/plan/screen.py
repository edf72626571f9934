"""Someone's day: its blocks, hours and steps, their goals, and each change of plan."""

from collections.abc import Sequence

from textual.binding import Binding

from agentlife.sim.protocol.plan import Change, Day, PlannedStep, ShowPlan
from agentlife.sim.world.records import Block
from agentlife.tui.drawing import terms
from agentlife.tui.drawing.page import TextPage, counted, lasting
from agentlife.tui.inspectors.base import InspectorScreen

_MARKS = {
    "done": ("✓", "green", "muted"),
    "failed": ("✗", "red", "red"),
    "now": ("▶", "orange", "text"),
    "ahead": ("○", "muted", "text"),
}
_STANCES = {"going": ("going", "green"), "declined": ("not going", "red")}


class PlanScreen(InspectorScreen):
    HEADING = "Plan"
    HELP = (
        "The day as planned, with what was really done under each block. A block is broken into "
        "hours and steps only as it nears, and the times of steps ahead are estimates."
    )
    PER_AGENT = True
    DEFAULT_CSS = """
    PlanScreen #list { width: 58%; }
    PlanScreen.narrow #detail { height: 6; }
    PlanScreen.narrow.entered #detail { height: 1fr; }
    """
    BINDINGS = [
        Binding("enter,w", "why", "why", tooltip="Explain the chosen block, step or change"),
        Binding("o", "outline", "outline", tooltip="Show the blocks alone, or their steps too"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._outline = False
        self._placed = False

    def subject_changed(self) -> None:
        self._placed = False
        super().subject_changed()

    async def load(self) -> None:
        name = self.agent
        self.head(self.name_text(name))
        day = await self.ask(ShowPlan(name)) if name else None
        if day is None or name != self.agent:
            return
        title = f"{self.frame.scene.clock.time(day.blocks[0].start if day.blocks else day.tick):%A}"
        self.list.show(lambda page: _write_day(page, day, self._outline), title)
        self.detail.show(lambda page: _write_aims(page, day), "Goals and changes", not self._placed)
        if not self._placed:
            self._placed = True
            begun = [block for block in day.blocks if block.start <= day.tick]
            keys = [(day.planned, block.start) for block in begun[-1:]]
            keys += [(deed.seq, deed.tick) for deed in day.deeds if deed.status == "now"]
            for key in keys:
                self.list.choose(key, centred=True)

    @property
    def _seq(self) -> int:
        chosen = (self.detail if self.focused is self.detail else self.list).chosen
        return int(chosen[0]) if isinstance(chosen, tuple) else 0

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._seq) if action == "why" else super().check_action(action, parameters)

    def action_why(self) -> None:
        self.open_view("why", seq=self._seq)

    def action_outline(self) -> None:
        self._outline = not self._outline
        self.agent_changed()


def _write_day(page: TextPage, day: Day, outline: bool) -> None:
    deeds = [] if outline else list(day.deeds)
    if not day.blocks:
        page.remark("No plan yet. The day is planned on waking.")
    for block in day.blocks:
        _write_deeds(page, deeds, block.start)
        _write_block(page, day, block)
        for number, hour in enumerate(block.hours if len(block.hours) > 1 else ()):
            start = block.start + page.clock.ticks(60 * number)
            if start >= block.end:  # the block was cut short after it was outlined
                break
            _write_deeds(page, deeds, start)
            page.row(
                page.say("│ ", "line"),
                page.quiet(f"{page.clock.hhmm(start)} "),
                page.say(hour, "sky"),
            )
    _write_deeds(page, deeds, None)


def _write_block(page: TextPage, day: Day, block: Block) -> None:
    now, over = block.start <= day.tick < block.end, block.end <= day.tick
    hue = "orange" if now else "grey" if over else "blue"
    hours = f"{page.clock.hhmm(block.start)}–{page.clock.hhmm(block.end)} "
    with page.item((day.planned, block.start)):
        what = page.say(block.what, hue if now or over else "text", bold=True)
        page.row(
            page.say(hours, hue),
            what,
            page.say(" ◀ now" * now, hue),
            right=[page.quiet(block.place)],
        )


def _write_deeds(page: TextPage, deeds: list[PlannedStep], until: int | None) -> None:
    """Write, and take off the list, those that start before `until`."""
    while deeds and (until is None or deeds[0].tick < until):
        deed = deeds.pop(0)
        mark, hue, ink = _MARKS[deed.status]
        with page.item((deed.seq, deed.tick) if deed.status != "ahead" else (0, deed.tick, 0)):
            page.row(
                page.say("│   ", "line"),
                page.say(f"{mark} ", hue),
                page.quiet(f"{page.clock.hhmm(deed.tick)} "),
                page.say(deed.doing, ink, bold=deed.status == "now"),
                page.say(f" {lasting(deed.minutes)}" * bool(deed.minutes), "grey"),
            )


def _write_aims(page: TextPage, day: Day) -> None:
    for goal in sorted(day.goals, key=lambda goal: goal.status != "open"):
        share = 1 if goal.status == "done" else min(1, goal.minutes / max(1, goal.effort))
        hue = {"open": "blue", "done": "green", "failed": "red", "dropped": "grey"}[goal.status]
        state = (
            f"{lasting(goal.minutes)} of {lasting(goal.effort)}"
            if goal.status == "open"
            else goal.status
        )
        lead = [*page.bar(share, 8, hue), page.say(f" {share:4.0%} ", hue)]
        page.text(goal.text, page.quiet(f" · {state}"), lead=lead)
    if not day.goals:
        page.remark("No goals.")
    if day.occasions:
        page.heading("Occasions")
    for occasion, stance in day.occasions:
        about = page.quiet(f" · {page.when(occasion.start)} · {occasion.place} · ")
        page.text(occasion.name, about, page.say(*_STANCES.get(stance, ("undecided", "yellow"))))
    page.heading("Changes of plan", counted(len(day.changes), "change") if day.changes else "")
    if not day.changes:
        page.remark("None today.")
    for number, change in enumerate(reversed(day.changes)):
        if number:
            page.gap()
        with page.item((change.seq,)):
            _write_change(page, change)


def _write_change(page: TextPage, change: Change) -> None:
    indent = " " * 6
    cause = change.trigger.text if change.trigger else ""
    page.text(cause or "Second thoughts.", lead=[page.quiet(f"{page.clock.hhmm(change.tick)} ")])
    if change.thought:
        page.text(terms.thought(page, change.thought), lead=[indent])
    if change.instead:
        page.text(", ".join(change.instead), lead=[indent, page.say("▶ ", "orange")])
    for sign, hue, blocks in (("- ", "red", change.dropped), ("+ ", "green", change.added)):
        if blocks:
            page.text(page.say(_listed(page, blocks), hue), lead=[indent, page.say(sign, hue)])


def _listed(page: TextPage, blocks: Sequence[Block]) -> str:
    return ", ".join(f"{page.clock.hhmm(block.start)} {block.what}" for block in blocks)
