"""Playing a role in a procedure, and steering one."""

from collections.abc import Sequence
from statistics import fmean

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Direction, Line
from agentlife.sim.engine.questions.types import Direct, Duty, KnownClaim, Speak
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import PACKAGE, cued
from agentlife.sim.minds.builtin.dialogue import disputes, gossip, next_line, replies, views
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
    line = Line(words, intent=intent, tells=tells, thought=thought, act="tell" if fresh else "chat")
    return _with_moral(ctx, question, line, f"{fact} {tasks}", duty)


def _with_moral(ctx: MindContext, question: Speak, line: Line, subject: str, duty: Duty) -> Line:
    """Evidence is followed by the opinion that it serves, which is what listeners weigh."""
    own = [c for c in _unsaid(ctx, question, subject, 1) if not c.belief.teller]
    own = [claim for claim in own if _is_reason(claim, duty)]
    if not (own and question.others):
        return line
    claim = max(own, key=lambda claim: ctx.similarity.between(line.words, claim.text))
    view = disputes.state(TalkContext(ctx, question), claim)
    words, tells = ctx.join(line.words, view.words), (*line.tells, *view.tells)
    return replace(line, words=words, tells=tells, act="tell")


def _is_reason(claim: KnownClaim, duty: Duty) -> bool:
    """An opinion, other than the very motion that is being argued."""
    return claim.opinion and not terms(claim.text) <= terms(duty.description)


def _unsaid(ctx: MindContext, question: Speak, subject: str, shared: int) -> list[KnownClaim]:
    """The views that share words with the subject, and that the speaker has not yet given."""
    given = {name for line in question.lines if line.speaker == ctx.name for name in line.origins}
    return [
        claim
        for claim in views.held(ctx)
        if not (claim.secret or claim.id in given or claim.belief.stance == "doubts")
        and len(terms(subject) & terms(claim.text)) >= shared
    ]


def _in_plain_talk(
    ctx: MindContext, question: Speak, duty: Duty, examples: Sequence[str]
) -> Line | None:
    """Outside a debate, answer what was said, or else say what one knows that serves the task."""
    if not question.others:
        return None
    scene, said = TalkContext(ctx, question), " ".join(line.words for line in question.lines)
    answer = replies.reply(scene, scene.last) if scene.last else Turn()
    last, spoken = scene.last, {line.words for line in question.lines}
    matter = f"{duty.goal} {duty.prompt.task}"
    disputed = bool(scene.at_issue and scene.at_issue in scene.held)
    if answer.tells or answer.act != "chat" or (last and last.act == "ask"):
        return next_line.line_of(scene, [answer]) if answer.words else None
    if disputed and answer.words and answer.words not in spoken:
        return next_line.line_of(scene, [answer])
    # A view is put to a meeting once, and by one person, unless someone differs.
    aired = {(name, line.denies) for line in question.lines for name in line.origins}
    for claim in _unsaid(ctx, question, matter, 2):
        if (claim.id, not views.believes(claim)) not in aired:
            return next_line.line_of(scene, [disputes.state(scene, claim)])
    if examples:
        return None
    memory, fresh = _evidence(ctx, duty, last, said)
    if memory and fresh and terms(f"{matter} {last.words if last else ''}") & terms(memory.text):
        tells = (gossip.telling(ctx, memory),)
        answer = Turn(gossip.worded(ctx, memory, scene.you), "clue", tells=tells)
    if not answer.words and last and len(question.others) > 1 and last.intent == "pass":
        return Line(words="", intent="pass")  # a meeting that has run dry falls silent
    if not answer.words and last and len(question.others) > 1:
        return Line(words=ctx.say("duty.nothing"), intent="pass")
    key = "duty.go_on" if question.lines else f"hello.{ctx.part_of_day(ctx.brief.tick)}"
    return next_line.line_of(scene, [answer if answer.words else Turn(scene.say(key))])


def _evidence(
    ctx: MindContext, duty: Duty, rival: Spoken | None, said: str
) -> tuple[Memory | None, bool]:
    """The memory that best serves the task, and whether it is still unsaid."""
    subject = " ".join((duty.description, duty.goal, duty.prompt.task))
    own = [*ctx.recall(subject, 5), *ctx.memories.of_type("background")[-40:]]
    opinions = [claim.text for claim in ctx.brief.claims.values() if claim.opinion]
    own = [m for m in own if m.topic != "tie" and not any(text in m.text for text in opinions)]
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
    """For the side that won a ballot just held, or else for the one whose points were believed.

    Examples are taken to be in the order of the sides.
    """
    points = [
        line for line in _points(lines) if duty.cast.get(line.speaker, duty.role) != duty.role
    ]
    # A ballot closes the conversation, so what was said before it is known only as beliefs.
    heard = [c for c in views.held(ctx) if duty.cast.get(c.belief.teller, duty.role) != duty.role]
    weighed: list[tuple[float, str, str]] = [
        (c.belief.strength, c.belief.teller, c.text) for c in heard if _is_reason(c, duty)
    ] or [(_believed(ctx, line), line.speaker, _quoted(line)) for line in points]
    if not weighed:
        return ctx.dice.choice(examples)
    speakers = {speaker for _, speaker, _ in weighed}
    sides = list(dict.fromkeys(role for name, role in duty.cast.items() if name in speakers))
    cases = [[each for each in weighed if duty.cast[each[1]] == side] for side in sides]
    counted = (m for m in reversed(ctx.lately) if m.topic == f"ballot:{duty.procedure}")
    if result := next((m for m in counted if m.type == "observation"), None):
        outcome = sentences(result.text)[-1]
        won = max(range(len(examples)), key=lambda n: overlap(examples[n], outcome))
    else:
        won = max(range(len(cases)), key=lambda n: fmean(each[0] for each in cases[n]))
    words = examples[won % len(examples)]
    if won >= len(cases):
        return words
    _, speaker, point = max(cases[won])
    point = grammar.mid_sentence(bare(point))
    return ctx.join(words, ctx.say("duty.decided", name=familiar(speaker), point=point))


def _believed(ctx: MindContext, line: Spoken) -> float:
    """Luck decides only between points that are believed alike."""
    claims = filter(None, map(ctx.brief.claims.get, line.origins))
    strength = max((claim.belief.strength for claim in claims), default=0)
    return strength * (-1 if line.denies else 1) + ctx.settled("point", line.words)
