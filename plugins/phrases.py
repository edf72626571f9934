"""The bundled plugins' wording, from `wording/<language>.toml`."""

from agentlife.sim.extend import Messages

LANGUAGES = ("en", "zh")

_messages = Messages("agentlife.plugins")
say, listed, wording = _messages.say, _messages.join, _messages.wording


def bundled_language(language: str) -> str:
    """The language of the bundled feeds, books and puzzles for a world in `language`."""
    base = language.partition("-")[0].lower()
    return base if base in LANGUAGES else "en"
