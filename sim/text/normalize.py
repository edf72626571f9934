"""The form in which texts are compared."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=16384)
def normalize(name: str) -> str:
    """The form in which two names are compared: blind to case, width, accents and spacing."""
    for mark in "\u2018\u2019\u02bc`":
        name = name.replace(mark, "'")
    bare = unicodedata.normalize("NFKD", name.replace("_", " "))
    for mark in filter(unicodedata.combining, set(bare)):
        bare = bare.replace(mark, "")
    return " ".join(bare.casefold().split())
