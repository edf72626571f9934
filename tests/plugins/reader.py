"""An agent with scripted replies, who takes tool actions through all their rounds."""

from datetime import datetime

from agentlife.sim.engine.questions.types import ToolCall
from agentlife.sim.extend.manager import PluginManager
from agentlife.sim.memory.embeddings import open_embeddings
from agentlife.sim.memory.stream import Streams
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.events import Remembered, ToolUsed
from agentlife.sim.world.records import Memory, Post, ToolReply
from agentlife.worldmaps.model import Character


def plugin_manager(plugin, table=None, web=None, **more):
    """One plugin, able to reach this machine alone."""
    settings = {plugin: table or {}, "web": web or {}}
    return PluginManager(**{"settings": settings, "no_web": True, "only": (plugin,)} | more)


def states(manager):
    return {status.source: status.state for status in manager.statuses()}


class Reader:
    def __init__(self, manager, name="Noor", language="en", board=None):
        self.manager, self.name, self.language = manager, name, language
        self.streams = Streams(open_embeddings("lexical"))
        self.board = [] if board is None else board
        self.notes, self.remembered, self.activities = {}, [], 0

    def does(self, action, activity=None, args=None, **replies):
        """`replies` go by purpose: an index, a text, None to decline, or a function."""
        self.activities += 1
        self.consults, self.log, self.facts, self.failure = [], "", [], ""
        carry, consulted = {}, None
        for number in range(13):
            call = ToolCall(
                "?", action, activity or f"{self.name}:{self.activities}", self.name,
                Character(self.name), self.language, 0, 0, Clock(datetime(2026, 3, 2)), number,
                args or {}, carry, consulted, dict(self.notes), tuple(self.board),
            )  # fmt: skip
            result = self.manager.call(call, self.streams.view(self.name))
            self._take(action, result)
            if not result.consult:
                return self
            self.consults.append(result.consult)
            carry, consulted = result.carry, _answer(result.consult, replies)
        raise AssertionError("the tool never finished")

    def asked(self, purpose):
        return [consult for consult in self.consults if consult.purpose == purpose]

    def offered(self, purpose):
        return [offer.title for consult in self.asked(purpose) for offer in consult.offers]

    def learns(self, text, type="reading", **fields):
        self.remembered.append(text)
        memory = Memory(f"{self.name}#{len(self.remembered)}", type, text, 5, 0, **fields)
        self.streams.absorb(Remembered(memory, agent=self.name))

    def _take(self, action, result):
        self.log += result.log + "\n"
        self.failure = result.failure
        self.notes |= result.notes
        self.facts += [result.facts] if result.facts else []
        self.streams.absorb(ToolUsed(action, marks=result.marks, agent=self.name))
        for note in result.remember:
            self.learns(note.text, sources=note.sources, fact=note.fact)
        for new in result.posts:
            self.board.append(Post(len(self.board) + 1, self.name, new.text, 0, new.reply_to))


def _answer(consult, replies):
    usual = {"pick": 0, "digest": consult.text[:100], "write": None}[consult.kind]
    given = replies.get(consult.purpose, usual)
    given = given(consult) if callable(given) else given
    if consult.kind == "pick":
        return ToolReply(index=given)
    return ToolReply(text=given or "", importance=5)
