"""Who told whom, and the names that people have made up."""

from collections.abc import Hashable, Sequence

from textual.binding import Binding

from agentlife.sim.protocol.trace import Hearing, ListTraceables, Realise, Trace, Traceables
from agentlife.sim.world.state import InventedName
from agentlife.tui.drawing.page import TextPage, counted
from agentlife.tui.inspectors.base import InspectorScreen
from agentlife.tui.inspectors.trace.pages import write_claim, write_rumour, write_talk, write_tree
from agentlife.tui.screens.dialog import Dialog

_A_PAGE = 60


class TraceScreen(InspectorScreen):
    HEADING = "Trace"
    HELP = (
        "How a claim, a piece of news or word of an occasion spread. Each person stands under the "
        "one who told them, with the words that they heard and what they made of them. "
        "To trace any other memory, press t on "
        "it in Memories. A rumour is a name that was spoken of and belongs to nobody."
    )
    TABS = ("furthest", "newest")
    DEFAULT_CSS = """
    TraceScreen #list { width: 40; }
    TraceScreen.narrow #list { height: 7; }
    """
    BINDINGS = [
        Binding(
            "enter", "open", "open", tooltip="Read the tree, or open the chosen person's memory"
        ),
        Binding("a", "again", "repeats", tooltip="Show or hide tellings to those who knew already"),
        Binding("R", "realise", "realise", tooltip="Make the chosen rumour a real resident"),
    ]

    def __init__(self, memory: str = "") -> None:
        super().__init__()
        self._memory = memory
        self._talk = Traceables(0, (), (), ())
        self._count = _A_PAGE
        self._again = False
        self._traced: Hashable = None
        self._hearings: Sequence[Hearing] = ()
        self.AUTO_FOCUS = "#detail" if memory else "#list"  # type: ignore[misc]

    async def load(self) -> None:
        if talk := await self.ask(ListTraceables(self._count, newest=bool(self.tab))):
            self._talk = talk
            self.head("who told whom")
            self.list.show(lambda page: write_talk(page, talk, self._memory))

    async def load_detail(self) -> None:
        chosen, talk = self.list.chosen, self._talk
        kind, name = chosen if isinstance(chosen, tuple) else ("", "")
        if talk.more and name == talk.stories[-1].memory:
            self._count += _A_PAGE
            self.reload()
        rumour, hearings = self._rumour, None
        if kind and not rumour:
            requests = {"occasion": Trace(occasion=name), "claim": Trace(claim=name)}
            hearings = await self.ask(requests.get(kind, Trace(name)))
        self._hearings = hearings or ()
        afresh, self._traced = chosen != self._traced, chosen
        word = next((w for w in talk.occasions if ("occasion", w.occasion.name) == chosen), None)

        claim = next((c for c in talk.claims if ("claim", c.id) == chosen), None)

        def write(page: TextPage) -> None:
            if claim:
                write_claim(page, claim)
            if rumour:
                write_rumour(page, rumour)
            elif hearings:
                write_tree(page, hearings, word, self._again)

        knew = len({hearing.name for hearing in self._hearings})
        title = f"reached {knew} of {counted(talk.people, 'person', 'people')}" if knew else ""
        self.detail.show(write, title, afresh)
        if afresh and kind == "chosen":
            self.detail.choose(name)

    @property
    def _rumour(self) -> InventedName | None:
        return next((r for r in self._talk.rumours if ("rumour", r.name) == self.list.chosen), None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "realise":
            return self._rumour is not None and not self.frame.status.past
        return not self._rumour if action == "again" else super().check_action(action, parameters)

    def action_open(self) -> None:
        if self.focused is self.detail and isinstance(self.detail.chosen, str):
            self.open_view("memories", memory=self.detail.chosen)
        else:
            self.action_enter()

    def action_again(self) -> None:
        self._again = not self._again
        self.reload_detail()

    def action_realise(self) -> None:
        def realised(line: str) -> None:
            self.notify(line, markup=False)
            self.reload()

        if rumour := self._rumour:
            lines = [f"{rumour.name} moves in, with what {rumour.first_by} said as a background."]
            answers = [("y", "realise", lambda: self.app.send(Realise(rumour.name), realised))]
            self.app.push_screen(Dialog(f"Make {rumour.name} real?", lines, answers, "cancel"))
