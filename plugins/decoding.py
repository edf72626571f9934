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
    if b"\0" not in content[:200]:
        with suppress(UnicodeError):
            return content.decode("utf-8-sig")  # other encodings almost never pass for it
        for label in _DECLARED.findall(content[:2000] + b" " + content_type.encode()):
            with suppress(LookupError, UnicodeError):
                if (name := codecs.lookup(label.decode()).name) not in _GUESSED:
                    return content.decode(name)
    try:
        return extend.decode(content, "")
    except InputError:
        return content.decode("utf-8", "replace")
