"""Pausing, stepping and speed."""

from agentlife.sim.protocol.control import (
    Direct,
    NextBeat,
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
        self._return_to_present()
        self.app.send(Pause(False if self.frame.status.past else None))

    def step(self) -> None:
        if self.frame.status.past:
            self.app.send(ViewTick(self.frame.tick + 1))
        else:
            self.app.send(StepTick())

    def next_event(self) -> None:
        """Of the one person whose lines the log shows, or else of anyone."""
        self.app.send(NextEvent(self.main.log_view.only))

    def next_consequence(self) -> None:
        self.app.send(NextConsequence())

    def next_beat(self) -> None:
        self._return_to_present()
        self.app.send(NextBeat())

    def direct(self) -> None:
        self._return_to_present()
        self.app.send(Direct())

    def _return_to_present(self) -> None:
        if self.frame.status.past:
            self.app.send(ViewTick())

    def faster(self) -> None:
        self.app.send(SetSpeed(by=1))

    def slower(self) -> None:
        self.app.send(SetSpeed(by=-1))

    def readable_pace(self) -> None:
        self.app.set_readable_pace(not self.app.readable_pace)
        verb = "waits" if self.app.readable_pace else "no longer waits"
        self.main.say(f"The clock {verb} while you read what {self.app.selected} thinks and says.")
