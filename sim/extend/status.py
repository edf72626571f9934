"""How a source is doing, in words that tell one fault from another."""

from typing import Literal

from agentlife.worldmaps.model import Record
from agentlife.worldmaps.text import clean

# Best first: a plugin is doing as well as its best source.
State = Literal[
    "ok", "waiting", "dry", "limited", "expired", "blocked", "outage", "invalid", "refused",
    "offline", "off",
]  # fmt: skip


class Status(Record):
    plugin: str
    source: str
    state: State
    detail: str = ""

    @property
    def ok(self) -> bool:
        """Whether there is nothing to mend."""
        return self.state in ("ok", "waiting", "dry", "off")


class SourceError(Exception):
    """A source cannot be used just now. It ends an action, and does not count against the plugin.

    `status` and `body` are those of the HTTP reply, if there was one. `sent` says that the server
    may have acted on the request.
    """

    def __init__(
        self, state: State, detail: str, *, status: int = 0, body: bytes = b"", sent: bool = False
    ) -> None:
        self.state: State = state
        self.detail = clean(detail, 300)
        self.status = status
        self.body = body
        self.sent = sent
        super().__init__(self.detail)
