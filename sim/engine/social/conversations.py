"""Conversations: who starts one, whose turn it is, and what is left of it afterwards.

Talk overlays what people are doing. Someone cooking goes on cooking; someone idling stops to talk.
"""

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, finish
from agentlife.sim.engine.actions.steps import spec_of
from agentlife.sim.engine.claims import tellings
from agentlife.sim.engine.claims.beliefs import believes
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household.roles import can_talk
from agentlife.sim.engine.mood import relief
from agentlife.sim.engine.questions.answers import Line
from agentlife.sim.engine.rules import values
from agentlife.sim.engine.social import aftermath, gists, news, occasions, promises, speech_acts
from agentlife.sim.engine.systems import needs
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.text.words import names_person
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.records import Ask, MindName, Spoken, Step
from agentlife.sim.world.state import Agent, Conversation
from agentlife.worldmaps.text import clean

_CHANCE, _CHANCE_AT_AN_OCCASION, _CHANCE_TO_JOIN, _LARGEST_GROUP = 40, 80, 30, 4
_AT_ISSUE = ("accuse", "confess", "deny", "apologise", "forgive")
# Minutes before an agent talks again, and before it talks to the same person again.
_BREATHER, _BREATHER_AT_AN_OCCASION, _SAME_PERSON, _AFTER_A_REFUSAL = 90, 20, 240, 45
_WEARINESS, _A_DAYS_TALK_MINUTES = 30, 720  # more breather for each person met lately
_BEAT_MINUTES, _GREETING_MINUTES = 14, 2
_SOCIAL_A_LINE, _MOST_SOCIAL = 4, 28
_LONGEST_LINE, _PLAYERS_ALLOWANCE, _LINES_OVER = 400, 4, 4
_NEEDS_AN_ANSWER = ("ask", "accuse", "confess", "apologise", "request", "invite")
_AFTERMATH = {"quarrelled": ("quarrel", -15), "reconciled": ("reconciled", 12)}


def approachable(ctx: EngineContext, agent: Agent) -> bool:
    activity = agent.activity
    spec = spec_of(ctx, activity.step) if activity else None
    private = agent.asleep or (spec is not None and "private" in spec.tags)
    occupied = activity is not None and (activity.phase != "doing" or private)
    return can_talk(agent) and not (occupied or agent.conversation or agent.duty)


def mingle(ctx: EngineContext) -> None:
    """Chance conversations start on a shared beat, so that a model thinks about them together."""
    beat = ctx.clock.ticks(_BEAT_MINUTES)
    if ctx.tick % ctx.clock.ticks(_GREETING_MINUTES) == 0:
        _keep_appointments(ctx)
    if ctx.tick % beat == 0:
        for agent in ctx.state.agents.values():
            activity = agent.activity
            if activity and ctx.tick - activity.since < beat and activity.step.action != "talk":
                consider(ctx, agent, activity.step)


def _keep_appointments(ctx: EngineContext) -> None:
    """Two who have met in private do not leave their talk to chance."""
    for occasion in ctx.state.occasions.values():
        if occasion.phase != "on" or not occasion.private or occasion.action:
            continue
        come = (ctx.state.agents.get(name) for name in (occasion.host, *occasion.guests))
        here = [a for a in come if a and a.place == occasion.place and approachable(ctx, a)]
        tried = f"met:{occasion.name}"
        if len(here) > 1 and not (here[0].played or ctx.on_cooldown(here[0], tried)):
            tie = here[0].ties.get(here[1].name)
            if tie is None or tie.last_talk is None or tie.last_talk < occasion.start:
                ctx.start_cooldown(here[0], tried, _BEAT_MINUTES)
                consider(ctx, here[0], Step("talk", here[1].name))


def consider(ctx: EngineContext, agent: Agent, step: Step) -> None:
    """An agent has just begun something. It may strike up a conversation with those near."""
    if not approachable(ctx, agent):
        return
    settings = ctx.state.settings
    near = [other for other in ctx.around(agent, settings.earshot) if approachable(ctx, other)]
    fresh = [other for other in near if _has_something_new_for(ctx, agent, other)]
    if step.action == "talk":
        partner = ctx.state.agents[step.target]
    else:
        chance = _CHANCE_AT_AN_OCCASION if step.action == "attend" or step.occasion else _CHANCE
        chance = chance * settings.talk_frequency // 100
        if (
            not fresh
            or agent.played
            or ctx.on_cooldown(agent, "chat")
            or ctx.roll(agent.name, "talk") >= chance
            or _in_a_washroom(ctx, agent)
        ):
            return
        partner = max(fresh, key=lambda other: _appeal(ctx, agent, other))
    joining = [
        other.name
        for other in fresh
        if step.action != "talk"
        and other is not partner
        and not (other.played or other.avoids(partner.name, ctx.tick))
        and not partner.avoids(other.name, ctx.tick)
        and ctx.space.near(other.tile, partner.tile, settings.earshot)
        and ctx.roll(other.name, "join") < _CHANCE_TO_JOIN
    ]
    members = (agent.name, partner.name, *joining[: _LARGEST_GROUP - 2])
    name = f"{agent.name}~{agent.question_count + 1}"
    ctx.emit(
        e.ConversationChanged(name, agent.place, members, step.action == "talk", agent=agent.name)
    )
    ctx.ask(agent, "speak", about=name)


