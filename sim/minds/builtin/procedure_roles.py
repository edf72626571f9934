"""Playing a role in a procedure, and steering one."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Direction, Line
from agentlife.sim.engine.questions.types import Direct, Duty, Speak
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import PACKAGE, cued
from agentlife.sim.minds.builtin.dialogue import gossip, next_line, replies
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Turn
from agentlife.sim.minds.builtin.similarity import overlap
from agentlife.sim.text import grammar
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.sentences import bare, clauses, sentences
from agentlife.sim.text.words import names_person, terms
from agentlife.sim.world.records import Memory, Spoken
from agentlife.sim.world.rng import generator


def direct(question: Direct) -> Direction:
    """Judged transitions take their declared default. The floor goes to whoever should answer."""
    roll = generator(question.seed, question.tick, question.id, "direct")
    last = question.lines[-1] if question.lines else None
    speakers = [line.speaker for line in question.lines]

    def claim(name: str) -> float:
        waited = speakers[::-1].index(name) if name in speakers else len(speakers) + 1
        if last is None or name == last.speaker:
            return roll.random() - 9 * (last is not None)
        opposed = question.cast.get(name) != question.cast.get(last.speaker)
        return min(waited, 6) / 3 + opposed + 0.9 * names_person(last.words, name) + roll.random()

    default = next((transition.to for transition in question.judged if transition.default), "")
    thought = load_messages(PACKAGE, question.language).say("duty.default") if default else ""
    return Direction(
        thought=thought, actor=max(question.candidates, key=claim, default=""), move_to=default
    )


def speak(ctx: MindContext, question: Speak, duty: Duty) -> Line:
    """An example that the role was given, or else a point from the speaker's own memories."""
    lines = question.lines
    said = " ".join(line.words for line in lines)
    ctx.avoid([said])
    thought = ctx.say("duty.thought")
    examples = [example for example in duty.prompt.examples if example not in said]
    tasks = f"{duty.procedure} {duty.description} {duty.goal} {duty.prompt.task} {duty.role}"
    if not cued("duty.debate", tasks) and (line := _in_plain_talk(ctx, question, duty, examples)):
        return replace(line, thought=line.thought or thought, leave=False)
    if examples and cued("duty.verdict", f"{duty.prompt.task} {duty.goal}"):
        return Line(words=_verdict(ctx, duty, lines, examples), intent="verdict", thought=thought)
    if examples:
        last = lines[-1].words if lines else duty.goal
        return Line(
            words=max(examples, key=lambda text: overlap(text, last)),
            intent="example",
            thought=thought,
        )
    rival = next(
        (line for line in reversed(lines) if duty.cast.get(line.speaker) != duty.role), None
    )
    if cued("duty.chair", duty.prompt.task) and (point := _points(lines)):
        words = ctx.say("duty.press", name=familiar(point[-1].speaker), point=_quoted(point[-1]))
        return Line(words=words, intent="ask", thought=thought)
    memory, fresh = _evidence(ctx, duty, rival, said)
    closing = _is_closing(duty)
    recapped = any((line.speaker, line.intent) == (ctx.name, "recap") for line in lines)
    if memory is None or (recapped and not fresh and not closing):
        return Line(words=ctx.say("duty.nothing"), intent="pass", thought=thought)
    fact = gossip.worded(ctx, memory, "")
    if closing or not fresh:
        key = "duty.close" if closing else "duty.repeat"
    elif rival and rival is lines[-1] and rival.intent == "point":
        key = "duty.rebut"
    else:
        key = "duty.answer" if rival and rival.words.endswith(("?", "？")) else "duty.point"
    words = ctx.say(key, Fact=fact, name=familiar(rival.speaker) if rival else "")
    tells = (gossip.telling(ctx, memory),) if fresh else ()
    intent = "point" if fresh else "recap"
    return Line(words, intent=intent, tells=tells, thought=thought, act="tell" if fresh else "chat")


