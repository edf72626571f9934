"""Putting questions to one person, or to everyone."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from agentlife.sim.protocol.errors import HostError
from agentlife.sim.protocol.frames import Frame
from agentlife.sim.protocol.interview import AskInterview, InterviewReply
from agentlife.sim.text.messages import load_messages
from agentlife.tui.drawing import terms
from agentlife.tui.drawing.page import TextPage
from agentlife.tui.drawing.text import pad, width_of
from agentlife.tui.screens.base import ViewScreen
from agentlife.tui.widgets.reader import Reader
from agentlife.worldmaps.errors import InputError

_AT_ONCE, _TURNS_KEPT_IN_MIND, _MEMORIES_SHOWN, _LONGEST_NAME = 4, 6, 5, 14


@dataclass
class _Turn:
    """Each person asked has a reply, the cause of there being none, or None while they think."""

    words: str
    tick: int
    replies: dict[str, InterviewReply | str | None] = field(default_factory=dict)


# Interviews last as long as the app does: one for the present of each run, and one a past tick.
_interviews: WeakKeyDictionary[object, dict[object, list[_Turn]]] = WeakKeyDictionary()


class InterviewScreen(ViewScreen):
    HEADING = "Interview"
    HELP = (
        "Ask one person or everyone, and follow up. They answer from their own memories, as they "
        "are at the tick you are viewing, and keep no memory of being asked. With a language "
        "model, each answer is a call that counts against the budget."
    )
    PER_AGENT = True
    AUTO_FOCUS = "Input"
    DEFAULT_CSS = """
    InterviewScreen Reader { height: 1fr; }
    InterviewScreen Input, InterviewScreen Input:focus { border: round $border; }
    """
    BINDINGS = [
        Binding("ctrl+g", "everyone", "one/all", tooltip="Ask everyone, or one person again"),
        Binding("ctrl+r", "recalled", "memories", tooltip="Show what each answer drew on"),
        Binding("ctrl+l", "clear", "clear", tooltip="Start the interview afresh"),
        Binding("up", "scroll(-1)", "scroll", key_display="up down", tooltip="Scroll"),
        Binding("down", "scroll(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("f1", "help", "help", tooltip="Help"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._everyone = self._recalled = False
        self._transcript = Reader("transcript")
        self._transcript.tails, self._transcript.can_focus = True, False
        self._line = Input()
        self._line.cursor_blink = self._line.select_on_focus = False
        self._mind = ""

    @property
    def _turns(self) -> list[_Turn]:
        status = self.frame.status
        moment = status.folder, self.frame.tick if status.past else None
        return _interviews.setdefault(self.app, {}).setdefault(moment, [])

    def compose_body(self) -> ComposeResult:
        yield self._transcript
        yield self._line

    def on_mount(self) -> None:
        self._show(afresh=True)

    def frame_changed(self, frame: Frame) -> None:
        if frame.status.mind != self._mind:
            self._show()

    def agent_changed(self) -> None:
        self._everyone = False
        self._show(afresh=True)

    def _show(self, afresh: bool = False) -> None:
        self._mind = self.frame.status.mind
        mind = "the built-in mind, no language model" if self._mind == "built-in" else self._mind
        who = self.text("everyone", bold=True) if self._everyone else self.name_text(self.agent)
        self.set_heading(who + self.text(f" · answered by {mind}", "muted"))
        self._line.placeholder = f"Ask {'everyone' if self._everyone else self.agent} something"
        self._transcript.show(self._write, afresh=afresh)

    def _write(self, page: TextPage) -> None:
        for turn in self._turns:
            asked = {n: r for n, r in turn.replies.items() if self._everyone or n == self.agent}
            if asked and (len(turn.replies) > 1 or not self._everyone):
                self._write_turn(page, turn, asked)
        if not page.lines:
            page.remark("Nobody remembers being interviewed, so ask what you like. For instance:")
            page.gap()
            for words in load_messages("agentlife.tui", self.frame.scene.language).variants(
                "questions"
            ):
                page.row(f"  {words}")

    def _write_turn(
        self, page: TextPage, turn: _Turn, asked: dict[str, InterviewReply | str | None]
    ) -> None:
        width = min(_LONGEST_NAME, max(3, *map(width_of, asked)))
        indent = " " * (width + 2)
        page.gap()
        you = page.say("You".ljust(width + 2), "blue", bold=True)
        page.text(
            page.say(turn.words, bold=True), page.quiet(f" {page.when(turn.tick)}"), lead=[you]
        )
        for name, reply in asked.items():
            lead = [page.name(name, pad(name, width)), page.say("  ")]
            if reply is None:
                page.text(page.say("thinking…", "muted", italic=True), lead=lead)
            elif isinstance(reply, str):
                page.text(page.say(f"No answer. {reply}", "red"), lead=lead)
            else:
                page.text(page.say(reply.words, "text" if reply.knows else "muted"), lead=lead)
                if len(asked) == 1 or reply.mind == "fallback":
                    why = page.say(
                        f" ({reply.fallback_reason})" * bool(reply.fallback_reason), "yellow"
                    )
                    page.text(
                        page.quiet("— "),
                        terms.mind(page, reply.mind, reply.model),
                        why,
                        lead=[indent],
                    )
                for memory in reply.memories[: _MEMORIES_SHOWN * self._recalled]:
                    words = terms.recollection(page, memory)
                    page.text(*words, lead=[indent, page.say("◦ ", "line")], most=2)
        replies = [reply for reply in asked.values() if isinstance(reply, InterviewReply)]
        if len(asked) > 1 and replies:
            minds = {terms.mind(page, reply.mind, reply.model): None for reply in replies}
            tally = f"— {sum(reply.knows for reply in replies)} of {len(replies)} knew"
            by = (span for mind in minds for span in (page.quiet(" · "), mind))
            page.text(page.quiet(tally), *by, lead=[indent])

    def on_input_submitted(self) -> None:
        names = list(self.frame.agents) if self._everyone else [self.agent] * bool(self.agent)
        if (words := self._line.value.strip()) and names:
            self._line.value = ""
            turn = _Turn(words, self.frame.tick, dict.fromkeys(names))
            earlier = list(self._turns)
            self._turns.append(turn)
            self._show(afresh=True)
            # The app's worker, so that answers that are paid for outlive this screen.
            self.app.run_worker(self._put(turn, earlier))

    async def _put(self, turn: _Turn, earlier: list[_Turn]) -> None:
        client, app, slots = self.app.client, self.app, asyncio.Semaphore(_AT_ONCE)
        assert client

        async def ask(name: str) -> None:
            said = [
                (t.words, r.words)
                for t in earlier
                if isinstance(r := t.replies.get(name), InterviewReply)
            ]
            try:
                async with slots:
                    question = AskInterview(name, turn.words, tuple(said[-_TURNS_KEPT_IN_MIND:]))
                    turn.replies[name] = await client.ask(question)
            except (InputError, HostError) as error:
                turn.replies[name] = str(error)
            for screen in app.screen_stack:
                if isinstance(screen, InterviewScreen) and screen.query("#heading"):
                    screen._show()

        await asyncio.gather(*map(ask, turn.replies))

    def action_everyone(self) -> None:
        self._everyone = not self._everyone
        self._show(afresh=True)

    def action_recalled(self) -> None:
        self._recalled = not self._recalled
        self._show()

    def action_clear(self) -> None:
        self._turns.clear()
        self._show(afresh=True)

    def action_scroll(self, step: int) -> None:
        self._transcript.action_move(step)

    def action_page(self, step: int) -> None:
        self._transcript.action_leap(step)