def keep_talking(
    ctx: EngineContext, agent: Agent, mind: MindName | None = None, question: str = ""
) -> None:
    """Make talk the activity of an agent that has no other."""
    talk = ctx.state.conversations[agent.conversation]
    if not talk.lines and not talk.procedure:
        return
    others = [name for name in talk.members if name != agent.name]
    doing = ctx.words.say("talking_with", names=ctx.words.join(others))
    step = Step("talk", doing=doing, mind=mind or agent.thought_mind, question=question)
    target = others[0] if others else ""
    ctx.emit(e.SetOut(target, agent.place, "", step, agent=agent.name))
    ctx.emit(
        e.ActionStarted(
            "talk",
            target,
            agent.place,
            agent.thought,
            step.mind,
            doing,
            ctx.tick,
            needs.usual_rates(ctx),
            question,
            agent=agent.name,
        )
    )


def lines_left(ctx: EngineContext, talk: Conversation) -> int:
    allowed = ctx.state.settings.talk_lines + 2 * (len(talk.members) - 2)
    if any(ctx.state.agents[name].played for name in talk.members):
        allowed *= _PLAYERS_ALLOWANCE
    hanging = bool(talk.lines) and talk.lines[-1].act in _NEEDS_AN_ANSWER
    return max(allowed - len(talk.lines), hanging and len(talk.lines) < allowed + _LINES_OVER)


def take_turn(ctx: EngineContext, agent: Agent, ask: Ask, line: Line) -> None:
    """The next line of an everyday conversation."""
    talk = ctx.state.conversations[ask.about]
    turn = talk.members.index(agent.name)
    spoke = speak(ctx, agent, talk, line, ask.id)
    if not talk.lines:
        ctx.start_cooldown(
            agent, f"talk:{talk.members[1]}" if talk.deliberate else "chat", _AFTER_A_REFUSAL
        )
        ctx.emit(e.ConversationChanged(talk.id))
        return
    if not spoke and all(said.speaker != agent.name for said in talk.lines):
        text = ctx.say("declines", name=agent.name, other=talk.lines[0].speaker)
        ctx.emit(e.Waited(max(agent.until, ctx.tick), agent=agent.name, text=text))
    if lines_left(ctx, talk) <= 0:
        close(ctx, talk)
        return
    if line.leave or not spoke:
        leave(ctx, agent)
        turn -= 1
    if talk.id in ctx.state.conversations and not _turn_is_open(ctx, talk):
        ctx.ask(
            ctx.state.agents[talk.members[(turn + 1) % len(talk.members)]], "speak", about=talk.id
        )


