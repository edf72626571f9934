"""What speaks for doing as a whisper says, and what against. Above 0 in all, it is heeded."""

from agentlife.sim.engine.questions.types import Option, Whispered
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import resolutions
from agentlife.sim.minds.builtin.planning import activity_matching
from agentlife.sim.minds.builtin.planning.tastes import Tastes
from agentlife.sim.world.records import Goal

_VOICE, _EACH_TIME_AGAIN, _RULED_OUT = 0.5, 0.3, -5.0
_BONDS = {"partner": 0.6, "parent": 0.5, "child": 0.9, "sibling": 0.3, "sweetheart": 0.3}
_BONDS |= {"friend": 0.25}
_FRIENDLY = ("peace", "befriend", "court", "meet", "talk", "play")


def pulls(ctx: MindContext, heard: Whispered, option: Option | None) -> dict[str, float]:
    wish = heard.wish
    times = sum(wish.words in each.text for each in ctx.memories.of_type("inner_voice")[-8:])
    found = {
        "voice": _VOICE + 0.15 * ctx.profile.trait("trusting"),
        "again": _EACH_TIME_AGAIN * max(0, times - 1),
        "whim": 0.2 * ctx.settled("whisper", wish.kind, wish.subject, ctx.days_ago(0)) - 0.1,
    }
    if heard.obstacle == "money":
        found["money"] = -0.15 if ctx.profile.occupation else -0.9  # an earner can save up
    elif heard.obstacle:
        found[heard.obstacle] = _RULED_OUT
    if wish.kind == "goal" and heard.goal:
        return found | _for_a_goal(ctx, heard.goal)
    if wish.kind == "do":
        return found | (_for_a_deed(ctx, option) if option else {})
    if wish.subject in ctx.brief.ties or wish.kind in ("confess", "quarrel"):
        return found | _about_somebody(ctx, wish.kind, wish.subject)
    return found | _for_a_change(ctx, wish.kind, wish.subject)


def _for_a_change(ctx: MindContext, kind: str, subject: str) -> dict[str, float]:
    brief, diligent = ctx.brief, ctx.profile.diligent
    match kind:
        case "day_off" | "quit":
            floors = (
                (n, brief.definitions[name].keep_above) for name, n in brief.attributes.items()
            )
            short = any(floor and level <= floor for level, floor in floors)
            weary = max(0, 50 - brief.level("rest")) / 60 + max(0, -brief.mood) / 50
            living = -0.6 * (kind == "quit") - 0.35 * short
            return {"duty": -0.1 - 1.1 * diligent, "weary": weary, "living": living}
        case "avoid_action":
            option = next((each for each in ctx.offered if each.action == subject), None)
            liked = ctx.interest(activity_matching.gist(option.does))[0] if option else 0
            return {"taste": -0.7 * liked, "will": 0.4 * diligent}
        case "skip":
            host = next((each.host for each in brief.occasions if each.name == subject), "")
            expected = 0.5 if host == ctx.name else max(0, ctx.fondness(host)) / 150
            return {"expected": -expected, "company": -0.3 * ctx.profile.sociable}
        case "give_up":
            done = (g.minutes / max(1, g.effort) for g in ctx.goals if g.text == subject)
            return {"invested": -0.6 * min(1.0, max(done, default=0)) - 0.9 * diligent}
        case "cheer":
            return {"spirits": min(0, brief.mood + 20) / 40}
        case "dishearten":
            return {"spirits": 0.6 * ctx.profile.trait("anxious") - 0.2 - brief.mood / 60}
    return {}


def _about_somebody(ctx: MindContext, kind: str, name: str) -> dict[str, float]:
    profile, tie = ctx.profile, ctx.tie(name)
    liking = ctx.fondness(name) / 100
    if kind == "confess":
        claim = resolutions.untold(ctx, name)
        if claim is None:
            return {"blameless": _RULED_OUT}
        return {"conscience": 0.7 * profile.honest + 0.2 * profile.kind, "fear": -claim.hurt / 100}
    if kind == "warm_to":
        return {"liking": min(0.3, liking), "temper": 0.4 * profile.kind}
    against = {"dislike": -1.0 * liking - _BONDS.get(tie.kind, 0)}
    if kind == "quarrel":
        return against | {"anger": -0.6 * profile.kind - ctx.brief.mood / 100}
    return against | ({"distrust": -tie.trust / 200} if kind == "turn_against" else {})


def _for_a_goal(ctx: MindContext, goal: Goal) -> dict[str, float]:
    profile = ctx.profile
    if goal.kind == "buy":
        lost = any(each.object.startswith(goal.subject or "-") for each in ctx.brief.troubles)
        return {"need": 0.8} if lost else {"thrift": -0.1 - 0.5 * max(0, profile.diligent)}
    if goal.kind == "host":
        return {"company": 0.9 * profile.sociable}
    if goal.kind in _FRIENDLY and goal.about:
        liking = ctx.fondness(goal.about) / 100
        if goal.kind == "court":
            ties = ctx.brief.ties.items()
            taken = any(t.kind in ("partner", "sweetheart") and n != goal.about for n, t in ties)
            return {"liking": 1.5 * liking - 0.4, "loyalty": -1.2 * taken}
        return {"liking": liking, "temper": 0.4 * profile.kind}
    busy = -0.25 * max(0, len(ctx.goals) - 2)
    return {
        "interest": 0.6 * ctx.interest(goal.text)[0],
        "will": 0.3 * profile.diligent,
        "busy": busy,
    }


def _for_a_deed(ctx: MindContext, option: Option) -> dict[str, float]:
    brief, profile, found = ctx.brief, ctx.profile, dict[str, float]()
    wants = [100 - brief.needs.get(need, 100) for need, gain in option.gains.items() if gain > 0]
    found["need"] = max(0, max(wants, default=0) - 40) / 100
    if option.target in brief.ties and option.action != "follow":
        found["liking"] = ctx.fondness(option.target) / 100
    if option.action in ("follow", "search_place") or (option.action == "take" and not option.own):
        found["scruple"] = -0.1 - 0.5 * profile.honest
    if "work" in option.tags:
        found["will"] = 0.6 * profile.diligent
    elif activity_matching.is_pastime(option):
        liked = Tastes(ctx).of(option)[0]
        found["interest"] = -0.9 if liked <= -1 else max(0, 0.5 * liked)
    if (
        brief.is_tagged(brief.action, "work")
        and "work" not in option.tags
        and ctx.at_home(brief.place)
    ):
        found["duty"] = -0.5 * profile.diligent
    return found
