"""The next line of a conversation, and what it gives away."""

import re
from datetime import timedelta
from itertools import takewhile
from typing import get_args

from agentlife.sim.engine.questions.answers import MOST_PROMISES, Line, Meeting, Telling, TieChange
from agentlife.sim.engine.questions.types import Brief, Speak
from agentlife.sim.minds.llm import belief_lines, reply_schema
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.day_plan_format import likeliest_places, minute_of_day
from agentlife.sim.minds.llm.fact_check import check_addressee
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.outlines import is_outcome
from agentlife.sim.minds.llm.prompt import Prompt, clip
from agentlife.sim.minds.llm.prompt_sections import PromptSections, is_secret
from agentlife.sim.minds.llm.reply_schema import Field, Filled, closest
from agentlife.sim.minds.llm.side_tasks import SideTasks
from agentlife.sim.text.intentions import found
from agentlife.sim.text.languages import language
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.statements import is_negative, touched
from agentlife.sim.text.words import is_just, mentions, names_person, terms
from agentlife.sim.world.records import Candour, Memory, SpeechAct, Tone
from agentlife.worldmaps.text import normalize

_TONES: tuple[Tone, ...] = get_args(Tone)
_CANDOURS: tuple[Candour, ...] = get_args(Candour)
_ACTS: tuple[SpeechAct, ...] = (
    "chat", "tell", "ask", "deny", "accuse", "confess", "apologise", "forgive", "promise",
    "request", "invite", "agree", "refuse", "give", "praise",
)  # fmt: skip
_PRESSING, _HUSHED = ("ask", "accuse", "request"), ("confide", "confess")
_BINDING = ("promise", "agree", "give", "apologise", "confess", "forgive")
_QUOTED = re.compile(r'(?:(?<=[,:，：])|(?<=[,:] ))["“「]([^"“”「」]+)["”」]')
_MEETING_MINUTES = 60
_LINES_SHOWN = 8
_SPELT_OUT = 4  # terms


