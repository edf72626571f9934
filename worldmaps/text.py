"""Cleaning and comparing text that came from outside."""

import re

from agentlife.sim.text.normalize import normalize

__all__ = ["clean", "normalize"]

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\x07\x1b]{0,512}\x07)")
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"
    "\ud800-\udfff]"
)


def clean(text: str, limit: int | None = None, *, lines: bool = False) -> str:
    """Drop control and direction characters, fold white space, and cut to `limit` characters.

    With `lines`, line breaks and indentation stay.
    """
    text = _UNPRINTABLE.sub("", _ESCAPE_SEQUENCE.sub("", text))
    if lines:
        text = "\n".join(line.rstrip() for line in text.expandtabs(4).splitlines()).strip("\n")
    else:
        text = " ".join(text.split())
    if limit is not None and len(text) > limit:
        text = text[: limit - 1].rstrip() + "…"
    return text
