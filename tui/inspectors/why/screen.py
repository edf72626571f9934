"""Why someone did or said something."""

from textual.binding import Binding

from agentlife.sim.protocol.why import DecisionEntry, Explanation, Why
from agentlife.tui.drawing.page import TextPage
from agentlife.tui.inspectors.base import InspectorScreen
from agentlife.tui.inspectors.why.pages import write_calls, write_reasons

_HUES = {"said": "pink", "planned": "blue", "reflected": "purple", "action_failed": "red"}


class WhyScreen(InspectorScreen):
    HEADING = "Why"
    HELP = (
        "The reasons for an action or a line, as they were recorded: which mind decided, the "
        "needs, the plan, the options and the memories recalled. Each memory's three scores run "
        "from 0 to 1. Tab 2 has a language model's exact prompt and reply."
    )
    PER_AGENT = True
    LIVE = False
    TABS = ("reasons", "prompt and reply")
    AUTO_FOCUS = "#detail"
    DEFAULT_CSS = """
    WhyScreen #list { width: 40; }
    """
    BINDINGS = [
        Binding(
            "left_square_bracket", "step(-1)", "earlier", key_display="[", tooltip="The one before"
        ),
        Binding(
            "right_square_bracket", "step(1)", "later", key_display="]", tooltip="The one after"
        ),
        Binding("enter", "open", "memory", tooltip="Open the chosen memory"),
        Binding(
            "y", "copy", "copy", tooltip="Copy the prompt and reply, if the terminal allows it"
        ),
    ]

    def __init__(self, seq: int = 0) -> None:
        super().__init__()
        self._seq = seq
        self._why: Explanation | None = None
        self._wanted = True

    def on_mount(self) -> None:
        if not self._seq and self.log_line:
            self._seq = self.log_line.seq

    def agent_changed(self) -> None:
        self._seq, self._wanted = 0, True
        self.reload()

    def subject_changed(self) -> None:
        self._show()
        self.action_enter()

    async def load(self) -> None:
        if self._wanted:
            self._wanted = False
            await self._explain(Why(self.agent, self._seq))

    async def load_detail(self) -> None:
        seq = self.list.chosen
        if self._why and isinstance(seq, int) and seq != self._why.entry.seq:
            await self._explain(Why(seq=seq))

    async def _explain(self, request: Why) -> None:
        was = self.list.chosen
        why = await self.ask(request) if request.agent or request.seq else None
        if why is None:
            self._why = None
            self.head(self.name_text(self.agent))
            self.list.show(lambda page: None, afresh=True)
            self.detail.show(lambda page: page.remark("Nothing has been decided yet."))
        elif self.list.chosen == was:
            self._why = why
            self.list.show(lambda page: self._write_list(page, why), why.agent)
            self.list.choose(why.entry.seq)
            self._show()

    def _show(self) -> None:
        if why := self._why:
            write = write_calls if self.tab else write_reasons
            time = f"{self.frame.scene.clock.time(why.entry.tick):%a %H:%M}"
            self.head(self.name_text(why.agent) if why.agent else "")
            title = " · ".join(filter(None, (time, why.place)))
            self.detail.show(lambda page: write(page, why), title, afresh=True)
            self.refresh_bindings()

    def _write_list(self, page: TextPage, why: Explanation) -> None:
        day = None
        for entry in why.around:
            time = page.clock.time(entry.tick)
            if day != (day := time.date()):
                page.heading(f"{time:%A} {time.day} {time:%B}")
            with page.item(entry.seq):
                words = page.say(_gist(entry, why.agent), _HUES.get(entry.kind, "text"))
                page.row(page.quiet(f"{time:%H:%M} "), words)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "copy":
            return bool(self.tab and self._why and self._why.reasons and self._why.reasons.calls)
        if action == "open":
            return self.focused is self.list or self.detail.chosen is not None
        return super().check_action(action, parameters)

    def action_step(self, step: int) -> None:
        seqs = [entry.seq for entry in self._why.around] if self._why else []
        if isinstance(self.list.chosen, int) and self.list.chosen in seqs:
            self.list.choose(seqs[max(0, min(len(seqs) - 1, seqs.index(self.list.chosen) + step))])
            self.reload_detail()

    def action_copy(self) -> None:
        calls = self._why.reasons.calls if self._why and self._why.reasons else ()
        self.app.copy_to_clipboard("\n\n".join(f"{c.prompt}\n\n[reply]\n{c.reply}" for c in calls))
        self.notify("Sent to the terminal's clipboard.")

    def action_open(self) -> None:
        if self.focused is self.list:
            self.action_enter()
        elif isinstance(self.detail.chosen, tuple):
            self.open_view("memories", memory=self.detail.chosen[1])


def _gist(entry: DecisionEntry, agent: str) -> str:
    """An entry without the name that every one of them starts with."""
    return entry.text.removeprefix(agent).lstrip(" :：").removeprefix("is ") or "sets out"