def speak(question: Speak, inquiry: CallSession) -> Line:
    brief, page = question.brief, inquiry.briefing(question.brief)
    names = [other.name for other in question.others]
    answered = [line.speaker for line in question.lines if line.speaker in names]
    partner = answered[-1] if answered else next(iter(names), "")
    riders = SideTasks(page)
    page.task("speak_on_duty" if brief.duty else "speak")
    page.show_duty()
    page.show_people(names)
    unanswered = takewhile(lambda line: line.speaker != brief.name, reversed(question.lines))
    proposal = any(s.act == "invite" or page.shows("meeting", s.words) for s in unanswered)
    opening = len(question.lines) < 2 * page.depth
    goals = sorted(brief.goals, key=lambda goal: not names_person(goal.text, partner))
    page.section("goals", [page.goal(goal) for goal in goals if goal.status == "open"][:2])
    if not brief.duty and (proposal or opening):
        page.show_plan(ahead=3 if proposal else 1)
    page.show_occasions(within_hours=48 if proposal or opening else 0, hosted=bool(opening))
    page.show_memories(_on_their_mind(question, page, partner))
    guarded = any(map(is_secret, page.numbered))
    page.show_now(
        page.line("doing", "" if question.lines else brief.doing),
        page.line("thought", question.thought),
        page.line("bystanders", question.bystanders) or page.say("line.no_bystanders"),
        page.line("carrying", brief.carrying),
        page.outburst(names),
        page.say("line.secrets") if guarded else "",
        full=False,
        in_mind=opening,
    )
    shown = question.lines[-_LINES_SHOWN * page.depth :]
    said = [f"{line.speaker}: {line.words}" for line in shown]
    page.section("talk", [*said, page.say(f"line.{_cue(question)}", names=page.listed(names))])

    fields = _line_fields(page, guarded)
    tie = brief.ties.get(partner)
    unjudged = bool(tie and tie.unjudged)
    # Once a conversation for each speaker, when there is something to go on.
    own_lines = sum(line.speaker == brief.name for line in question.lines)
    if partner and (unjudged or (answered and own_lines == 1)):
        scale = "first_liking" if unjudged else "liking"
        fields["liking"] = reply_schema.whole(page.hint(scale, name=partner))
        fields["view"] = reply_schema.text(page.hint("view", name=partner))
    if proposal and not brief.duty:
        fields["meet"] = _meeting_field(page)
    if question.lines:
        fields["leave"] = reply_schema.flag(page.hint("leave"))
        riders.ask_invitations()

    def read(reply: Filled) -> Line:
        words = _spoken(reply, question, page)
        candour = reply.choice("candour", _CANDOURS, "open") if guarded else "open"
        heard = _topic(question, words)
        cited = page.cited(reply.wholes("tells")) if words else []
        told = [memory for memory in cited if _is_conveyed(brief, memory, heard)]
        usual: SpeechAct = "confess" if candour == "confess" else "chat"
        act = reply.choice("act", _ACTS, usual)
        if act == "deny":
            told = [memory for memory in told if _may_be_denied(brief, memory, words)]
        promised = _promises(reply, question, page, act, words)
        deed = _subject(reply, brief, act, heard) or next(iter(promised), "") * (act == "promise")
        if (
            act in ("promise", "request")
            and not deed
            and reply.texts("deed") + reply.texts("promises")
        ):
            act = "chat"
        claims = list(filter(None, (belief_lines.claim_in(brief, memory) for memory in told)))
        if act == "deny" and candour == "withhold":
            act = "chat"  # to keep something back is not yet to lie about it
        if act == "deny" and any(claim.belief.stance == "believes" for claim in claims):
            candour = "lie"
        if act == "confess" and candour in ("open", "confide"):
            candour = "confess"
        if candour in ("withhold", "lie"):
            told = [memory for memory in told if not is_secret(memory)]
        elif candour == "open" and act != "accuse" and any(map(is_secret, told)):
            candour = "confide"
        hushed = [s.words for s in question.lines if s.candour in _HUSHED]
        hushed += [words] * (candour in _HUSHED)
        reach = 100 if unjudged else 10
        change = TieChange(reply.whole("liking", -reach, reach), reply.text("view", 160))
        return Line(
            words=words,
            tone=reply.choice("tone", _TONES, "plain"),
            candour=candour,
            act=act,
            claim=next((claim.id for claim in claims), ""),
            subject=deed,
            promises=promised,
            tells=tuple(_telling(brief, memory, words) for memory in told[:2]),
            occasion=next((o.name for o in brief.occasions if o.memory in _ids(told)), ""),
            meeting=_meeting(reply, page, hushed, act) if words and "meet" in fields else None,
            names=_new_names(reply, page, words),
            leave="leave" in fields and reply.flag("leave"),
            thought=reply.text("thought"),
            ties={partner: change} if "liking" in fields else {},
            **riders.read(reply),
        )

    return inquiry.ask(page, fields | riders.fields, read, 700)


def _cue(question: Speak) -> str:
    if question.brief.duty:
        return "your_turn"
    if not question.lines:
        return "sought" if question.deliberate else "met"
    return "last_line" if question.lines_left <= 1 else "your_turn"


def _on_their_mind(question: Speak, page: PromptSections, partner: str) -> list[Memory]:
    """What the topic brings back, news of occasions, the last talk with them, and secrets."""
    brief, memories = question.brief, page.memories
    topic = [line.words for line in question.lines[-2:]] or [brief.working_memory]
    task = f"{brief.duty.description} {brief.duty.goal}" if brief.duty else ""
    source = f"said:{question.conversation}/"
    just_said = (m for m in memories.recent(12) if any(s.startswith(source) for s in m.sources))
    query = " ".join([partner, task, *topic])
    recalled = page.recall(query, 5 if brief.duty else 2, skip={"plan"}, besides=just_said)
    # A question brings back its own answer, whatever else the line spoke of.
    parts = sentences(question.lines[-1].words) if question.lines else []
    if len(parts) > 1 and (asked := " ".join(p for p in parts if p.endswith(("?", "？")))):
        recalled += page.recall(asked, 1, skip={"plan", "talk"}, besides=recalled)
    # From the third line on, the talk has a topic of its own.
    untold = [o for o in brief.occasions if not (o.private or _has_told(brief, o.memory, partner))]
    news = untold[:2] if len(question.lines) < 3 else ()
    invitations = (memories.get(occasion.memory) for occasion in news)
    earlier = [each for each in memories.of_type("talk")[-40:] if partner in each.people][-1:]
    # Secrets are at stake as the talk opens, under questioning, and when they are touched on.
    last = question.lines[-1] if len(question.lines) > 1 else None
    pressed = not last or last.act in _PRESSING or last.words.endswith(("?", "？"))
    own = memories.of_type("secret")[-3 * page.depth :]
    near = (each for each in own if last and len(terms(last.words) & terms(each.text)) > 1)
    secrets = [each for each in own if pressed or brief.duty or partner in each.text] or [*near]
    beliefs = page.beliefs(1 + pressed, " ".join(topic), [other.name for other in question.others])
    read = (m for m in memories.of_type("observation") if m.topic == "item")
    in_hand = [m for m in read if any(mentions(m.text, item) for item in brief.carrying)]
    in_mind = [
        *beliefs,
        *(in_hand[-2:] if question.deliberate else ()),
        *recalled,
        *filter(None, invitations),
        *([] if question.lines else earlier),
        *secrets,
        *filter(is_outcome, page.outcomes(hours=3)),
    ]
    return [m for m in in_mind if m.topic != "failed:talk"]  # it is no use to a speaker


