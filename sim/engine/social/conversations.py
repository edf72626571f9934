"""Conversations: who starts one, whose turn it is, and what is left of it afterwards.

Talk overlays what people are doing. Someone cooking goes on cooking; someone idling stops to talk.
"""

from __future__ import annotations

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import finish
from agentlife.sim.engine.actions.options import spec_of
from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.questions.answers import Line
from agentlife.sim.engine.social import news
from agentlife.sim.engine.social.ties import adjust
from agentlife.sim.engine.systems import needs
from agentlife.sim.world import events as e
from agentlife.sim.world.needs import FULL, POINT
from agentlife.sim.world.records import Ask, MindName, Spoken, Step
from agentlife.sim.world.state import Agent, Conversation
from agentlife.worldmaps.text import clean

_PRIVATE = frozenset(("toilet", "wash", "sleep", "nap"))
_CHANCE, _CHANCE_AT_AN_OCCASION, _CHANCE_TO_JOIN, _LARGEST_GROUP = 40, 80, 30, 4
# Minutes before an agent talks again, and before it talks to the same person again.
_BREATHER, _BREATHER_AT_AN_OCCASION, _SAME_PERSON, _AFTER_A_REFUSAL = 90, 20, 240, 45
_WEARINESS, _A_DAYS_TALK_MINUTES = 30, 720  # more breather for each person met lately
_BEAT_MINUTES = 14
_TONE_LIKING = {"warm": 3, "plain": 1, "cold": -4, "angry": -10}
_TRUST_LIKING, _FAMILIARITY, _SOCIAL_A_LINE, _MOST_SOCIAL = 5, 6, 4, 28
_LONGEST_LINE, _LONGEST_RECORD, _PLAYERS_ALLOWANCE = 400, 420, 4


def approachable(agent: Agent) -> bool:
    activity = agent.activity
    occupied = activity is not None and (
        activity.phase != "doing" or activity.step.action in _PRIVATE
    )
    return not (occupied or agent.conversation or agent.duty)


def mingle(stage: Stage) -> None:
    """Chance conversations start on a shared beat, so that a model thinks about them together."""
    beat = stage.clock.ticks(_BEAT_MINUTES)
    if stage.tick % beat == 0:
        for agent in stage.state.agents.values():
            activity = agent.activity
            if activity and stage.tick - activity.since < beat and activity.step.action != "talk":
                consider(stage, agent, activity.step)


def consider(stage: Stage, agent: Agent, step: Step) -> None:
    """An agent has just begun something. It may strike up a conversation with those near."""
    if not approachable(agent):
        return
    rules = stage.state.rules
    near = [other for other in stage.around(agent, rules.earshot) if approachable(other)]
    fresh = [other for other in near if _has_something_new_for(stage, agent, other)]
    if step.action == "talk":
        partner = stage.state.agents[step.target]
    else:
        chance = _CHANCE_AT_AN_OCCASION if step.action == "attend" else _CHANCE
        chance = chance * rules.talk_frequency // 100
        if (
            not fresh
            or agent.played
            or stage.holds(agent, "chat")
            or stage.roll(agent.name, "talk") >= chance
            or _in_a_washroom(stage, agent)
        ):
            return
        partner = max(fresh, key=lambda other: _appeal(stage, agent, other))
    joining = [
        other.name
        for other in fresh
        if step.action != "talk"
        and other is not partner
        and not other.played
        and stage.space.near(other.tile, partner.tile, rules.earshot)
        and stage.roll(other.name, "join") < _CHANCE_TO_JOIN
    ]
    members = (agent.name, partner.name, *joining[: _LARGEST_GROUP - 2])
    name = f"{agent.name}~{agent.question_count + 1}"
    stage.emit(
        e.ConversationChanged(name, agent.place, members, step.action == "talk", agent=agent.name)
    )
    stage.ask(agent, "speak", about=name)


def keep_talking(
    stage: Stage, agent: Agent, mind: MindName | None = None, question: str = ""
) -> None:
    """Make talk the activity of an agent that has no other."""
    talk = stage.state.conversations[agent.conversation]
    if not talk.lines and not talk.procedure:
        return
    others = [name for name in talk.members if name != agent.name]
    doing = stage.words.say("talking_with", names=stage.words.join(others))
    step = Step("talk", doing=doing, mind=mind or agent.thought_mind, question=question)
    target = others[0] if others else ""
    stage.emit(e.SetOut(target, agent.place, "", step, agent=agent.name))
    stage.emit(
        e.ActionStarted(
            "talk",
            target,
            agent.place,
            agent.thought,
            step.mind,
            doing,
            stage.tick,
            needs.AWAKE,
            question,
            agent=agent.name,
        )
    )


