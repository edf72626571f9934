"""What the terms of an option add to its score: what it makes possible, and what it uses up."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from agentlife.sim.engine.questions.types import Option
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.planning.means import Expected, Means

_PRESSING = 40  # below this level, a need is met whatever is left afterwards
_PLENTY_OF_USES = 8
_A_REAL_GAIN, _LOOKING_AHEAD_MINUTES, _FOR_EACH_STEP = 15, 180, 0.9


class Purpose(NamedTuple):
    """Why an option is worth doing although it gives nothing directly."""

    reason: str
    strength: float
    lacking: str
    then: Option | None = None


def purposes(
    ctx: MindContext,
    means: Means,
    expected: Expected,
    needs: dict[str, float],
    worth: Callable[[Option, int], float],
) -> dict[tuple[str, str], Purpose]:
    """The strongest, by action and target. `worth` is an option's score in so many minutes."""
    best: dict[tuple[str, str], Purpose] = {}
    for option, purpose in (
        *_enabling(means, expected, worth),
        *_stocking(ctx, means, expected, needs),
    ):
        key = option.action, option.target
        if key not in best or purpose.strength > best[key].strength:
            best[key] = purpose
    return best


def _enabling(
    means: Means, expected: Expected, worth: Callable[[Option, int], float]
) -> Iterator[tuple[Option, Purpose]]:
    for end in means.options:
        if means.gap(end, expected) and (way := means.chain(end, expected)):
            strength = worth(end, min(way.minutes, _LOOKING_AHEAD_MINUTES)) * _FOR_EACH_STEP
            yield way.first, Purpose("means", strength, way.lacking, way.then)


def _stocking(
    ctx: MindContext, means: Means, expected: Expected, needs: dict[str, float]
) -> Iterator[tuple[Option, Purpose]]:
    # A reserve is there to be spent on a pressing need, and can be made up afterwards.
    due = [o for o in means.options if _is_pressing(o, needs) and not means.gap(o, expected)]
    for cell, shortness, better in means.shortages(expected):
        if any(means.effects(option, expected).get(cell, 0) * better < 0 for option in due):
            continue
        label = ctx.brief.definitions[cell[1]].label
        reason = "reserve" if better > 0 else "excess"
        strength = 0.9 + 1.2 * shortness + 0.3 * ctx.profile.diligent
        for option in means.options:
            if means.effects(means.sized(option, expected), expected).get(cell, 0) * better <= 0:
                continue
            if not means.gap(option, expected):
                yield option, Purpose(reason, strength, label)
            elif way := means.chain(option, expected):
                yield way.first, Purpose("means", strength * _FOR_EACH_STEP, way.lacking, way.then)


def _is_pressing(option: Option, needs: dict[str, float]) -> bool:
    return any(
        gain >= _A_REAL_GAIN and needs[need] < _PRESSING for need, gain in option.gains.items()
    )


def earnings(ctx: MindContext, means: Means, option: Option, expected: Expected) -> Purpose | None:
    """What an option adds to one's own, at no cost. The more there is, the less it counts."""
    own = [
        (cell, attribute, change)
        for cell, change in means.effects(option, expected).items()
        if means.is_own(cell) and (attribute := ctx.brief.definitions.get(cell[1]))
        if not attribute.need and attribute.keep_below is None
    ]
    if not own or any(change < 0 for _, _, change in own):
        return None
    cell, attribute, change = own[0]
    plenty = max(0, means.level(cell, expected) or 0) / (_PLENTY_OF_USES * change)
    return Purpose("gain", (0.7 + 0.3 * ctx.profile.diligent) / (1 + plenty), attribute.label)


def thrift(
    ctx: MindContext, means: Means, option: Option, expected: Expected, needs: dict[str, float]
) -> dict[str, float]:
    """Against using up the last of something for a want that can wait."""
    cell = means.drains(option, expected)
    if cell is None or _is_pressing(option, needs) or option.appeal:
        return {}
    if means.is_own(cell):
        vital = any(n > 0 and ctx.brief.definitions[need].vital for need, n in option.gains.items())
        return {"thrift": -(0.3 if vital else 1.2) - 0.3 * ctx.profile.diligent}
    return {"scarce": -1.3 - 0.6 * ctx.profile.kind}
