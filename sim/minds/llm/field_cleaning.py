"""What a model leaves inside a valid field: stop tokens, a preamble, other speakers' lines."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from agentlife.sim.minds.llm.json_extraction import Unusable, without_thinking

_TEMPLATE_TOKEN = re.compile(
    r"<[|｜][^<>\n]{1,40}(?:>|$)|</s>|<(?:end|start)_of_turn>|<eos>|\[/?INST\]"
)
_SPLIT_CONTRACTION = re.compile(r"(?<=\w)' (?=(?:s|m|t|d|ll|ve|re)\b)")  # a grammar's doing
_STAGE_DIRECTION = re.compile(r" ?(?:\[[^\W\d][^\[\]]* [^\[\]]*\]|^<\w+>$)")
_BLANKS = ("nothing", "<nothing>", "none", "empty", "n/a", "N/A")
_ROLES = ("User", "Assistant", "Human", "System")
# In other fields, "Teo: owes me a favour" may well be a note about Teo.
_SPOKEN = ("say", "answer")


@dataclass(frozen=True)
class FieldCleaner:
    """`preamble` is the language's pattern for an assistant's opening words.

    A field that only repeats one of the reply form's `hints` was not filled in.
    """

    speaker: str
    others: Collection[str]
    preamble: str
    hints: Collection[str]

    def cleaned(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self.cleaned(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return [self.cleaned(each, key) for each in value]
        return self._text(value, key) if isinstance(value, str) else value

    def _text(self, text: str, key: str) -> str:
        if text in self.hints or text in _BLANKS:
            return ""
        pieces = _TEMPLATE_TOKEN.split(without_thinking(text))
        text = next((each for each in pieces if each.strip()), "")
        if len(pieces) > 1:
            text = text.removeprefix("assistant\n")
        text = re.sub(self.preamble, "", text, count=1, flags=re.IGNORECASE)
        text = _SPLIT_CONTRACTION.sub("'", text)
        if key in _SPOKEN:
            text = _STAGE_DIRECTION.sub("", text.lstrip("> "))  # `>` is Markdown's for a quotation
        own = _forms([self.speaker])
        names = "|".join(map(re.escape, sorted(own | _forms(self.others) | {*_ROLES})))
        start = r"(?:^|\n|(?<=[.!?…。！？\"”」)]))" if key in _SPOKEN else r"\n"
        label = rf"{start}[ *]{{0,4}}({names})\**(?: ?[(（][^()（）]{{0,30}}[)）])?[:：]\** ?"
        first, *rest = re.split(label, text)
        if first.strip() or not rest:
            return first
        for name, words in zip(rest[::2], rest[1::2], strict=True):
            if name in own or name == "Assistant":
                return words
        if key in _SPOKEN:
            raise Unusable("other_speaker", given=rest[0])
        return text


def _forms(names: Collection[str]) -> set[str]:
    return {form for name in names if name for form in (name, name.split()[0])}
