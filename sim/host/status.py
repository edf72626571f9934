"""The part of a frame that tells of the run and not of the world."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from agentlife.sim.protocol.frames import EmbedderView, MeterView, RunStatus, SourceView, Thinking
from agentlife.sim.world.records import Ask

if TYPE_CHECKING:
    from agentlife.sim.host.host import Host

_TOPICS = {
    "plan": "the day's plan",
    "steps": "the next hour",
    "choose": "what to do",
    "react": "whether to react",
    "speak": "what to say",
    "reflect": "recent days",
    "consult": "what is on the page",
    "resolve": "an attempt",
    "direct": "who goes next",
    "tool": "an outside source",
}


class Reporter:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._run = host.run
        self._since: dict[str, float] = {}

    def status(self) -> RunStatus:
        host, run, conductor = self._host, self._run, self._host.playback
        embedder = run.embedder
        return RunStatus(
            run=run.name,
            folder=str(run.folder),
            head=host.picture.frame.tick,
            paused=conductor.paused,
            seeking=conductor.seeking,
            speed=conductor.pace.speed,
            hurrying=conductor.pace.hurrying and conductor.paced,
            mind=run.model_name or "built-in",
            embedder=EmbedderView(embedder.name, embedder.ready(), embedder.status()),
            sources=tuple(
                SourceView(name, state == "ok", "" if state == "ok" else state)
                for name, state in run.plugin_manager.summary().items()
            ),
            meter=self._meter() if run.model_name else None,
            thinking=self._thinking(conductor.awaited),
            halt=str(conductor.trouble or ""),
            over_budget=_is_over_budget(conductor.trouble),
            viewers=len(host.viewers),
            detached=host.detached,
        )

    def _meter(self) -> MeterView:
        gateway = self._run.gateway
        meter, frame = gateway.meter(), self._host.picture.frame
        cap = meter.cap
        return MeterView(
            calls=meter.calls,
            tokens=meter.tokens,
            dollars=meter.microdollars / 1e6 if meter.priced or meter.microdollars else None,
            cap_tokens=cap.amount if cap.unit == "tokens" else None,
            cap_dollars=cap.amount / 1e6 if cap.unit == "money" else None,
            estimate=gateway.estimate(len(frame.agents), frame.scene.language),
            brief=meter.brief,
            warning=meter.warning,
        )

    def _thinking(self, awaited: Sequence[Ask]) -> tuple[Thinking, ...]:
        now = time.time()
        calls = self._run.gateway.in_flight() if self._run.model_name else ()
        flights = {(each.agent, each.kind): each for each in calls}
        since, thinking = {}, []
        for ask in awaited:
            flight = flights.get((ask.agent, ask.kind))
            since[ask.id] = self._since.get(ask.id) or now - (flight.seconds if flight else 0)
            retry_at = round(now + flight.retry_in) if flight and flight.retry_in else None
            note = flight.trouble if flight else ""
            about = "the player's move" if self._run.human.waiting(ask.agent) else _TOPICS[ask.kind]
            thinking.append(Thinking(ask.agent, about, since[ask.id], retry_at, note))
        self._since = since
        return tuple(thinking)


def _is_over_budget(trouble: Exception | None) -> bool:
    if trouble is None:
        return False
    from agentlife.sim.minds.llm.gateway import OverBudget

    return isinstance(trouble, OverBudget)
