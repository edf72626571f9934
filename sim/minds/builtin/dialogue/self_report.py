"""What someone says when asked about themselves, in a conversation or an interview."""

from __future__ import annotations

from collections.abc import Callable

from agentlife.sim.minds.builtin import grammar
from agentlife.sim.minds.builtin.context import Outlook
from agentlife.sim.minds.builtin.cues import closed, familiar
from agentlife.sim.minds.builtin.dialogue import gossip
from agentlife.sim.minds.builtin.planning import goal_kinds
from agentlife.sim.world.records import Block


def answer(outlook: Outlook, kind: str) -> str:
    """A short answer to one of the stock questions."""
    reports: dict[str, Callable[[Outlook], str]] = {"who": introduction, "how": mood}
    reports |= {"goal": ambition, "plans": plans, "day": day}
    return reports.get(kind, progress)(outlook) or outlook.say("self.no_goal")


def introduction(outlook: Outlook) -> str:
    persona = outlook.brief.persona
    key = "self.name_and_job" if persona.job else "self.name"
    return outlook.say(key, me=outlook.name, job=grammar.indefinite(persona.job))


def portrait(outlook: Outlook) -> str:
    brief = outlook.brief
    hobbies = outlook.wording.join(brief.persona.hobbies[:3])
    likes = outlook.say("self.hobbies", hobbies=hobbies) if hobbies else ""
    return outlook.join(introduction(outlook), likes, brief.self_view, ambition(outlook))


def mood(outlook: Outlook) -> str:
    brief = outlook.brief
    need = min(brief.needs, key=lambda need: brief.needs[need])
    if brief.needs[need] < 35:
        return outlook.say(f"self.low.{need}")
    if outlook.losses:
        return outlook.say("self.troubled", thing=outlook.the(outlook.losses[0].label))
    return outlook.say("self.well")


def ambition(outlook: Outlook, listener: str = "") -> str:
    public = [
        aim for aim in goal_kinds.aims(outlook) if not aim.private and listener not in aim.people
    ]
    if not public:
        return ""
    aim = outlook.dice.choice(public)
    return outlook.say(f"self.goal.{aim.stage}", aim=aim.phrase)


def intention(outlook: Outlook, about: str) -> str:
    """What the speaker means to do about something, if a goal of theirs bears on it."""
    for aim in goal_kinds.aims(outlook):
        if not aim.private and gossip.bears_on(outlook, aim.phrase, about):
            return outlook.say("self.intent", aim=aim.phrase)
    return ""


def progress(outlook: Outlook) -> str:
    """How the present activity is going."""
    brief = outlook.brief
    block = outlook.block_at(brief.tick)
    if block and block.goal:
        aim = next((aim for aim in goal_kinds.aims(outlook) if aim.goal.id == block.goal), None)
        if aim and not aim.private:
            return outlook.say(f"self.goal.{aim.stage}", aim=aim.phrase)
    return outlook.say("self.working" if brief.action == "work" else "self.idling")


def activity(outlook: Outlook) -> str:
    brief = outlook.brief
    key = "self.doing" if brief.doing else "self.at"
    return outlook.say(key, doing=_own(brief.doing), place=outlook.the(brief.place))


def plans(outlook: Outlook, most: int = 1) -> str:
    brief = outlook.brief
    parts = _highlights(
        outlook, [block for block in brief.blocks if block.start > brief.tick], most
    )
    coming = [o for o in brief.occasions if o.stance == "going" and outlook.days_ago(o.start) < 0]
    if most > 1 and coming:
        key = "self.hosting" if coming[0].host == outlook.name else "self.going"
        later = outlook.say(
            key, occasion=outlook.the(coming[0].name), when=outlook.when(coming[0].start)
        )
        return outlook.join(_today(outlook, parts), later)
    return _today(outlook, parts)


def _today(outlook: Outlook, parts: list[tuple[int, str]]) -> str:
    brief = outlook.brief
    if not parts:
        return outlook.say("self.no_plans")
    if len(parts) == 1 and grammar.is_activity(parts[0][1]):
        part = outlook.phrase(f"time.{outlook.part_of_day(parts[0][0])}")
        return outlook.say("self.plan", what=parts[0][1], when=part)
    timed = [outlook.phrase("self.timed", what=w, time=brief.clock.hhmm(at)) for at, w in parts]
    return outlook.say("self.plans", plans=outlook.wording.join(timed))


def day(outlook: Outlook, most: int = 2) -> str:
    brief = outlook.brief
    parts = _highlights(
        outlook, [block for block in brief.blocks if block.start < brief.tick], most
    )
    if not parts:
        return outlook.say("self.no_day")
    return outlook.say("self.day", things=outlook.wording.join(what for _, what in parts))


def _highlights(outlook: Outlook, blocks: list[Block], most: int) -> list[tuple[int, str]]:
    private = {aim.goal.id for aim in goal_kinds.aims(outlook) if aim.private or aim.people}
    dull = ("", "wash", "freshen_up", "cook", "snack", "find_food")
    telling = {
        b.what: b for b in reversed(blocks) if b.action not in dull and b.goal not in private
    }
    longest = sorted(
        telling.values(),
        key=lambda b: (b.action != "attend", most == 1 and b.action == "work", b.start - b.end),
    )[:most]
    return sorted(
        (b.start, outlook.the(b.what) if b.action == "attend" else _own(b.what)) for b in longest
    )


def _own(what: str) -> str:
    return what.replace(" their ", " my ").replace("自己", "我")


def opinion(outlook: Outlook, person: str, frank: bool) -> str:
    tie = outlook.tie(person)
    if not tie.familiarity and not tie.view:
        return outlook.say("self.opinion.unknown", person=person)
    outlook.recall(person, 2)
    fondness = outlook.fondness(person)
    level = "fond" if fondness >= 25 else "sour" if fondness < -10 else "neutral"
    if frank and tie.view:
        return outlook.say("self.opinion.frank", person=familiar(person), view=closed(tie.view))
    return outlook.say(f"self.opinion.{level}", person=familiar(person))
