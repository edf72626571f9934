"""A plugin's wording, from `wording/<language>.toml` in its package."""

from collections.abc import Iterable
from importlib.resources import files

from agentlife.sim.text.messages import load_messages


class Messages:
    """A language that has no file gets the English one."""

    def __init__(self, package: str) -> None:
        self._package = package

    def say(self, language: str, key: str, /, **fields: object) -> str:
        return load_messages(self._package, language).say(key, **fields)

    def join(self, language: str, parts: Iterable[str]) -> str:
        """A list in running text, without repeats."""
        return load_messages(self._package, language).join(dict.fromkeys(parts))

    def wording(self, action: str) -> dict[str, dict[str, str]]:
        """The `wording` option of `@action`, from the table named after the action."""
        names = (file.name for file in (files(self._package) / "wording").iterdir())
        languages = [name.removesuffix(".toml") for name in names if name.endswith(".toml")]
        forms = ("does", "doing", "did")
        return {to: {form: self.say(to, f"{action}.{form}") for form in forms} for to in languages}
