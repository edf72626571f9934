"""Following a living world: its beats as they happen, and the scene most worth watching."""

from collections.abc import Sequence

from agentlife.sim.protocol.frames import Spotlight
from agentlife.sim.story.finder import Finder
from agentlife.sim.story.prose import Writer
from agentlife.sim.story.register import PREMISE_MINUTES
from agentlife.sim.world.events import Event, Said
from agentlife.sim.world.state import State

_BEAT_MINUTES, _LINE_MINUTES = 8, 2
_LEAST_WEIGHT = 2  # of a beat that is worth slowing down for
_SMALL_TALK = ("chat", "tell", "ask", "agree", "thank", "farewell", "invite")


class Director:
    """`finder` becomes its own. Give it every event from then on."""

    def __init__(self, finder: Finder) -> None:
        self.spotlight: Spotlight | None = None  # None during routine
        self._finder, self._writer = finder, Writer(finder.register)
        self._weight = self._until = 0

    def follow(self, events: Sequence[Event], state: State) -> Spotlight | None:
        """Take one tick's events, and return the weightiest beat among them."""
        if state.tick > self._until:
            self.spotlight, self._weight = None, 0
        beat, heaviest, begun = None, 0, state.tick > state.clock.ticks(PREMISE_MINUTES)
        for match, step in self._finder.follow(events):
            if step.rule.weight > heaviest and (begun or match.cause):
                people = self._finder.people_in(step) or self._finder.people_in(match.steps[0])
                title = self._writer.write(match.steps[0], "title")
                who = next((name for name in people if name in state.agents), "")
                beat, heaviest = Spotlight(who, self._writer.write(step), title), step.rule.weight
        if beat and heaviest >= _LEAST_WEIGHT:
            self._offer(beat, heaviest, state, _BEAT_MINUTES)
        for event in events:
            if isinstance(event, Said):
                self._hear(event, state)
        return beat

    def _hear(self, said: Said, state: State) -> None:
        """A scene lasts while its people talk. Charged words start one."""
        line, scene = said.line, self.spotlight
        if scene and scene.agent in (said.agent, *said.to):
            self._until = max(self._until, state.tick + state.clock.ticks(_LINE_MINUTES))
        elif line.tone == "angry" or line.candour != "open" or line.act not in _SMALL_TALK:
            names = self._writer.words.join((said.agent, *said.to[:3]))
            caption = self._writer.words.say("talking", names=names)
            self._offer(Spotlight(said.agent, caption), 1, state, _LINE_MINUTES)

    def _offer(self, scene: Spotlight, weight: int, state: State, minutes: int) -> None:
        same = self.spotlight is not None and self.spotlight.agent in ("", scene.agent)
        if weight > self._weight or (same and weight >= _LEAST_WEIGHT):
            self.spotlight, self._weight = scene, weight
            self._until = state.tick + state.clock.ticks(minutes)
