"""Requests of the model picker."""

from agentlife.sim.protocol.request import Request
from agentlife.worldmaps.model import Record


class ModelChoice(Record):
    """A model for the whole run or, with `scope`, for `kinds:<kind>` or `characters:<name>`.

    No `name` means the built-in mind for the run, and the main model for a scope. An empty `key`
    leaves the key to the environment and the config. `environ` holds the viewer's API keys.
    """

    name: str = ""
    api_base: str = ""
    scope: str = ""
    key: str = ""
    budget: str = ""
    depth: int = 1
    environ: dict[str, str] = {}


class Suggestion(Record):
    name: str
    cost: str  # of a simulated day of this world
    key_variable: str = ""


class Models(Record):
    """`chosen` holds the run's main choice, then one for each scope that has its own."""

    chosen: tuple[ModelChoice, ...]
    scopes: tuple[str, ...]
    suggestions: tuple[Suggestion, ...]
    names: tuple[str, ...]  # for completion
    summary: str


class ModelCheck(Record):
    ok: bool
    text: str


class ListModels(Request[Models], tag="models.ListModels"):
    """What is in use, and what could be."""


class TryModel(Request[ModelCheck], tag="models.TryModel"):
    """Make one tiny call with `choice`, and change nothing."""

    choice: ModelChoice


class UseModel(Request[str], tag="models.UseModel"):
    """Switch the live run and, with `save`, new runs too. Result: a line on what now runs."""

    choice: ModelChoice
    save: bool = False
