"""The form in which texts are compared."""

import unicodedata
from functools import lru_cache

_APOSTROPHES = str.maketrans("\u2018\u2019\u02bc`_", "'''' ")


@lru_cache(maxsize=16384)
def normalize(name: str) -> str:
    """The form in which two names are compared: blind to case, width, accents and spacing."""
    if name.isascii():
        return " ".join(name.translate(_APOSTROPHES).lower().split())
    decomposed = unicodedata.normalize("NFKD", name.translate(_APOSTROPHES))
    bare = "".join(char for char in decomposed if not unicodedata.combining(char))
    return " ".join(bare.casefold().split())
