"""One line of a conversation: a greeting, a reply to the last line, something new, a farewell."""

import re

from agentlife.sim.engine.questions.answers import Line, Note, TieChange
from agentlife.sim.engine.questions.types import Speak
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import moods, replies, resolutions, topics, wrongs
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Turn
from agentlife.sim.text.grammar import closed, indefinite
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.world.records import SpeechAct, Tone

_FRIEND, _CLOSE_FRIEND, _FOE = 25, 55, -20
_ACTS: dict[str, SpeechAct] = {
    "ask": "ask", "probe": "ask", "confront": "ask", "news": "tell", "clue": "tell",
    "musing": "tell", "vent": "tell", "invite": "invite", "accepted": "agree", "declined": "refuse",
    "granted": "agree", "evade": "refuse", "accuse": "accuse", "apology": "apologise",
    "farewell": "farewell",
}  # fmt: skip
_HAD_OUT = ("accuse", "confess", "apologise", "forgive")
_VIEWS = ("foe", "cool", "new", "friend", "close")


def speak(ctx: MindContext, question: Speak) -> Line:
    if not question.others:
        return Line(leave=True)
    scene = TalkContext(ctx, question)
    if not question.lines:
        ctx.think_back(scene.other, 2)
        if (
            grievance := moods.outburst(scene)
            or resolutions.turn(scene)
            or _business(scene)
            or _grievance(scene)
        ):
            return line_of(scene, [grievance])
        if reluctance := _reluctance(scene):
            return Line(thought=reluctance)
    return line_of(scene, _turns(scene))


def _reluctance(scene: TalkContext) -> str:
    """The reason not to start talking, if one wins."""
    ctx, brief = scene.ctx, scene.ctx.brief
    if scene.question.deliberate:
        return ""
    if ctx.is_sore_at(scene.other):
        return scene.say("decline.dislike")
    if scene.fondness < _FOE:
        return "" if ctx.chance(0.12) else scene.say("decline.dislike")
    hosting = any(occasion.host == ctx.name for occasion in brief.occasions)
    eager = 0.6 + 0.25 * ctx.profile.sociable + scene.fondness / 250 + 0.3 * hosting
    eager += (60 - brief.level("social")) / 200 + 0.4 * (brief.action == "attend")
    drags = {
        "busy": 0.25 * (brief.action == "work"),
        "recent": 0.35 * (ctx.minutes_ago(scene.tie.last_talk) < 240),
        "tired": 0.3 * (brief.level("rest") < 25 or brief.bedtime),
        "stranger": (0.1 - 0.15 * ctx.profile.curious) * (not scene.tie.familiarity),
        "mood": max(0.01, -brief.mood / 150 * (1 - ctx.profile.sociable)),
    }
    if ctx.chooses(eager - sum(drags.values())):
        return ""
    return scene.say(f"decline.{max(drags, key=lambda name: drags[name])}")


def _business(scene: TalkContext) -> Turn | None:
    """A wrong that has to be had out comes before anything else, and not in company."""
    if len(scene.listeners) > 1 or any(line.act in _HAD_OUT for line in scene.lines):
        return None
    found = wrongs.unfinished(scene.ctx, scene.other, scene.held)
    return found[1](scene) if found else None


def _grievance(scene: TalkContext) -> Turn | None:
    """An old grudge or a bad temper breaks out, or someone tries to end a quarrel."""
    ctx = scene.ctx
    # It is not for the one who was wronged to apologise.
    if ctx.minutes_ago(scene.tie.last_talk) < 6 * 60 or ctx.resents(scene.other):
        return None
    kind = ctx.profile.kind
    means_peace = any((goal.kind, goal.about) == ("peace", scene.other) for goal in ctx.goals)
    if means_peace or (scene.fondness < _FOE and not wrongs.has_made_up(ctx, scene.other)):
        if means_peace or (scene.tie.talks and ctx.chance(0.1 + 0.15 * kind)):
            return Turn(
                scene.say("quarrel.make_up"),
                "apology",
                "warm",
                thought=scene.say("why.peace"),
                liking=8,
            )
        if ctx.chooses(0.3 - 0.25 * kind):
            thought = closed(scene.tie.view) or scene.say("why.stung")
            return Turn(scene.say("quarrel.grudge"), "accuse", "angry", thought=thought, liking=-3)
    need = min(map(ctx.brief.need_for, ("meal", "rest")), key=lambda need: ctx.brief.needs[need])
    if ctx.brief.needs[need] < 22 and scene.tie.familiarity > 20 and ctx.chance(0.2 - 0.2 * kind):
        return Turn(
            scene.say(f"quarrel.snap.{need}"),
            "accuse",
            "angry",
            thought=ctx.say(f"feel.{need}.badly"),
        )
    return moods.snap(scene)


