"""How a conversation came out, and the short account of it that each member keeps."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from agentlife.sim.engine.claims.tellings import owns_up
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text.grammar import reported, shorten
from agentlife.sim.text.intentions import found
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.sentences import bare, sentences
from agentlife.sim.text.statements import is_negative, touched, untruth_in
from agentlife.sim.text.words import names_person, terms
from agentlife.sim.world.records import SpeechAct, Spoken
from agentlife.sim.world.state import Agent, Conversation

Outcome = Literal["quarrelled", "reconciled"]

PASSING = "passing"  # the intent of a greeting that is no more than that

_MOST_POINTS, _LONGEST_QUOTE, _ROOM = 4, 110, 300
_WEIGHTS: dict[SpeechAct, int] = {
    "confess": 11, "forgive": 8, "promise": 8, "give": 8, "accuse": 7, "apologise": 7, "deny": 6,
    "request": 5, "invite": 5, "agree": 5, "refuse": 5, "tell": 4, "ask": 2, "chat": 1,
}  # fmt: skip
_NEWS_TERMS, _EVENTFUL = 5, 2  # a talk in which much happened gets so much more room
_ULTIMATUM = 5  # the terms that a deadline is worth in a refusal
_UNQUOTED = ("apologise", "forgive", "give", "agree", "refuse")
_AMENDS = ("confess", "apologise", "promise")
_NEED_THEIR_QUESTION = ("agree", "refuse")


def outcome(lines: Sequence[Spoken]) -> Outcome | None:
    """The last word decides: anger that ends in an accepted apology is no quarrel."""
    result: Outcome | None = None
    angry, contrite = set[str](), set[str]()
    for before, line in zip((None, *lines), lines, strict=False):
        answers = before is not None and before.speaker != line.speaker
        sorry = answers and before is not None and before.act == "apologise"
        accepted = sorry and (line.act == "apologise" or (result and line.tone == "warm"))
        # A line has one act, so forgiveness may show only in its tone.
        softened = line.tone == "warm" and line.speaker in angry and contrite - {line.speaker}
        if line.act == "forgive" or accepted or softened:
            result = "reconciled"
        elif line.tone == "angry" or (sorry and line.act == "refuse"):
            result, contrite = "quarrelled", set()
            angry.add(line.speaker)
        elif line.act in _AMENDS:
            contrite.add(line.speaker)
    return result


def is_weighty(lines: Sequence[Spoken]) -> bool:
    grave = (owns_up(line) or line.act == "accuse" for line in lines)
    return bool(outcome(lines)) or any(grave)


def importance(lines: Sequence[Spoken]) -> int:
    if is_weighty(lines):
        return 7
    return 1 if all(line.intent == PASSING for line in lines) else 4


def gist(ctx: EngineContext, agent: Agent, talk: Conversation) -> tuple[str, list[int]]:
    """The few lines that mattered, in order and from this agent's side, and their numbers."""
    # Whoever has spoken and left was of the company too.
    company = dict.fromkeys((*talk.members, *(line.speaker for line in talk.lines)))
    others = [name for name in company if name != agent.name]
    openings = {"quarrelled": "quarrelled", "reconciled": "gist.i_reconciled", None: "talked"}
    opening = ctx.say(openings[outcome(talk.lines)], names=ctx.words.join(others), place=talk.place)
    lines = dict(enumerate(talk.lines, 1))
    points: dict[int, str] = {}
    bound = any(line.act in ("promise", "agree") and not line.intent for line in talk.lines)
    scale = _EVENTFUL if bound or is_weighty(talk.lines) else 1
    room, seen = _ROOM * scale - len(opening), set[tuple[str, str]]()
    for number in sorted(lines, key=lambda n: (-_weight(lines, n), -len(terms(lines[n].words)))):
        line = lines[number]
        point = _point(ctx, agent, line, others) if line.act in _WEIGHTS else ""
        if line.act in _NEED_THEIR_QUESTION and (before := lines.get(number - 1)):
            point = _answer(ctx, agent, line, before, points.get(number - 1, ""), others)
        idle = points and _weight(lines, number) < 3 and (len(points) > 1 or line.intent)
        orphan = line.act in _NEED_THEIR_QUESTION and number - 1 not in points and not line.occasion
        if (
            point
            and not (idle or orphan)
            and len(point) < room
            and (line.speaker, point) not in seen
        ):
            points[number], room = point, room - len(point)
            seen.add((line.speaker, point))
        if len(points) >= _MOST_POINTS * scale:
            break
    gap = " " * opening.endswith(".")
    return gap.join((opening, *(points[n] for n in sorted(points)))), sorted(points) or [len(lines)]


def _weight(lines: dict[int, Spoken], number: int) -> float:
    """A question counts for as much as a yes or a no to it, and comes first."""
    line, answer = lines[number], lines.get(number + 1)
    answered = answer is not None and answer.act in (*_NEED_THEIR_QUESTION, "deny")
    answered &= line.act not in _NEED_THEIR_QUESTION
    again = line.act == "accuse" and any(
        (lines[n].speaker, lines[n].act) == (line.speaker, line.act) for n in range(1, number)
    )
    weight = _WEIGHTS["tell"] if again else _WEIGHTS.get(line.act, 0) + 3 * (line.tone == "angry")
    weight = max(weight, _WEIGHTS["tell"] * _slips_in_a_lie(line))
    hushed = line.candour in ("confide", "confess")
    weight += 4 * (hushed and bool(line.origins) and not line.intent)
    return max(weight, _weight(lines, number + 1) + 0.5) if answered else weight


