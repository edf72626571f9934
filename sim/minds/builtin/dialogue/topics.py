"""What to bring up next in a conversation."""

import re
from collections.abc import Callable

from agentlife.sim.engine.questions.answers import Telling
from agentlife.sim.engine.social.kinship import FAMILY
from agentlife.sim.minds.builtin.cues import cued
from agentlife.sim.minds.builtin.dialogue import (
    disputes,
    favours,
    gossip,
    moods,
    proposals,
    secrets,
    talk_reasons,
    views,
)
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Topic, Turn
from agentlife.sim.minds.builtin.planning import goal_kinds
from agentlife.sim.text.grammar import mid_sentence, shorten
from agentlife.sim.world.records import Memory

_UNASKED = ("beat", "play", "meet", "peace", "befriend", "court")  # goals that no yes would meet
_CLOSE = 0.5


def next_topic(scene: TalkContext, may_ask: bool) -> Turn | None:
    """The thing most worth saying. Without `may_ask`, nothing that needs an answer."""
    if not scene.lines and scene.question.deliberate and (errand := _purpose(scene)):
        return errand
    if may_ask and not scene.to_a_child and (confidence := secrets.volunteered(scene)):
        return confidence
    if scene.ctx.is_sore_at(scene.other):
        return None
    topics = [*_trouble(scene), *_invitations(scene), *_news(scene), *favours.due(scene)]
    topics += disputes.topics(scene, may_ask)
    if may_ask:
        topics += [*_errands(scene, goal_kinds.aims(scene.ctx)), *_small_talk(scene)]
        topics += moods.topics(scene)
        topics += proposals.topics(scene)
    bar = 0.2 + 0.075 * len(scene.lines) - 0.1 * scene.ctx.profile.sociable
    ranked = sorted((topic for topic in topics if topic[0] >= bar), key=lambda topic: -topic[0])
    close = [make for worth, make in ranked if worth > ranked[0][0] - _CLOSE]
    return scene.ctx.close_call.among(close)() if close else None


def _purpose(scene: TalkContext) -> Turn | None:
    """What someone came to say, in the order in which such things make them come."""
    ctx = scene.ctx
    block = ctx.block_at(ctx.brief.tick)
    aim = next((aim for aim in goal_kinds.aims(ctx) if block and aim.goal.id == block.goal), None)
    goal = _errands(scene, [aim]) if aim else []
    invitation = _invitations(scene) if talk_reasons.unsent_invitation(ctx, scene.other) else []
    named = goal if aim and scene.other in aim.people else []
    named = proposals.topics(scene, only_for_goals=True) or named
    topics = favours.due(scene) or named or _trouble(scene) or invitation or goal
    return max(topics, key=lambda topic: topic[0])[1]() if topics else None


def _trouble(scene: TalkContext) -> list[Topic]:
    """Something lost or broken at home, which matters most to whoever else is there."""
    ctx = scene.ctx
    concerned = scene.question.deliberate or ctx.at_home(ctx.brief.place)
    untold = talk_reasons.untold_trouble(ctx, scene.other) if concerned else None
    if untold is None or not scene.stock.is_new(untold[1]):
        return []
    return [(1.4, lambda: _tell(scene, untold[1]))]


def _tell(scene: TalkContext, memory: Memory, apropos: bool = False) -> Turn:
    words, kind = gossip.told(scene.ctx, memory, scene.you, apropos)
    words = views.retold(scene.ctx, words, scene.ctx.brief.claims.get(memory.origin), [])
    scene.ctx.cite(memory)
    return Turn(words, f"news:{kind}", tells=(gossip.telling(scene.ctx, memory),))


