"""Which memories a newer fact has superseded."""

import re

from agentlife.sim.engine.questions.types import Brief
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.words import terms
from agentlife.sim.world.records import Memory

_OF_A_THING = ("object:", "stock:")


class Outdated:
    """`out_of_use` is a pattern for the words that say that a thing is broken or gone."""

    def __init__(self, brief: Brief, memories: Memories, out_of_use: str) -> None:
        self._brief, self._out_of_use = brief, re.compile(out_of_use, re.IGNORECASE)
        self._newest = {_about(m): m for m in memories.of_type("observation") if _about(m)}
        troubled = {f"object:{trouble.object}" for trouble in brief.troubles}
        words = load_messages("agentlife.sim.engine", brief.language)
        frame = " ".join(words.say(f"object.{k}", thing="", place="") for k in ("ok", "replaced"))
        # Each sight of a thing in order, with the words that name the thing.
        self._in_order = [
            (memory, terms(memory.text) - terms(frame) - terms(memory.place))
            for topic, memory in self._newest.items()
            if topic.startswith("object:") and topic not in troubled
        ]

    def __contains__(self, memory: Memory) -> bool:
        sort, _, action = memory.topic.partition(":")
        if sort == "need":  # the prompt has the need as it is now
            return True
        if sort == "tie" and (tie := self._brief.ties.get(next(iter(memory.people), ""))):
            return not memory.text.endswith(tie.view)
        habit = self._brief.habits.get(action) if action != "attempt" else None
        if sort == "failed" and habit and habit.last > memory.tick:
            return True
        if (newest := self._newest.get(_about(memory))) and newest.id != memory.id:
            return newest.tick >= memory.tick
        # What was said or kept secret stays, and is shown with its correction.
        lasting = memory.secret or (memory.type == "talk" and not memory.origin)
        return not lasting and any(new.tick > memory.tick for new in self.corrections(memory.text))

    def corrections(self, text: str) -> list[Memory]:
        """The sights that show a thing in order, which this text says is out of use."""
        if not (self._in_order and self._out_of_use.search(text)):
            return []
        said = [terms(part) for part in sentences(text) if self._out_of_use.search(part)]
        return [memory for memory, name in self._in_order if any(name & part for part in said)]

    def left_of(self, text: str) -> str:
        """The text without its sentences that no longer hold."""
        if not self.corrections(text):
            return text
        return " ".join(part for part in sentences(text) if not self.corrections(part))


def _about(memory: Memory) -> str:
    """The thing or person whose state a memory records, which a later sight replaces."""
    if memory.topic.startswith("saw:") and memory.people:
        return f"saw:{memory.people[0]}"
    return memory.topic if memory.topic.startswith(_OF_A_THING) else ""
