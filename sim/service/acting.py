"""A character that a program plays: what it sees, and its moves from one turn to the next."""

from agentlife.sim.engine.questions.answers import Decision, Line
from agentlife.sim.engine.questions.types import Choose, Decide, Speak
from agentlife.sim.minds import moves
from agentlife.sim.minds.human import Waiting
from agentlife.sim.minds.outside import replies
from agentlife.sim.minds.outside.observation import Observation, observation
from agentlife.sim.minds.registry import HUMAN
from agentlife.sim.protocol.acting import Act, Observe, Say
from agentlife.sim.runs.names import agent_named
from agentlife.sim.runs.run import Run
from agentlife.sim.service.context import Context
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import normalize


def observe(context: Context, request: Observe) -> Observation:
    return context.in_world(lambda _: seen_by(context.run, request.name))


def seen_by(run: Run, name: str) -> Observation:
    name = agent_named(run.simulation.state, name)
    waiting = open_turn(run, name)
    question = waiting.question if waiting else None
    turn = None if question is None else "act" if isinstance(question, Choose) else "say"
    seen = observation(turn, run.streams.view(name), *run.simulation.situation(name))
    return seen | {"reason": question.trigger.text} if isinstance(question, Choose) else seen


def open_turn(run: Run, name: str) -> Waiting | None:
    """The question that waits for this character's player, unless events have overtaken it."""
    waiting = run.human.waiting(name)
    return waiting if waiting and waiting.question.id in run.simulation.state.questions else None


class Order:
    """A move that is yet to be played. Make and use it between two ticks.

    Making it raises InputError if the character knows that the move cannot be made.
    """

    def __init__(self, run: Run, request: Act | Say) -> None:
        self._run, self._request = run, request
        self.name = agent_named(run.simulation.state, request.name)
        self._made = self._put_off = False
        self._refusal: InputError | None = None
        choice, *talk = run.simulation.situation(self.name)
        self._line: Line | None = None
        self._decision: Decision | None = None
        if isinstance(request, Act):
            self._decision = replies.action(request.reply, choice, HUMAN.id)
            return
        self._line = moves.line(request.words, request.leave, "", HUMAN.id)
        # A procedure may give them the floor, and in a silent world only a player may start a talk.
        silent = not run.simulation.state.settings.talk_frequency
        self._put_off = not talk and bool(choice.brief.duty or silent)
        if not (talk or self._put_off):
            self._decision = self._approach(choice, request.to)

    def play(self) -> bool:
        """Take the character's turn, if it has one. True once it has another, for a new move."""
        waiting = open_turn(self._run, self.name)
        if waiting is None or self._made or self._refusal:
            return waiting is not None
        question = waiting.question
        try:
            move = self._speech(question) if isinstance(question, Speak) else self._action(question)
        except InputError as error:
            self._refusal = error
            return True
        if self._run.human.play(waiting, move):
            self._made = move is self._line if self._line else not isinstance(question, Speak)
            self._decision = self._decision if isinstance(question, Speak) else None
        return False

    def outcome(self) -> Observation:
        """What the character knows now. Raises InputError if the move could not be made."""
        if self._refusal:
            raise self._refusal
        return seen_by(self._run, self.name)

    def turn_is_due(self) -> bool:
        """Whether the world can go no further without the player."""
        waiting = open_turn(self._run, self.name)
        awaited = (ask.id for ask in self._run.simulation.awaited())
        return waiting is not None and waiting.question.id in awaited

    def _speech(self, question: Speak) -> Line:
        """Someone who is to act, or to speak to a person who is not there, walks away."""
        if self._line and isinstance(self._request, Say):
            to = normalize(self._request.to)
            if question.brief.duty or any(to in normalize(each.name) for each in question.others):
                return self._line
            self._put_off = True
        return Line(leave=True, mind=HUMAN.id)

    def _action(self, question: Choose) -> Decision:
        if isinstance(self._request, Act) and (question.brief.duty or isinstance(question, Decide)):
            # A procedure or an incident may have come meanwhile, and it narrows the choice.
            return replies.action(self._request.reply, question, HUMAN.id)
        if isinstance(self._request, Say) and self._put_off:
            self._put_off, self._decision = False, self._approach(question, self._request.to)
        if self._decision is None:
            raise InputError(f"Nobody heard {self.name}. {question.trigger.text}".strip())
        return self._decision

    def _approach(self, choice: Choose, to: str) -> Decision:
        assert self._line
        if not self._line.words:
            raise InputError(f"Give the words that {self.name} is to say.")
        free = [option.target for option in choice.options if option.action == "talk"]
        near = (other.name for other in choice.brief.company if other.name in free)
        if not (to := to or next(near, "")) or not free:
            hint = f" Name someone to go to with `to`: {', '.join(free)}." if free else ""
            raise InputError(f"{self.name} sees nobody who is free to talk.{hint}")
        return replies.action({"action": "talk", "target": to}, choice, HUMAN.id)
