"""The languages that there is grammar for. English stands in for any other."""

from agentlife.sim.text.languages.base import Language
from agentlife.sim.text.languages.chinese import Chinese
from agentlife.sim.text.languages.english import English
from agentlife.sim.text.messages import base_code

__all__ = ["DEFAULT", "LANGUAGES", "Language", "language", "language_of"]

DEFAULT: Language = English()
LANGUAGES = {each.code: each for each in (DEFAULT, Chinese())}


def language(code: str) -> Language:
    return LANGUAGES.get(base_code(code), DEFAULT)


def language_of(text: str) -> Language:
    """By its script. Latin letters turn up in every language, so any other script wins."""
    for each in () if text.isascii() else reversed(LANGUAGES.values()):
        if each.script.search(text):
            return each
    return DEFAULT
