"""Splitting text into sentences and clauses, by the punctuation of any script."""

import re

_SENTENCE_END = re.compile(
    r"(?<=[.!?。！？”’\"」])(?:"
    r"(?<!\bMr\.)(?<!\bMrs\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bSt\.)(?<!\b[A-Za-z]\.)(?<=[.!?])\s+"
    r"|(?<=[。！？])(?![”」。！？])|(?<=[.!?][”’\"])\s+(?![a-z])|(?<=[。！？][”」])(?![，。]))"
)
_CLAUSE_END = re.compile(r"[,;](?: and| but| then)? |[，；]| - | — |: ")
STOPS = ".!?。！？…"


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def clauses(text: str) -> list[str]:
    parts = (bare(part) for sentence in sentences(text) for part in _CLAUSE_END.split(sentence))
    return [part for part in parts if part]


def bare(text: str) -> str:
    """Without the closing stop."""
    return text.strip().rstrip(STOPS).strip()


def quotation(text: str) -> str:
    """What a sentence such as `The book says: “…”` quotes; or else all of it."""
    _, opened, rest = text.partition("“")
    return rest[:-1] if opened and rest.endswith("”") and len(rest) > 12 else text
