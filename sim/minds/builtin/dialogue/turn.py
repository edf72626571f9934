"""A line of talk as it is put together, and the conversation that it belongs to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from agentlife.sim.engine.questions.answers import Meeting, Note, Telling
from agentlife.sim.engine.questions.types import KnownClaim, Speak
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import gossip, views
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.world.records import Candour, SpeechAct, Tone


@dataclass(frozen=True, slots=True)
class Turn:
    """Part of a line. With an `intent` it waits for a reply, so nothing more is added to it."""

    words: str = ""
    intent: str = ""
    tone: Tone | None = None
    candour: Candour = "open"
    tells: tuple[Telling, ...] = ()
    occasion: str = ""
    thought: str = ""
    liking: int = 0  # how it moves the speaker's own liking of the listener
    note: Note | None = None
    leave: bool = False
    act: SpeechAct = "chat"
    claim: str = ""
    subject: str = ""
    meeting: Meeting | None = None


Topic = tuple[float, Callable[[], Turn]]  # how much it is worth saying, and how to say it


class TalkContext:
    """The speaker's side of a conversation. `other` is whoever the next line is for."""

    def __init__(self, ctx: MindContext, question: Speak) -> None:
        self.ctx, self.question = ctx, question
        self.lines = question.lines
        self.listeners = [seen.name for seen in question.others]
        last = self.lines[-1] if self.lines else None
        self.last = last if last and last.speaker != ctx.name else None
        spoke = self.last and self.last.speaker in self.listeners
        self.other = self.last.speaker if self.last and spoke else self.listeners[0]
        self.seen = question.others[self.listeners.index(self.other)]
        self.tie = ctx.tie(self.other)
        self.fondness = ctx.fondness(self.other)
        self.you = self.other if len(self.listeners) == 1 else ""
        self.intents = {line.intent.partition(":")[0] for line in self.lines}
        ctx.avoid(line.words for line in self.lines)
        if self.to_a_child and self.seen.child:
            ctx.manners = ("to_a_child", ctx.profile.manner)

    @cached_property
    def stock(self) -> gossip.Tellable:
        return gossip.Tellable(self.ctx, self.listeners, self.lines)

    @cached_property
    def held(self) -> list[KnownClaim]:
        return views.held(self.ctx)

    @cached_property
    def at_issue(self) -> KnownClaim | None:
        """The claim that the last line was about, if the speaker has a view of it."""
        names = (*self.last.origins, self.last.claim) if self.last else ()
        return next(filter(None, map(self.ctx.brief.claims.get, names)), None)

    @cached_property
    def just_heard(self) -> str:
        """The news in the last line, if it had any."""
        origins = self.last.origins if self.last and not self.last.occasion else ()
        fresh = reversed(self.ctx.lately[-8:]) if origins else ()
        return next((memory.fact for memory in fresh if memory.origin in origins), "")

    @property
    def trust(self) -> float:
        return (
            self.fondness
            + (self.tie.familiarity + self.tie.trust) / 5
            - 15 * self.ctx.profile.discreet
        )

    @property
    def to_a_child(self) -> bool:
        """Whether a grown-up is speaking in front of a child, and so keeps some things back."""
        return self.ctx.brief.doer == "adult" and any(seen.child for seen in self.question.others)

    @property
    def alone(self) -> bool:
        return len(self.listeners) == 1 and not self.question.bystanders

    def said_by_me(self, *intents: str) -> bool:
        mine = (line for line in self.lines if line.speaker == self.ctx.name)
        return any(line.intent.startswith(intents) for line in mine)

    def say(self, key: str, /, **fields: object) -> str:
        return self.ctx.say(key, name=familiar(self.other), **fields)
