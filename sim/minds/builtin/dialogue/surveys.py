"""Answering on a scale or among choices, from the character's own belief, attribute or liking."""

from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import InterviewAnswer
from agentlife.sim.engine.questions.subjects import MOOD
from agentlife.sim.engine.questions.types import Interview, KnownClaim
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, cues, opens_with, without
from agentlife.sim.minds.builtin.dialogue import interviews, question_matching, self_report, views
from agentlife.sim.text.statements import bearing, is_negative
from agentlife.sim.text.words import terms
from agentlife.sim.world.answer_form import AnswerForm, Value
from agentlife.sim.world.records import CERTAIN
from agentlife.worldmaps.limits import MAX_NUMBER
from agentlife.worldmaps.text import normalize

_PLAINLY_ABOUT = 0.5


class _Attitude(NamedTuple):
    """`position` runs from -1 to 1. `figure` is for a number that is on the scale as it stands."""

    words: str
    position: float
    undecided: bool = False
    figure: int | None = None


def respond(ctx: MindContext, interview: Interview, form: AnswerForm) -> InterviewAnswer:
    question = interview.question
    if ctx.profile.manner == "animal":
        return interviews.testify(ctx, interview)
    claim, attribute = _subject(ctx, question, form.about)
    if claim and claim.secret and views.believes(claim) and ctx.name not in claim.wrongs:
        return InterviewAnswer(words=ctx.say("interview.private"))
    graded = bool(form.scale) or sum(_lean(choice) is not None for choice in form.choices) > 1
    attitude = None
    if attribute:
        attitude = _level(ctx, attribute, form)
    elif claim and graded:
        attitude = _belief(ctx, claim, question, plain=bool(form.about))
    elif form.about and not claim:
        return InterviewAnswer(words=ctx.say("interview.unknown"), knows=False)
    elif graded:
        attitude = _feeling(ctx, question, form)
    elif favourite := _favourite(ctx, form.choices, question):
        return favourite
    if attitude:
        return InterviewAnswer(words=attitude.words, value=_value(attitude, form))
    said = interviews.testify(ctx, interview)
    value = _stated(said.words, form, question) if said.knows else None
    if value is None:
        return InterviewAnswer(words=ctx.say("interview.no_view"), knows=False)
    return replace(said, value=value)


def _subject(ctx: MindContext, question: str, about: str) -> tuple[KnownClaim | None, str]:
    brief = ctx.brief
    own = [*brief.attributes, *brief.needs]
    if about:
        return brief.claims.get(about), about if about in (*own, MOOD) else ""
    subject, asked = question_matching.subject_of(question), terms(question)
    claim = views.asked_about(ctx, subject)
    labels = {name: terms(brief.definitions[name].label) for name in own}
    named = [name for name, words in labels.items() if words and words <= asked]
    if claim and (not named or bearing(subject, claim.text) >= _PLAINLY_ABOUT):
        return claim, ""
    # A world's own attribute comes before one of a pack, which any passing word may name.
    return None, max(
        named, key=lambda n: (not brief.definitions[n].pack, len(labels[n])), default=""
    )


def _belief(ctx: MindContext, claim: KnownClaim, question: str, plain: bool) -> _Attitude:
    """Unless it is `plain` that the claim itself is meant, a question may ask for its opposite."""
    belief = claim.belief
    views.citing(ctx, claim)
    kind = "opinion" if claim.opinion else "firm" if belief.firm else "view"
    words = ctx.say(f"interview.{belief.stance}.{kind}", **views.fields(ctx, claim, ""))
    asked = max(question.replace("？", "?").split("?"), key=lambda s: bearing(s, claim.text))
    asked = without("question.particle", asked)
    opposes = cued("survey.no", asked) and not cued("survey.yes", asked)
    turned = (is_negative(asked) or opposes) != is_negative(claim.text) and not plain
    position = belief.strength / CERTAIN * (-1 if turned else 1)
    return _Attitude(words, position, belief.stance == "doubts")


def _level(ctx: MindContext, name: str, form: AnswerForm) -> _Attitude:
    brief = ctx.brief
    if name == MOOD:
        return _Attitude(self_report.mood(ctx), brief.mood / 100)
    attribute, level = brief.definitions[name], (brief.needs | brief.attributes)[name]
    words = ctx.say("interview.level", what=attribute.label, level=level)
    high = form.scale[1] if form.scale else len(form.choices)
    share = (level - attribute.min) / max(1, attribute.max - attribute.min)
    if attribute.max < MAX_NUMBER and (attribute.max != high or not form.scale):
        return _Attitude(words, 2 * share - 1)
    return _Attitude(words, 1 if level > 0 else -1, figure=level)


def _feeling(ctx: MindContext, question: str, form: AnswerForm) -> _Attitude | None:
    people = ctx.people_in(question)
    if people and people[0] in ctx.brief.ties and cued("question.opinion", question):
        tie = ctx.tie(people[0])
        level = tie.trust if cued("survey.trust", question) else tie.liking
        return _Attitude(self_report.opinion(ctx, people[0], frank=True), level / 100)
    return _level(ctx, MOOD, form) if not people and cued("survey.mood", question) else None


def _favourite(ctx: MindContext, choices: tuple[str, ...], question: str) -> InterviewAnswer | None:
    """Of people, the one whom beliefs about the matter and liking speak for most."""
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
    side = cues("survey.yes", choice) - cues("survey.no", choice)
    if not side:
        return None
    degree = 1 if cues("survey.very", choice) else 0.3 if cues("survey.rather", choice) else 0.45
    return degree if side > 0 else -degree


def _value(attitude: _Attitude, form: AnswerForm) -> Value:
    """Choices that neither agree nor disagree are taken to run from least to most."""
    leans = {choice: lean for choice in form.choices if (lean := _lean(choice)) is not None}
    if str(attitude.figure) in form.choices:
        return str(attitude.figure)
    if len(leans) > 1 and (attitude.figure is None or len(form.choices) == 2):
        side = 0 if attitude.undecided else attitude.position
        fitting = [c for c, lean in leans.items() if lean * side > 0 or lean == side == 0]
        return min(fitting, key=lambda c: abs(leans[c] - attitude.position), default=None)
    low, high = form.scale or (1, len(form.choices))
    stretched = low + int((attitude.position + 1) / 2 * (high - low + 1))
    number = max(low, min(high, stretched if attitude.figure is None else attitude.figure))
    return number if form.scale else form.choices[number - 1]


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
