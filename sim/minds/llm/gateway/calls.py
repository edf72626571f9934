"""Sends requests: reuse of recorded replies, the budget, concurrency, retries and the record."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import msgspec

from agentlife.sim.history.exchanges import Exchange, Exchanges
from agentlife.sim.minds.llm.budget import Budget, count, money
from agentlife.sim.minds.llm.gateway import provider
from agentlife.sim.minds.llm.gateway.error_messages import explain, passing_trouble, redacted
from agentlife.sim.minds.llm.gateway.meter import Meter, Totals, cap_of, forecast, is_priced
from agentlife.sim.minds.llm.gateway.negotiation import Attempt, Negotiator, timeout_for
from agentlife.sim.minds.llm.gateway.prices import is_free, tariff
from agentlife.sim.minds.llm.gateway.probe import Probe, probe
from agentlife.sim.minds.llm.gateway.sizes import role_notice
from agentlife.sim.minds.llm.gateway.suggestions import retirement
from agentlife.sim.minds.llm.gateway.types import (
    Call,
    Completion,
    Failure,
    Message,
    ModelReply,
    ModelRequest,
    Transport,
)
from agentlife.sim.minds.llm.gateway.usage import usage_of
from agentlife.sim.minds.llm.json_extraction import without_thinking
from agentlife.sim.minds.llm.settings import Endpoint, ModelSettings
from agentlife.sim.minds.protocol import Halted

_CUT_OFF = "\n[cut off]"
_REFUSED = "[refused] "
_LONGEST_WAIT = 120
_RATE_PATIENCE = 90  # times `backoff`, which outlasts a limit by the minute
_WORRYING_STREAK = 8
_USERS_OWN = ("interview", "text")


class CallFailed(Halted):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause, self.remedy = cause, remedy


class OverBudget(Halted):
    """The halt that `Gateway.raise_budget` ends."""


@dataclass(frozen=True)
class Flight:
    """A call under way. While it waits to be tried again, `trouble` says why."""

    agent: str
    kind: str
    model: str
    seconds: float
    attempt: int = 1
    retry_in: float = 0
    trouble: str = ""


@dataclass(eq=False)
class _Ticket:
    """A call's place among those in flight, with the most that it can cost."""

    gateway: "Gateway"
    request: ModelRequest
    model: str
    tokens: int
    microdollars: int
    started: float
    attempt: int = 1
    waited: float = 0
    retry_at: float = 0
    trouble: str = ""


