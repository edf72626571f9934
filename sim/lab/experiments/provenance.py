"""What a result was made with, besides its design."""

from collections.abc import Iterable
from hashlib import sha256
from importlib.metadata import entry_points, version

import msgspec
from msgspec import Struct

from agentlife.sim.extend.manager import GROUP
from agentlife.sim.lab.experiments.design import Variant
from agentlife.sim.minds.llm.prompt import PACKAGE
from agentlife.sim.runs.settings import load_settings
from agentlife.sim.text.languages import LANGUAGES
from agentlife.sim.text.messages import load_messages


class Provenance(Struct, frozen=True):
    """`plugins` gives the version of each. `prompts` is a digest, and empty with no model."""

    version: str
    plugins: dict[str, str]
    prompts: str = ""

    def __str__(self) -> str:
        plugins = (n if v == self.version else f"{n} {v}" for n, v in self.plugins.items())
        prompts = f"; prompts {self.prompts}" if self.prompts else ""
        return f"version {self.version}; plugins {', '.join(plugins) or 'none'}{prompts}"

    def matches(self, other: "Provenance") -> bool:
        same_prompts = self.prompts == other.prompts or not (self.prompts and other.prompts)
        return (self.version, self.plugins) == (other.version, other.plugins) and same_prompts


def provenance(variants: Iterable[Variant]) -> Provenance:
    """Of this installation."""
    tables = load_settings().plugins
    plugins = {
        entry.name: entry.dist.version if entry.dist else ""
        for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name)
        if tables.get(entry.name, {}).get("enabled", True)
    }
    model = next((variant.model for variant in variants if variant.model), None)
    if model is None:
        return Provenance(version("agentlife-tui"), plugins)
    books = (load_messages(PACKAGE, code) for code in LANGUAGES)
    wording = [{key: book.variants(key) for key in book} for book in books], model.get("wording")
    digest = sha256(msgspec.json.encode(wording, order="deterministic")).hexdigest()
    return Provenance(version("agentlife-tui"), plugins, digest[:8])


def distinct(found: Iterable[Provenance]) -> tuple[Provenance, ...]:
    kept: list[Provenance] = []
    for each in sorted(found, key=lambda each: not each.prompts):
        if not any(map(each.matches, kept)):
            kept.append(each)
    return tuple(kept)
