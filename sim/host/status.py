"""The part of a frame that tells of the run and not of the world."""

import time
from collections.abc import Sequence

from agentlife.sim.engine.questions.types import QUESTION_KINDS
from agentlife.sim.host.playback import PlaybackController
from agentlife.sim.protocol.frames import (
    EmbedderView,
    Frame,
    MeterView,
    RunStatus,
    SourceView,
    Thinking,
)
from agentlife.sim.runs.run import Run
from agentlife.sim.world.records import Ask


class Reporter:
    def __init__(self, run: Run, playback: PlaybackController) -> None:
        self._run, self._playback = run, playback
        self._since: dict[str, float] = {}

    def status(self, frame: Frame, viewers: int, detached: bool) -> RunStatus:
        run, playback, embedder = self._run, self._playback, self._run.embedder
        return RunStatus(
            run=run.name,
            folder=str(run.folder),
            head=frame.tick,
            paused=playback.paused,
            seeking=playback.seeking,
            speed=playback.pace.speed,
            hurrying=playback.pace.hurrying and playback.paced,
            mind=run.mind_name or "built-in",
            embedder=EmbedderView(embedder.name, embedder.ready(), embedder.status()),
            sources=tuple(
                SourceView(name, state == "ok", "" if state == "ok" else state)
                for name, state in run.plugin_manager.summary().items()
            ),
            meter=self._meter(frame) if run.model_name else None,
            thinking=self._thinking(playback.awaited),
            halt=str(playback.trouble or ""),
            over_budget=_is_over_budget(playback.trouble),
            viewers=viewers,
            detached=detached,
            directed=playback.directed,
            spotlight=playback.spotlight,
        )

    def _meter(self, frame: Frame) -> MeterView:
        gateway = self._run.gateway
        meter = gateway.meter()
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
            playing = self._run.human.waiting(ask.agent)
            about = "the player's move" if playing else QUESTION_KINDS[ask.kind].topic
            thinking.append(Thinking(ask.agent, about, since[ask.id], retry_at, note))
        self._since = since
        return tuple(thinking)


def _is_over_budget(trouble: Exception | None) -> bool:
    if trouble is None:
        return False
    from agentlife.sim.minds.llm.gateway import OverBudget

    return isinstance(trouble, OverBudget)
