"""Small jobs that ride on another call: ratings, working memory, notes, goals and invitations."""

from typing import Any

from agentlife.sim.engine.questions.answers import GoalChange, Note
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Field, Filled, closest, many, one_of, text, whole
from agentlife.sim.world.records import Goal, GoalStatus, Memory

_WORTH_RATING = ("observation", "talk", "inner_voice", "action")
_ROUTINE = 3  # the engine's importance for what is not worth a second opinion
_MOST_OPEN_GOALS = 3


class SideTasks:
    """Each `ask_` method adds fields to the reply, if there is anything to ask."""

    def __init__(self, page: PromptSections) -> None:
        self.fields: dict[str, Field] = {}
        self._page = page
        self._to_rate: list[Memory] = []
        self._goals: list[Goal] = []
        self._invitations: list[str] = []

    def ask_ratings(self, since: int) -> None:
        """Shows the most notable of what has happened since that tick."""
        page = self._page
        lately = [
            memory
            for memory in page.memories.recent(60)
            if memory.tick > since and memory.type in _WORTH_RATING and memory.importance > _ROUTINE
            if memory not in page.outdated
        ]
        notable = sorted(lately, key=lambda each: (-each.importance, -each.tick))[: 2 * page.depth]
        self._to_rate = page.show_memories([m for m in lately if m in notable], "lately")
        if self._to_rate:
            count = len(self._to_rate)
            self.fields["rate"] = many(whole(page.hint("rate")), count)

    def ask_working_memory(self) -> None:
        if self._page.brief.persona.working_memory:
            self.fields["in_mind"] = text(self._page.hint("in_mind"))

    def ask_note(self) -> None:
        self.fields["note"] = text(self._page.hint("note"))

    def ask_achievements(self, goals: list[Goal]) -> None:
        self._goals = goals
        if goals:
            self.fields["done"] = many(whole(self._page.hint("done")), len(goals))

    def ask_goals(self, goals: list[Goal], *, review: bool = True) -> None:
        hint = self._page.hint
        if goals and review:
            self.ask_achievements(goals)
            self.fields["dropped"] = many(whole(hint("dropped")), len(goals))
        if len(goals) < _MOST_OPEN_GOALS:
            self.fields["new_goal"] = text(hint("new_goal"))

    def ask_invitations(self, *, afresh: bool = False) -> None:
        """About those not yet decided on or, `afresh`, about all."""
        brief, hint = self._page.brief, self._page.hint
        self._invitations = [
            occasion.name
            for occasion in brief.occasions
            if occasion.host != brief.name and (afresh or occasion.stance == "heard")
        ]
        if self._invitations:
            for key in ("accept", "decline"):
                names = one_of(self._invitations, hint(key))
                self.fields[key] = many(names, len(self._invitations))

    def read(self, reply: Filled) -> dict[str, Any]:
        """Fields for the answer. What was not asked for is not taken."""
        asked = Filled({key: reply.values.get(key) for key in self.fields})
        scores = asked.wholes("rate")
        rated = zip(self._to_rate, scores, strict=True) if len(scores) == len(self._to_rate) else ()
        note = asked.text("note")
        known = note and any(note in each.text for each in self._page.memories.recent(60))
        return {
            "recalled": tuple(self._page.recalled.values()),
            "ratings": {memory.id: score for memory, score in rated if 1 <= score <= 10},
            "working_memory": self._page.clip(asked.text("in_mind", 600), 200),
            "remember": (Note(note, 5, ("thought",)),) if note and not known else (),
            "goals": self._goal_changes(asked),
            "rsvps": self._rsvps(asked),
        }

    def _rsvps(self, reply: Filled) -> dict[str, bool]:
        going, staying = (
            {closest(given, self._invitations) for given in reply.texts(key)}
            for key in ("accept", "decline")
        )
        return {name: name in going for name in self._invitations if name in going ^ staying}

    def _goal_changes(self, reply: Filled) -> tuple[GoalChange, ...]:
        endings: tuple[GoalStatus, ...] = ("dropped", "done")
        ended = {
            goal.id: GoalChange(id=goal.id, status=status)
            for status in endings
            for number, goal in enumerate(self._goals, 1)
            if number in reply.wholes(status)
        }
        new = reply.text("new_goal", 140)
        fresh = (
            new[:1].isalnum()
            and closest(new, (goal.text for goal in self._page.brief.goals)) is None
        )
        return (*ended.values(), *([GoalChange(text=new)] if fresh else []))
