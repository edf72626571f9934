"""The record of what was sent to the outside and what came back."""

from typing import Protocol

from agentlife.worldmaps.model import Record


class Exchange(Record):
    """A model call, a tool result or a player's move. `key` is a hash of the request.

    A fork finds its parent's exchanges under the same keys; those count as `reused`, at no cost.
    """

    key: str
    kind: str  # the kind of question, or `tool`, or `human`
    request: str
    reply: str
    agent: str = ""
    tick: int = 0
    model: str = ""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    microdollars: int | None = None
    reused: bool = False


class Exchanges(Protocol):
    """Safe across threads. What is recorded is on disk when the call returns."""

    def find(self, key: str) -> Exchange | None:
        """This run's exchange with that key, or else one inherited from its parent."""

    def record(self, exchange: Exchange) -> None: ...

    def spent(self) -> tuple[int, int, int]:
        """The model calls, tokens and microdollars that this run has paid for."""
