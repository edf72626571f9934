"""The replies that an earlier run recorded, in place of a model."""

from msgspec.structs import replace

from agentlife.sim.history.exchanges import Exchange, Exchanges
from agentlife.sim.minds.protocol import Halted


class RecordedReplies:
    """It finds every request or halts, so the gateway never makes a call."""

    def __init__(self, earlier: Exchanges, own: Exchanges) -> None:
        self._earlier, self._own = earlier, own

    def find(self, key: str) -> Exchange:
        if exchange := self._own.find(key):
            return exchange
        if (exchange := self._earlier.find(key)) is None:
            raise Halted(
                "It came to a prompt that has no recorded reply, so it has left the original's "
                "course. That happens with another version, other plugins or feeds, or --web."
            )
        self._own.record(replace(exchange, reused=True))
        return exchange

    def record(self, exchange: Exchange) -> None:
        self._own.record(exchange)

    def spent(self) -> tuple[int, int, int]:
        return self._own.spent()