def speak(ctx: EngineContext, agent: Agent, talk: Conversation, line: Line, question: str) -> bool:
    """Say a line aloud, if it has words."""
    words = clean(line.words, _LONGEST_LINE)
    if not words:
        return False
    if line.thought:
        ctx.emit(
            e.Thought(clean(line.thought, _LONGEST_LINE), line.mind, question, agent=agent.name)
        )
    _stop_to_talk(ctx, agent, line.mind, question)
    line = replace(line, words=words, subject=clean(line.subject, _LONGEST_LINE))
    to = tuple(name for name in talk.members if name != agent.name)
    claim = tellings.concerning(ctx, agent, talk, line)
    if claim and line.act == "deny" and believes(agent, claim.id):
        line = replace(line, candour="lie")
    tells = news.told(ctx, agent, talk, line, claim)
    secret = any(told.claim.secret for told in tells) and line.act != "accuse"
    hushed = secret or line.candour in ("confide", "confess")
    near = [] if hushed else ctx.around(agent, ctx.state.settings.earshot)
    bystanders = [other for other in near if other.name not in talk.members and not other.asleep]
    topics = (told.claim.topic.partition(":") for told in tells)
    item = speech_acts.item_handed_over(ctx, agent, talk, line)
    joined = line.meeting and news.take_up(ctx, agent, to, line.meeting)
    other = speech_acts.addressee(agent, talk, line)
    earlier = speech_acts.answered(agent, talk, line)
    asked_along = (other,) if line.meeting and line.meeting.private and not line.intent else to
    meeting = None if joined else news.planned(ctx, agent, asked_along, line.meeting)
    spoken = Spoken(
        agent.name,
        words,
        line.tone,
        line.candour,
        tuple(told.claim.id for told in tells),
        next(
            (name for kind, _, name in topics if kind == "occasion"),
            meeting.name if meeting else "",
        ),
        clean(line.intent, 40),
        speech_acts.act_of(line, item),
        claim.id if claim else next((told.claim.id for told in tells), ""),
        tells[0].side < 0 if tells else line.act == "deny" and claim is not None,
        item or (line.subject if line.act in ("request", "promise") else ""),
    )
    key = "says.aloud" if talk.procedure else "says.hushed" if hushed else "says.to"
    text = ctx.say(key, name=agent.name, names=ctx.words.join(to), words=words)
    if line.shows_act:
        text = ctx.say("act.taken", line=text, act=ctx.words.say(f"act.{spoken.act}"))
    said = e.Said(
        tellings.line_id(talk),
        talk.id,
        spoken,
        to,
        agent.place,
        tuple(other.name for other in bystanders),
        tuple(told.memory for told in tells if told.memory),
        line.mind,
        question,
        agent=agent.name,
        text=text,
    )
    ctx.emit(said)
    if claim and line.act == "deny" and claim.id not in spoken.origins:
        news.deny(ctx, said, claim)
    news.pass_on(ctx, said, tells)
    speech_acts.perform(ctx, said, line, other, earlier, item)
    if meeting:
        news.arrange(ctx, said, meeting, to[0] if line.intent else other, earlier)
    news.list_rumours(ctx, said, line.names)
    return True


def leave(ctx: EngineContext, agent: Agent) -> None:
    talk = ctx.state.conversations.get(agent.conversation)
    if talk is None:
        return
    if len(talk.members) <= 2 or not talk.lines:
        close(ctx, talk)
        return
    had_the_turn = bool(ctx.asks(agent.name, "speak"))
    staying = tuple(name for name in talk.members if name != agent.name)
    _look_back(ctx, agent, talk)
    ctx.emit(e.ConversationChanged(talk.id, talk.place, staying))
    if had_the_turn and not talk.procedure:
        ctx.ask(ctx.state.agents[staying[0]], "speak", about=talk.id)


def close(ctx: EngineContext, talk: Conversation) -> None:
    for name in talk.members:
        _look_back(ctx, ctx.state.agents[name], talk)
    if (outcome := gists.outcome(talk.lines)) and (people := _at_odds(talk)):
        # What was merely told along the way is not what they fell out over.
        charged = (s for s in talk.lines if s.tone == "angry" or s.act in _AT_ISSUE)
        claim = next((line.claim for line in charged if line.claim), "")
        heated = outcome == "reconciled" or any(line.tone == "angry" for line in talk.lines)
        text = ctx.say(f"gist.{outcome if heated else 'unmended'}", names=ctx.words.join(people))
        ctx.emit(
            e.QuarrelChanged(
                people, outcome, talk.id, claim, not heated, agent=people[0], text=text
            )
        )
    if any(line.act in ("accuse", "apologise") for line in talk.lines):
        promises.have_it_out(ctx, set(talk.members))
    members = tuple(talk.members)
    ctx.emit(e.ConversationChanged(talk.id))
    over = occasions.note_talk(ctx, members) if talk.lines else []
    for agent in (ctx.state.agents[name] for name in members):
        if agent.activity and agent.activity.step.target in over:
            finish(ctx, agent, agent.activity, early=True)


def _at_odds(talk: Conversation) -> tuple[str, ...]:
    """Whoever spoke in anger or apologised first, and whom they said it to."""
    for number, line in enumerate(talk.lines):
        if line.tone == "angry" or line.act in ("apologise", "forgive"):
            near = (*talk.lines[max(0, number - 1) : number], *talk.lines[number:])
            names = (*(each.speaker for each in near), *talk.members)
            return tuple(dict.fromkeys((line.speaker, *names)))[:2]
    return ()


def _turn_is_open(ctx: EngineContext, talk: Conversation) -> bool:
    return any(ctx.asks(name, "speak") for name in talk.members)


def _has_something_new_for(ctx: EngineContext, agent: Agent, other: Agent) -> bool:
    tie, frequency = agent.ties.get(other.name), max(1, ctx.state.settings.talk_frequency)
    avoided = agent.avoids(other.name, ctx.tick) or other.avoids(agent.name, ctx.tick)
    if ctx.on_cooldown(other, "chat") or avoided:
        return False
    if tie is None or tie.last_talk is None:
        return True
    return ctx.clock.minutes(ctx.tick - tie.last_talk) >= _SAME_PERSON * 100 // frequency


