"""The words and marks for minds, memories and speech, the same on every screen."""

from agentlife.sim.minds.registry import LLM, mind_info
from agentlife.sim.world.records import Memory, Spoken
from agentlife.tui.drawing.cell_grid import Span
from agentlife.tui.drawing.page import Line, TextPage

_MEMORY_TYPES = {
    "background": ("past", "wood"),
    "secret": ("secret", "red"),
    "observation": ("saw", "sky"),
    "action": ("did", "green"),
    "talk": ("talk", "pink"),
    "reading": ("read", "teal"),
    "plan": ("plan", "blue"),
    "reflection": ("insight", "purple"),
    "note": ("note", "yellow"),
    "inner_voice": ("voice", "orange"),
}
_SOURCES = {
    "seen": "seen first-hand",
    "did": "their own doing",
    "thought": "their own thought",
    "worldmap": "known from the start",
    "god": "from a god command",
    "said": "from a conversation",
}
_MIND_HUES = {"llm": "teal", "picked": "teal", "human": "orange", "fallback": "yellow"}
_TONES = {"warm": ("warmly", "green"), "cold": ("coldly", "sky"), "angry": ("angrily", "red")}
_CANDOURS = {
    "confide": ("in confidence", "purple"),
    "confess": ("confessing", "purple"),
    "withhold": ("holding back", "yellow"),
    "lie": ("lying", "red"),
}


def mind(page: TextPage, name: str, model: str = "") -> Span:
    label = model if model and name == LLM.id else mind_info(name).label
    return page.say(label, _MIND_HUES.get(name, "grey"))


def memory_type(page: TextPage, memory: Memory, width: int = 0) -> Span:
    word, hue = _MEMORY_TYPES.get(memory.type, (memory.type, "grey"))
    return page.say(word.ljust(width), hue)


def source(name: str) -> str:
    """Where a memory came from, for one of its `sources`; empty for another memory."""
    kind, _, address = name.partition(":")
    return f"read at {address}" if kind == "read" else _SOURCES.get(kind, "")


def recollection(page: TextPage, memory: Memory) -> Line:
    when = "" if "worldmap" in memory.sources else f"{page.when(memory.tick)} "
    return [page.quiet(when), memory_type(page, memory), page.say(f" {memory.text}")]


def manner(page: TextPage, line: Spoken) -> Line:
    """How a line was said, where that was not plainly and openly."""
    marks = filter(None, (_TONES.get(line.tone), _CANDOURS.get(line.candour)))
    return [span for word, hue in marks for span in (page.quiet(" · "), page.say(word, hue))]


def thought(page: TextPage, words: str) -> Span:
    return page.say(f"“{words}”", italic=True)
