"""What an animal or a baby does next. It has wants, but no plans and no words."""

from collections.abc import Sequence

from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import Option
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.planning.scoring import urgency
from agentlife.sim.world.records import Step, Weighed

_SHOWN, _FRESH_MINUTES = 5, 150


def choose(ctx: MindContext, options: Sequence[Option]) -> Decision:
    best: dict[str, tuple[float, Option]] = {}
    for option in options:
        score = _appeal(ctx, option)
        if option.action not in best or score > best[option.action][0]:
            best[option.action] = score, option
    ranked = sorted(best.values(), key=lambda pair: -pair[0])
    if not ranked:
        return Decision()
    option = ranked[0][1]
    minutes = ctx.dice.choice((40, 50, 60)) if "idle" in option.tags else option.minutes
    step = Step(option.action, option.target, option.place, minutes, option.doing)
    weighed = tuple(Weighed(each.does, round(100 * score)) for score, each in ranked[:_SHOWN])
    return Decision(steps=(step,), weighed=weighed)


def _appeal(ctx: MindContext, option: Option) -> float:
    brief = ctx.brief
    if "sleep" in option.tags and brief.bedtime:
        return 5 + option.own + (option.place == brief.persona.home) / 2
    wanted = sum(
        urgency(brief.needs[need]) * min(1.0, 0.25 + gain / 40)
        for need, gain in option.gains.items()
        if gain > 0
    )
    stale = max(0.0, 1 - ctx.minutes_since(option.action) / _FRESH_MINUTES)
    usual = 0.45 if "idle" in option.tags else 0.3 - stale
    return wanted + usual + option.appeal / 100 + 0.1 * option.own + 0.4 * ctx.dice.random()
