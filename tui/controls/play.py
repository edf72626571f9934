"""Playing a character: taking a seat, choosing actions and speaking."""

import time
from collections.abc import Sequence
from typing import get_args

from agentlife.sim.protocol.frames import Frame, PlayerChoice, PlayerTurn
from agentlife.sim.protocol.play import Move, ReleaseSeat, StillHere, TakeSeat
from agentlife.sim.world.records import SpeechAct
from agentlife.tui.controls.base import Controls
from agentlife.tui.controls.prompt import LinePrompt
from agentlife.tui.keys import direction
from agentlife.worldmaps.text import normalize

LEAVE = "/bye"
_SIGN_OF_LIFE = 3  # seconds between telling the host that the player is still there


async def _acts(typed: str) -> Sequence[str]:
    acts = (f"/{act}" for act in get_args(SpeechAct) if act != "chat")
    return [act for act in acts if act.startswith(typed.lower())]


class PlayControls(Controls):
    turn: PlayerTurn | None = None
    index = 0
    minutes = 0  # for an elastic action, once the player has changed it
    words = ""
    _seat = ""
    _answered = ""
    _heard_from = 0.0

    @property
    def choices(self) -> list[PlayerChoice]:
        """The turn's choices that match the filter."""
        words = normalize(self.words).split()
        return [
            choice
            for choice in (self.turn.choices if self.turn else ())
            if all(w in normalize(f"{choice.does} {choice.label} {choice.place}") for w in words)
        ]

    def take(self, frame: Frame) -> None:
        """Follow the seat and the turn from frame to frame."""
        main, before = self.main, self.turn
        if frame.status.seat != self._seat:
            self._seat = main.log_view.only = frame.status.seat
            main.log_view.refilter()
        self.turn = frame.turn if frame.turn and frame.turn.question != self._answered else None
        if (before and before.question) == (self.turn and self.turn.question):
            return
        self.index, self.minutes, self.words = 0, 0, ""
        if main.mode == "choose":
            main.set_mode("watch")
        if self.turn and main.mode == "watch" and not main.prompt.current:
            self.resume()

    def still_here(self) -> None:
        if self.turn and time.monotonic() - self._heard_from > _SIGN_OF_LIFE:
            self._heard_from = time.monotonic()
            self.app.send(StillHere())

    def toggle(self) -> None:
        if seat := self.frame.status.seat:
            self.app.send(ReleaseSeat())
            self.main.say(f"{seat} decides alone again.")
        elif self.app.selected:
            self.app.send(TakeSeat(self.app.selected), self._seated)

    def join(self) -> None:
        def describe(name: str) -> None:
            def arrive(words: str) -> None:
                rest = '"{}"'.format(words.replace('"', "'")) if words else ""
                if beside := self.frame.agents.get(self.app.selected):
                    rest = f'in "{beside.place}" {rest}'
                self.app.send(TakeSeat(name, join=rest), self._seated)

            if name:
                hint = "a few words that others will know you by, or nothing"
                self.main.prompt.open(LinePrompt(f"{name} is:", arrive, hint=hint))

        self.main.prompt.open(LinePrompt("your name:", describe))

    def _seated(self, name: str) -> None:
        keys = [("space", "starts the clock")] if self.frame.status.paused else []
        self.main.say(f"You are {name}.", keys=[*keys, ("y", "hands the part back")])

    def resume(self) -> None:
        if self.turn and self.turn.kind == "choose":
            self.main.set_mode("choose")
        elif self.turn:
            opening = "Enter alone walks on" if not self.turn.lines else "Enter alone leaves"
            hint = f"{opening}; end with {LEAVE} to say it and go; / picks an act"
            prompt = LinePrompt(f"{self.turn.agent} says:", self._speak, hint=hint)

            def changed(text: str) -> None:
                # Suggestions take the conversation's place, so they show only while needed.
                prompt.suggest = _acts if text.startswith("/") and " " not in text else None

            prompt.changed = changed
            self.main.prompt.open(prompt)

    def _speak(self, text: str) -> None:
        if self.turn and self.turn.kind == "speak":
            words = text.removesuffix(LEAVE).strip()
            self._answer(Move(self.turn.question, words=words, leave=words != text))
        elif text:
            self.main.say(f"The moment has passed. You did not say: {text}", "red")

    def move(self, key: str) -> None:
        self.index = (self.index + direction(key)[1]) % max(1, len(self.choices))
        self.minutes = 0

    def adjust(self, key: str) -> None:
        if self.choices and (choice := self.choices[self.index]).elastic:
            minutes = self.minutes or choice.minutes
            step = direction(key)[0] * (5 if minutes < 30 else 15)
            self.minutes = max(5, min(minutes + step, 720))

    def filter(self) -> None:
        def apply(words: str) -> None:
            self.words, self.index, self.minutes = words, 0, 0

        prompt = LinePrompt("filter", apply, self.words, changed=apply, cancelled=lambda: apply(""))
        self.main.prompt.open(prompt)

    def confirm(self) -> None:
        if self.choices and (choice := self.choices[self.index]).obstacle:
            self.main.say(f"You cannot {choice.does}: {choice.obstacle}.", "red")
        elif self.turn and self.choices:
            self._fill(self.turn, self.choices[self.index], {})
        else:
            self.words = ""

    def _fill(self, turn: PlayerTurn, choice: PlayerChoice, filled: dict[str, str]) -> None:
        """Ask for each of the choice's blanks in turn, then answer."""
        blank = next((blank for blank in choice.blanks if blank.name not in filled), None)
        if blank is None:
            given = {name: text for name, text in filled.items() if text}
            self._answer(Move(turn.question, turn.choices.index(choice), given, self.minutes))
            return

        async def allowed(typed: str) -> Sequence[str]:
            return [each for each in blank.choices if normalize(typed) in normalize(each)]

        def accept(text: str) -> None:
            if text or not blank.required:
                self._fill(turn, choice, {**filled, blank.name: text})

        suggest = allowed if blank.choices else None
        span = " ({} to {})".format(*blank.span) if blank.span else ""
        self.main.prompt.open(
            LinePrompt(f"{blank.name}{span}:", accept, hint=choice.does, suggest=suggest)
        )

    def _answer(self, move: Move) -> None:
        async def exchange() -> None:
            await self.app.ask(move)
            # A refused move leaves the turn open.
            self._answered = ""
            client = self.app.client
            if client and client.frame:
                self.take(client.frame)
                self.main.redraw()

        self._answered = move.question
        self.take(self.frame)
        self.main.run_worker(exchange())
