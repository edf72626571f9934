"""Procedures: the graph of each, where it stands, and why it last moved."""

from collections.abc import Hashable, Sequence

from textual.binding import Binding

from agentlife.sim.protocol.procedures import ListProcedures, Standing
from agentlife.tui.inspectors.base import InspectorScreen
from agentlife.tui.inspectors.procedures.pages import write_graph, write_state

_NONE = (
    "This world has no procedures. A worldmap can hold graphs of states that direct its "
    "people: the bundled worlds debate and house have some."
)


class ProceduresScreen(InspectorScreen):
    HEADING = "Procedures"
    HELP = (
        "A procedure directs its cast through a graph of states. The path taken is green, and "
        "the cursor follows the current state until you move it. The god commands `start` and "
        "`end` run one at will."
    )
    DEFAULT_CSS = """
    ProceduresScreen #list { width: 46%; }
    ProceduresScreen.narrow #detail { height: 6; }
    ProceduresScreen.narrow.entered #detail { height: 1fr; }
    """
    BINDINGS = [
        Binding("tab", "next(1)", "procedure", tooltip="The next procedure", priority=True),
        Binding("shift+tab", "next(-1)", show=False, priority=True),
        Binding("enter,w", "why", "open", tooltip="Read the state, or explain the chosen move"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._standings: Sequence[Standing] = ()
        self._procedure = ""
        self._current: Hashable = None
        self._described: Hashable = None

    @property
    def _standing(self) -> Standing | None:
        """The one that the user chose, or else the one that matters most now."""

        def rank(standing: Standing) -> tuple[bool, bool, bool]:
            live = [course for course in standing.courses if course.live]
            own = any(self.agent in course.run.cast for course in live)
            return standing.procedure.name == self._procedure, own, bool(live)

        return max(self._standings, key=rank, default=None)

    async def load(self) -> None:
        self._standings = await self.ask(ListProcedures()) or ()
        standing = self._standing
        self.detail.display = standing is not None
        if standing is None:
            self.list.show(lambda page: page.remark(_NONE))
            return
        self._procedure = name = standing.procedure.name
        number = f"{self._standings.index(standing) + 1} of {len(self._standings)}"
        live = [course.run for course in standing.courses if course.live]
        status = (
            self.text("running", "green")
            if live
            else "ended"
            if standing.courses
            else "not started"
        )
        self.head(self.text(name, bold=True), status, number * (len(self._standings) > 1))
        following = self._current in (None, self.list.chosen)
        self.list.show(lambda page: write_graph(page, standing, self.list.room), "States")
        if live:
            self._current = next((run for run in live if self.agent in run.cast), live[0]).state
            if following:
                self.list.choose(self._current)

    async def load_detail(self) -> None:
        if standing := self._standing:
            state = str(self.list.chosen)
            afresh = self._described != (described := (self._procedure, state))
            self._described = described
            self.detail.show(lambda page: write_state(page, standing, state), afresh=afresh)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("next", "why"):
            return len(self._standings) > (action == "next")
        return super().check_action(action, parameters)

    def action_next(self, step: int) -> None:
        names = [standing.procedure.name for standing in self._standings]
        self._procedure, self._current = (
            names[(names.index(self._procedure) + step) % len(names)],
            None,
        )
        self.subject_changed()
        self.reload()

    def action_why(self) -> None:
        if self.focused is self.detail and isinstance(self.detail.chosen, int):
            self.open_view("why", seq=self.detail.chosen)
        else:
            self.action_enter()
