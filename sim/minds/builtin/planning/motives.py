"""Actions that nobody takes without a particular reason: a visit, a repair, a gift, a search."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.engine.questions.types import Option
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued
from agentlife.sim.minds.builtin.dialogue import proposals, talk_reasons, views
from agentlife.sim.minds.builtin.planning.goal_kinds import Aim
from agentlife.sim.minds.builtin.similarity import CLOSE, RELATED, overlap
from agentlife.sim.text.words import mentions, names_person
from agentlife.sim.world.records import Block

ACTIONS = frozenset(
    {"talk", "repair", "take", "give", "hide", "drop", "search_place", "follow", "go"}
)

_CALLING_HOURS = range(8 * 60 + 30, 21 * 60)
_FRIEND, _NEXT_DOOR_MINUTES = 25, 3


class Motive(NamedTuple):
    option: Option
    reason: str
    strength: float
    detail: str = ""


class Motives:
    def __init__(self, ctx: MindContext, aims: Sequence[Aim]) -> None:
        self._ctx = ctx
        self._aims = aims
        self._held = views.held(ctx)
        self._found: dict[tuple[str, int, str], Motive | None] = {}

    def best(
        self, options: Sequence[Option], block: Block | None, just_done: bool
    ) -> Motive | None:
        """The strongest reason for any of one action's options, if there is a reason."""
        action = options[0].action
        if just_done or action == "go":  # only a block of the plan sends anyone somewhere
            return None
        key = (action, block.goal if block else 0, block.action if block else "")
        if key not in self._found:
            weigh = getattr(self, f"_{action}")
            found = [motive for option in options if (motive := weigh(option, block))]
            self._found[key] = max(found, key=lambda motive: motive.strength, default=None)
        return self._found[key]

    def _current(self, block: Block | None) -> Aim | None:
        return next((aim for aim in self._aims if block and aim.goal.id == block.goal), None)

    def _aim_about(self, label: str) -> Aim | None:
        return next((a for a in self._aims if overlap(a.goal.text, label) >= CLOSE), None)

    def _talk(self, option: Option, block: Block | None) -> Motive | None:
        ctx, name = self._ctx, option.target
        tie, fondness = ctx.tie(name), ctx.fondness(name)
        since = min(ctx.minutes_ago(tie.last_talk), 10_000)
        aim = self._current(block)
        mingling = (
            block is not None
            and ctx.within(option.place, block.place)
            and (
                (aim is not None and aim.kind in ("people", "probe", "seek") and not aim.people)
                or block.what in ctx.wording.variants("plan.company")
                or block.action == "attend"
            )
        )
        sought = aim is not None and name in aim.people
        if matter := self._matter(option, block):
            return matter
        if proposal := self._proposal(option, block):
            return proposal
        if not sought and (errand := self._errand(option, block)):
            return errand
        party = mingling and block is not None and block.action == "attend"
        if since < (45 if party else 120) or ctx.minutes_since("talk") < (20 if mingling else 45):
            return None
        if _failures(ctx, "talk", 90) or self._may_be_in_bed(name, block):
            return None
        if mingling and (party or since > 12 * 60) and fondness >= 0:
            keen = 1.9 + party + 0.2 * (not tie.talks) + 0.1 * ctx.settled("mingle", name)
            return Motive(option, "goal" if aim else "company", keen, aim.phrase if aim else "")
        if aim and name in aim.people:
            return Motive(option, "goal", 2.2, aim.phrase)
        if fondness < -10 or ctx.is_sore_at(name):
            return None
        whim = 0.2 * ctx.settled("visit", name, ctx.brief.tick // 360)
        longing = fondness / 130 + min(0.25, since / 4000) + 0.2 * ctx.profile.sociable + whim
        longing += 0.6 * _is_dear(ctx, name) * (since > 8 * 60)
        if self._next_door(option) and ctx.part_of_day(ctx.brief.tick) != "morning":
            in_sight = any(seen.name == name for seen in ctx.brief.company)
            wanted = block is not None and block.what in ctx.wording.variants("plan.company")
            longing += 2.0 if wanted else 0.25 + 0.3 * in_sight
        return Motive(option, "friend" if fondness >= 30 else "company", longing - 0.15)

    def _matter(self, option: Option, block: Block | None) -> Motive | None:
        """A wrong to have out, or something that they should know, is worth a special trip."""
        ctx, name = self._ctx, option.target
        if not (self._held or ctx.brief.promises) or ctx.minutes_ago(ctx.tie(name).last_talk) < 60:
            return None
        if _failures(ctx, "talk", 90) or self._may_be_in_bed(name, block):
            return None
        reason = talk_reasons.pressing(ctx, name, self._held)
        return Motive(option, reason, 1.9 if reason == "should_know" else 2.4) if reason else None

    def _proposal(self, option: Option, block: Block | None) -> Motive | None:
        """A goal that takes two is worth going to ask about."""
        ctx, name = self._ctx, option.target
        aim = self._current(block)
        if aim is None or ctx.minutes_ago(ctx.tie(name).last_talk) < 90:
            return None
        if proposals.wanted_with(ctx, name) is not aim.goal or _failures(ctx, "talk", 60):
            return None
        if self._may_be_in_bed(name, block) or not (aim.people or ctx.fondness(name) >= _FRIEND):
            return None
        return Motive(option, "goal", 2.4, aim.phrase)

    def _may_be_in_bed(self, name: str, block: Block | None) -> bool:
        brief = self._ctx.brief
        minute = brief.clock.minute_of_day(max(brief.tick, block.start if block else 0))
        in_sight = any(seen.name == name for seen in brief.company)
        return not in_sight and minute not in _CALLING_HOURS

    def _next_door(self, option: Option) -> bool:
        ctx = self._ctx
        beside = ctx.at_home(ctx.brief.place) and option.travel <= _NEXT_DOOR_MINUTES
        return beside or ctx.at_home(option.place)

    def _errand(self, option: Option, block: Block | None) -> Motive | None:
        """Housemates are told of trouble at home, and they and friends are invited in good time."""
        ctx, name = self._ctx, option.target
        if not (ctx.brief.troubles or ctx.brief.occasions) or ctx.fondness(name) < -10:
            return None
        if ctx.minutes_since("talk") < 30 or _failures(ctx, "talk", 60):
            return None
        if self._may_be_in_bed(name, block):
            return None
        near = self._next_door(option)
        if not near and ctx.fondness(name) < _FRIEND:
            return None
        pressing = near and not (
            block
            and (
                block.action == "attend"
                or ctx.brief.is_tagged(block.action, "morning")
                or block.goal
            )
        )
        if untold := talk_reasons.untold_trouble(ctx, name):
            return Motive(option, "help", 2.0 if pressing else 0.9, ctx.the(untold[0].label))
        if occasion := talk_reasons.unsent_invitation(ctx, name):
            today = ctx.days_ago(occasion.start) == 0
            keen = 2.0 if pressing and (today or not block or block.action != "work") else 1.3
            return Motive(option, "invite", keen, ctx.the(occasion.name))
        return None

    def _repair(self, option: Option, block: Block | None) -> Motive | None:
        ctx = self._ctx
        mine = option.own or ctx.at_home(option.place)
        mine |= ctx.within(option.place, ctx.brief.persona.works_at)
        handy = ctx.interest(option.does)[0] + any(
            cued("handy", text) for text in ctx.profile.interests
        )
        strength = 0.3 + 0.8 * mine + 0.7 * min(1.0, handy) + 0.2 * ctx.profile.diligent
        strength += 0.7 * ctx.settled("repair", option.target, ctx.brief.tick // 360)
        return Motive(option, "trouble", strength - 0.9 * _failures(ctx, "repair", 300))

    def _take(self, option: Option, block: Block | None) -> Motive | None:
        ctx = self._ctx
        if min(ctx.minutes_since(action) for action in ("hide", "drop")) < 24 * 60:
            return None
        if self._compromising(option.label):
            safe = "hidden" in option.tags or "hide" in ctx.brief.habits
            return None if safe else Motive(option, "secret", 2.2)
        if aim := self._aim_about(option.label):
            return Motive(option, "goal", 2.4, aim.phrase)
        likeness, words = ctx.interest(option.label)
        bold = ctx.profile.curious - ctx.profile.honest > 0 or ctx.at_home(option.place)
        wanted = likeness >= CLOSE and bold and len(ctx.brief.carrying) < 2
        return Motive(option, "persona", 0.5 + likeness, words) if wanted else None

    def _give(self, option: Option, block: Block | None) -> Motive | None:
        ctx, name, item = self._ctx, option.target, option.args.get("item", "")
        task = f"{duty.goal} {duty.prompt.task}" if (duty := ctx.brief.duty) else ""
        if duty and name in duty.cast and mentions(task, item):
            return Motive(option, "duty", 2.5 + names_person(task, name))
        owed = (p for p in ctx.brief.promises if p.status == "open" and p.by == ctx.name)
        if any((p.subject, p.recipient or p.to) == (item, name) for p in owed) and not _failures(
            ctx, "give", 90
        ):
            return Motive(option, "promise", 2.3)
        if self._compromising(item) or ctx.minutes_since("give") < 12 * 60:
            return None
        if _failures(ctx, "give", 240):
            return None
        aim = self._aim_about(item)
        if aim:
            meant = name in ctx.people_in(aim.goal.text) and aim.kind != "seek"
            return Motive(option, "goal", 2.4, aim.phrase) if meant else None
        # A present goes to a friend in sight whom it suits.
        seen = next((seen for seen in ctx.brief.company if seen.name == name), None)
        if seen is None or ctx.interest(item)[0] >= RELATED:
            return None
        if any(mentions(m.fact, item) and names_person(m.fact, name) for m in ctx.lately if m.fact):
            return None
        suits = ctx.similarity.between(item, f"{seen.job} {ctx.tie(name).view}") >= RELATED
        return Motive(option, "gift", 2.0) if suits and ctx.fondness(name) >= 35 else None

    def _hide(self, option: Option, block: Block | None) -> Motive | None:
        unseen = not self._ctx.brief.company
        return (
            Motive(option, "secret", 2.3) if unseen and self._compromising(option.label) else None
        )

    def _drop(self, option: Option, block: Block | None) -> Motive | None:
        ctx = self._ctx
        laden = len(ctx.brief.carrying) > 3 and ctx.at_home(option.place)
        return Motive(option, "laden", 1.0) if laden and not self._aim_about(option.label) else None

    def _search_place(self, option: Option, block: Block | None) -> Motive | None:
        ctx, aim = self._ctx, self._current(block)
        if not aim or not block or aim.kind not in ("seek", "probe") or aim.people:
            return None
        today = (memory for memory in ctx.lately if ctx.days_ago(memory.tick) == 0)
        searched = (memory.place for memory in today if memory.topic == "action:search_place")
        if ctx.minutes_since("search_place") < 60 or block.place in searched:
            return None
        return Motive(replace(option, place=block.place or option.place), "goal", 2.1, aim.phrase)

    def _follow(self, option: Option, block: Block | None) -> Motive | None:
        ctx, name = self._ctx, option.target
        if ctx.minutes_since("follow") < 8 * 60:
            return None
        aim = next((a for a in self._aims if a.kind == "probe" and name in a.people), None)
        if aim:
            return Motive(option, "goal", 1.9 if aim is self._current(block) else 1.0, aim.phrase)
        probing = any(aim.kind in ("probe", "seek") for aim in self._aims)
        if probing and cued("suspicion", ctx.tie(name).view):
            return Motive(option, "suspicion", 1.9 if self._current(block) else 0.9)
        return None

    def _compromising(self, item: str) -> bool:
        return any(overlap(secret.text, item) >= CLOSE for secret in self._ctx.secrets)


def promised(ctx: MindContext, option: Option) -> float:
    """The pull of a promise to do this. The diligent and the honest feel it more."""
    for promise in ctx.brief.promises:
        mine = promise.by == ctx.name and promise.status == "open" and promise.kind == "do"
        if mine and promise.subject == option.action and promise.target in ("", option.target):
            conscience = 0.4 * (ctx.profile.diligent + ctx.profile.honest)
            return 1.2 + conscience + ctx.settled("keep", promise.id)
    return 0


def _is_dear(ctx: MindContext, name: str) -> bool:
    """A sweetheart, or somebody whom one is falling for or missing."""
    keys = (f"smitten:{name}", f"missing:{name}")
    return ctx.tie(name).kind == "sweetheart" or any(f.key in keys for f in ctx.brief.feelings)


def _failures(ctx: MindContext, action: str, minutes: int) -> int:
    topic = f"failed:{action}"
    return sum(m.topic == topic and ctx.minutes_ago(m.tick) < minutes for m in ctx.failures)
