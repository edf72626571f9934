"""Conversations, live and past."""

from collections.abc import Sequence

from textual.binding import Binding

from agentlife.sim.protocol.conversations import (
    ListConversations,
    Listing,
    Summary,
    Transcript,
    Utterance,
)
from agentlife.tui.drawing import terms
from agentlife.tui.drawing.page import TextPage, counted
from agentlife.tui.inspectors.base import InspectorScreen

_A_PAGE = 100


class ConversationsScreen(InspectorScreen):
    HEADING = "Conversations"
    HELP = (
        "Every conversation, live ones first. You see more than the listeners did: what the "
        "speaker thought, and whether they lied or held something back. Tab 2 keeps to those "
        "that the selected person took part in or overheard."
    )
    PER_AGENT = True
    TABS = ("everyone's", "one person's")
    DEFAULT_CSS = """
    ConversationsScreen #list { width: 42; }
    ConversationsScreen.narrow #list { height: 6; }
    """
    BINDINGS = [
        Binding(
            "enter,w", "why", "why", tooltip="Read the conversation, or explain the chosen line"
        ),
        Binding("t,T", "trace", "trace", tooltip="Trace the news in the chosen line"),
        Binding("i", "thoughts", "thoughts", tooltip="Hide or show what the speakers thought"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._count = _A_PAGE
        self._listing = Listing((), 0)
        self._shown: Summary | None = None
        self._lines: Sequence[Utterance] = ()
        self._thoughts = True
        self._opened = False

    def agent_changed(self) -> None:
        self.tab = 1
        super().agent_changed()

    async def load(self) -> None:
        name = self.agent if self.tab else ""
        self.head(self.name_text(name) if name else "all")
        listing = await self.ask(ListConversations(name, self._count))
        if listing is None:
            return
        self._listing = listing
        title = counted(listing.total, "conversation")
        self.list.show(lambda page: self._write_list(page, listing), title)
        if not self._opened:
            self._opened = True
            self._start_at_the_selected()

    def _start_at_the_selected(self) -> None:
        """Open on the log's chosen line, or else on the talk that the selected person is in."""
        line = self.log_line
        for talk in self._listing.conversations:
            logged = line and line.kind == "said" and talk.seq < line.seq <= talk.last
            if self.agent in talk.members and (logged or (talk.live and not line)):
                self.list.choose(talk.seq)
                return

    async def load_detail(self) -> None:
        talks = self._listing.conversations
        talk = next((talk for talk in talks if talk.seq == self.list.chosen), None)
        if talk is None:
            self._shown = None
            self.detail.show(lambda page: None, afresh=True)
            return
        if talk is talks[-1] and len(talks) < self._listing.total:
            self._count += _A_PAGE
            self.reload()
        if talk != self._shown:
            self._lines = await self.ask(Transcript(talk.seq)) or ()
            afresh, self._shown = not self._shown or self._shown.seq != talk.seq, talk
            self.detail.tails = talk.live or (self.detail.tails and not afresh)
            self._show_transcript(afresh)

    def _show_transcript(self, afresh: bool = False) -> None:
        if talk := self._shown:
            lines, time = self._lines, self.frame.scene.clock.time(talk.started)
            title = " · ".join(filter(None, (f"{time:%a %H:%M}", talk.place, talk.procedure)))
            self.detail.show(
                lambda page: _write_talk(page, talk, lines, self._thoughts), title, afresh
            )

    def _write_list(self, page: TextPage, listing: Listing) -> None:
        if not listing.conversations:
            page.remark("Nobody has talked yet." if not self.tab else "None yet.")
        roomy = not self.has_class("narrow")
        for talk in listing.conversations:
            start = (
                page.say("● live", "green", bold=True)
                if talk.live
                else page.quiet(page.when(talk.started))
            )
            mood = (
                page.say("quarrel", "red")
                if talk.quarrel
                else page.say("secret" * talk.hushed, "purple")
            )
            who = (
                [page.say(talk.procedure, "blue", bold=True)]
                if talk.procedure
                else page.names(talk.members)
            )
            opening = page.quiet(f"  {talk.opening}")
            with page.item(talk.seq):
                page.row(start, " ", *who, *[opening] * (not roomy), right=[mood] * bool(mood[0]))
                if roomy:
                    page.row(opening)

    @property
    def _line(self) -> Utterance | None:
        chosen = self.detail.chosen if self.focused is self.detail else None
        return next((line for line in self._lines if line.seq == chosen), None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "trace":
            return bool(self._line and self._line.memories)
        return super().check_action(action, parameters)

    def action_enter(self) -> None:
        super().action_enter()
        if self._lines and self.detail.chosen is None and not self.detail.tails:
            self.detail.choose(self._lines[0].seq)

    def action_why(self) -> None:
        if self._line:
            self.open_view("why", seq=self._line.seq)
        else:
            self.action_enter()

    def action_trace(self) -> None:
        if self._line:
            self.open_view("trace", memory=self._line.memories[0])

    def action_thoughts(self) -> None:
        self._thoughts = not self._thoughts
        self._show_transcript()


def _write_talk(page: TextPage, talk: Summary, lines: Sequence[Utterance], thoughts: bool) -> None:
    rule = [page.say("  ")]
    for index, said in enumerate(lines):
        page.gap()
        notes = terms.manner(page, said.line)
        if said.memories:
            notes += [page.quiet(" · "), page.say("passes on news", "teal")]
        by = [terms.mind(page, said.mind), page.say(" ")] * (
            not index or said.mind != lines[index - 1].mind
        )
        with page.item(said.seq):
            page.row(
                page.name(said.line.speaker),
                *notes,
                right=[*by, page.quiet(page.clock.hhmm(said.tick))],
            )
            page.text(said.line.words, lead=rule)
            if thoughts and said.thought:
                page.text(page.say(f"thinks: {said.thought}", "muted", italic=True), lead=rule)
            if said.overheard and (not index or said.overheard != lines[index - 1].overheard):
                page.text(page.quiet("overheard by "), *page.names(said.overheard), lead=rule)
            elif index and lines[index - 1].overheard and not said.overheard:
                page.text(page.quiet("nobody overhears"), lead=rule)
    if talk.live:
        page.gap()
        page.row(page.say("● still talking", "green"))
