"""The bundled plugins' wording, from `wording/<language>.toml`."""

from agentlife.sim.extend import Messages

_messages = Messages("agentlife.plugins")
say, listed, wording = _messages.say, _messages.join, _messages.wording


def bundled_language(language: str) -> str:
    """The language of the bundled feeds, books and puzzles for a world in `language`."""
    return say(language, "edition.bundled")
