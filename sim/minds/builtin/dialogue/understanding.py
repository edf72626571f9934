"""Taking free words as a speech act: by cue words first, and then by likeness to examples."""

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Line
from agentlife.sim.engine.questions.types import Speak
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import PACKAGE, after, cued, first_cued, opens_with, without
from agentlife.sim.minds.builtin.dialogue import gossip, question_matching, views
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.sentences import bare, sentences
from agentlife.sim.text.statements import agreement, bearing
from agentlife.sim.text.words import mentions, terms
from agentlife.sim.world.records import SpeechAct, Spoken

_CUED: tuple[SpeechAct, ...] = ("confess", "forgive", "deny", "accuse", "apologise")
_BY_MEANING: tuple[SpeechAct, ...] = (*_CUED, "promise", "request", "thank", "farewell")
_SAME_MEANING, _SAME_MATTER = 0.6, 0.7


def act_of(ctx: MindContext, words: str, before: Spoken | None) -> tuple[SpeechAct, str]:
    """What the words do, and what they ask for or promise. `before` is the line they answer."""
    asks = any(part.endswith(("?", "？")) for part in sentences(words))
    asks |= opens_with("act.question", words) or cued("question.request", words)
    if any(mentions(words, occasion.name) for occasion in ctx.brief.occasions) and (
        cued("act.invite", words)
    ):
        return "invite", ""
    if cued("insult", words) or cued("act.accuse", words):
        return "accuse", ""
    if cued("act.request", words) and not cued("act.inquiry", words):
        return "request", bare(after("act.request", words))
    if asks:
        return "ask", ""
    if cue := first_cued("act", _CUED, words):
        act = next(act for act in _CUED if act == cue)
        return act, bare(after("act.promise", words)) if act in ("apologise", "confess") else ""
    if before and before.act in ("request", "invite", "ask", "apologise"):
        if opens_with("act.refuse", words):
            return "deny" if before.act == "ask" and before.claim else "refuse", ""
        if opens_with("act.agree", words) and before.act != "ask":
            return "forgive" if before.act == "apologise" else "agree", ""
    if cued("act.discreet", words):
        return "promise", ""
    if cued("act.give", words):
        return "give", ""
    if cued("farewell", words):
        return "farewell", ""
    if cued("act.promise", words):
        return "promise", bare(after("act.promise", words))
    if cued("praise", words):
        return "thank", ""
    return _by_meaning(ctx, words) or ("tell" if len(terms(_plain(words))) > 1 else "chat"), ""


def take(ctx: MindContext, question: Speak, line: Line) -> Line:
    """A player's line with its act, and the belief or memory that it tells, filled in."""
    before = question.lines[-1] if question.lines else None
    act, subject = act_of(ctx, line.words, before)
    if line.act != "chat" and line.act != act:
        act, subject = line.act, bare(line.words) if line.act in ("promise", "request") else ""
    line = replace(line, act=act, subject=subject, shows_act=True)
    if act == "accuse":
        line = replace(line, tone="angry")
    if act not in ("tell", "confess", "deny", "accuse", "apologise"):
        return line
    statement = max(sentences(line.words), key=lambda part: len(terms(_plain(part))), default="")
    said = ctx.retold(statement)
    claim = views.asked_about(ctx, said)
    if claim and (agreement(said, claim.text) or bearing(said, claim.text) >= _SAME_MATTER):
        denies = act == "deny" or agreement(said, claim.text) < 0
        if denies and views.is_own(ctx, claim):
            return replace(line, act="deny", candour="lie", claim=claim.id)
        if denies:
            act = "deny"
        elif views.is_own(ctx, claim) and claim.secret:
            act, line = "confess", replace(line, candour="confess")
        elif act == "tell" and any(seen.name == claim.blames for seen in question.others):
            act = "accuse"
        return replace(line, act=act, claim=claim.id, tells=views.citing(ctx, claim, denies=denies))
    if act != "tell":
        return line
    for memory in question_matching.bearing_on(ctx, statement)[:1]:
        if agreement(said, memory.fact or ctx.retold(memory.text)) > 0:
            return replace(line, tells=(gossip.telling(ctx, memory),))
    return replace(line, subject=statement)


def _plain(words: str) -> str:
    return without("greeting", without("act.filler", words))


def _by_meaning(ctx: MindContext, words: str) -> SpeechAct | None:
    if ctx.memories.embeddings.name == "lexical":
        return None
    book = load_messages(PACKAGE, ctx.brief.language, "speech")
    fits = {a: ctx.similarity.nearest(book.variants(f"example.{a}"), words)[0] for a in _BY_MEANING}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= _SAME_MEANING else None
