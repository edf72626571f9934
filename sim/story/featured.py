"""Who is in a live thread: one that has not ended, and that has moved on lately."""

from collections.abc import Sequence

from agentlife.sim.story.finder import Finder, Match, Step
from agentlife.sim.story.register import PREMISE_MINUTES
from agentlife.sim.world.events import Event

_LIVE_MINUTES, _LEAST_WEIGHT = 120, 2


class Featured:
    """`finder` becomes its own. Give it every event from then on.

    Who is featured follows from the events and the tick alone, whenever this was made.
    """

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._beats = [(match, step) for match in finder.matches for step in match.steps]
        self._names: tuple[str, ...] = ()
        self._good_until = 0

    def follow(self, events: Sequence[Event]) -> None:
        if beats := self._finder.follow(events):
            self._beats += beats
            self._good_until = 0

    def at(self, tick: int) -> tuple[str, ...]:
        """Those of the weightiest beats come first. Ticks must not go back."""
        if tick >= self._good_until:
            span = self._finder.register.clock.ticks(_LIVE_MINUTES)
            self._beats = [b for b in self._beats if tick < b[1].tick + span and self._counts(*b)]
            self._beats.sort(key=lambda beat: (-beat[1].rule.weight, -beat[1].seq, beat[0].id))
            people = self._finder.people_in
            names = (
                name
                for match, step in self._beats
                for name in (*people(step), *people(match.steps[0]))
            )
            self._names = tuple(dict.fromkeys(names))
            self._good_until = span + min((step.tick for _, step in self._beats), default=tick)
        return self._names

    def _counts(self, match: Match, step: Step) -> bool:
        happened = match.cause or step.tick > self._finder.register.clock.ticks(PREMISE_MINUTES)
        ended = match.steps[-1].rule.stage == "ends"
        return bool(happened) and not ended and step.rule.weight >= _LEAST_WEIGHT
