"""An experiment, fully resolved: nothing in it refers to a file."""

from hashlib import sha256
from importlib.metadata import version
from typing import Any

import msgspec

from agentlife.worldmaps.model import Record, World
from agentlife.worldmaps.names import slug

OTHER = "{other}"

# These change how fast a model answers and when it must stop, never what it says.
_PACE = ("budget", "concurrency", "timeout", "retries", "backoff", "price")


class SurveyQuestion(Record):
    """Put to `who`, or to everyone. With `{other}`, it is asked about that many `others`."""

    name: str
    ask: str
    who: tuple[str, ...] = ()
    expect: tuple[str, ...] = ()
    others: int = 3


class Variant(Record):
    """All that decides a run but its seed. `model` is as a run stores it, with no key."""

    name: str
    world: World
    ticks: int
    model: dict[str, Any] = {}
    embeddings: str = ""
    web: bool = False
    commands: tuple[str, ...] = ()
    questions: tuple[SurveyQuestion, ...] = ()
    focus: tuple[str, ...] = ()

    def fingerprint(self) -> str:
        """Results are reused only while this stays the same."""
        model = {key: value for key, value in self.model.items() if key not in _PACE}
        essence = version("agentlife-tui"), msgspec.structs.replace(self, model=model)
        return sha256(msgspec.json.encode(essence, order="deterministic")).hexdigest()[:16]


class Trial(Record):
    """One run of an experiment. `key` names its folder."""

    key: str
    variant: Variant
    seed: int


class Experiment(Record):
    """The first variant is the baseline. `measures` are patterns for what its report shows."""

    name: str
    description: str
    hours: float
    seeds: tuple[int, ...]
    variants: tuple[Variant, ...]
    budget: str
    measures: tuple[str, ...] = ()

    def trials(self) -> list[Trial]:
        """Seed by seed, so that an experiment cut short still has pairs."""
        return [
            Trial(f"{short(variant.name)}-{seed}", variant, seed)
            for seed in self.seeds
            for variant in self.variants
        ]


def short(name: str) -> str:
    """A name as part of a file's."""
    return slug(name)[:60]
