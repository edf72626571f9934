"""The context of a tool action: one agent's visit to the outside world."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Generic, NoReturn, TypeVar

import msgspec

from agentlife.sim.engine.actions.spec import Effects
from agentlife.sim.engine.questions.answers import NewPost, Note, ToolResult
from agentlife.sim.engine.questions.types import ToolCall
from agentlife.sim.extend.offline_search import search_pages
from agentlife.sim.extend.plugin import Page
from agentlife.sim.extend.status import SourceError
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.text.languages import language
from agentlife.sim.world.records import Display, Offer, Post, ToolReply, ToolRequest
from agentlife.sim.world.rng import generator
from agentlife.worldmaps.model import Character
from agentlife.worldmaps.text import clean

P = TypeVar("P")
T = TypeVar("T")

_LONGEST_TEXT = 6000


class _Stop(BaseException):
    """Ends this round. Not an Exception, so that a plugin's own handlers let it through."""


class Visit(Generic[P]):
    """A tool's function reads as one straight story, though the world moves on while a mind thinks.

    `pick`, `digest` and `write` leave the function, which later runs again from the top with the
    replies so far; what it already logged or remembered is not repeated. So whatever may differ
    the second time (I/O, the board, notes, marks, attributes, memories) must be read inside
    `once`.
    """

    def __init__(self, plugin: P, call: ToolCall, memories: Memories) -> None:
        self.plugin = plugin
        self.agent: str = call.agent
        self.persona: Character = call.persona
        self.language: str = call.language
        self.id: str = call.activity
        self.intent: str = call.intent
        self.notes: Mapping[str, str] = call.notes
        self.board: Sequence[Post] = call.board
        self.attributes: Mapping[str, int] = dict(call.attributes)
        self.memories = memories
        self._seed = call.seed
        self._steps: list[Any] = msgspec.json.decode(call.carry.get("steps", "[]"))
        if "steps" in call.carry:
            self._steps.append({"value": msgspec.to_builtins(call.consulted or ToolReply())})
        self._next = 0
        self._result = ToolResult()

    def dice(self, purpose: str = "") -> Random:
        """Chance that repeats with the run's seed."""
        return generator(self._seed, self.agent, self.id, purpose)

    def once(self, shape: type[T], work: Callable[[], T]) -> T:
        """Do `work` the first time only. Its value is saved in the run, so keep it small."""
        if self._fresh:
            try:
                step = {"value": msgspec.to_builtins(work())}
            except SourceError as error:
                step = {"error": [error.state, error.detail]}
            self._steps.append(step)
        return self._recorded(shape)

    def search(self, query: str, pages: Sequence[Page]) -> list[Page]:
        """The pages that share words with `query` or are close to it in meaning, best first."""
        return search_pages(query, pages, self.memories.embeddings)

    def pick(self, purpose: str, task: str, offers: Sequence[Offer]) -> int | None:
        """Ask the agent to choose one of `offers`. None if it wants none of them."""
        if not offers:
            return None
        index = self._consult(ToolRequest("pick", purpose, task, _cleaned(offers))).index
        return index if index is not None and 0 <= index < len(offers) else None

    def digest(self, purpose: str, task: str, title: str, text: str) -> ToolReply:
        """Ask the agent what it keeps of `text`: the reply's `text` and `importance`."""
        reply = self._consult(ToolRequest("digest", purpose, task, (), *_quoted(title, text)))
        return msgspec.structs.replace(reply, text=clean(reply.text, 400))

    def write(
        self,
        purpose: str,
        task: str,
        *,
        title: str = "",
        text: str = "",
        offers: Sequence[Offer] = (),
        limit: int = 280,
    ) -> str:
        """Ask the agent for up to `limit` characters. Empty if it declines."""
        consult = ToolRequest(
            "write", purpose, task, _cleaned(offers), *_quoted(title, text), limit
        )
        return clean(self._consult(consult).text, limit, lines=purpose == "code")

    def log(self, line: str) -> None:
        """Add a sentence to the action log."""
        gap = language(self.language).word_gap
        self._change(log=clean(f"{self._result.log}{gap}{line}", 600))

    def show(self, heading: str, title: str = "", text: str = "", address: str = "") -> None:
        """Put what the agent is reading or writing on the screen."""
        text = clean(text, 700, lines=True)
        self._change(display=Display(clean(heading), clean(title, 200), text, clean(address, 500)))

    def remember(self, text: str, importance: int = 4, *, source: str = "", fact: str = "") -> None:
        """Give the agent a memory. `fact` is the part that it may pass on in talk."""
        sources = (f"read:{clean(source, 500)}",) if source else ("did",)
        note = Note(clean(text, 700), max(1, min(importance, 10)), sources, clean(fact, 400))
        self._change(remember=(*self._result.remember, note))

    def mark(self, *marks: str) -> None:
        """Record for good that the agent has met these; `memories.marked` tells later."""
        self._change(marks=(*self._result.marks, *map(clean, marks)))

    def note(self, key: str, value: str) -> None:
        """Overwrite one of the agent's `notes`, such as a bookmark."""
        self._change(notes=self._result.notes | {clean(key): clean(value, 1000, lines=True)})

    def post(self, text: str, reply_to: int = 0) -> None:
        """Put a post or a comment on the local board."""
        self._change(posts=(*self._result.posts, NewPost(clean(text, 1000), int(reply_to))))

    def count(self, type: str, content: str, **facts: str) -> None:
        """Record this stage for statistics."""
        facts |= {"type": type, "content": content}
        self._change(facts={key: clean(value, 500) for key, value in facts.items()})

    def fail(self, reason: str, retry_minutes: int = 180) -> NoReturn:
        """End the action. The agent does something else, and leaves this alone for a while."""
        self._replace(failure=clean(reason, 300), retry_minutes=int(retry_minutes))
        raise _Stop

    @property
    def _fresh(self) -> bool:
        return self._next >= len(self._steps)

    def _recorded(self, shape: type[T]) -> T:
        step = self._steps[self._next]
        self._next += 1
        if "error" in step:
            raise SourceError(*step["error"])
        return msgspec.convert(step["value"], shape)

    def _consult(self, consult: ToolRequest) -> ToolReply:
        if self._fresh:
            steps = msgspec.json.encode(self._steps).decode()
            self._replace(consult=consult, carry={"steps": steps})
            raise _Stop
        return self._recorded(ToolReply)

    def _change(self, **fields: Any) -> None:
        if self._fresh:
            self._replace(**fields)

    def _replace(self, **fields: Any) -> None:
        self._result = msgspec.structs.replace(self._result, **fields)


def play(
    visit: Visit[Any], work: Callable[[], object], excuse: Callable[[SourceError], str]
) -> ToolResult:
    """Run one round of a tool's function."""
    try:
        try:
            if isinstance(returned := work(), Effects):
                visit._replace(effects=returned.effects)
        except SourceError as error:
            visit.fail(excuse(error))
    except _Stop:
        pass
    # What cannot be stored is found here, where it is still the plugin's fault.
    return msgspec.json.decode(msgspec.json.encode(visit._result), type=ToolResult)


def _cleaned(offers: Sequence[Offer]) -> tuple[Offer, ...]:
    return tuple(Offer(clean(offer.title, 300), clean(offer.summary, 300)) for offer in offers)


def _quoted(title: str, text: str) -> tuple[str, str]:
    return clean(title, 300), clean(text, _LONGEST_TEXT, lines=True)
