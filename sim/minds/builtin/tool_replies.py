"""Picking, digesting and writing for tools. Outside text is only ever compared and quoted."""

from agentlife.sim.engine.questions.answers import ToolPromptAnswer
from agentlife.sim.engine.questions.types import ToolPrompt
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, cues, first_cued, key_phrase
from agentlife.sim.minds.builtin.dialogue import gossip, question_matching, self_report
from agentlife.sim.minds.builtin.planning import activity_matching, concerns, goal_kinds
from agentlife.sim.minds.builtin.similarity import RELATED
from agentlife.sim.text.grammar import closed, shorten
from agentlife.sim.text.sentences import bare, clauses, sentences
from agentlife.sim.text.words import terms
from agentlife.sim.world.records import Offer, ToolReply, ToolRequest, Weighed
from agentlife.worldmaps.text import clean, normalize

_MOST_OFFERS = 40
_MOST_SENTENCES = 10
_REPLIES = ("rude", "answer", "ponder", "unsure", "suggestion", "plain", "good", "bad")
_DIFFICULTIES = ("easy", "medium", "hard")


def advise(ctx: MindContext, question: ToolPrompt) -> ToolPromptAnswer:
    consult = question.consult
    if consult.kind == "pick":
        return _pick(ctx, consult)
    if consult.kind == "digest":
        return _digest(ctx, consult)
    write = {"query": _query, "post": _post, "reply": _reply}.get(consult.purpose)
    if write is None:
        return ToolPromptAnswer()
    text, thought = write(ctx, consult)
    return ToolPromptAnswer(thought=thought, reply=ToolReply(text=clean(text, consult.limit)))


def gist(offer: Offer) -> str:
    return f"{offer.title} {shorten(offer.summary, 160)}".strip()


def passages(consult: ToolRequest) -> list[str]:
    whole = [part for line in consult.text[:6000].splitlines() for part in sentences(line)]
    return [shorten(part, 240) for part in whole if len(terms(part)) >= 3][:_MOST_SENTENCES]


def _appeal(ctx: MindContext, text: str) -> tuple[float, str]:
    goals = tuple(goal.text for goal in ctx.goals)
    likeness, goal = ctx.similarity.nearest(goals, text)
    return max(ctx.interest(text), (0.8 * likeness, goal))


def _pick(ctx: MindContext, consult: ToolRequest) -> ToolPromptAnswer:
    scored = []
    for index, offer in enumerate(consult.offers[:_MOST_OFFERS]):
        appeal, words = _appeal(ctx, gist(offer))
        score = appeal + 0.08 * ctx.dice.random()
        if consult.purpose == "puzzle":
            score = 0.3 * appeal + 0.45 * ctx.dice.random() - 0.5 * _misfit(ctx, offer)
        elif consult.purpose == "result":
            score += 0.3 / (1 + index)
        scored.append((score, index, appeal, words))
    scored.sort(key=lambda row: -row[0])
    weighed = tuple(
        Weighed(consult.offers[i].title, round(100 * score), words if appeal >= RELATED else "")
        for score, i, appeal, words in scored[:5]
    )
    bar = {"link": RELATED, "headline": 0.15 * ctx.chance(0.6)}.get(consult.purpose, 0)
    if not scored or scored[0][2] < bar:
        return ToolPromptAnswer(thought=ctx.say("advice.nothing"), weighed=weighed)
    _, index, appeal, words = scored[0]
    key = "advice.drawn" if appeal >= RELATED and words in ctx.profile.likes else "advice.curious"
    if consult.purpose == "puzzle" and (level := _difficulty(consult.offers[index])):
        key = f"advice.puzzle.{level}"
    thought = ctx.say(
        key, title=bare(shorten(consult.offers[index].title, 90)), interest=bare(words)
    )
    return ToolPromptAnswer(thought=thought, weighed=weighed, reply=ToolReply(index=index))


def _difficulty(offer: Offer) -> str:
    return first_cued("difficulty", _DIFFICULTIES, offer.summary[:7])


def _misfit(ctx: MindContext, offer: Offer) -> float:
    """How far a puzzle's difficulty is from this person's appetite for one."""
    level, profile = _difficulty(offer), ctx.profile
    appetite = 0.8 + 0.9 * profile.diligent + 0.5 * profile.curious + ctx.interest(offer.title)[0]
    return abs(_DIFFICULTIES.index(level) - appetite) if level else 0


def _digest(ctx: MindContext, consult: ToolRequest) -> ToolPromptAnswer:
    parts = passages(consult)
    if not parts:
        return ToolPromptAnswer(thought=ctx.say("advice.empty"))
    scores = [_appeal(ctx, part)[0] + 0.25 / (1 + index) for index, part in enumerate(parts)]
    kept = parts[scores.index(max(scores))]
    appeal = max(_appeal(ctx, kept), _appeal(ctx, consult.title or kept))[0]
    importance = max(2, min(7, round(3 + 5 * appeal)))
    reply = ToolReply(text=clean(closed(kept), consult.limit), importance=importance)
    return ToolPromptAnswer(reply=reply)