def _in_a_washroom(ctx: EngineContext, agent: Agent) -> bool:
    """A room with a toilet and little else; a one-room home or a whole inn is not one."""
    state = ctx.state
    kinds = [state.kinds[state.objects[o].kind] for o in ctx.space.objects_in.get(agent.place, ())]
    bases = {kind.base or kind.name for kind in kinds}
    return "toilet" in bases and bases.isdisjoint(("bed", "stove", "table", "sofa"))


def _appeal(ctx: EngineContext, agent: Agent, other: Agent) -> int:
    liking = agent.ties[other.name].liking if other.name in agent.ties else 0
    leaning = agent.preferences.get(f"person:{other.name}", 0)
    return (liking + leaning) // 2 + ctx.roll(agent.name, f"partner {other.name}")


def _stop_to_talk(ctx: EngineContext, agent: Agent, mind: MindName, question: str) -> None:
    activity = agent.activity
    spec = spec_of(ctx, activity.step) if activity else None
    if activity and spec and spec.elastic and spec.name != "attend":
        left = ctx.clock.minutes(agent.until - ctx.tick) - ctx.state.settings.talk_lines
        finish(ctx, agent, activity, early=True)
        talk = ctx.state.conversations.get(agent.conversation)
        others = (name for name in (talk.members if talk else ()) if name != agent.name)
        # Whoever was waiting or looking for somebody has now met them.
        met = any(names_person(activity.step.doing, name) for name in others)
        if left >= 5 and not (agent.played or met):
            # A model's thought, or one with a key, does not come again when the step is taken up.
            once = activity.step.thought_key or activity.step.written
            thought = "" if once else activity.step.thought
            rest = (replace(activity.step, minutes=left, thought=thought, thought_key=0),)
            ctx.emit(e.StepsSet(rest, len(agent.steps), agent.steps_until, agent=agent.name))
    if agent.activity is None:
        keep_talking(ctx, agent, mind, question)


def _shows(agent: Agent, line: Spoken) -> bool:
    """Whether the line's candour shows this agent a secret."""
    own_lie = line.candour == "lie" and line.speaker == agent.name
    return own_lie or line.candour in ("confide", "confess")


def _look_back(ctx: EngineContext, agent: Agent, talk: Conversation) -> None:
    """What one member takes away: a memory, company, and a changed view of the others."""
    ctx.withdraw(agent.name, "speak")
    if not talk.lines:
        return
    others = [name for name in talk.members if name != agent.name]
    outcome, frequency = gists.outcome(talk.lines), max(1, ctx.state.settings.talk_frequency)
    for other in others:
        aftermath.take_away(ctx, agent, talk, ctx.state.agents[other], outcome)
        ctx.start_cooldown(
            agent, f"talk:{other}", 0 if agent.played else _BREATHER * 100 // frequency
        )
    quarrel = outcome == "quarrelled"
    topic, felt = _AFTERMATH.get(outcome or "", ("conversation", 0))
    text, numbers = gists.gist(ctx, agent, talk)
    ctx.remember(
        agent,
        "talk",
        text,
        gists.importance(talk.lines),
        *(f"said:{talk.id}/{number}" for number in numbers),
        people=tuple(others),
        topic=topic,
        secret=any(_shows(agent, line) for line in talk.lines),
    )
    bound = any(line.act in ("promise", "give") and line.subject for line in talk.lines)
    if (gists.is_weighty(talk.lines) or bound) and not (agent.played or agent.duty):
        drop_steps(ctx, agent)  # they were thought of before this
        ctx.withdraw(agent.name, "reflect")
    if outcome and agent.name in (pair := _at_odds(talk)):
        for other in (name for name in pair if name != agent.name):
            words = ctx.words.say(f"belief.feels.{outcome}", other=other)
            feel(ctx, agent, f"quarrel:{other}", words, felt, 24, other)
    relief.after_talking(ctx, agent, talk)
    company = min(_MOST_SOCIAL, _SOCIAL_A_LINE * len(talk.lines)) // (3 if quarrel else 1)
    if need := ctx.catalog.need_for("social"):
        values.add(ctx, of_character(agent.name), needs.felt(ctx, agent, {need: company}))
    guest = any(
        occasion.phase == "on" and ctx.space.within(agent.place, occasion.place)
        for occasion in ctx.state.occasions.values()
    )
    lately = ctx.after(-_A_DAYS_TALK_MINUTES)
    met = sum(tie.last_talk is not None and tie.last_talk > lately for tie in agent.ties.values())
    breather = _BREATHER_AT_AN_OCCASION if guest else _BREATHER + _WEARINESS * max(0, met - 2)
    ctx.start_cooldown(agent, "chat", breather * 100 // frequency)
