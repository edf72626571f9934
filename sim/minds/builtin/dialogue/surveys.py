"""Giving one's own view: from a belief, an attribute, a liking or the words of the persona."""

import math
import re
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import InterviewAnswer
from agentlife.sim.engine.questions.subjects import MOOD
from agentlife.sim.engine.questions.types import Interview, KnownClaim
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import (
    after,
    cued,
    cues,
    first_cued,
    listed,
    opens_with,
    without,
)
from agentlife.sim.minds.builtin.dialogue import interviews, question_matching, self_report, views
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.statements import bearing, is_negative, subject_terms
from agentlife.sim.text.words import terms
from agentlife.sim.world.answer_form import AnswerForm, Value
from agentlife.sim.world.records import CERTAIN, Memory
from agentlife.worldmaps.limits import MAX_NUMBER
from agentlife.worldmaps.text import normalize

_PLAINLY_ABOUT, _SAME_MATTER = 0.5, 0.6
_LACKS = ("food", "energy", "social", "fun")


class _Attitude(NamedTuple):
    """`position` runs from -1 to 1. `figure` is for a number that is on the scale as it stands."""

    words: str
    position: float
    undecided: bool = False
    figure: int | None = None
    turned: bool = False  # the figure counts from the top of the scale


def respond(ctx: MindContext, interview: Interview) -> InterviewAnswer:
    question, form = interview.question, interview.form
    if ctx.profile.manner == "animal":
        return interviews.testify(ctx, interview)
    if cued("survey.voted", question) and (vote := _own_vote(ctx, form)):
        return vote
    if form is None:
        words = view_in_words(ctx, question)
        return InterviewAnswer(words=words) if words else interviews.testify(ctx, interview)
    claim, attribute = _subject(ctx, question, form.about)
    if claim and claim.secret and views.believes(claim) and ctx.name not in claim.wrongs:
        return InterviewAnswer(words=ctx.say("interview.private"))
    graded = bool(form.scale) or sum(_lean(choice) is not None for choice in form.choices) > 1
    attitude = None
    if attribute:
        attitude = _level(ctx, attribute, form, "" if form.about else question)
    elif claim and graded:
        attitude = _belief(ctx, claim, question, plain=bool(form.about))
    elif form.about and not claim:
        return InterviewAnswer(words=ctx.say("interview.unknown"), knows=False)
    elif graded:
        attitude = _feeling(ctx, question, form) or _professed(ctx, question)
    elif named := _named(ctx, question, form) or _favourite(ctx, form.choices, question):
        return named
    elif cued("survey.age", question):
        attitude = _feeling(ctx, question, form)
    elif cued("survey.prefer", question) and (named := _named(ctx, " ".join(form.choices), form)):
        return named
    if attitude:
        return InterviewAnswer(words=attitude.words, value=_value(attitude, form))
    said = interviews.testify(ctx, interview)
    value = _stated(said.words, form, question) if said.knows else None
    if not said.knows and graded and form.choices and cued("question.heard", question):
        return replace(said, knows=True, value=_value(_Attitude("", -0.5), form))
    if value is None:
        return InterviewAnswer(words=ctx.say("interview.no_view"), knows=False)
    return replace(said, value=value)


def _own_vote(ctx: MindContext, form: AnswerForm | None) -> InterviewAnswer | None:
    """The memory of a vote ends with the choice that was made."""
    votes = [m for m in ctx.memories.of_type("action") if m.topic.startswith("ballot:")]
    for memory in reversed(votes):
        text = normalize(memory.text).rstrip(".。")
        chosen = [c for c in form.choices if text.endswith(normalize(c))] if form else []
        if chosen or not form:
            ctx.cite(memory)
            return InterviewAnswer(words=memory.text, value=max(chosen, key=len, default=None))
    return None