def _query(ctx: MindContext, consult: ToolRequest) -> tuple[str, str]:
    """Something to look up: from a problem, recent reading or talk, a goal or an interest."""
    persona, roll = ctx.brief.persona, ctx.dice.random
    ideas = [
        (1.2, ctx.phrase("query.trouble", thing=t.label), "trouble")
        for t in ctx.losses
        if t.belief == "broken"
    ]
    for memory in [
        m for m in ctx.lately if m.type in ("reading", "talk") and m.fact and not m.secret
    ][-6:]:
        if not memory.topic.startswith(("occasion:", "object:")) and not ctx.people_in(memory.fact):
            headline = "".join(clauses(gossip.passage(memory))[:1])
            if (appeal := _appeal(ctx, memory.fact)[0]) >= RELATED:
                ideas.append((0.2 + appeal + 0.4 * roll(), key_phrase(headline), memory.type))
    for aim in goal_kinds.aims(ctx):
        if aim.kind in ("write", "make", "mend", "learn") and not aim.private:
            ideas.append((0.3 + 0.6 * roll(), key_phrase(aim.thing), "goal"))
    for interest in persona.hobbies:
        if interest:
            topic = activity_matching.gist(interest)
            ideas.append((0.4 + 0.6 * roll(), topic, "interest"))
            ideas += [
                (0.5 * roll(), form.format(topic=topic), "interest")
                for form in ctx.wording.variants("query.angle")
            ]
    asked = {normalize(offer.title) for offer in consult.offers}
    fresh = [idea for idea in ideas if idea[1] and normalize(idea[1]) not in asked]
    if not fresh:
        return "", ctx.say("advice.nothing")
    _, query, source = max(fresh)
    ctx.think_back(query, 2)
    return query, ctx.say(f"query.why.{source}", query=query)


def _post(ctx: MindContext, consult: ToolRequest) -> tuple[str, str]:
    brief, roll = ctx.brief, ctx.dice.random
    earlier = " ".join(offer.title + offer.summary for offer in consult.offers)
    ctx.avoid([earlier])
    ideas: list[tuple[float, str, str]] = []
    for memory in ctx.lately:
        if memory.type == "reading" and memory.fact:
            ideas.append(
                (
                    memory.importance / 10 + 0.3 * roll(),
                    "reading",
                    shorten(gossip.passage(memory), 170),
                )
            )
        elif memory.type == "reflection" and memory.topic.startswith(gossip.MUSINGS):
            ideas.append((0.3 + 0.4 * roll(), "insight", memory.text))
    ideas += [(0.9, "trouble", ctx.the(trouble.label)) for trouble in ctx.losses]
    ideas += [
        (0.3 + 0.5 * roll(), f"goal.{aim.stage}", aim.phrase)
        for aim in goal_kinds.aims(ctx)
        if not (aim.private or aim.people or aim.kind == "probe")
    ]
    ideas += [(0.2 + 0.4 * roll(), "hobby", hobby) for hobby in brief.persona.hobbies]
    fresh = [idea for idea in ideas if bare(idea[2])[1:] not in earlier]
    if not fresh:
        return "", ctx.say("advice.unsaid")
    _, kind, subject = max(fresh)
    ctx.think_back(subject, 2)
    return ctx.say(f"post.{kind}", subject=subject), ""


def _reply(ctx: MindContext, consult: ToolRequest) -> tuple[str, str]:
    comment = shorten(consult.text, 600)
    quoted = comment.partition("“")[2].rpartition("”")[0]
    topic = key_phrase(quoted or comment) or "".join(
        key_phrase(o.title) for o in consult.offers[:1]
    )
    # A reply needs no reply, and a stranger's post needs one only if it is of interest.
    settled = ctx.recognises(comment, *(f"comment.{kind}" for kind in _REPLIES))
    if settled or (not consult.offers and _appeal(ctx, comment)[0] < RELATED):
        return "", ctx.say("advice.unsaid")
    topic = topic or ctx.phrase("comment.that")
    return _answer(ctx, quoted or comment, topic), ctx.say("advice.replying", topic=topic)


def _answer(ctx: MindContext, comment: str, topic: str) -> str:
    if cued("insult", comment):
        return ctx.say("comment.rude")
    asks = "?" in comment or "？" in comment or cued("question.request", comment)
    kind, _ = question_matching.classify(ctx, comment) if asks else ("", "")
    if kind and kind != "person":
        return self_report.answer(ctx, kind)
    if cued("suggestion", comment) and not asks:
        return ctx.say("comment.suggestion", topic=topic)
    found = [*question_matching.bearing_on(ctx, comment), *question_matching.bearing_on(ctx, topic)]
    public = [
        m
        for m in found
        if m.type in ("background", "reading") and not m.secret and m.topic != "tie"
    ]
    known = next(
        (m for m in public if bare(comment)[:40] not in m.text and not ctx.people_in(m.text)), None
    )
    fact = concerns.recollection(ctx, known) if known else ""
    likeness, interest = ctx.interest(comment)
    own_ground = likeness >= RELATED and interest in ctx.brief.persona.hobbies
    if asks:
        key = "answer" if fact else "ponder" if likeness >= RELATED else "unsure"
        return ctx.say(f"comment.{key}", fact=fact, topic=topic)
    mood = ("plain", "good", "bad")[
        max(-1, min(1, ctx.similarity.sentiment(comment) + cues("praise", comment)))
    ]
    extra = "comment.adds" if fact else "comment.hobby" if own_ground else ""
    more = ctx.say(extra, fact=fact, hobby=interest) if extra else ""
    return ctx.join(ctx.say(f"comment.{mood}", topic=topic), more)
