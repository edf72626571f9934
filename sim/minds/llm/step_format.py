"""Steps as the model writes them."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.minds.llm.action_list import ActionList
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Field, Filled, many, shape, whole
from agentlife.sim.world.records import Block, Goal, Step

MOST_STEPS = 12


class StepFormat:
    """With several `blocks`, each step gives the number of the one that it belongs to."""

    def __init__(
        self,
        page: PromptSections,
        menu: ActionList,
        most: int,
        goals: Sequence[Goal] = (),
        blocks: Sequence[Block] = (),
    ) -> None:
        self._page, self._menu, self._most = page, menu, most
        self._goals, self._blocks = goals, blocks

    def field(self, least: int = 0) -> Field:
        hint = self._page.hint
        block = {"in": whole(hint("block"))} if len(self._blocks) > 1 else {}
        goal = {"goal": whole(hint("goal"))} if self._goals else {}
        return many(shape(block | self._menu.step_fields() | goal), self._most, least)

    def read(self, reply: Filled, start: int) -> list[list[Step]]:
        """The steps of each block. On the last chance, only a faulty one is left out."""
        brief = self._page.brief
        entries = reply.entries("steps")
        if not entries and reply.texts("steps"):
            entries = [Filled({"do": name}, reply.last_chance) for name in reply.texts("steps")]
        by_block: list[list[Step]] = [[] for _ in self._blocks or "-"]
        number, flaws = 1, []
        for entry in entries[: self._most]:
            try:
                step, option = self._menu.step(entry)
            except Unusable as flaw:
                flaws.append(flaw)
                continue
            first = not any(by_block)
            if option.obstacle and first and start <= brief.tick and not reply.last_chance:
                raise Unusable("blocked", action=step.action, why=option.obstacle)
            number = entry.whole("in", 1, len(by_block), number)
            steps = by_block[number - 1]
            after = steps[-1].action if steps else ""
            if "meal" in option.tags and brief.is_tagged(after, "meal"):
                continue
            wanted = first and not (reply.last_chance or "thought" in entry.values)
            thought = step.thought or reply.text("thought", required=wanted)
            goal = self._goal(entry, step, number, "work" in option.tags)
            steps.append(replace(step, thought=thought, goal=goal))
            if brief.bedtime and "sleep" in option.tags:
                break
        if flaws and not (reply.last_chance and any(by_block)):
            raise flaws[0]
        return by_block

    def _goal(self, entry: Filled, step: Step, block_number: int, is_work: bool) -> int:
        if 1 <= (number := entry.whole("goal", 0, 99)) <= len(self._goals):
            return self._goals[number - 1].id
        block = self._blocks[block_number - 1] if self._blocks else None
        return block.goal if block and (step.action == block.action or is_work) else 0
