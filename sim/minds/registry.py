"""The minds that a run can use, by id, and what each can do."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple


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


def minds_named(model: str, own: Iterable[str]) -> str:
    """A run's model and the user's own minds, in a few words. Empty if it has neither."""
    return ", ".join(
        filter(None, [*(name and f"{name} mind" for name in dict.fromkeys(own)), model])
    )


def minds_in(setup: Mapping[str, Any], model: str) -> str:
    """The same, from the setup that a run has stored."""
    return minds_named(model, (mind["name"] for mind in setup.get("minds", {}).values()))


BUILTIN = register(MindInfo("builtin", "the built-in mind", quick=True))
FALLBACK = register(MindInfo("fallback", "fallback: the built-in mind", quick=True))
LLM = register(MindInfo("llm", "the language model", fluent=True))
PICKED = register(MindInfo("picked", "the built-in mind's words, picked by the model"))
HUMAN = register(MindInfo("human", "a player", fluent=True, player=True))

RESERVED = (*_minds, "built-in", "tool")  # a user's mind must not pass for one of these