def lines_left(stage: Stage, talk: Conversation) -> int:
    allowed = stage.state.rules.talk_lines + 2 * (len(talk.members) - 2)
    if any(stage.state.agents[name].played for name in talk.members):
        allowed *= _PLAYERS_ALLOWANCE
    return allowed - len(talk.lines)


def take_turn(stage: Stage, agent: Agent, ask: Ask, line: Line) -> None:
    """The next line of an everyday conversation."""
    talk = stage.state.conversations[ask.about]
    turn = talk.members.index(agent.name)
    spoke = speak(stage, agent, talk, line, ask.id)
    if not talk.lines:
        stage.hold(
            agent, f"seek:{talk.members[1]}" if talk.deliberate else "chat", _AFTER_A_REFUSAL
        )
        stage.emit(e.ConversationChanged(talk.id))
        return
    if not spoke and all(said.speaker != agent.name for said in talk.lines):
        text = stage.say("declines", name=agent.name, other=talk.lines[0].speaker)
        stage.emit(e.Waited(max(agent.until, stage.tick), agent=agent.name, text=text))
    if lines_left(stage, talk) <= 0:
        close(stage, talk)
        return
    if line.leave or not spoke:
        leave(stage, agent)
        turn -= 1
    if talk.id in stage.state.conversations and not _turn_is_open(stage, talk):
        stage.ask(
            stage.state.agents[talk.members[(turn + 1) % len(talk.members)]], "speak", about=talk.id
        )


def speak(stage: Stage, agent: Agent, talk: Conversation, line: Line, question: str) -> bool:
    """Say a line aloud, if it has words."""
    words = clean(line.words, _LONGEST_LINE)
    if not words:
        return False
    if line.thought:
        stage.emit(
            e.Thought(clean(line.thought, _LONGEST_LINE), line.mind, question, agent=agent.name)
        )
    _stop_to_talk(stage, agent, line.mind, question)
    listeners = [stage.state.agents[name] for name in talk.members if name != agent.name]
    tells = news.told(stage, agent, line, words)
    hushed = line.candour in ("confide", "confess") or any(told.secret for told in tells)
    near = [] if hushed else stage.around(agent, stage.state.rules.earshot)
    bystanders = [other for other in near if other.name not in talk.members and not other.asleep]
    occasion = next(
        (t.topic.removeprefix("occasion:") for t in tells if t.topic.startswith("occasion:")), ""
    )
    spoken = Spoken(
        agent.name,
        words,
        line.tone,
        line.candour,
        tuple(t.origin for t in tells),
        occasion,
        clean(line.intent, 40),
    )
    to = tuple(other.name for other in listeners)
    key = "says.aloud" if talk.procedure else "says.hushed" if hushed else "says.to"
    said = e.Said(
        f"{talk.id}/{len(talk.lines) + 1}",
        talk.id,
        spoken,
        to,
        agent.place,
        tuple(other.name for other in bystanders),
        tuple(told.memory for told in tells),
        line.mind,
        question,
        agent=agent.name,
        text=stage.say(key, name=agent.name, names=stage.words.join(to), words=words),
    )
    stage.emit(said)
    news.pass_on(stage, said, tells)
    news.arrange(stage, said, line.meeting)
    news.list_rumours(stage, said, line.names)
    return True


def leave(stage: Stage, agent: Agent) -> None:
    talk = stage.state.conversations.get(agent.conversation)
    if talk is None:
        return
    if len(talk.members) <= 2 or not talk.lines:
        close(stage, talk)
        return
    had_the_turn = bool(stage.asks(agent.name, "speak"))
    staying = tuple(name for name in talk.members if name != agent.name)
    _look_back(stage, agent, talk)
    stage.emit(e.ConversationChanged(talk.id, talk.place, staying))
    if had_the_turn and not talk.procedure:
        stage.ask(stage.state.agents[staying[0]], "speak", about=talk.id)


def close(stage: Stage, talk: Conversation) -> None:
    for name in talk.members:
        _look_back(stage, stage.state.agents[name], talk)
    stage.emit(e.ConversationChanged(talk.id))


