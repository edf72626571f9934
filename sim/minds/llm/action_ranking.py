"""Which of the many actions on offer deserve a full line in the prompt just now."""

from collections.abc import Sequence

from agentlife.sim.engine.questions.types import Option
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.world.records import Block
from agentlife.sim.world.rng import generator

_CONTENT = 65  # a need above this level asks for nothing


class ActionRanking:
    """The blocks being planned, and `cue`: whatever has just happened."""

    def __init__(self, page: PromptSections, blocks: Sequence[Block], cue: str) -> None:
        self.lacking: set[str] = set()  # whatever raises one of these may open a way
        self._page, self._planned = page, {block.action for block in blocks}
        for promise in (p for p in page.brief.promises if p.by == page.brief.name):
            self._planned.update(("take", "give") if promise.kind == "give" else [promise.subject])
        self._concern = " ".join([*(block.what for block in blocks), cue]).strip()
        self.venues = {(block.action, block.place) for block in blocks}
        self.place = blocks[0].place if blocks else ""

    def ranked(self, options: Sequence[Option]) -> list[str]:
        """The actions of `options`, one option each, with the most relevant first."""
        scores = {
            option.action: self._pull(option) + likeness
            for option, likeness in zip(options, self._likenesses(options), strict=True)
        }
        return sorted(scores, key=lambda action: (-scores[action], action))

    def _likenesses(self, options: Sequence[Option]) -> list[int]:
        persona = self._page.brief.persona
        tastes = ", ".join([persona.job, *persona.hobbies])
        texts = [self._concern or tastes, tastes, *(option.does for option in options)]
        vectors = self._page.memories.embeddings.vectors(texts)
        return [round(float(score)) for score in vectors[2:] @ (vectors[0] * 90 + vectors[1] * 40)]

    def _pull(self, option: Option) -> int:
        brief = self._page.brief
        # These cannot be chosen well without seeing their targets or their arguments.
        aimed = option.parameters or option.action in ("go", "talk", "attend", "repair")
        planned = option.action in self._planned
        for_the_night = brief.bedtime and option.gains.get(brief.need_for("rest"), 0) > 5
        relief = sum(
            max(_CONTENT - brief.needs.get(need, 100), 0) * min(gain, 20) // 10
            for need, gain in option.gains.items()
            if gain > 0
        )
        return (
            200 * bool(aimed or planned or for_the_night)
            + relief
            + option.appeal
            + 40 * any(ref.startswith("self.") for ref in option.changes)
            + 100 * any(option.changes.get(ref, 0) > 0 for ref in self.lacking)
            + 25 * (option.place == (self.place or brief.place))
            + 30 * ("work" in option.tags or ("item" in option.tags and bool(option.target)))
            - min(option.travel, 10) * 2
            + brief.preferences.get(f"action:{option.action}", 0) // 2
            + generator(brief.seed, brief.tick, brief.name, "focus", option.action).randrange(30)
        )