class Gateway:
    """Safe across threads. With no `exchanges`, nothing is kept but the totals."""

    def __init__(
        self,
        settings: ModelSettings,
        exchanges: Exchanges | None = None,
        transport: Transport = provider.send,
    ) -> None:
        self._settings = settings
        self._exchanges = Totals() if exchanges is None else exchanges
        self._negotiator = Negotiator(transport)
        self._payer = self
        self._changed = threading.Condition()
        self._tickets: list[_Ticket] = []
        self._held = self._closed = False
        self._raise_by: Budget | None = None
        self._fallbacks = self._streak = 0
        self._refusal = ""  # the latest since a usable answer

    @property
    def settings(self) -> ModelSettings:
        return self._settings

    def branch(self, exchanges: Exchanges) -> "Gateway":
        """A gateway with a record of its own, whose calls this one's cap and totals cover."""
        branch = Gateway(self._settings, exchanges)
        branch._payer, branch._negotiator = self, self._negotiator
        branch._changed, branch._tickets = self._changed, self._tickets
        return branch

    def update(self, settings: ModelSettings) -> None:
        """Takes effect with the next attempt, also for calls that are waiting to be retried."""
        with self._changed:
            self._settings = settings
            self._changed.notify_all()

    def hold(self, held: bool) -> None:
        """While held, no call or retry starts but the user's own: interviews and plain text."""
        with self._changed:
            self._held = held
            self._changed.notify_all()

    def close(self) -> None:
        """Calls that are waiting raise Halted at once."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def meter(self) -> Meter:
        settings = self._payer._settings
        streak = self._streak
        warning = f"The last {streak} answers were unusable, so the built-in mind gave them."
        warning += self._refusal and f" The server said: {self._refusal}"
        return Meter(
            settings.label,
            *self._payer._exchanges.spent(),
            priced=is_priced(settings),
            cap=cap_of(settings),
            fallbacks=self._fallbacks,
            warning=warning if streak >= _WORRYING_STREAK else "",
        )

    def estimate(self, agents: int, language: str = "en") -> str:
        """What to tell the user before anything is spent."""
        settings, meter = self._settings, self.meter()
        name = settings.label + (f" at {settings.api_base}" if settings.api_base else "")
        cost = forecast(settings, settings.served(agents), language)
        return f"{name}: about {cost} a simulated day. {meter.outlook}"

    def cautions(self) -> list[str]:
        """Of each model in use that has ended, is about to, or writes nothing."""
        endpoints = self._settings.endpoints()
        said = (*map(retirement, endpoints), *map(role_notice, endpoints))
        return list(dict.fromkeys(filter(None, said)))

    def hourly_cost(self, agents: int, simulated_hours: float, language: str = "en") -> str:
        """The cost of an hour of real time in which `simulated_hours` pass, and what remains."""
        days = self._settings.served(agents) * simulated_hours / 24
        cost = forecast(self._settings, days, language)
        return f"Up to about {cost} an hour. {self.meter().outlook}"

    def raise_budget(self) -> ModelSettings:
        """Allow as much again as the cap first did. The caller stores the result with the run."""
        meter = self.meter()
        cap = meter.cap
        if cap.unit != "unlimited":
            if self._raise_by is None or self._raise_by.unit != cap.unit:
                self._raise_by = Budget(cap.unit, max(cap.amount, 10_000))
            used = meter.microdollars if cap.unit == "money" else meter.tokens
            raised = Budget(cap.unit, max(cap.amount, used) + self._raise_by.amount)
            self.update(msgspec.structs.replace(self._settings, budget=raised.exactly()))
        return self._settings

    def in_flight(self) -> list[Flight]:
        now = time.monotonic()
        with self._changed:
            return [
                Flight(
                    each.request.agent,
                    each.request.kind,
                    each.model,
                    now - each.started,
                    each.attempt,
                    max(each.retry_at - now, 0),
                    each.trouble,
                )
                for each in self._tickets
                if each.gateway is self
            ]

    def tally(self, *, fell_back: bool) -> None:
        """Count an answered question, so that the meter can warn of a model that is no use."""
        with self._changed:
            self._fallbacks += fell_back
            self._streak = self._streak + 1 if fell_back else 0
            self._refusal = self._refusal if fell_back else ""

    def test(self, endpoint: Endpoint | None = None) -> Probe:
        """Try the main model, or `endpoint`."""
        endpoint = endpoint or self._settings.endpoints()[0]
        if self.meter().cap.unit == "money" and (trouble := _unpriced(endpoint)):
            return Probe(False, trouble)
        return probe(self._negotiator, self._settings, endpoint)

    def text(self, prompt: str, *, system: str = "", max_tokens: int = 2000) -> str:
        """A plain completion, less any `<think>` block. Raises Halted."""
        opening: tuple[Message, ...] = (("system", system),) if system else ()
        request = ModelRequest("text", (*opening, ("user", prompt)), max_tokens=max_tokens)
        try:
            return without_thinking(self.send(request).text).strip()
        except Failure as failure:
            raise Halted(f"The model refused the request: {failure.detail}") from None

    def send(self, request: ModelRequest) -> ModelReply:
        """Raises Halted, or a `refused` Failure when the model will not take this one prompt."""
        endpoint = self._settings.endpoint(request.kind, request.agent)
        request = replace(request, sampling=self._settings.sampling)
        exchange = self._exchanges.find(request.key(endpoint.name))
        while exchange is None:
            with self._admitted(request, endpoint) as ticket:
                call, completion = self._persist(ticket)
                if self._negotiator.make_room(call, completion):
                    self._record(None, call, completion)
                else:
                    exchange = self._record(request, call, completion)
        if exchange.reply.startswith(_REFUSED):
            raise Failure("refused", exchange.reply.removeprefix(_REFUSED))
        text = exchange.reply.removesuffix(_CUT_OFF)
        return ModelReply(text, exchange.key, cut_off=text != exchange.reply)

    @contextmanager
    def _admitted(self, request: ModelRequest, endpoint: Endpoint) -> Iterator[_Ticket]:
        prompt, reply = request.most_prompt_tokens(), self._negotiator.room(request, endpoint)
        price = tariff(endpoint)
        cost = price.cost(prompt, reply) if price else 0
        ticket = _Ticket(self, request, endpoint.name, prompt + reply, cost, time.monotonic())
        with self._changed:
            self._changed.wait_for(lambda: self._may_start(ticket, endpoint))
            self._tickets.append(ticket)
        try:
            yield ticket
        finally:
            with self._changed:
                self._tickets.remove(ticket)
                self._changed.notify_all()

    def _may_start(self, ticket: _Ticket, endpoint: Endpoint) -> bool:
        kind = ticket.request.kind
        if not self._unheld(kind):
            return False
        # Held calls keep their places, and must not shut out the user or a what-if.
        rivals = [
            each
            for each in self._tickets
            if not each.trouble or (each.gateway is self and kind not in _USERS_OWN)
        ]
        if len(rivals) >= self._settings.concurrency:
            return False
        meter = self.meter()
        if meter.cap.unit == "unlimited":
            return True
        in_money = meter.cap.unit == "money"
        if in_money and (trouble := _unpriced(endpoint)):
            raise Halted(trouble)
        most = sum(t.microdollars if in_money else t.tokens for t in (*self._tickets, ticket))
        if most <= meter.remaining.amount:
            return True
        if rivals:  # they will cost less than was set aside for them
            return False
        spent = money(meter.microdollars) if in_money else f"{count(meter.tokens)} tokens"
        raise OverBudget(
            f"The budget of {meter.cap} is reached: {spent} spent, and the next call could pass "
            "it. Raise it to go on (--budget)."
        )

    def _unheld(self, kind: str) -> bool:
        if self._closed:
            raise Halted("The run is closing.")
        return not self._held or kind in _USERS_OWN

    def _persist(self, ticket: _Ticket) -> tuple[Call, Completion]:
        """Try until the model answers, or until it is plain that it will not."""
        request = ticket.request
        while True:
            settings = self._settings
            endpoint = settings.endpoint(request.kind, request.agent)
            if not endpoint.name:
                raise Halted("The model was switched off.")
            key, last = settings.key_for(endpoint), ticket.attempt > settings.retries
            # Ollama answers one call at a time, so a call's time includes its wait for the others.
            queue = len(self._tickets) if endpoint.provider == "ollama_chat" else 1
            spent = partial(self._record, None)
            try:
                return self._negotiator.attempt(
                    Attempt(
                        request, endpoint, key, timeout_for(settings, endpoint) * queue, last, spent
                    )
                )
            except Failure as failure:
                if failure.cause == "refused":
                    self._refusal = said = redacted(failure.detail, key)
                    raise Failure("refused", said) from None
                pause = min(settings.backoff * 2 ** (ticket.attempt - 1), 60)
                wait, trouble = max(failure.retry_after or 0, pause), passing_trouble(failure)
                if self._may_lift(failure, endpoint):
                    trouble = "rate limit"
                    last &= (
                        not settings.retries or ticket.waited >= _RATE_PATIENCE * settings.backoff
                    )
                if not trouble or last or wait > _LONGEST_WAIT:
                    raise CallFailed(*explain(failure, endpoint, key)) from None
            self._back_off(ticket, settings, wait, trouble)

    def _may_lift(self, failure: Failure, endpoint: Endpoint) -> bool:
        """Some word a limit by the minute as others word spent credit, so time must tell."""
        if failure.cause != "quota" or failure.status != 429:
            return failure.cause == "rate"
        used = self._negotiator.has_answered(endpoint)
        return used or failure.retry_after is not None or endpoint.provider == "dashscope"

    def _back_off(self, ticket: _Ticket, tried: ModelSettings, wait: float, trouble: str) -> None:
        with self._changed:
            ticket.attempt += 1
            ticket.waited += wait
            ticket.retry_at, ticket.trouble = time.monotonic() + wait, trouble
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._closed or self._settings != tried, wait)
            self._changed.wait_for(lambda: self._unheld(ticket.request.kind))
            ticket.retry_at, ticket.trouble = 0, ""

    def _record(self, request: ModelRequest | None, call: Call, completion: Completion) -> Exchange:
        """With no `request`, the call was paid for and answers nothing."""
        sent, endpoint = call.request, call.endpoint
        text = completion.text + _CUT_OFF * completion.cut_off
        if completion.refusal:
            text = _REFUSED + redacted(completion.refusal, call.key)
        text = text.encode(errors="replace").decode()
        if len(call.key) > 11:
            text = text.replace(call.key, "[key]")
        usage, price = usage_of(sent, completion, call.room), tariff(endpoint)
        exchange = Exchange(
            key=request.key(endpoint.name) if request else sent.key("unused"),
            kind=sent.kind,
            request=sent.transcript(),
            reply=text,
            agent=sent.agent,
            tick=sent.tick,
            model=endpoint.name,
            prompt_tokens=usage.prompt,
            reply_tokens=usage.reply,
            microdollars=price.cost(*usage) if price else None,
        )
        self._exchanges.record(exchange)
        if self._payer is not self:
            self._payer._exchanges.record(
                msgspec.structs.replace(exchange, kind="what-if", agent="")
            )
        return exchange


def _unpriced(endpoint: Endpoint) -> str:
    if tariff(endpoint) or is_free(endpoint):
        return ""
    return (
        f"The price of {endpoint.name} is unknown, so a budget in money cannot be kept. "
        'Give --budget in tokens, like "2M tokens", or set `price` under [model].'
    )