def _has_told(brief: Brief, memory: str, name: str) -> bool:
    beliefs = (claim.belief for claim in brief.claims.values() if claim.belief.memory == memory)
    return any(name in belief.told or name in belief.heard for belief in beliefs)


def _line_fields(page: PromptSections, guarded: bool) -> dict[str, Field]:
    fields = {"thought": reply_schema.text(page.hint("private_thought"))}
    if guarded:
        fields["candour"] = reply_schema.one_of(_CANDOURS)
    return fields | {
        "say": reply_schema.text(page.hint("say")),
        "act": reply_schema.one_of(_ACTS),
        "deed": reply_schema.text(page.hint("deed")),
        "promises": reply_schema.many(reply_schema.text(page.hint("promise")), MOST_PROMISES),
        "tone": reply_schema.one_of(_TONES),
        "tells": reply_schema.many(reply_schema.whole(page.hint("tells")), 2),
        "names": reply_schema.many(reply_schema.text(page.hint("names")), 4),
    }


def _spoken(reply: Filled, question: Speak, page: Prompt) -> str:
    brief = question.brief
    if "say" not in reply.values:
        raise Unusable("missing", field="say")
    must_speak = brief.duty is not None or (question.deliberate and not question.lines)
    words = reply.text("say", 600, required=must_speak)
    words = re.sub(rf"^{re.escape(brief.name)}\s*[:：]\s*", "", words)
    if quotation := re.fullmatch(r'["“「]([^"“”「」]*)["”」]', words):
        words = quotation[1]
    elif words.startswith(familiar(brief.name)) and (quoted := _QUOTED.findall(words)):
        words = language(brief.language).word_gap.join(quoted)
    # Small children and animals may well go by their own names.
    elif brief.doer == "adult" and language(brief.language).narrates(words, brief.name):
        raise Unusable("narrated")
    check_addressee(words, question, page)
    if len(words) > 20 and any(_letters(words) == _letters(line.words) for line in question.lines):
        raise Unusable("repeated")
    return words


def _promises(
    reply: Filled, question: Speak, page: Prompt, act: SpeechAct, words: str
) -> tuple[str, ...]:
    """All or none, by whether the words bear one out. A small model fills any list."""
    listed = reply.texts("promises", 160)[:MOST_PROMISES]
    if listed and words and (act == "promise" or page.shows("undertakes", words)):
        return tuple(listed)
    listed = listed or reply.texts("deed", 160) * (act == "promise")
    asked = [line.words for line in question.lines[-1:] if line.act in _PRESSING]
    names = terms(" ".join(question.brief.ties))
    said, wanted = terms(" ".join([words, *asked])) - names, terms(reply.text("deed", 160))

    def is_borne_out(deed: str) -> bool:
        matter = terms(deed) - names
        if act in _BINDING or is_negative(deed) or found("promise.conditional", deed):
            return bool(said & matter)
        # With no word of commitment, it must have been spelt out, and not as what is asked for.
        return 3 * len(terms(words) & matter - wanted) >= 2 * max(len(matter), _SPELT_OUT)

    return tuple(listed) if any(map(is_borne_out, listed)) else ()


def _subject(reply: Filled, brief: Brief, act: SpeechAct, heard: frozenset[str]) -> str:
    """What is asked for or handed over. A thing can be handed over with any act."""
    deed = reply.text("deed", 160)
    if act == "give" and deed and not any(mentions(deed, item) for item in brief.carrying):
        raise Unusable("not_carried", given=deed)
    asked_for = act == "request" and heard & terms(deed)
    given = act == "give" or any(is_just(deed, item) for item in brief.carrying)
    return deed if asked_for or given else ""


