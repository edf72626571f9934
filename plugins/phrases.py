"""The bundled plugins' wording, from `wording/<language>.toml`."""

from collections.abc import Iterable

from agentlife.sim.text.messages import load_messages

LANGUAGES = ("en", "zh")


def say(language: str, key: str, /, **fields: object) -> str:
    return load_messages("agentlife.plugins", language).say(key, **fields)


def listed(language: str, names: Iterable[str]) -> str:
    return load_messages("agentlife.plugins", language).join(dict.fromkeys(names))


def wording(action: str) -> dict[str, dict[str, str]]:
    forms = ("does", "doing", "did")
    return {
        language: {form: say(language, f"{action}.{form}") for form in forms}
        for language in LANGUAGES
    }


def bundled_language(language: str) -> str:
    """The language of the bundled feeds, books and puzzles for a world in `language`."""
    base = language.partition("-")[0].lower()
    return base if base in LANGUAGES else "en"