def _turns(scene: TalkContext) -> list[Turn]:
    last, left = scene.last, scene.question.lines_left
    if business := moods.outburst(scene) or resolutions.turn(scene) or _business(scene):
        return [business]
    if last and "farewell" in (last.intent, last.act):
        answer = replies.reply(scene, last)
        return [answer, Turn(scene.say("bye.reply"), "farewell", leave=True)]
    if (
        last
        and last.intent.startswith(("news", "ask:", "chat", "tender", "praise", "musing"))
        and last.act not in _HAD_OUT
        and scene.ctx.is_sore_at(scene.other)
    ):
        return [Turn(scene.say("wrong.still_sore"), "snub", "cold", leave=True)]
    turns = []
    spoken = any(line.speaker == scene.ctx.name for line in scene.lines)
    if (
        not spoken
        and len(scene.lines) < 2
        and not (last and (last.act in _HAD_OUT or last.intent == "ask:who"))
    ):
        turns.append(_greeting(scene))
    if last:
        answer = replies.reply(scene, last)
        turns.append(answer)
        if last.intent == "heard_out" or last.act == "forgive":
            return [*turns, _farewell(scene, left)]
        if answer.leave or answer.act in _HAD_OUT or (answer.intent and left > 1):
            return turns
        if answer.intent:
            return [*turns, Turn(leave=True)]
    topic = (
        topics.next_topic(scene, may_ask=left > 2 or not scene.lines)
        if left > 1 or not scene.lines
        else None
    )
    if topic:
        return [*turns, topic]
    if not scene.lines:
        return [*turns, Turn(scene.say("ask.how"), "ask:how")]
    return [*turns, _farewell(scene, left)]


def _greeting(scene: TalkContext) -> Turn:
    ctx = scene.ctx
    if scene.lines:
        asked_how = scene.lines[-1].intent == "ask:how"
        return Turn(scene.say("hello.back") if asked_how or not scene.lines[-1].intent else "")
    if not scene.tie.familiarity and not scene.tie.talks:
        return Turn(scene.say("hello.stranger", me=ctx.name))
    if scene.question.deliberate and ctx.chance(0.55):
        key = "sought"
    elif ctx.minutes_ago(scene.tie.last_talk) < 5 * 60:
        key = "again"
    elif scene.fondness < 0:
        key = "cool"
    elif scene.fondness >= _CLOSE_FRIEND and ctx.chance(0.4):
        key = "friend"
    else:
        key = ctx.part_of_day(ctx.brief.tick)
    return Turn(scene.say(f"hello.{key}"))


def _farewell(scene: TalkContext, left: int) -> Turn:
    ctx, brief = scene.ctx, scene.ctx.brief
    if scene.fondness < 0:
        key = "cool"
    elif any(line.act in _HAD_OUT for line in scene.lines):
        key = "sober"
    elif brief.bedtime:
        key = "night"
    elif brief.action == "work" and ctx.chance(0.6):
        key = "work"
    else:
        key = "friend" if scene.fondness >= _FRIEND and ctx.chance(0.6) else "plain"
    answered = left > 1 and len(scene.listeners) == 1 and ctx.chance(0.4)
    return Turn(scene.say(f"bye.{key}"), "farewell", leave=not answered)


def line_of(scene: TalkContext, turns: list[Turn]) -> Line:
    ctx = scene.ctx
    words = _named_once(ctx.join(*(turn.words for turn in turns)), familiar(scene.other))
    liking = sum(turn.liking for turn in turns)
    view = _view(scene, scene.tie.liking + liking)
    notes: list[Note] = [turn.note for turn in turns if turn.note]
    acts = [(_act(turn), turn.claim) for turn in reversed(turns) if _act(turn) != "chat"]
    act, claim = min(acts, key=lambda pair: pair[0] == "farewell", default=("chat", ""))
    return Line(
        act=act,
        claim=claim,
        subject=next((turn.subject for turn in turns if turn.subject), ""),
        words=ctx.addressed(words, to_own_child=scene.seen.child and scene.tie.kind == "child"),
        tone=next((turn.tone for turn in reversed(turns) if turn.tone), _usual_tone(scene)),
        candour=next((turn.candour for turn in turns if turn.candour != "open"), "open"),
        intent=next((turn.intent for turn in reversed(turns) if turn.intent), "chat"),
        tells=tuple(told for turn in turns for told in turn.tells),
        occasion=next((turn.occasion for turn in turns if turn.occasion), ""),
        meeting=next((turn.meeting for turn in turns if turn.meeting), None),
        names=ctx.people_in(words),
        leave=any(turn.leave for turn in turns),
        thought=next((turn.thought for turn in turns if turn.thought), ""),
        remember=tuple(notes),
        ties={scene.other: TieChange(liking, view)} if liking or view else {},
    )


def _named_once(words: str, name: str) -> str:
    """A line that is put together from parts calls the listener by name only the first time."""
    before, called, after = words.partition(name)
    again = rf"[,，] ?{re.escape(name)}(?=[.?!。？！])|(?<=[。？！]){re.escape(name)}，"
    return before + called + re.sub(again, "", after)


def _act(turn: Turn) -> SpeechAct:
    return _ACTS.get(turn.intent.partition(":")[0], "chat") if turn.act == "chat" else turn.act


def _usual_tone(scene: TalkContext) -> Tone:
    if scene.fondness < _FOE:
        return "cold"
    warmth = 0.12 + 0.15 * scene.ctx.profile.kind + min(scene.fondness, 40) / 300
    warmth += scene.ctx.brief.mood / 250
    return "warm" if scene.ctx.chance(warmth) else "plain"


def _view(scene: TalkContext, liking: int) -> str:
    """A new short view of the other, unless the present one was written by someone else."""
    say, job = scene.ctx.wording.say, scene.seen.job
    who = closed(indefinite(job)) if job else ""
    views = [scene.ctx.join(who, say(f"view.{level}")) for level in _VIEWS]
    view = views[sum(liking >= bar for bar in (_FOE, -5, _FRIEND, _CLOSE_FRIEND))]
    return view if view != scene.tie.view and scene.tie.view in ("", *views) else ""
