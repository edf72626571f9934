"""What a run has spent on models, what it may spend, and what it is likely to."""

from dataclasses import dataclass

from agentlife.sim.history.exchanges import Exchange
from agentlife.sim.minds.llm.budget import Budget, count, money
from agentlife.sim.minds.llm.gateway.prices import is_free, tariff
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.text import languages

DEFAULT_MONEY = Budget("money", 2_000_000)
DEFAULT_TOKENS = Budget("tokens", 2_000_000)

# Rounded from `python -m benchmarks models`, by depth.
_TOKENS_PER_AGENT_DAY = {1: 27_000, 2: 49_000, 3: 83_000}
_TOKENS_TO_PICK = 8_000
_REPLY_SHARE = 0.15


@dataclass(frozen=True)
class Meter:
    """`microdollars` leaves out models with no known price; `priced` says that there are none."""

    model: str
    calls: int
    tokens: int
    microdollars: int
    priced: bool
    cap: Budget
    fallbacks: int = 0  # since the gateway was opened
    warning: str = ""

    @property
    def remaining(self) -> Budget:
        used = self.microdollars if self.cap.unit == "money" else self.tokens
        return Budget(self.cap.unit, max(self.cap.amount - used, 0))

    @property
    def outlook(self) -> str:
        if self.cap.unit == "unlimited":
            return "There is no cap."
        return f"{self.remaining} of the {self.cap} cap remains."

    @property
    def brief(self) -> str:
        """For the status line: `12 calls · 14k tokens · $0.01 of $2.00`."""
        tokens, spent = count(self.tokens), money(self.microdollars)
        if self.cap.unit == "tokens":
            tokens += f" of {count(self.cap.amount)}"
        elif self.cap.unit == "money":
            spent += f" of {self.cap}"
        parts = [f"{self.calls:,} call{'s' * (self.calls != 1)}", f"{tokens} tokens"]
        return " · ".join([*parts, spent] if self.priced or self.microdollars else parts)


class Totals:
    """The exchanges of a command that has no run."""

    def __init__(self) -> None:
        self._costs: list[tuple[int, int]] = []

    def find(self, key: str) -> Exchange | None:
        return None

    def record(self, exchange: Exchange) -> None:
        tokens = exchange.prompt_tokens + exchange.reply_tokens
        self._costs.append((tokens, exchange.microdollars or 0))

    def spent(self) -> tuple[int, int, int]:
        costs = list(self._costs)
        return len(costs), sum(cost[0] for cost in costs), sum(cost[1] for cost in costs)


def cap_of(settings: ModelSettings) -> Budget:
    if settings.budget:
        return Budget.parse(settings.budget)
    paid = [each for each in settings.endpoints() if not is_free(each)]
    if not paid:
        return Budget("unlimited")
    return DEFAULT_MONEY if all(map(tariff, paid)) else DEFAULT_TOKENS


def is_priced(settings: ModelSettings) -> bool:
    paid = [each for each in settings.endpoints() if not is_free(each)]
    return bool(paid) and all(map(tariff, paid))


def forecast(settings: ModelSettings, agent_days: float, language: str = "en") -> str:
    """The likely cost of so much living, at the first model's price: `180k tokens ($0.04)`."""
    first = next(iter(settings.endpoints()), settings)
    usual = _TOKENS_TO_PICK if first.role == "pick" else _TOKENS_PER_AGENT_DAY[settings.depth]
    tokens = round(usual * languages.language(language).token_cost * agent_days)
    replies = round(tokens * _REPLY_SHARE)
    if price := tariff(first):
        cost = money(price.cost_of_short_calls(tokens - replies, replies))
    else:
        cost = "on this machine" if is_free(first) else "price unknown"
    return f"{count(tokens)} tokens ({cost})"