def _turn_is_open(stage: Stage, talk: Conversation) -> bool:
    return any(stage.asks(name, "speak") for name in talk.members)


def _has_something_new_for(stage: Stage, agent: Agent, other: Agent) -> bool:
    tie, frequency = agent.ties.get(other.name), max(1, stage.state.rules.talk_frequency)
    if stage.holds(other, "chat"):
        return False
    if tie is None or tie.last_talk is None:
        return True
    return stage.clock.minutes(stage.tick - tie.last_talk) >= _SAME_PERSON * 100 // frequency


def _in_a_washroom(stage: Stage, agent: Agent) -> bool:
    """A room with a toilet and little else; a one-room home or a whole inn is not one."""
    state = stage.state
    kinds = [
        state.kinds[state.objects[o].kind] for o in stage.space.objects_in.get(agent.place, ())
    ]
    bases = {kind.base or kind.name for kind in kinds}
    return "toilet" in bases and bases.isdisjoint(("bed", "stove", "table", "sofa"))


def _appeal(stage: Stage, agent: Agent, other: Agent) -> int:
    liking = agent.ties[other.name].liking if other.name in agent.ties else 0
    leaning = agent.leanings.get(f"person:{other.name}", 0)
    return (liking + leaning) // 2 + stage.roll(agent.name, f"partner {other.name}")


def _stop_to_talk(stage: Stage, agent: Agent, mind: MindName, question: str) -> None:
    activity = agent.activity
    spec = spec_of(stage, activity.step) if activity else None
    if activity and spec and spec.elastic and spec.name != "attend":
        left = stage.clock.minutes(agent.until - stage.tick) - stage.state.rules.talk_lines
        finish(stage, agent, activity, early=True)
        if left >= 5 and not agent.played:
            rest = (replace(activity.step, minutes=left),)
            stage.emit(e.StepsSet(rest, len(agent.steps), agent.steps_until, agent=agent.name))
    if agent.activity is None:
        keep_talking(stage, agent, mind, question)


def _look_back(stage: Stage, agent: Agent, talk: Conversation) -> None:
    """What one member takes away: a memory, company, and a changed view of the others."""
    stage.withdraw(agent.name, "speak")
    if not talk.lines:
        return
    others = [name for name in talk.members if name != agent.name]
    for other in others:
        theirs = [line for line in talk.lines if line.speaker == other]
        liking = sum(
            _TONE_LIKING[line.tone] + _TRUST_LIKING * (line.candour == "confide") for line in theirs
        )
        adjust(stage, agent, other, liking=liking, familiarity=_FAMILIARITY, talked=True)
        stage.hold(agent, f"seek:{other}", 0 if agent.played else _BREATHER)
    quarrel = any(line.tone == "angry" for line in talk.lines)
    latest = list(enumerate(talk.lines, 1))[-2 * stage.state.rules.talk_lines :]
    quotes = " ".join(
        stage.words.say("quote", name=line.speaker, words=line.words) for _, line in latest
    )
    opening = stage.say(
        "quarrelled" if quarrel else "talked", names=stage.words.join(others), place=talk.place
    )
    stage.remember(
        agent,
        "talk",
        clean(f"{opening} {quotes}", _LONGEST_RECORD),
        7 if quarrel else 4,
        *(f"said:{talk.id}/{number}" for number, _ in latest),
        people=tuple(others),
        topic="quarrel" if quarrel else "conversation",
        secret=any(line.candour in ("confide", "confess") for line in talk.lines),
    )
    company = min(_MOST_SOCIAL, _SOCIAL_A_LINE * len(talk.lines)) // (3 if quarrel else 1)
    social = min(FULL, (stage.needs(agent)["social"] + company) * POINT)
    stage.emit(e.NeedsSet({"social": social}, agent=agent.name))
    guest = any(
        occasion.phase == "on" and stage.space.within(agent.place, occasion.place)
        for occasion in stage.state.occasions.values()
    )
    lately = stage.after(-_A_DAYS_TALK_MINUTES)
    met = sum(tie.last_talk is not None and tie.last_talk > lately for tie in agent.ties.values())
    breather = _BREATHER_AT_AN_OCCASION if guest else _BREATHER + _WEARINESS * max(0, met - 2)
    stage.hold(agent, "chat", breather * 100 // max(1, stage.state.rules.talk_frequency))
