"""An experiment, fully resolved: nothing in it refers to a file."""

from hashlib import sha256
from typing import Any

import msgspec

from agentlife.sim.world.answer_form import AnswerForm
from agentlife.worldmaps.model import Record, World
from agentlife.worldmaps.names import slug

OTHER = "{other}"

# These change how fast a model answers and when it must stop, never what it says.
_PACE = ("budget", "concurrency", "timeout", "retries", "backoff", "price")
# Part of every fingerprint that has been stored, so it stays whatever the version.
_SALT = "0.1.0"


class SurveyQuestion(Record):
    """Put to `who`, or to everyone. With `{other}`, it is asked about that many `others`.

    `at` holds seconds from the start. With none, it is asked at the end.
    """

    name: str
    ask: str
    who: tuple[str, ...] = ()
    expect: tuple[str, ...] = ()
    others: int = 3
    form: AnswerForm | None = None
    at: tuple[int, ...] = ()


class Outcome(Record):
    """`value` is an expression. One about `self` is summed up `over` the people."""

    name: str
    value: str
    over: str = "mean"


class Published(Record):
    """Someone else's figure, for the report to set beside ours."""

    outcome: str
    variant: str
    figure: str


class Variant(Record):
    """All that decides a run but its seed. `model` is as a run stores it, with no key.

    `minds` names the user's own by character, and `mind_code` is a digest of their files.
    """

    name: str
    world: World
    ticks: int
    model: dict[str, Any] = {}
    embeddings: str = ""
    web: bool = False
    commands: tuple[str, ...] = ()
    questions: tuple[SurveyQuestion, ...] = ()
    focus: tuple[str, ...] = ()
    minds: dict[str, str] = {}
    mind_code: str = ""
    # The rest decide nothing in a run.
    outcomes: tuple[Outcome, ...] = ()
    bundled: str = ""  # the name of the world that it starts from, if that is a bundled one
    swept: dict[str, str] = {}

    def fingerprint(self) -> str:
        """Results are reused only while this stays the same."""
        model = {key: value for key, value in self.model.items() if key not in _PACE}
        essence = (
            _SALT,
            msgspec.structs.replace(self, model=model, outcomes=(), bundled="", swept={}),
        )
        return sha256(msgspec.json.encode(essence, order="deterministic")).hexdigest()[:16]

    @property
    def key(self) -> str:
        """Swept values can differ in no more than a sign, or past the end of a short name."""
        mark = sha256(self.name.encode()).hexdigest()[:6]
        return f"{short(self.name)}-{mark}" if self.swept else short(self.name)

    @property
    def seconds(self) -> int:
        return self.ticks * self.world.settings.tick_seconds


class Trial(Record):
    """One run of an experiment. `key` names its folder."""

    key: str
    variant: Variant
    seed: int


class Experiment(Record):
    """The first variant is the baseline. `measures` are patterns for what its report shows.

    `recorded` is the folder of an earlier go, whose replies stand in for every model.
    """

    name: str
    description: str
    hours: float
    seeds: tuple[int, ...]
    variants: tuple[Variant, ...]
    budget: str
    measures: tuple[str, ...] = ()
    published: tuple[Published, ...] = ()
    recorded: str = ""

    def trials(self) -> list[Trial]:
        """Seed by seed, so that an experiment cut short still has pairs."""
        return [
            Trial(f"{variant.key}-{seed}", variant, seed)
            for seed in self.seeds
            for variant in self.variants
        ]


def short(name: str) -> str:
    """A name as part of a file's."""
    return slug(name)[:60]
