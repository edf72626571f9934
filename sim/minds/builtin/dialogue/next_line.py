"""One line of a conversation: a greeting, a reply to the last line, something new, a farewell."""

from __future__ import annotations

from agentlife.sim.engine.questions.answers import GoalChange, Line, Note, TieChange
from agentlife.sim.engine.questions.types import Speak
from agentlife.sim.minds.builtin import grammar
from agentlife.sim.minds.builtin.context import Outlook
from agentlife.sim.minds.builtin.cues import closed
from agentlife.sim.minds.builtin.dialogue import replies, topics
from agentlife.sim.minds.builtin.dialogue.turn import Scene, Turn
from agentlife.sim.world.records import Tone

_FRIEND, _CLOSE_FRIEND, _FOE = 25, 55, -20
_VIEWS = ("foe", "cool", "new", "friend", "close")


def speak(outlook: Outlook, question: Speak) -> Line:
    if not question.others:
        return Line(leave=True)
    scene = Scene(outlook, question)
    if not question.lines:
        outlook.recall(scene.other, 2)
        if grievance := _grievance(scene):
            return _line(scene, [grievance])
        if reluctance := _reluctance(scene):
            return Line(thought=reluctance)
    return _line(scene, _turns(scene))


def _reluctance(scene: Scene) -> str:
    """The reason not to start talking, if one wins."""
    outlook, brief = scene.outlook, scene.outlook.brief
    if scene.question.deliberate:
        return ""
    if scene.fondness < _FOE:
        return "" if outlook.chance(0.12) else scene.say("decline.dislike")
    hosting = any(occasion.host == outlook.name for occasion in brief.occasions)
    eager = 0.6 + 0.25 * outlook.profile.sociable + scene.fondness / 250 + 0.3 * hosting
    eager += (60 - brief.needs["social"]) / 200 + 0.4 * (brief.action == "attend")
    drags = {
        "busy": 0.25 * (brief.action == "work"),
        "recent": 0.35 * (outlook.minutes_ago(scene.tie.last_talk) < 240),
        "tired": 0.3 * (brief.needs["energy"] < 25 or brief.bedtime),
        "stranger": (0.1 - 0.15 * outlook.profile.curious) * (not scene.tie.familiarity),
        "mood": 0.01,
    }
    if outlook.chance(eager - sum(drags.values())):
        return ""
    return scene.say(f"decline.{max(drags, key=lambda name: drags[name])}")


def _grievance(scene: Scene) -> Turn | None:
    """An old grudge or a bad temper breaks out, or someone tries to end a quarrel."""
    outlook = scene.outlook
    if outlook.minutes_ago(scene.tie.last_talk) < 6 * 60:
        return None
    kind = outlook.profile.kind
    if scene.fondness < _FOE:
        means_peace = any(
            goal.text == outlook.say("wish.peace", name=scene.other) for goal in outlook.goals
        )
        if means_peace or (scene.tie.talks and outlook.chance(0.1 + 0.15 * kind)):
            return Turn(
                scene.say("quarrel.make_up"),
                "apology",
                "warm",
                thought=scene.say("why.peace"),
                liking=8,
            )
        if outlook.chance(0.3 - 0.25 * kind):
            thought = closed(scene.tie.view) or scene.say("why.stung")
            return Turn(scene.say("quarrel.grudge"), "accuse", "angry", thought=thought, liking=-3)
    need = min(("food", "energy"), key=lambda need: outlook.brief.needs[need])
    if (
        outlook.brief.needs[need] < 22
        and scene.tie.familiarity > 20
        and outlook.chance(0.2 - 0.2 * kind)
    ):
        return Turn(
            scene.say(f"quarrel.snap.{need}"),
            "accuse",
            "angry",
            thought=outlook.say(f"feel.{need}.badly"),
        )
    return None