def _letters(words: str) -> str:
    return "".join(filter(str.isalnum, normalize(words)))


def _topic(question: Speak, words: str) -> frozenset[str]:
    """The terms of a line and what led to it, less names. No other claim or promise was made."""
    answered = [line.words for line in question.lines[-3:]]
    names = [question.brief.name, *question.brief.ties]
    return terms(" ".join([words, *answered])) - terms(" ".join(names))


def _is_conveyed(brief: Brief, memory: Memory, heard: frozenset[str]) -> bool:
    """Whether the words bear out that a memory was passed on."""
    for occasion in brief.occasions:
        if occasion.memory == memory.id:
            # The line that made a private one may hold much else, which gives none of it away.
            return not occasion.private or bool(heard & terms(f"{occasion.name} {occasion.place}"))
    return bool(heard & terms(memory.text))


def _may_be_denied(brief: Brief, memory: Memory, words: str) -> bool:
    """A bare no can answer a charge. Plain news is denied only by words that speak of it."""
    claim = brief.claims.get(memory.origin) or belief_lines.claim_in(brief, memory)
    at_issue = is_secret(memory) or (claim is not None and not claim.news)
    return at_issue or bool(terms(words) & terms(memory.text) - terms(" ".join(brief.ties)))


def _new_names(reply: Filled, page: PromptSections, words: str) -> tuple[str, ...]:
    """Those that were spoken, less any from the speaker's past, which are no invention."""
    past = " ".join(memory.text for memory in page.memories.of_type("background"))
    spoken = (name for name in reply.texts("names", 40) if normalize(name) in normalize(words))
    return tuple(name for name in spoken if not mentions(past, name))


def _ids(memories: list[Memory]) -> set[str]:
    return {memory.id for memory in memories}


def _telling(brief: Brief, memory: Memory, words: str) -> Telling:
    """The listener gets the words and not the memory, so a retelling can garble or leave out."""
    origin = memory.origin or memory.id
    claim = belief_lines.claim_in(brief, memory)
    denies = claim is not None and claim.belief.stance == "rejects"
    fact, importance = clip(touched(memory.text, words), 300), min(8, memory.importance)
    return Telling(memory.id, origin, fact, importance, is_secret(memory), denies=denies)


def _meeting_field(page: PromptSections) -> Field:
    fields = {
        "name": reply_schema.text(page.hint("meeting")),
        "at": reply_schema.text(page.hint("place")),
        "from": reply_schema.text("HH:MM"),
        "days": reply_schema.whole(page.hint("days")),
        "private": reply_schema.flag(page.hint("private")),
    }
    return reply_schema.many(reply_schema.shape(fields), 1)


def _meeting(
    reply: Filled, page: PromptSections, hushed: list[str], act: SpeechAct
) -> Meeting | None:
    """Speech may be wrong, so a plan to meet nowhere stays talk if the model will not mend it."""
    brief = page.brief
    for entry in reply.entries("meet"):
        name, given = language(brief.language).as_event(entry.text("name", 60)), entry.text("at")
        minute = minute_of_day(entry.text("from"))
        if not name or minute is None or closest(name, (o.name for o in brief.occasions)):
            continue
        place = closest(given, [brief.place, *(each.name for each in brief.places)])
        if place:
            start = _start(brief, minute, entry.whole("days", 0, 7))
            if not any((o.place, o.start) == (place, start) for o in brief.occasions):
                end = start + brief.clock.ticks(_MEETING_MINUTES)
                private = entry.flag("private")
                # A title might give a secret away, and `Tea with Bo` makes no sense to Bo.
                telling = terms(" ".join([*hushed, brief.name, *brief.ties])) & terms(name)
                name = page.say("line.private_talk") if telling and private else name
                # Whoever only says yes has an appointment, and is no host of an open occasion.
                return Meeting(name, place, start, end, private or act == "agree")
        elif not reply.last_chance:
            choices = " | ".join(each.name for each in likeliest_places(page))
            raise Unusable("no_place", given=given, choices=choices)
    return None


def _start(brief: Brief, minute: int, days: int) -> int:
    clock = brief.clock
    midnight = clock.time(brief.tick).replace(hour=0, minute=0, second=0)
    start = clock.tick_at(midnight + timedelta(days=days, minutes=minute))
    return start if start > brief.tick else clock.next_at(minute, brief.tick + 1)