def view_in_words(ctx: MindContext, question: str) -> str:
    """Asked for an opinion, people give their own, however many others they have heard."""
    if not (cued("survey.view", question) or _side(question)) or ctx.people_in(question):
        return ""
    claim, attribute = _subject(ctx, question, "")
    if attribute and not ctx.brief.definitions[attribute].pack:
        return _level(ctx, attribute, AnswerForm()).words
    attitude = None if claim else _professed(ctx, question)
    return attitude.words if attitude else ""


def _subject(ctx: MindContext, question: str, about: str) -> tuple[KnownClaim | None, str]:
    brief = ctx.brief
    own = [*brief.attributes, *brief.needs]
    if about:
        return brief.claims.get(about), about if about in (*own, MOOD) else ""
    subject, asked = question_matching.subject_of(question), terms(question)
    claim = views.asked_about(ctx, subject)
    labels = {name: brief.definitions[name].label for name in own}
    named = [name for name in own if _names(labels[name], asked)]
    if _professed(ctx, question, cite=False):  # it says more than an attribute called "opinion"
        named = [name for name in named if _matter(labels[name])]
    if claim and (not named or bearing(subject, claim.text) >= _PLAINLY_ABOUT):
        return claim, ""
    # A world's own attribute comes before one of a pack, which any passing word may name.
    return None, max(
        named, key=lambda n: (not brief.definitions[n].pack, len(terms(labels[n]))), default=""
    )


def _names(label: str, asked: frozenset[str]) -> bool:
    """A question about the bypass names "support for the bypass", however it is put."""
    words = _matter(label) or terms(label)
    return bool(words) and words <= asked


def _belief(ctx: MindContext, claim: KnownClaim, question: str, plain: bool) -> _Attitude:
    """Unless it is `plain` that the claim itself is meant, a question may ask for its opposite."""
    belief = claim.belief
    views.citing(ctx, claim)
    kind = "opinion" if claim.opinion else "firm" if belief.firm else "view"
    words = ctx.say(f"interview.{belief.stance}.{kind}", **views.fields(ctx, claim, ""))
    asked = max(question.replace("？", "?").split("?"), key=lambda s: bearing(s, claim.text))
    turned = _is_contrary(asked) != _is_contrary(claim.text) and not plain
    position = belief.strength / CERTAIN * (-1 if turned else 1)
    return _Attitude(words, position, belief.stance == "doubts")


def _is_contrary(text: str) -> bool:
    """Whether it denies or opposes. "Do you agree or disagree" does neither."""
    text = without("question.particle", text)
    return (cued("survey.against", text) and not cued("survey.for", text)) != is_negative(text)


def _matter(text: str) -> frozenset[str]:
    for key in ("view", "frame", "know", "unsure", "for", "against", "very", "rather"):
        text = without(f"survey.{key}", text)
    found = subject_terms(question_matching.subject_of(text))
    return frozenset(term for term in found if not term.isdigit())


def _own_words(ctx: MindContext, question: str, aside: str = "") -> list[tuple[str, Memory | None]]:
    """The sentences of one's own past and persona that are on the matter, the nearest first."""
    matter, persona = _matter(question), ctx.brief.persona
    own = [m for m in reversed(ctx.memories.of_type("background")[-200:]) if not m.secret]
    said: list[tuple[str, Memory | None]] = [(s, m) for m in own for s in sentences(m.text)]
    said += [(s, None) for s in sentences(f"{persona.personality} {persona.background}")]
    scored = [(len(matter & _matter(each[0])), each) for each in said]
    return [
        each
        for shared, each in sorted(scored, key=lambda pair: -pair[0])
        if shared
        and shared >= _SAME_MATTER * min(len(matter), len(_matter(each[0]) - terms(aside)))
    ]


def _professed(ctx: MindContext, question: str, cite: bool = True) -> _Attitude | None:
    for words, memory in _own_words(ctx, question):
        if (position := _position(words)) is not None:
            if memory and cite:
                ctx.cite(memory)
            if mark := re.search(rf"(?:{_any_of('survey.is')}) ?(\d\d?)\W*$", normalize(words)):
                turned = _is_contrary(question) != _is_contrary(words)
                return _Attitude(words, 0, True, int(mark[1]), turned)  # "My support is 4."
            return _Attitude(words, -position if _is_contrary(question) else position, not position)
    return None


