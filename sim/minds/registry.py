"""The minds that a run can use, by id, and what each can do."""

from typing import NamedTuple


class MindInfo(NamedTuple):
    id: str  # journals store it with every answer
    label: str
    fluent: bool = False  # it understands free text, such as a whisper or a condition in words
    quick: bool = False  # it answers at once, and so needs no thread
    player: bool = False  # its answers are a person's moves, which a fork replays


_minds: dict[str, MindInfo] = {}


def register(info: MindInfo) -> MindInfo:
    _minds[info.id] = info
    return info


def mind_info(name: str) -> MindInfo:
    """A run may have been made with a mind that is not installed here."""
    return _minds.get(name) or MindInfo(name, f"the {name} mind")


BUILTIN = register(MindInfo("builtin", "the built-in mind", quick=True))
FALLBACK = register(MindInfo("fallback", "fallback: the built-in mind", quick=True))
LLM = register(MindInfo("llm", "the language model", fluent=True))
HUMAN = register(MindInfo("human", "a player", fluent=True, player=True))
