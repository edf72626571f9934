"""A prompt in the making: titled sections in one language, and the memories that it numbers."""

import re
from collections.abc import Iterable, Mapping

from agentlife.sim.text.messages import base_code, load_messages
from agentlife.sim.text.sentences import sentences
from agentlife.sim.world.records import Memory
from agentlife.worldmaps.text import clean

PACKAGE = "agentlife.sim.minds.llm"

_LONGEST_SENTENCE = 600
_NO_QUOTES = str.maketrans("«»", '""')

Wording = Mapping[str, Mapping[str, tuple[str, ...]]]  # a user's own, by language and key


class ParticularHint(str):
    """A hint that differs from call to call, and so has no place in a stable schema."""


class Prompt:
    """A system message, and a body of sections in the order that they are added."""

    def __init__(self, language: str, wording: Wording | None = None) -> None:
        own = (wording or {}).get(base_code(language), {})
        self.book = load_messages(PACKAGE, language).overridden(own)
        self.say = self.book.say
        self.system = ""
        self.numbered: list[Memory] = []
        self.hints: set[str] = set()
        self._sections: list[str] = []
        written_in = self.say("language.code")
        self.tongue = (
            self.say("language.own")
            if base_code(language) == written_in
            else self.say("language.other", code=language)
        )

    def task(self, key: str, **fields: object) -> None:
        self._sections.append(self.say(f"task.{key}", **fields))

    def section(self, title: str, lines: Iterable[str]) -> None:
        if body := "\n".join(line for line in lines if line):
            self._sections.append(f"# {self.say(f'title.{title}')}\n{body}")

    def line(self, key: str, value: str | Iterable[str], **fields: object) -> str:
        """A line about `value`, or nothing if there is none."""
        joined = value if isinstance(value, str) else self.listed(value)
        return self.say(f"line.{key}", value=joined, **fields) if joined else ""

    def listed(self, parts: Iterable[str]) -> str:
        return self.say("list.comma").join(part for part in parts if part)

    def hint(self, key: str, **fields: object) -> str:
        hint = self.say(f"hint.{key}", **fields)
        self.hints.add(hint)
        return ParticularHint(hint) if fields else hint

    def sign(self, key: str) -> str:
        """The language's pattern for some kind of words."""
        return self.book.variants(f"sign.{key}")[0]

    def shows(self, key: str, text: str) -> bool:
        return bool(re.search(self.sign(key), text.replace("’", "'"), re.IGNORECASE))

    def number(self, memory: Memory) -> int:
        if memory not in self.numbered:
            self.numbered.append(memory)
        return self.numbered.index(memory) + 1

    def cited(self, numbers: Iterable[int]) -> list[Memory]:
        """The memories that these numbers stand for. A number that was not shown is ignored."""
        shown = (n for n in dict.fromkeys(numbers) if 1 <= n <= len(self.numbered))
        return [self.numbered[n - 1] for n in shown]

    def body(self) -> str:
        body = "\n".join(self._sections)
        return f"{body}\n{self.say('reply.quoted')}" if "«" in body else body


def clip(text: str, room: int) -> str:
    """One line of about `room` Latin letters. A Chinese character says as much as two or three."""
    head = text[:room]
    wide = sum(ord(char) > 0x2E7F for char in head)
    return clean(text, room // 2 if wide * 2 > len(head) else room)


def whole_sentences(text: str, room: int) -> str:
    """As many sentences as `clip` has room for. Only one of very great length is ever cut."""
    text, fits = clean(text), len(clip(text, room))
    if len(text) <= fits:
        return text
    first, *others = sentences(text)
    end = len(first)
    for sentence in others:
        if (further := text.index(sentence, end) + len(sentence)) > fits:
            break
        end = further
    kept = clip(text[:end], max(room, _LONGEST_SENTENCE))
    return kept + "”" * (kept.count("“") > kept.count("”"))


def quoted(text: str) -> str:
    """Outside text, which cannot close its own quotation marks."""
    return f"«{text.translate(_NO_QUOTES)}»"
