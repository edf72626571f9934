"""Bytes to text, for feeds and pages that may misname their encoding."""

import codecs
import re
from contextlib import suppress

from agentlife.sim import extend
from agentlife.sim.extend import InputError

_DECLARED = re.compile(rb"""(?:encoding|charset)\s*=\s*["']?([\w-]{2,20})""", re.IGNORECASE)
# These are so often claimed wrongly, or for a larger set, that the bytes are the better guide.
_GUESSED = ("utf-8", "utf-16", "ascii", "iso8859-1", "gb2312", "gbk")


def decode(content: bytes, content_type: str = "") -> str:
    declared = ""
    if label := _DECLARED.search(content[:2000] + b" " + content_type.encode()):
        with suppress(LookupError):
            declared = codecs.lookup(label[1].decode()).name
    try:
        return extend.decode(content, "", "" if declared in _GUESSED else declared)
    except InputError:
        return content.decode("utf-8", "replace")
