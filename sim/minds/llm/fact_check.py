"""What a model says or thinks of the character's own day, held against the state.

Only what is on record in full can be checked: today's meals and washing, the needs, a partner,
the things in sight and the chores that others are seen at. The rest may be memory or hearsay.
"""

import re
from collections.abc import Sequence
from typing import Any

from agentlife.sim.engine.questions.types import Brief, Speak
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.prompt import Prompt
from agentlife.sim.minds.llm.reply_schema import Filled
from agentlife.sim.text.languages import language
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.words import names_person, terms
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.worldmaps.model import POINT

_PRIVATE = ("thought", "in_mind", "note")
_DEEDS, _NEEDS = ("meal", "morning"), ("meal", "rest", "care")  # tags of actions, and of needs
_CONTENT, _JUST_UP_MINUTES = 65, 30
_LATELY_MINUTES, _LOOKS_BACK = 60, 30


class FactCheck:
    """A false sentence is cut from a thought. Speech is asked for again, unless it is a lie."""

    def __init__(self, brief: Brief, memories: Memories, page: Prompt) -> None:
        self._brief, self._memories, self._page = brief, memories, page
        clock = brief.clock
        up_for = (clock.minute_of_day(brief.tick) - brief.persona.wakes) % MINUTES_A_DAY
        self._on_record = up_for <= clock.minutes(brief.tick) + _JUST_UP_MINUTES
        woke = brief.tick - clock.ticks(up_for)
        self._done = [action for action, habit in brief.habits.items() if habit.last >= woke]
        self._under_way = [brief.action, *(step.action for step in brief.steps)]

    def checked(
        self, reply: dict[str, Any], *, last_chance: bool, earlier: Sequence[Filled] = ()
    ) -> dict[str, Any]:
        """`earlier` are the steps that come before this one."""
        kept = dict(reply)
        for key, value in reply.items():
            if key == "steps" and isinstance(value, list):
                kept[key] = self._steps(value)
            elif isinstance(value, str) and key in _PRIVATE:
                kept[key], _ = self._sifted(value, earlier, felt=True)
            elif isinstance(value, str) and key == "say" and reply.get("candour") != "lie":
                kept[key], fault = self._sifted(value, earlier, felt=False)
                if fault and not (last_chance and kept[key]):
                    raise fault
        return kept

    def _steps(self, steps: list[Any]) -> list[Any]:
        kept, earlier = [], list[Filled]()
        for step in steps:
            if isinstance(step, dict):
                step = self.checked(step, last_chance=True, earlier=earlier)
                earlier.append(Filled(step))
            kept.append(step)
        return kept

    def _sifted(
        self, text: str, earlier: Sequence[Filled], *, felt: bool
    ) -> tuple[str, Unusable | None]:
        """The text without its false sentences, and what was wrong with the first of them."""
        faults = {part: self._fault(part, earlier, felt=felt) for part in sentences(text)}
        first = next(filter(None, faults.values()), None)
        sound = (part for part, fault in faults.items() if not fault)
        return language(self._brief.language).word_gap.join(sound) if first else text, first

    def _fault(self, sentence: str, earlier: Sequence[Filled], *, felt: bool) -> Unusable | None:
        """With `felt`, needs count too. Aloud, `I am tired` is often about something else."""
        brief = self._brief
        if self._page.shows("spouse", sentence) and self._is_single():
            return Unusable("single")
        if any(names_person(sentence, name) for name in brief.ties):
            sentence = re.sub(self._page.sign("addressing"), "", sentence)
        if others := [name for name in brief.ties if names_person(sentence, name)]:
            return next(filter(None, (self._unseen(sentence, name) for name in others)), None)
        for tag in _DEEDS:
            if self._page.shows(f"not_done.{tag}", sentence) and self._has(tag, self._done):
                return Unusable(f"done.{tag}")
        if self._page.shows("given_up.meal", sentence) and self._has("meal", [brief.action]):
            return Unusable("still_eating")
        if self._page.shows("not_now", sentence) or self._page.shows("not_me", sentence):
            return None
        so_far = [*self._done, *self._under_way, *(step.text("do") for step in earlier)]
        for tag in _DEEDS if self._on_record else ():
            if self._page.shows(f"done.{tag}", sentence) and not self._has(tag, so_far):
                return Unusable(f"not_done.{tag}")
        minutes = sum(step.whole("min", 5, 60, 30) for step in earlier)
        for tag in _NEEDS if felt else ():
            if self._is_met(tag, minutes) and self._page.shows(f"wanting.{tag}", sentence):
                return Unusable("content")
        return self._wrongly_broken(sentence)

    def _is_single(self) -> bool:
        brief = self._brief
        past = (memory.text for memory in self._memories.of_type("background", "secret"))
        life = " ".join((brief.persona.background, brief.persona.personality, *past))
        paired = any(tie.kind in ("partner", "sweetheart", "ex") for tie in brief.ties.values())
        return not (paired or self._page.shows("couple", life))

    def _is_met(self, tag: str, minutes: int) -> bool:
        """Whether a need will still be met in so many minutes."""
        brief, need = self._brief, self._brief.need_for(tag)
        drift = brief.definitions[need].per_hour * minutes // 60 // POINT if need else 0
        return bool(need) and brief.needs[need] + drift >= _CONTENT

    def _unseen(self, sentence: str, name: str) -> Unusable | None:
        """What somebody is said to be doing just now must be seen, or have been seen lately."""
        said = re.search(re.escape(familiar(name)) + self._page.sign("is_doing"), sentence)
        if said is None or self._page.shows("not_now", sentence):
            return None
        seen = [each.doing for each in self._brief.company if each.name == name]
        since = self._brief.tick - self._brief.clock.ticks(_LATELY_MINUTES)
        lately = (m for m in self._memories.recent(_LOOKS_BACK) if m.tick >= since)
        sights = seen or [m.text for m in lately if names_person(m.text, name)]
        return None if terms(said[1]) & terms(" ".join(sights)) else Unusable("unseen", name=name)

    def _wrongly_broken(self, sentence: str) -> Unusable | None:
        troubles = self._brief.troubles
        if all(trouble.place for trouble in troubles):  # one with no place is a power cut
            for thing in {*self._brief.objects} - {trouble.label for trouble in troubles}:
                if re.search(
                    re.escape(thing) + self._page.sign("is_broken"), sentence, re.IGNORECASE
                ):
                    return Unusable("in_order", thing=thing)
        return None

    def _has(self, tag: str, actions: list[str]) -> bool:
        return any(self._brief.is_tagged(action, tag) for action in actions)


def check_addressee(words: str, question: Speak, page: Prompt) -> None:
    """A small model may go on with the other side's line, or speak to a parent who is not there."""
    brief, names = question.brief, [other.name for other in question.others]
    own = familiar(brief.name)
    called = f"(?:{page.sign('calls.before')}){re.escape(own)}(?:{page.sign('calls.after')})"
    if brief.doer == "adult" and own not in map(familiar, names) and re.search(called, words):
        raise Unusable("own_name", name=brief.name)
    kinds = {brief.ties[name].kind for name in names if name in brief.ties}
    parent = kinds & {"parent", "relative", "owner"} or page.shows("a_parent", " ".join(names))
    if names and not parent and page.shows("calls_parent", words):
        raise Unusable("no_parent", name=names[0])