def _answer(
    ctx: EngineContext, agent: Agent, line: Spoken, asked: Spoken, shown: str, others: Sequence[str]
) -> str:
    """A yes or a no says what it was to, unless the point before it plainly does."""
    # A no to a favour may come with word of an occasion.
    own = line.occasion * (line.act == "agree" or asked.act == "invite")
    occasion = ctx.state.occasions.get(own or asked.occasion)
    if occasion and not (asked.act == "request" and asked.subject):
        side = "i" if line.speaker == agent.name else "they"
        what = ctx.words.say("promise.attend", occasion=ctx.the(occasion.name))
        return ctx.say(f"gist.{side}.{line.act}_to", other=line.speaker, words=what)
    plain = asked.act in ("ask", "request", "invite") and (asked.subject or set(shown) & set("?？"))
    whole = asked.act in ("request", "invite") and asked.words in shown
    # A no that comes with much else may not be to the question.
    wordy = (asked.act, line.act) == ("ask", "refuse") and len(sentences(line.words)) > 1
    bare_answer = (plain and not wordy) or whole or asked.act == "apologise"
    return _point(ctx, agent, line if bare_answer else replace(line, act="tell"), others)


def _point(ctx: EngineContext, agent: Agent, line: Spoken, others: Sequence[str]) -> str:
    own = line.speaker == agent.name
    act: str = "lie" if own and line.candour == "lie" and line.act != "promise" else line.act
    heart, claim = _heart(ctx, line), ctx.state.claims.get(line.claim)
    act = "tell" if _slips_in_a_lie(line) and not own else act
    if _slips_in_a_lie(line) and not (claim or is_negative(line.words)):
        # Where nothing is denied, the untruth is in whichever sentence says most.
        heart = max(sentences(line.words), key=lambda part: len(terms(part)))
    elif act in ("lie", "deny") or _slips_in_a_lie(line):
        heart = untruth_in(line.words, claim.text if claim else "")
    words = shorten(heart, _LONGEST_QUOTE)
    if act in ("lie", "deny") and not claim and len(line.words) <= _LONGEST_QUOTE:
        words = line.words  # with no claim to go by, any part of it may be the untruth
    deed = terms(line.subject) - _names(ctx)
    if act in ("promise", "request") and deed and 2 * len(terms(words) & deed) <= len(deed):
        act, words = f"{act}_to", bare(line.subject)
        words = words if own else reported(words, line.speaker)
    side = "i" if own else "they"
    addressed = [name for name in others if names_person(line.words, name)] or others
    point = ctx.say(
        f"gist.{side}.{act}",
        other=ctx.words.join(addressed) if own else line.speaker,
        words=words,
        item=ctx.the(line.subject),
    )
    follows = not line.words.startswith(heart) and (
        len(terms(heart)) >= _NEWS_TERMS or found("time.limit", heart)
    )
    if act in _UNQUOTED and (follows or line.origins):
        # What comes with an apology, a gift or an answer may be news.
        key = "confess" if line.candour == "confess" else "tell"
        more = ctx.say(f"gist.{side}.{key}", other=line.speaker, words=words)
        return language_of(point).word_gap.join((point, more))
    if claim and line.origins and line.act in ("request", "promise", "invite", "ask"):
        news = touched(claim.text, line.words)
        if news not in point and heart not in news:
            news = shorten(news, _LONGEST_QUOTE)
            more = ctx.say(f"gist.{side}.tell", other=line.speaker, words=news)
            return language_of(point).word_gap.join((more, point))
    return point


def _slips_in_a_lie(line: Spoken) -> bool:
    """A rumour is often put about in passing, on the way to a question."""
    return line.candour == "lie" and line.act in ("ask", "chat") and not line.intent


def _names(ctx: EngineContext) -> frozenset[str]:
    return terms(" ".join(ctx.state.agents))


def _heart(ctx: EngineContext, line: Spoken) -> str:
    """The sentence that says most, and not the greeting before it. A question is kept too."""
    claim = ctx.state.claims.get(line.claim)
    names = _names(ctx)
    told = claim.text if claim else ""
    about = terms(told if told and line.act == "confess" else line.subject or told)
    parts = sentences(line.words) or [line.words]
    pull = 9 if line.act == "confess" else 3

    def worth(part: str) -> tuple[int, int]:
        ultimatum = _ULTIMATUM * bool(line.act == "refuse" and found("time.limit", part))
        return len(terms(part) - names) + pull * len(terms(part) & about) + ultimatum, len(part)

    heart = max(parts, key=worth)
    questions = [p for p in parts[parts.index(heart) :] if p.endswith(("?", "？"))]
    if line.act not in ("ask", "request", "invite") or not questions or heart == questions[0]:
        return heart
    # A question may point back at the sentence before it, and at no other.
    both = language_of(heart).word_gap.join((parts[parts.index(questions[0]) - 1], questions[0]))
    return both if len(both) <= _LONGEST_QUOTE else questions[0]