def _position(words: str) -> float | None:
    """Of a sentence such as "I oppose the dam", "I rate it 2 out of 5" or "Owns a car: yes"."""
    folded = normalize(words)
    over = _any_of("survey.out_of")
    mark = re.search(rf"(?<![\d/.])(\d+) ?(?:{over}) ?(5|7|10|100)(?![\d/])", folded)
    if mark and (given := int(mark[1])) <= (top := int(mark[2])):
        bottom = int(top < 10)  # short scales start at 1, and long ones at 0
        return max(-1, 2 * (given - bottom) / (top - bottom) - 1)
    if cued("survey.unsure", words):
        return 0
    if _side(words) or cued("survey.view", words):
        return _degree(words) * (-1 if _is_contrary(words) else 1)
    reply = folded.partition(":")[2].strip(" .。")
    return _lean(reply) if reply in listed("survey.yes") | listed("survey.no") else None


def _any_of(key: str) -> str:
    return "|".join(map(re.escape, sorted(listed(key))))


def _named(ctx: MindContext, question: str, form: AnswerForm) -> InterviewAnswer | None:
    if cued("question.job", question) and (job := _stated(ctx.brief.persona.job, form, "")):
        return InterviewAnswer(words=self_report.introduction(ctx), value=job)
    for words, memory in _own_words(ctx, question, " ".join(form.choices)):
        if _side(words) >= 0 and (value := _stated(words, form, "")):
            if memory:
                ctx.cite(memory)
            return InterviewAnswer(words=words, value=value)
    return None


def _level(ctx: MindContext, name: str, form: AnswerForm, question: str = "") -> _Attitude:
    brief = ctx.brief
    if name == MOOD:
        return _Attitude(self_report.mood(ctx), brief.mood / 100)
    attribute, level = brief.definitions[name], (brief.needs | brief.attributes)[name]
    words = ctx.say("interview.level", what=attribute.label, level=level)
    high = form.scale[1] if form.scale else len(form.choices)
    share = (level - attribute.min) / max(1, attribute.max - attribute.min)
    sided = bool(_side(attribute.label) or cued("survey.view", attribute.label))
    turned = sided and bool(question) and _is_contrary(question) != _is_contrary(attribute.label)
    sign = -1 if turned else 1
    if attribute.max < MAX_NUMBER and (attribute.max != high or not form.scale):
        return _Attitude(words, sign * (2 * share - 1))
    # Any fish are a yes. But with no known top, a support of 1 may be the least or the most.
    unplaced = sided and level > 0 and max(level, attribute.start) > 1
    return _Attitude(words, sign * (1 if level > 0 else -1), unplaced, level, turned)


def _feeling(ctx: MindContext, question: str, form: AnswerForm) -> _Attitude | None:
    people, age = ctx.people_in(question), ctx.brief.persona.age
    if age and not people and cued("survey.age", question):
        return _Attitude(ctx.say("interview.age", age=age), 1, figure=age)
    if people and cued("survey.know", question) and not _matter(question) - terms(people[0]):
        known = 1 if ctx.tie(people[0]).familiarity else -1
        return _Attitude(self_report.opinion(ctx, people[0], frank=True), known)
    if people and people[0] in ctx.brief.ties and cued("question.opinion", question):
        tie = ctx.tie(people[0])
        level = tie.trust if cued("survey.trust", question) else tie.liking
        return _Attitude(self_report.opinion(ctx, people[0], frank=True), level / 100)
    if people or _matter(without("survey.life", after("survey.about", question))):
        return None  # how one feels about something else is no mood
    if (need := first_cued("survey.lack", _LACKS, question)) in ctx.brief.needs:
        return _Attitude(self_report.mood(ctx), 1 - ctx.brief.needs[need] / 50)
    return _level(ctx, MOOD, form) if cued("survey.mood", question) else None


