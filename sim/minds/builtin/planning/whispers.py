"""Weighing a whisper against one's character, and acting on it."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import Option, Whispered
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, first_cued, opens_with, themes
from agentlife.sim.minds.builtin.dialogue import resolutions
from agentlife.sim.minds.builtin.planning import activity_matching, steps, whisper_pulls
from agentlife.sim.minds.builtin.planning.activity_matching import Pursuit, gist
from agentlife.sim.minds.builtin.planning.day_slots import with_block
from agentlife.sim.minds.builtin.planning.scoring import Scored
from agentlife.sim.minds.builtin.similarity import CLOSE, overlap
from agentlife.sim.text import grammar, intentions
from agentlife.sim.text.sentences import bare
from agentlife.sim.world.records import Block, Weighed, Wish

_URGES = (
    "nap", "sleep", "wash", "cook", "snack", "repair", "work", "toilet", "rest", "follow",
    "search_place", "hide", "give", "take",
)  # fmt: skip
_PASTIMES = frozenset(
    ("music", "art", "writing", "games", "sport", "nature", "garden", "craft", "faith", "study")
)
_FOR_SOMEBODY = ("talk", "follow", "give")
_A_MOMENT, _A_WHILE, _FITS = 20, 45, 0.42
_CLOSE = 0.4


def answer(ctx: MindContext, heard: Whispered, options: Sequence[Option]) -> Decision:
    options = activity_matching.usable(options)
    wish, option, pursuit = heard.wish, None, None
    quoted = bare(grammar.closed(grammar.shorten(wish.words, 100)))
    if wish.kind == "do" or (heard.goal and heard.goal.kind == "repair"):
        option, pursuit = _deed(ctx, heard, options)
    if pursuit:
        wish = replace(wish, kind="do")
    elif (taken := _taken_for(ctx, heard, options)) is None:
        urged = first_cued("urge", _URGES, heard.phrase) and wish.kind == "do"
        return Decision(thought=ctx.say(f"whisper.{'not_now' if urged else 'idle'}", words=quoted))
    else:
        wish = taken
    pulls = whisper_pulls.pulls(ctx, replace(heard, wish=wish), option)
    pull = sum(pulls.values())
    heeded = ctx.close_call.whether(pull > 0, close=abs(pull) < _CLOSE)
    own = {name: pull for name, pull in pulls.items() if name not in ("voice", "whim")}
    reason = (max if heeded else min)(own, key=own.__getitem__, default="")
    telling = reason and abs(own[reason]) >= 0.15 and (own[reason] > 0) == heeded
    key = f"whisper.{'yes' if heeded else 'no'}"
    why = ctx.say(f"{key}.{reason if telling else 'plain'}", other=wish.subject)
    saving = ctx.say("whisper.save_up") if heeded and heard.obstacle == "money" else ""
    thought = ctx.join(ctx.say("whisper.heard", words=quoted), why, saving)
    decision = Decision(thought=thought)
    if heeded and pursuit:
        decision = _act(ctx, heard, option, pursuit, options, thought)
    return replace(decision, wish=replace(wish, heeded=heeded), weighed=_weighed(ctx, pulls))


def _taken_for(ctx: MindContext, heard: Whispered, options: Sequence[Option]) -> Wish | None:
    """What is asked, where it is nothing to do at once. None if there is no telling."""
    wish, words = heard.wish, heard.phrase
    if wish.kind == "confess":
        return replace(wish, subject=wish.subject or resolutions.confessor(ctx))
    if wish.kind == "avoid_action" and not (wish.subject or heard.obstacle):
        alike = activity_matching.option_for(ctx, options, words)
        urge = first_cued("urge", ("nap", "wash", "cook", "snack", "follow"), words)
        action = alike[0].action if alike else urge
        return replace(wish, subject=action) if action else None
    if wish.kind != "do":
        return wish
    if heard.goal:
        return replace(wish, kind="goal")
    blamed = wish.subject and not words.endswith(wish.subject) and cued("secret.misdeed", words)
    return replace(wish, kind="turn_against") if blamed else None


def _deed(
    ctx: MindContext, heard: Whispered, options: Sequence[Option]
) -> tuple[Option | None, Pursuit | None]:
    """The option that the words ask for or, for a pastime that needs none, a way to pursue it."""
    words, person = heard.phrase, heard.wish.subject
    place, urge = activity_matching.place_named(ctx, words), first_cued("urge", _URGES, words)
    if person and cued("secret.misdeed", words) and not words.endswith(person):
        return None, None
    told = bool(intentions.found("wish.statement", words))
    sought = told or cued("urge.talk", words)
    fits = ctx.similarity.each(gist(words), [gist(option.does) for option in options])

    def fit(pair: tuple[Option, float]) -> float:
        option, likeness = pair
        aimed = bool(person) and person in (option.target, *option.args.values())
        if option.action == "go" or (option.action in _FOR_SOMEBODY and not aimed):
            return 0
        if option.target in ctx.brief.ties and not (aimed and (sought or option.action != "talk")):
            return 0
        named = overlap(gist(words), gist(activity_matching.pastime_text(option)))
        likeness = max(likeness * (named > 0 or likeness >= CLOSE), 0.5 * (named >= 1)) * (not told)
        urged = (
            option.action == urge or ctx.brief.is_tagged(urge, "meal") * ("meal" in option.tags) / 2
        )
        there = bool(place) and ctx.within(option.place, place)
        company = aimed * (0.45 if option.action == "talk" else 0.2)
        return (
            likeness
            + 0.9 * urged
            + company
            + 0.1 * there
            + 0.02 * option.own
            - option.travel / 1000
        )

    best = max(zip(options, fits, strict=True), key=fit, default=None)
    if best and fit(best) >= _FITS:
        option = best[0]
        if option.action in ("search_place", "rest") and place and option.place != place:
            option = replace(option, place=place, target="")
        return option, activity_matching.of_option(option)
    if told or person or ctx.brief.bedtime:
        return None, None
    pastime = ctx.similarity.setting(words) == "open_air" or not _PASTIMES.isdisjoint(themes(words))
    if place and intentions.found("wish.go", words):
        return None, Pursuit(ctx.phrase("plan.visit", place=ctx.the(place)), "rest", place)
    doing = grammar.observed(
        grammar.gerund(intentions.as_own(words[:1].lower() + words[1:])), ctx.profile.pronouns
    )
    if pastime or place:
        return None, activity_matching.pastime(ctx, options, doing)
    everyday = opens_with("urge.everyday", words)
    return None, Pursuit(doing, "rest", ctx.brief.place, _A_MOMENT) if everyday else None


def _act(
    ctx: MindContext,
    heard: Whispered,
    option: Option | None,
    pursuit: Pursuit,
    options: Sequence[Option],
    thought: str,
) -> Decision:
    """At once, unless the words name a later hour or a shift has to be seen out."""
    brief, clock = ctx.brief, ctx.brief.clock
    start = _start(ctx, heard, pursuit)
    travel = ctx.places[pursuit.place].travel if pursuit.place in ctx.places else 0
    end = start + clock.ticks((pursuit.minutes or _A_WHILE) + travel)
    block = Block(start, end, pursuit.what, pursuit.place, pursuit.action)
    blocks = with_block(brief.blocks, block) if brief.blocks else ()
    if start > brief.tick:
        later = ctx.say("whisper.later", when=ctx.when(start))
        return Decision(thought=ctx.join(thought, later), blocks=blocks)
    option = option or activity_matching.handiest(
        ctx, [each for each in options if each.action == pursuit.action], pursuit.place
    )
    if option is None:
        return Decision(thought=thought, blocks=blocks)
    stepper = steps.Stepper(ctx, options, brief.tick)
    step = stepper.take(Scored(option, {"plan": 1.0}, 1.0), block, thought)
    return replace(steps.decided(stepper, replace(step, doing=pursuit.what)), blocks=blocks)


def _start(ctx: MindContext, heard: Whispered, pursuit: Pursuit) -> int:
    brief = ctx.brief
    if pursuit.action in _FOR_SOMEBODY or not brief.blocks:
        return brief.tick
    start = brief.tick
    if intentions.found("wish.evening", heard.phrase):
        evening = brief.clock.next_at(19 * 60 + 30, start)
        start = evening if evening < brief.blocks[-1].end else start
    shifts = [b for b in brief.blocks if b.place in ctx.places and ctx.places[b.place].away]
    away = [block for block in shifts if brief.is_tagged(block.action, "work", "school")]
    on_shift = brief.place != pursuit.place and any(b.place == brief.place for b in away)
    return max(start, away[-1].end) if on_shift and ctx.profile.diligent > -0.3 else start


def _weighed(ctx: MindContext, pulls: dict[str, float]) -> tuple[Weighed, ...]:
    rows = []
    for side, sign in (("yes", 1), ("no", -1)):
        parts = sorted(
            ((sign * n, name) for name, n in pulls.items() if sign * n > 0.02), reverse=True
        )
        reasons = ", ".join(
            f"{ctx.phrase(f'whisper.pull.{name}')} {n * 100:+.0f}" for n, name in parts
        )
        total = round(100 * sum(n for n, _ in parts))
        rows.append(Weighed(ctx.phrase(f"whisper.side.{side}"), total, reasons))
    return tuple(sorted(rows, key=lambda row: -row.score))
