"""How much each pastime appeals to a person."""

from functools import cached_property

from agentlife.sim.engine.questions.types import Option
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, listed, themes
from agentlife.sim.minds.builtin.planning.activity_matching import (
    gist,
    is_pastime,
    may_enter,
    pastime_text,
)
from agentlife.sim.minds.builtin.similarity import CLOSE, RELATED

_FAINT_LIKING = 0.15


class Tastes:
    """Anyone might read or watch something, or try what is at home. The rest takes an interest."""

    def __init__(self, ctx: MindContext) -> None:
        self._ctx = ctx
        self._known = ctx.similarity.tastes(ctx.profile)  # which outlives the question
        self._settings: dict[str, tuple[bool, bool, bool, float]] = {}

    def of(self, option: Option) -> tuple[float, str]:
        """The appeal, and the persona's words behind it."""
        setting = self._settings.get(option.place) or self._setting(option.place)
        key = option.does, option.label, option.tags, bool(option.target), setting
        if (found := self._known.get(key)) is None:
            found = self._known[key] = self._judge(option, welcome=setting[0])
        return found

    def _setting(self, place: str) -> tuple[bool, bool, bool, float]:
        """All that a taste depends on besides the pastime. The first is whether one is welcome."""
        ctx = self._ctx
        at_home, works_at = ctx.at_home(place), ctx.brief.persona.works_at
        welcome = at_home or cued("place.lively", place) or ctx.within(place, works_at)
        self._settings[place] = welcome, at_home, may_enter(ctx, place), self._favourite
        return self._settings[place]

    def _judge(self, option: Option, welcome: bool) -> tuple[float, str]:
        ctx = self._ctx
        likeness, words = ctx.interest(gist(option.does))
        subjects = themes(option.does).keys()
        common = subjects <= listed("themes_for_all") and bool(subjects or "outside" in option.tags)
        # Where there is nothing to go online with, people seldom think of it.
        common &= bool(option.target) or not cued("online", option.does)
        if not may_enter(ctx, option.place):
            return -1, words
        if ctx.similarity.nearest(ctx.profile.dislikes, pastime_text(option))[0] > max(
            likeness, CLOSE
        ):
            return -1, words
        if "specialist" in option.tags and likeness < RELATED:
            return -1, words
        behind = self._behind_favourite(option)
        if behind == 0:
            likeness = max(likeness, CLOSE)
        if not common and likeness < RELATED:
            to_hand = ctx.at_home(option.place) and option.target and "outside" not in option.tags
            return (-0.1 if to_hand else -0.5) - (behind or 0), words
        appeal = likeness + 0.3 * common - 0.1 - 0.35 * (not welcome)
        return appeal - (behind or 0) / 3 * (likeness < CLOSE), words

    def _behind_favourite(self, option: Option) -> float | None:
        """How much less a pastime suits this person than the best on offer, if any suits them.

        An embedding ranks pastimes well even where it finds none of them much like a hobby.
        """
        if self._favourite < _FAINT_LIKING:
            return None
        return min(0.8, 6 * max(0, self._favourite - self._affinity(option)))

    @cached_property
    def _favourite(self) -> float:
        distinct = {(o.does, o.label): o for o in self._ctx.offered if is_pastime(o)}
        return max(map(self._affinity, distinct.values()), default=0)

    def _affinity(self, option: Option) -> float:
        return self._ctx.similarity.affinity(self._ctx.profile.likes, pastime_text(option))
