from dataclasses import dataclass, field
from typing import NamedTuple

from agentlife.sim.history.indexes import Index
from agentlife.sim.protocol.conversations import (
    ListConversations,
    Listing,
    Summary,
    Transcript,
    Utterance,
)
from agentlife.sim.service.context import Context
from agentlife.sim.world import events as e


class _Line(NamedTuple):
    seq: int
    tick: int
    angry: bool
    hushed: bool


@dataclass(slots=True)
class _Talk:
    seq: int
    opened: e.ConversationChanged
    opening: str = ""
    ended: int | None = None
    members: dict[str, int] = field(default_factory=dict)  # each with the tick it first heard
    bystanders: dict[str, int] = field(default_factory=dict)
    lines: list[_Line] = field(default_factory=list)

    def live(self, tick: int) -> bool:
        return self.ended is None or self.ended > tick

    def heard_by(self, name: str, tick: int) -> bool:
        return self.members.get(name, self.bystanders.get(name, tick + 1)) <= tick

    def summary(self, tick: int) -> Summary:
        lines = [line for line in self.lines if line.tick <= tick]
        return Summary(
            self.seq,
            lines[0].tick,
            self.opened.place,
            tuple(name for name, since in self.members.items() if since <= tick),
            len(lines),
            lines[-1].seq,
            self.opening,
            self.live(tick),
            self.opened.procedure,
            any(line.angry for line in lines),
            any(line.hushed for line in lines),
        )


class _Talks(Index):
    KINDS = (e.ConversationChanged, e.Said)

    def __init__(self) -> None:
        super().__init__()
        self.spoken: dict[int, _Talk] = {}  # those in which anything was said
        self._open: dict[str, _Talk] = {}

    def absorb(self, seq: int, event: e.Event) -> None:
        if isinstance(event, e.ConversationChanged):
            talk = self._open.setdefault(event.id, _Talk(seq, event))
            if not event.members:
                self._open.pop(event.id).ended = event.tick
        elif isinstance(event, e.Said):
            talk, line = self._open[event.conversation], event.line
            self.spoken[talk.seq] = talk
            talk.opening = talk.opening or line.words
            hushed = line.candour in ("confide", "confess")
            talk.lines.append(_Line(seq, event.tick, line.tone == "angry", hushed))
            for name in (event.agent, *event.to):
                talk.members.setdefault(name, event.tick)
            for name in event.overheard:
                talk.bystanders.setdefault(name, event.tick)


def list_conversations(context: Context, request: ListConversations) -> Listing:
    tick = context.tick
    with _Talks.of(context.run.journal) as index:
        talks = [
            talk
            for talk in reversed(index.spoken.values())
            if talk.lines[0].tick <= tick
            and (not request.agent or talk.heard_by(request.agent, tick))
        ]
        talks.sort(key=lambda talk: not talk.live(tick))
        return Listing(tuple(talk.summary(tick) for talk in talks[: request.count]), len(talks))


def transcript(context: Context, request: Transcript) -> tuple[Utterance, ...]:
    journal, tick = context.run.journal, context.tick
    with _Talks.of(journal) as index:
        talk = index.spoken.get(request.seq)
        lines = {line.seq: line.tick for line in talk.lines if line.tick <= tick} if talk else {}
    if not lines:
        return ()
    thoughts: dict[str, str] = {}
    found = []
    for seq, event in journal.events(request.seq, max(lines.values()), (e.Said, e.Thought)):
        if isinstance(event, e.Thought):
            thoughts[event.question] = event.thought
        elif isinstance(event, e.Said) and seq in lines:
            thought = thoughts.get(event.question, "")
            found.append(
                Utterance(
                    seq,
                    event.tick,
                    event.line,
                    event.to,
                    event.overheard,
                    event.mind,
                    thought,
                    event.about,
                )
            )
    return tuple(found)
