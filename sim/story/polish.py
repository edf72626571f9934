"""Having a model reword a recap, sentence by sentence, so that each keeps its events."""

import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from agentlife.sim.protocol.story import Passage, Recap
from agentlife.sim.story.templates import phrases
from agentlife.worldmaps.text import clean

_NUMBERED = re.compile(r"^\W*(\d+)[.)、．:：]\s*(.+)$", re.MULTILINE)
_FIXED = re.compile(r"\d+|“[^”]*”")


def polish(told: Recap, cast: Iterable[str], complete: Callable[[str, str], str]) -> Recap:
    """`complete(prompt, system)` asks the model, once for each passage."""
    names, words = list(cast), phrases(told.language)
    days = [*words.variants("weekdays"), *words.variants("months")]
    counts = [words.say(f"number.{number}") for number in range(2, 10)]
    negation = re.compile(words.say("polish.negation"), re.IGNORECASE)

    def facts(text: str) -> object:
        found = {word for word in (*days, *counts) if word in text}
        return found, sorted(_FIXED.findall(text)), bool(negation.search(text))

    def people(text: str) -> set[str]:
        return {name for name in names if name in text}

    def reword(passage: Passage) -> Passage:
        lines = (f"{n}. {sentence.text}" for n, sentence in enumerate(passage.sentences, 1))
        reply = dict(_NUMBERED.findall(complete("\n".join(lines), words.say("polish.system"))))
        sentences = []
        for number, old in enumerate(passage.sentences, 1):
            new = clean(reply.get(str(number), ""))
            faithful = facts(new) == facts(old.text) and people(new) == people(old.text)
            sized = len(old.text) // 2 <= len(new) <= 2 * len(old.text)
            sentences.append(replace(old, text=new) if faithful and sized else old)
        return replace(passage, sentences=tuple(sentences))

    return replace(told, passages=tuple(map(reword, told.passages)))
