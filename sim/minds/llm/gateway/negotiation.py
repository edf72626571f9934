"""Finds out how a server wants to be asked by trying, and remembers what it took."""

from collections.abc import Callable
from dataclasses import dataclass, field

from agentlife.sim.minds.llm.gateway import dialects
from agentlife.sim.minds.llm.gateway.dialects import Aspect, Choices, Target
from agentlife.sim.minds.llm.gateway.prices import facts
from agentlife.sim.minds.llm.gateway.responses import has
from agentlife.sim.minds.llm.gateway.types import (
    Call,
    Completion,
    Failure,
    ModelRequest,
    Transport,
)
from agentlife.sim.minds.llm.json_extraction import without_thinking
from agentlife.sim.minds.llm.settings import Endpoint, ModelSettings

_LISTED_ROOM, _FIRST_ROOM, _MOST_ROOM = 2000, 4000, 16_000  # tokens for thinking
# A server that has taken these before may still refuse them for one kind of question.
_BY_KIND: tuple[Aspect, ...] = ("format", "limit")
_CONTROL = ModelRequest("text", (("user", "Say OK."),), max_tokens=16)

Levels = dict[Aspect, int]


@dataclass(frozen=True)
class Attempt:
    """`last` says that no retry follows. `spent` is told of a call that answers no request."""

    request: ModelRequest
    endpoint: Endpoint
    key: str
    timeout: float
    last: bool
    spent: Callable[[Call, Completion], object]


def timeout_for(settings: ModelSettings, endpoint: Endpoint) -> float:
    """On two cores with no GPU, even a small model takes two minutes to plan a day."""
    return settings.timeout or (360 if dialects.is_local(endpoint) else 120)


@dataclass
class _Server:
    thinking_room: int
    target: Target | None = None  # known once it has answered
    seen_thinking: bool = False
    keeps_to_schemas: bool = False
    levels: dict[str, Levels] = field(default_factory=dict)  # by kind, and "" for all
    taken: set[tuple[Aspect, int]] = field(default_factory=set)


class Negotiator:
    """Calls on several threads may each find out the same thing, which does no harm."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._servers: dict[tuple[str, str], _Server] = {}

    def room(self, request: ModelRequest, endpoint: Endpoint) -> int:
        """The most tokens that the reply may take."""
        return request.max_tokens + self._server(endpoint).thinking_room

    def has_answered(self, endpoint: Endpoint) -> bool:
        return self._server(endpoint).target is not None

    def make_room(self, call: Call, completion: Completion) -> bool:
        """If thinking took up the reply's room, allow more, and say to ask again."""
        had = call.room - call.request.max_tokens
        answer = without_thinking(completion.text)
        thought = completion.reasoning or answer != completion.text or not answer.strip()
        if not (completion.cut_off and thought) or had >= _MOST_ROOM:
            return False
        server = self._server(call.endpoint)
        server.seen_thinking = True
        server.thinking_room = max(server.thinking_room, _FIRST_ROOM, min(had * 4, _MOST_ROOM))
        return True

    def attempt(self, attempt: Attempt) -> tuple[Call, Completion]:
        server, failures = self._server(attempt.endpoint), []
        for target in [server.target] if server.target else dialects.targets(attempt.endpoint):
            try:
                return self._at(target, attempt, server)
            except Failure as failure:
                if failure.cause not in ("model", "request"):
                    raise
                failures.append(failure)
        # A complaint about the model or the request says more than one about a path.
        raise min(failures, key=lambda f: (not has("model", f.detail), f.status in (200, 404, 405)))

    def _at(self, target: Target, attempt: Attempt, server: _Server) -> tuple[Call, Completion]:
        """Give up one thing after another until the server answers.

        Only the last is sure to be what it refused, so the others are tried again next time.
        """
        request, endpoint = attempt.request, attempt.endpoint
        room = self.room(request, endpoint)
        choices = dialects.choices(request, endpoint, room, server.seen_thinking)
        known = server.levels.get("", {}) | server.levels.get(request.kind, {})
        levels = {a: min(known.get(a, 0), len(each) - 1) for a, each in choices.items()}
        doubtful = [a for a in choices if a in _BY_KIND or (a, levels[a]) not in server.taken]
        given_up: Aspect | None = None
        while True:
            call = _call(attempt, request, target, choices, levels, room)
            try:
                completion = self._transport(call)
                break
            except Failure as failure:
                left = [a for a in doubtful if levels[a] + 1 < len(choices[a])]
                named = [a for a in left if has(dialects.NAMED_AS[a], failure.detail)]
                if not _may_be_the_request(failure, named, attempt.last):
                    raise
                if not left or failure.status == 403:
                    raise self._blame(failure, attempt, target) from None
                given_up = (named or left)[0]
                levels[given_up] += 1
        if given_up:
            for_all = not any(aspect == given_up for aspect, _ in server.taken)
            server.levels.setdefault("" if for_all else request.kind, {})[given_up] = levels[
                given_up
            ]
        server.taken = server.taken | {each for each in levels.items() if len(choices[each[0]]) > 1}
        server.target = target
        server.seen_thinking |= bool(completion.reasoning) or "</think>" in completion.text
        if call.request.schema and not dialects.is_local(endpoint) and not completion.cut_off:
            fields = call.request.schema["properties"]
            server.keeps_to_schemas |= any(f'"{name}"' in completion.text for name in fields)
            if completion.text and not server.keeps_to_schemas:  # so the model never saw it
                server.levels.setdefault("", {})["format"] = levels["format"] + 1
        return call, completion

    def _blame(self, failure: Failure, attempt: Attempt, target: Target) -> Failure:
        """If the server answers a harmless question, it was this one prompt that it refused."""
        room = _CONTROL.max_tokens
        plain = dialects.choices(_CONTROL, attempt.endpoint, room, False)
        bare = {aspect: len(each) - 1 for aspect, each in plain.items()}
        for limit in range(len(plain["limit"])):
            call = _call(attempt, _CONTROL, target, plain, bare | {"limit": limit}, room)
            try:
                attempt.spent(call, self._transport(call))
            except Failure as other:
                if other.cause in ("rate", "timeout"):
                    return other
                if other.cause != "request":
                    break
            else:
                self._server(attempt.endpoint).target = target
                return Failure("refused", failure.detail)
        return failure

    def _server(self, endpoint: Endpoint) -> _Server:
        room = _LISTED_ROOM if facts(endpoint.route).get("supports_reasoning") else 0
        return self._servers.setdefault((endpoint.route, endpoint.api_base), _Server(room))


def _may_be_the_request(failure: Failure, named: list[Aspect], last: bool) -> bool:
    """Local servers answer 500 to what a template or a context cannot take, and filters 403."""
    if failure.cause == "refused":
        return "limit" in named  # the prompt would fit, but not with the room for the reply
    if failure.cause == "outage":
        return failure.status == 500 and (last or bool(named))
    return failure.cause == "request" or failure.status == 403


def _call(
    attempt: Attempt,
    request: ModelRequest,
    target: Target,
    choices: Choices,
    levels: Levels,
    room: int,
) -> Call:
    chosen = {aspect: choices[aspect][level] for aspect, level in levels.items()}
    sent = dialects.as_sent(request, attempt.endpoint, chosen)
    options = chosen["thinking"] | chosen["limit"] | dict(sent.sampling)
    return Call(
        sent,
        attempt.endpoint,
        *target,
        attempt.key,
        chosen["format"],
        room,
        attempt.timeout,
        options,
    )
