"""Pausing, stepping and speed."""

from __future__ import annotations

from agentlife.sim.protocol.control import (
    NextConsequence,
    NextEvent,
    Pause,
    SetSpeed,
    StepTick,
    ViewTick,
)
from agentlife.tui.controls.base import Controls


class ClockControls(Controls):
    def pause(self) -> None:
        if self.frame.status.past:
            self.viewer.send(ViewTick())
        self.viewer.send(Pause(False if self.frame.status.past else None))

    def step(self) -> None:
        if self.frame.status.past:
            self.viewer.send(ViewTick(self.frame.tick + 1))
        else:
            self.viewer.send(StepTick())

    def next_event(self) -> None:
        """Of the one person whose lines the log shows, or else of anyone."""
        self.viewer.send(NextEvent(self.main.log_view.only))

    def next_consequence(self) -> None:
        self.viewer.send(NextConsequence())

    def faster(self) -> None:
        self.viewer.send(SetSpeed(by=1))

    def slower(self) -> None:
        self.viewer.send(SetSpeed(by=-1))

    def readable_pace(self) -> None:
        viewer = self.viewer
        viewer.set_readable_pace(not viewer.readable_pace)
        verb = "waits" if viewer.readable_pace else "no longer waits"
        self.main.say(f"The clock {verb} while you read what {viewer.selected} thinks and says.")