def _invitations(scene: TalkContext) -> list[Topic]:
    ctx, found = scene.ctx, list[Topic]()
    for occasion in ctx.brief.occasions:
        memory = ctx.memories.get(occasion.memory) if occasion.memory else None
        hosting = occasion.host == ctx.name
        spoken_of = any(line.occasion == occasion.name for line in scene.lines)
        there = occasion.start <= ctx.brief.tick and ctx.within(ctx.brief.place, occasion.place)
        if (
            occasion.private
            or spoken_of
            or there
            or scene.listeners == [occasion.host]
            or scene.fondness < -25
        ):
            continue
        if ctx.brief.clock.minutes(occasion.end - ctx.brief.tick) < 60:
            continue
        # It is not a guest's party to ask just anyone to.
        likely = 0.05 + 0.15 * (occasion.stance == "going") + 0.1 * ctx.profile.sociable
        if (
            not hosting
            and ctx.settled("ask along", occasion.name, scene.other) > likely + scene.fondness / 200
        ):
            continue
        if not (scene.stock.is_new(memory) if memory else hosting):
            continue
        worth = (
            1.3 if hosting else 0.35 + 0.25 * (occasion.stance == "going") + 0.5 * ctx.dice.random()
        )
        role = "host" if hosting else "going" if occasion.stance == "going" else "heard"
        fields = {
            "occasion": ctx.the(occasion.name),
            "place": ctx.the(occasion.place),
            "when": ctx.when(occasion.start),
            "host": occasion.host,
        }
        tells = (gossip.telling(ctx, memory),) if memory else ()

        def invite(
            role: str = role,
            fields: dict[str, str] = fields,
            tells: tuple[Telling, ...] = tells,
            name: str = occasion.name,
        ) -> Turn:
            ctx.think_back(name, 2)
            thought = scene.say("why.invite", **fields)
            return Turn(
                scene.say(f"invite.{role}", **fields),
                "invite",
                tells=tells,
                occasion=name,
                thought=thought,
            )

        found.append((worth, invite))
    return found


def _news(scene: TalkContext) -> list[Topic]:
    ctx, heard = scene.ctx, scene.just_heard
    best = scene.stock.best(heard)
    if best is None:
        return []
    memory, worth = best

    def tell() -> Turn:
        return _tell(scene, memory, gossip.bears_on(ctx, memory.fact or memory.text, heard))

    # Talk that is nothing but one item after another is a bulletin, not a conversation.
    items = sum(line.intent.startswith("news") for line in scene.lines)
    # A quotation is no way to open a conversation, and one is enough for it.
    quoted = any(line.intent == "news:reading" for line in scene.lines)
    worth -= 0.4 * (gossip.is_read(memory) and (quoted or scene.to_a_child or not scene.lines))
    if scene.to_a_child and ctx.sentiment(memory) < 0:
        return []
    return [
        (worth - 0.14 * items - 0.15 * scene.said_by_me("news") - 0.1 * ctx.profile.discreet, tell)
    ]


def _errands(scene: TalkContext, among: list[goal_kinds.Aim]) -> list[Topic]:
    """Goals that this conversation could serve."""
    ctx = scene.ctx
    if scene.said_by_me("probe", "errand", "confront") or (
        ctx.minutes_ago(scene.tie.last_talk) < 8 * 60 and not scene.question.deliberate
    ):
        return []
    block = ctx.block_at(ctx.brief.tick)
    found: list[Topic] = []
    for aim in among:
        if scene.to_a_child and scene.other not in aim.people:
            continue
        keen = 0.35 * bool(block and block.goal == aim.goal.id) + 0.4 * ctx.dice.random()
        if aim.kind == "probe" and scene.other in aim.people:
            found.append((0.5 + keen, _asker(scene, "ask.confront", "confront", aim)))
        elif aim.kind in ("probe", "seek") or aim.goal.knows:
            key = f"ask.{aim.kind}" if aim.kind in ("probe", "seek") else "ask.inquiry"
            keen += 0.3 * cued("suspicion", scene.tie.view) - 0.3 * aim.private
            # Someone who has been asked already is asked again only now and then.
            if scene.tie.talks > 1 and ctx.settled("ask", scene.other, ctx.days_ago(0)) > 0.5:
                continue
            found.append((0.4 + keen, _asker(scene, key, "probe", aim)))
        elif scene.other in aim.people and not aim.private and aim.goal.kind not in _UNASKED:
            found.append((0.6 + keen, _asker(scene, "ask.errand", "errand", aim)))
    return found