def _turns(scene: Scene) -> list[Turn]:
    last, left = scene.last, scene.question.lines_left
    if last and last.intent == "farewell":
        answer = replies.reply(scene, last)
        return [answer, Turn(scene.say("bye.reply"), "farewell", leave=True)]
    turns = []
    spoken = any(line.speaker == scene.outlook.name for line in scene.lines)
    if (
        not spoken
        and len(scene.lines) < 2
        and not (last and last.intent in ("accuse", "apology", "ask:who"))
    ):
        turns.append(_greeting(scene))
    if last:
        answer = replies.reply(scene, last)
        turns.append(answer)
        if last.intent == "heard_out":
            return [*turns, _farewell(scene, left)]
        if answer.leave or (answer.intent and left > 1):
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


def _greeting(scene: Scene) -> Turn:
    outlook = scene.outlook
    if scene.lines:
        asked_how = scene.lines[-1].intent == "ask:how"
        return Turn(scene.say("hello.back") if asked_how or not scene.lines[-1].intent else "")
    if not scene.tie.familiarity and not scene.tie.talks:
        return Turn(scene.say("hello.stranger", me=outlook.name))
    if scene.question.deliberate and outlook.chance(0.55):
        key = "sought"
    elif outlook.minutes_ago(scene.tie.last_talk) < 5 * 60:
        key = "again"
    elif scene.fondness < 0:
        key = "cool"
    elif scene.fondness >= _CLOSE_FRIEND and outlook.chance(0.4):
        key = "friend"
    else:
        key = outlook.part_of_day(outlook.brief.tick)
    return Turn(scene.say(f"hello.{key}"))


def _farewell(scene: Scene, left: int) -> Turn:
    outlook, brief = scene.outlook, scene.outlook.brief
    if scene.fondness < 0:
        key = "cool"
    elif brief.bedtime:
        key = "night"
    elif brief.action == "work" and outlook.chance(0.6):
        key = "work"
    else:
        key = "friend" if scene.fondness >= _FRIEND and outlook.chance(0.6) else "plain"
    answered = left > 1 and len(scene.listeners) == 1 and outlook.chance(0.4)
    return Turn(scene.say(f"bye.{key}"), "farewell", leave=not answered)


def _line(scene: Scene, turns: list[Turn]) -> Line:
    outlook = scene.outlook
    words = outlook.join(*(turn.words for turn in turns))
    liking = sum(turn.liking for turn in turns)
    view = _view(scene, scene.tie.liking + liking)
    notes: list[Note] = [turn.note for turn in turns if turn.note]
    return Line(
        words=words,
        tone=next((turn.tone for turn in reversed(turns) if turn.tone), _usual_tone(scene)),
        candour=next((turn.candour for turn in turns if turn.candour != "open"), "open"),
        intent=next((turn.intent for turn in reversed(turns) if turn.intent), "chat"),
        tells=tuple(told for turn in turns for told in turn.tells),
        occasion=next((turn.occasion for turn in turns if turn.occasion), ""),
        names=outlook.people_in(words),
        leave=any(turn.leave for turn in turns),
        thought=next((turn.thought for turn in turns if turn.thought), ""),
        remember=tuple(notes),
        goals=tuple(GoalChange(turn.settles, status="done") for turn in turns if turn.settles),
        ties={scene.other: TieChange(liking, view)} if liking or view else {},
    )


def _usual_tone(scene: Scene) -> Tone:
    if scene.fondness < _FOE:
        return "cold"
    warmth = 0.12 + 0.15 * scene.outlook.profile.kind + min(scene.fondness, 40) / 300
    return "warm" if scene.outlook.chance(warmth) else "plain"


def _view(scene: Scene, liking: int) -> str:
    """A new short view of the other, unless the present one was written by someone else."""
    say, job = scene.outlook.wording.say, scene.seen.job
    who = closed(grammar.indefinite(job)) if job else ""
    views = [scene.outlook.join(who, say(f"view.{level}")) for level in _VIEWS]
    view = views[sum(liking >= bar for bar in (_FOE, -5, _FRIEND, _CLOSE_FRIEND))]
    return view if view != scene.tie.view and scene.tie.view in ("", *views) else ""
