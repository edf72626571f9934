"""What passes between the gateway and whatever carries a call to a model."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from agentlife.sim.minds.llm.settings import Endpoint

Message = tuple[Literal["system", "user", "assistant"], str]
Format = Literal["schema", "json", "plain"]
Cause = Literal[
    "key", "model", "quota", "daily", "rate", "timeout", "outage", "refused", "request"
]  # fmt: skip

_MESSAGE_OVERHEAD = 32


class Unsketched(NamedTuple):
    """A request for a model that is shown the schema, and so needs no sketch of its reply."""

    messages: tuple[Message, ...]
    schema: Mapping[str, Any]


@dataclass(frozen=True)
class ModelRequest:
    kind: str
    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None = None
    max_tokens: int = 800
    agent: str = ""
    tick: int = 0
    without_sketch: Unsketched | None = None
    sampling: Mapping[str, float] = field(default_factory=dict)

    def transcript(self) -> str:
        """The exact prompt, as it is recorded and shown."""
        parts: list[tuple[str, str]] = list(self.messages)
        if self.schema:
            parts.append(("schema", compact(self.schema)))
        if self.sampling:
            parts.append(("sampling", compact(self.sampling)))
        return "\n\n".join(f"[{role}]\n{text}" for role, text in parts)

    def key(self, model: str) -> str:
        return sha256(f"{model}\n{self.transcript()}".encode()).hexdigest()[:32]

    def most_prompt_tokens(self) -> int:
        """A high guess, for the budget: a token is about four bytes of English or of Chinese."""
        size = len(self.transcript().encode())
        return size * 2 // 5 + _MESSAGE_OVERHEAD * len(self.messages)


@dataclass(frozen=True)
class Call:
    """A request as it is sent, with litellm's `route` and `options`. `room` is for the reply."""

    request: ModelRequest
    endpoint: Endpoint
    api_base: str
    route: str
    key: str
    format: Format
    room: int
    timeout: float
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Completion:
    """Token counts are 0 where the server gave none."""

    text: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cached_tokens: int = 0
    cut_off: bool = False
    reasoning: str = ""
    refusal: str = ""


@dataclass(frozen=True)
class ModelReply:
    """A model's words, and the key of their record."""

    text: str
    key: str
    cut_off: bool = False


class Failure(Exception):
    """A call that brought no reply. `refused` is about this prompt alone."""

    def __init__(
        self, cause: Cause, detail: str, retry_after: float | None = None, status: int = 0
    ) -> None:
        super().__init__(detail)
        self.cause = cause
        self.detail = detail
        self.retry_after = retry_after
        self.status = status


Transport = Callable[[Call], Completion]


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