def _asker(scene: TalkContext, key: str, intent: str, aim: goal_kinds.Aim) -> Callable[[], Turn]:
    ctx = scene.ctx

    def to_their_face(text: str) -> str:
        if alias := ctx.alias(scene.other):
            text = re.sub(rf"(?:my )?{re.escape(alias)}", lambda _: scene.other, text, flags=re.I)
        # The `to` keeps a name at the start from being taken for a sentence's subject.
        return ctx.spoken(f"to {text}", scene.other).removeprefix("to ")

    def ask() -> Turn:
        ctx.think_back(aim.goal.text, 2)
        words = scene.say(key, thing=to_their_face(aim.thing), aim=to_their_face(aim.phrase))
        thought = scene.say("why.goal", aim=aim.phrase)
        return Turn(words, intent, thought=thought, claim=aim.goal.knows)

    return ask


def _small_talk(scene: TalkContext) -> list[Topic]:
    ctx, seen = scene.ctx, scene.seen
    roll, lately = ctx.dice.random, ctx.minutes_ago(scene.tie.last_talk)
    asked = {line.intent for line in scene.lines}
    found: list[Topic] = []

    def offer(worth: float, kind: str, detail: str = "", **fields: str) -> None:
        intent = f"ask:{kind}:{detail}" if detail else f"ask:{kind}"
        if not any(earlier.startswith(f"ask:{kind}") for earlier in asked):
            found.append((worth, lambda: Turn(scene.say(f"ask.{kind}", **fields), intent)))

    if not scene.tie.familiarity and not scene.tie.talks and not scene.lines:
        offer(1.25, "who")
    if not scene.lines and lately > 6 * 60:
        offer(0.3 + 0.35 * roll(), "how")
    at_home = scene.other in ctx.brief.housemates  # they know already what the other is about
    offer(0.2 + 0.45 * roll() - 0.2 * (lately < 12 * 60) - 0.15 * at_home, "goal")
    offer(0.15 + 0.45 * roll() - 0.2 * (lately < 4 * 60), "plans")
    if ctx.part_of_day(ctx.brief.tick) == "evening":
        offer(0.25 + 0.4 * roll(), "day")
    if (hobbies := ctx.brief.persona.hobbies) and not (at_home and scene.tie.kind in FAMILY):
        hobby = ctx.dice.choice(hobbies)
        offer(0.2 + 0.4 * roll() - 0.03 * min(6, scene.tie.talks), "hobby", hobby, hobby=hobby)
    idle = seen.doing in (
        *ctx.wording.variants("doing.rest"),
        *ctx.wording.variants("doing.company"),
        *ctx.wording.variants("plan.company"),
    )
    if 0 < len(seen.doing) < 50 and not (idle or scene.lines or ctx.name in seen.doing):
        offer(0.25 + 0.35 * roll(), "doing", doing=seen.doing)
    others = [
        name
        for name, tie in ctx.brief.ties.items()
        if name not in scene.listeners
        and name not in scene.question.bystanders
        and abs(tie.liking) > 25
        and not (tie.kind in FAMILY or name in ctx.brief.housemates or scene.to_a_child)
    ]
    shared = {n for m in ctx.lately if scene.other in m.people for n in ctx.people_in(m.fact)}
    if others := [name for name in others if name in shared and not moods.misses(scene, name)]:
        person = ctx.dice.choice(others)
        offer(0.15 + 0.4 * roll() - 0.15 * ctx.profile.discreet, "person", person, person=person)
    insights = [
        m for m in ctx.lately if m.type == "reflection" and m.topic.startswith(gossip.MUSINGS)
    ]
    if insights and scene.fondness > 20 and not ("musing" in scene.intents or scene.to_a_child):
        insight = ctx.dice.choice(insights)
        if scene.stock.is_new(insight):
            words = mid_sentence(shorten(insight.text, 160))
            tells = (Telling(insight.id, insight.id, ctx.retold(insight.text), 2),)
            found.append(
                (
                    0.2 + 0.4 * roll(),
                    lambda: Turn(scene.say("tell.musing", fact=words), "musing", tells=tells),
                )
            )
    return found