def _favourite(ctx: MindContext, choices: tuple[str, ...], question: str) -> InterviewAnswer | None:
    """Of people, the one whom beliefs about the matter and liking speak for most."""
    if cued("survey.voted", question):
        return None
    people = {choice: ctx.people_in(choice) or (choice,) for choice in choices}
    known = {choice: names[0] for choice, names in people.items()}
    matter = terms(question_matching.subject_of(question))
    claims = [c for c in views.held(ctx) if not c.secret and matter & terms(c.text)]
    liked = cued("survey.prefer", question)

    def appeal(choice: str) -> int:
        about = (claim for claim in claims if terms(choice) and terms(choice) <= terms(claim.text))
        belief = sum(c.belief.strength * (-1 if is_negative(c.text) else 1) for c in about)
        liking = CERTAIN if known[choice] == ctx.name else ctx.tie(known[choice]).liking
        return belief + liking * liked

    best, second = sorted(choices, key=appeal, reverse=True)[:2]
    if appeal(best) <= max(0, appeal(second)):
        return None
    return InterviewAnswer(words=ctx.say("interview.choice", choice=best), value=best)


def _lean(choice: str) -> float | None:
    """Where a choice such as "strongly agree" or "no" lies, from -1 to 1."""
    if cues("survey.unsure", choice):
        return 0
    side = _side(choice) or cues("survey.yes", choice) - cues("survey.no", choice)
    side = side or normalize(choice) in listed("survey.pro")
    return math.copysign(_degree(choice), side) if side else None


def _side(text: str) -> int:
    return cues("survey.for", text) - cues("survey.against", text)


def _degree(text: str) -> float:
    return 0.3 if cues("survey.rather", text) else 1 if cues("survey.very", text) else 0.45


def _value(attitude: _Attitude, form: AnswerForm) -> Value:
    """Choices that neither agree nor disagree are taken to run from least to most."""
    leans = {choice: lean for choice in form.choices if (lean := _lean(choice)) is not None}
    if str(attitude.figure) in form.choices:
        return str(attitude.figure)
    if attitude.figure is not None and form.bands:
        return next((c for c, band in form.bands.items() if attitude.figure in band), None)
    if len(leans) > 1 and (attitude.figure is None or sum(map(bool, leans.values())) == 2):
        if attitude.figure is not None and attitude.undecided:
            return None
        side = 0 if attitude.undecided else attitude.position
        fitting = [c for c, lean in leans.items() if lean * side > 0 or lean == side == 0]
        return min(fitting, key=lambda c: abs(leans[c] - attitude.position), default=None)
    low, high = form.scale or (1, len(form.choices))
    # A count may overshoot the scale, but a figure far outside it is of another order.
    if attitude.figure is not None and not 2 * low - high <= attitude.figure <= 2 * high - low:
        return None
    stretched = low + int((attitude.position + 1) / 2 * (high - low + 1))
    number = max(low, min(high, stretched if attitude.figure is None else attitude.figure))
    number = low + high - number if attitude.turned else number
    ranked = sorted(leans, key=leans.__getitem__) if len(leans) == high else form.choices
    return number if form.scale else ranked[number - 1]


def _stated(words: str, form: AnswerForm, question: str) -> Value:
    """The one choice that an answer in words comes to, if there is one."""
    side = opens_with("survey.yes", words) - opens_with("survey.no", words)
    if not side and cued("question.heard", question):
        side = 1
    if side and any(map(_lean, form.choices)):
        return _value(_Attitude(words, side / 2), form)
    folded, said = normalize(words), terms(words)
    named = [
        choice
        for choice in form.choices
        if normalize(choice) in folded and terms(choice) and terms(choice) <= said
    ]
    return named[0] if len(named) == 1 and not is_negative(words) else None
