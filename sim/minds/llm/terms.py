"""What actions cost and give, and what a character has and has seen, as parts of a prompt."""

from collections.abc import Iterable, Mapping

from agentlife.sim.engine.questions.types import Brief, KnownValues, Option
from agentlife.sim.minds.llm.prompt import Prompt
from agentlife.sim.world.attributes import WORLD, character_in
from agentlife.worldmaps.parse.packs import CORE


def is_stock(brief: Brief, need: str) -> bool:
    """Whether any model knows without being told what meets this need."""
    return need not in brief.definitions or brief.definitions[need].pack == CORE


def terms(page: Prompt, brief: Brief, option: Option) -> str:
    """Like ` [money -3, food +50]`. What an owner takes or pays goes without saying."""
    parts = []
    for ref, change in sorted(option.changes.items(), key=lambda each: each[0][:5] != "self."):
        subject, _, name = ref.partition(".")
        if (
            subject != "owner"
            and name in brief.definitions
            and not brief.definitions[name].internal
        ):
            term = f"{brief.definitions[name].label} {change:+}"
            theirs = subject == "target" and character_in(option.subjects.get(subject, ""))
            parts.append(page.line("theirs", term) if theirs else term)
    if parts or option.requires or not all(is_stock(brief, need) for need in option.gains):
        gains = ((need, gain) for need, gain in option.gains.items() if need in brief.needs)
        parts += (f"{brief.definitions[need].label} {gain:+}" for need, gain in gains if gain)
    if parts and (span := next((each.span for each in option.parameters if each.span), None)):
        parts[0] = page.line("for_amount", parts[0], amount=span[0])
    if option.people > 1:
        parts.append(page.line("takes_people", str(option.people)))
    return f" [{page.listed(parts)}]" if parts else ""


def listed(page: Prompt, brief: Brief, values: Mapping[str, int]) -> str:
    known = ((brief.definitions[n], v) for n, v in values.items() if n in brief.definitions)
    return page.listed(
        f"{each.label} {each.words[value] if 0 <= value < len(each.words) else value}"
        for each, value in known
        if not each.internal
    )


def worth_telling(brief: Brief) -> dict[str, int]:
    """The agent's attributes, less those of a pack that everyone has none of until it matters."""
    usual = {n for n, each in brief.definitions.items() if each.pack and not each.start}
    return {name: value for name, value in brief.attributes.items() if value or name not in usual}


def sightings(brief: Brief, most: int) -> list[KnownValues]:
    """The world's, then what is here, then the latest."""
    ranked = sorted(
        brief.known_values.items(),
        key=lambda each: (each[0] != WORLD, each[1].place != brief.place, -each[1].tick),
    )
    return [seen for _, seen in ranked[:most]]


def lacking(blocked: Iterable[Option]) -> set[str]:
    """The agent's own attributes, and the world's, that stand between it and these actions."""
    return {
        ref
        for option in blocked
        for ref in option.values
        if ref.startswith(("self.", "world.")) and any(ref in each for each in option.requires)
    }
