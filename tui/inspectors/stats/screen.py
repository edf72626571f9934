"""How a life was spent: of everyone or one person, alone or beside another person or run."""

import asyncio
import time

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from agentlife.sim.protocol.frames import Frame
from agentlife.sim.protocol.stats import ListOtherRuns, ReadStatistics, Statistics
from agentlife.tui.inspectors.stats.pages import PAGES, Pages
from agentlife.tui.screens.base import ViewScreen

_REFRESH_SECONDS = 2.0
_RESTS = 10  # between refreshes, as a multiple of the time that the last one took
_MARGINS = 3


class StatsScreen(ViewScreen):
    HEADING = "Statistics"
    HELP = (
        "How time was spent, up to the moment you are viewing. Set any two people or runs side by "
        "side with c. `agentlife-tui stats RUN` gives the same as JSON, CSV or an HTML report."
    )
    PER_AGENT = True
    DEFAULT_CSS = """
    StatsScreen #top { height: auto; padding: 0 1; text-wrap: nowrap; }
    StatsScreen VerticalScroll { height: 1fr; scrollbar-size-vertical: 1; }
    StatsScreen #page { padding-left: 1; text-wrap: nowrap; text-overflow: clip; }
    StatsScreen OptionList, StatsScreen OptionList:focus {
        height: auto; max-height: 12; border: round $border; display: none;
    }
    """
    BINDINGS = [
        Binding(
            "right,l", "turn(1)", "page", key_display="←→", tooltip="Turn the page (also 1 to 7)",
            priority=True,
        ),
        Binding("left,h", "turn(-1)", show=False, priority=True),
        *(Binding(str(n + 1), f"page({n})", show=False) for n in range(len(PAGES))),
        Binding("a", "everyone", "all/one", tooltip="Everyone, or the selected person"),
        Binding("c", "compare", "compare", tooltip="Set another person or run beside this"),
        Binding("j", "scroll(1)", show=False),
        Binding("k", "scroll(-1)", show=False),
    ]  # fmt: skip

    def __init__(self) -> None:
        super().__init__()
        self._page = 0
        self._everyone = True
        self._beside: ReadStatistics | None = None
        self._offered: list[ReadStatistics | None] = []
        self._sides: list[Statistics] = []
        self._stale = asyncio.Event()

    def compose_body(self) -> ComposeResult:
        yield Static(id="top")
        with VerticalScroll():
            yield Static(self.text("Counting…", "muted"), id="page")
        yield OptionList()

    def on_mount(self) -> None:
        self.query_one(VerticalScroll).focus()
        self._restart()

    def on_resize(self) -> None:
        self._draw()

    def frame_changed(self, frame: Frame) -> None:
        if self._sides and frame.tick != self._sides[0].tick:
            self._stale.set()

    def agent_changed(self) -> None:
        self._everyone = False
        self._restart()

    def action_select(self, step: int) -> None:
        if self._everyone:
            self.agent_changed()
        else:
            super().action_select(step)

    def action_everyone(self) -> None:
        self._everyone = not self._everyone
        self._restart()

    def action_turn(self, step: int) -> None:
        self.action_page((self._page + step) % len(PAGES))

    def action_page(self, page: int) -> None:
        self._page = page
        self._draw()
        self.query_one(VerticalScroll).scroll_home(animate=False)

    def action_scroll(self, step: int) -> None:
        if (choices := self.query_one(OptionList)).display:
            (choices.action_cursor_down if step > 0 else choices.action_cursor_up)()
        else:
            self.query_one(VerticalScroll).scroll_relative(y=step, animate=False)

    def action_compare(self) -> None:
        self.run_worker(self._offer())

    def action_back(self) -> None:
        if self.query_one(OptionList).display:
            self._close_choices()
        else:
            super().action_back()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._beside = self._offered[event.option_index]
        if self._beside and not self._beside.run:
            self._everyone = False
        self._close_choices()
        self._restart()

    async def _offer(self) -> None:
        runs = await self.ask(ListOtherRuns()) or ()
        offers: dict[ReadStatistics | None, Text] = {None: self.text("nothing")}
        for name in self.frame.agents:
            if name != self.agent:
                offers[ReadStatistics(name)] = self.name_text(name)
        for run in runs:
            offers[ReadStatistics(run=run)] = self.text("run ", "muted") + self.text(run)
        if len(offers) == 1:
            self.app.complain("There is no other person or run to compare with.")
            return
        self._offered = list(offers)
        choices = self.query_one(OptionList)
        choices.set_options(offers.values())
        choices.border_title, choices.display, choices.highlighted = "Compare with", True, 1
        choices.focus()

    def _close_choices(self) -> None:
        self.query_one(OptionList).display = False
        self.query_one(VerticalScroll).focus()

    def _restart(self) -> None:
        self.run_worker(self._follow(), group="follow", exclusive=True)

    async def _follow(self) -> None:
        agent = "" if self._everyone else self.agent
        other_run = await self._other_run(agent)
        while True:
            self._stale.clear()
            began, requests = time.monotonic(), [ReadStatistics(agent)]
            if self._beside and not self._beside.run:
                requests.append(self._beside)
            sides = [side for request in requests if (side := await self.ask(request))]
            if len(sides) < len(requests):
                return
            self._sides = sides + other_run
            self._draw()
            await asyncio.sleep(max(_REFRESH_SECONDS, _RESTS * (time.monotonic() - began)))
            await self._stale.wait()

    async def _other_run(self, agent: str) -> list[Statistics]:
        """The same person in the other run if they live there too, or else everyone."""
        if not (self._beside and self._beside.run and (whole := await self.ask(self._beside))):
            return []
        if any(life.name == agent for life in whole.agents):
            return [await self.ask(ReadStatistics(agent, self._beside.run)) or whole]
        return [whole]

    def _draw(self) -> None:
        if not self._sides:
            return
        own = self._sides[0]
        self.set_heading(self.name_text(own.only[0]) if own.only else "everyone")
        pages = Pages(
            self._sides,
            self.palette,
            self.size.width - _MARGINS,
            self.size.height - 5 - len(self._sides),
        )
        tabs = Text()
        for number, name in enumerate(PAGES):
            chosen = number == self._page
            label = f"[{number + 1} {name}]" if chosen else f" {number + 1} {name} "
            tabs += self.text(label, "orange" if chosen else "muted", bold=chosen)
        page = pages.page(PAGES[self._page])
        if self._page == 0 and 1 < len(page) < self.size.height // 2:
            page += [Text(), *pages.page("Time")]
        parts = {"#top": [tabs, *pages.heading(), Text()], "#page": page}
        for where, lines in parts.items():
            self.query_one(where, Static).update(Content.from_rich_text(Text("\n").join(lines)))
