"""What a mood adds to an option's score, or takes from it."""

from agentlife.sim.engine.questions.types import Option
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.planning import activity_matching

_DOWN, _CHEERFUL = -12, 18


def pull(ctx: MindContext, option: Option, planned: bool) -> dict[str, float]:
    """The low shirk and stay in, and the sociable among them seek company. The cheerful go out."""
    mood, profile = ctx.brief.mood, ctx.profile
    pastime, out = activity_matching.is_pastime(option), not ctx.at_home(option.place)
    company = "social" in option.tags
    if mood >= _CHEERFUL:
        lift = min(0.4, mood / 100)
        return {"high_spirits": lift} if not planned and (company or (pastime and out)) else {}
    if mood > _DOWN or not {"meal", "care", "sleep", "school"}.isdisjoint(option.tags):
        return {}
    if "work" in option.tags:
        lean = -1.2 + profile.diligent
    elif company:
        lean = 1.5 * profile.sociable - 0.2
    elif pastime:
        lean = -1.0 if out else 0.5 if option.elastic else -0.3
    else:
        lean = 1.5 * ("idle" in option.tags and not out)
    return {"low_spirits": lean * min(0.7, -mood / 100)} if lean else {}