def _in_plain_talk(
    ctx: MindContext, question: Speak, duty: Duty, examples: Sequence[str]
) -> Line | None:
    """Outside a debate, answer what was said, or else say what one knows that serves the task."""
    if not question.others:
        return None
    scene, said = TalkContext(ctx, question), " ".join(line.words for line in question.lines)
    answer = replies.reply(scene, scene.last) if scene.last else Turn()
    if answer.tells or answer.act != "chat" or (scene.last and scene.last.act == "ask"):
        return next_line.line_of(scene, [answer]) if answer.words else None
    if examples:
        return None
    memory, fresh = _evidence(ctx, duty, scene.last, said)
    subject = f"{duty.goal} {duty.prompt.task} {scene.last.words if scene.last else ''}"
    if memory and fresh and terms(subject) & terms(memory.text):
        tells = (gossip.telling(ctx, memory),)
        answer = Turn(gossip.worded(ctx, memory, scene.you), "clue", tells=tells)
    key = "duty.go_on" if question.lines else f"hello.{ctx.part_of_day(ctx.brief.tick)}"
    return next_line.line_of(scene, [answer if answer.words else Turn(scene.say(key))])


def _evidence(
    ctx: MindContext, duty: Duty, rival: Spoken | None, said: str
) -> tuple[Memory | None, bool]:
    """The memory that best serves the task, and whether it is still unsaid."""
    subject = " ".join((duty.description, duty.goal, duty.prompt.task))
    own = [*ctx.recall(subject, 5), *ctx.memories.of_type("background")[-40:]]
    own = [
        m for m in own if not m.secret and m.type != "talk" and (m.type == "background" or m.fact)
    ]
    spoken = {m.origin for m in ctx.lately if m.type == "talk"}
    fresh = [m for m in own if m.id not in spoken and bare(m.text)[1:] not in said]
    closing = _is_closing(duty)

    def force(memory: Memory) -> float:
        answers = ctx.similarity.between(rival.words, memory.text) if rival and not closing else 0
        jitter = 0.3 * ctx.dice.random() * (not fresh and not closing)
        return (
            memory.importance / 10
            + ctx.similarity.between(subject, memory.text) / 2
            + answers
            + jitter
        )

    pool = own if closing or not fresh else fresh
    best = max(pool, key=force, default=None)
    return best, best in fresh


def _is_closing(duty: Duty) -> bool:
    return cued("duty.closing", f"{duty.state} {' '.join(duty.goal.split()[:2])}")


def _points(lines: Sequence[Spoken]) -> list[Spoken]:
    return [line for line in lines if line.intent not in ("example", "ask", "recap", "pass")]


def _quoted(line: Spoken) -> str:
    longest = max(sentences(line.words) or [line.words], key=lambda text: len(terms(text)))
    return grammar.mid_sentence(
        max(clauses(longest) or [longest], key=len) if len(longest) > 110 else longest
    )


def _verdict(ctx: MindContext, duty: Duty, lines: Sequence[Spoken], examples: Sequence[str]) -> str:
    """Fuller points win, with some luck. Examples are taken to be in the order of the sides."""
    points = [
        line for line in _points(lines) if duty.cast.get(line.speaker, duty.role) != duty.role
    ]
    if not points:
        return ctx.dice.choice(examples)

    def weight(line: Spoken) -> float:
        return min(12, len(terms(line.words))) * (0.5 + ctx.settled("point", line.words))

    sides = list(
        dict.fromkeys(
            role for name, role in duty.cast.items() if any(p.speaker == name for p in points)
        )
    )
    totals = {side: [weight(p) for p in points if duty.cast[p.speaker] == side] for side in sides}
    winner = max(sides, key=lambda side: sum(totals[side]) / len(totals[side]))
    best = max((point for point in points if duty.cast[point.speaker] == winner), key=weight)
    decided = ctx.say("duty.decided", name=familiar(best.speaker), point=_quoted(best))
    return ctx.join(examples[sides.index(winner) % len(examples)], decided)
