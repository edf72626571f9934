"""The questions that are not worth a call. Their answers are marked as the built-in mind's."""

from agentlife.sim.engine.questions import types as asked
from agentlife.sim.engine.questions.answers import Answer, Decision, Line
from agentlife.sim.engine.social.gists import PASSING
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.llm import outlines
from agentlife.sim.minds.llm.prompt import Prompt, Wording
from agentlife.sim.minds.protocol import Mind
from agentlife.sim.world.records import Step

_GETTING_UP_MINUTES, _LATELY_MINUTES, _A_DAYS_TALKS = 5, 12 * 60, 2


def answer(
    question: asked.Question, memories: Memories, builtin: Mind, wording: Wording
) -> Answer | None:
    brief = question.brief
    if brief.duty and not _is_routine_duty(question):
        return None
    if isinstance(question, asked.Speak):
        return _greeting(question, Prompt(brief.language, wording))
    idle = isinstance(question, asked.Choose) and question.trigger.kind == "idle"
    if idle and brief.persona.planning and not (brief.blocks or brief.bedtime or brief.duty):
        # The day plan is on its way, and brings the first steps.
        page = Prompt(brief.language, wording)
        doing, thought = page.say("unasked.getting_up"), page.say("unasked.what_today")
        return Decision((Step("go", "", brief.place, _GETTING_UP_MINUTES, doing, thought),))
    if _is_own_occasion(question) and _is_thought_out(question):
        return Decision()
    if brief.duty or _is_own_occasion(question) or _goes_to_bed(question, memories):
        decision = builtin.answer(question, memories)
        assert isinstance(decision, Decision)
        return Decision(decision.steps, decision.blocks, weighed=decision.weighed)
    return None


def _is_routine_duty(question: asked.Question) -> bool:
    """A procedure for one, whose stage leaves only the choice of how to meet a need."""
    duty = question.brief.duty
    if not (isinstance(question, asked.Choose) and duty and len(duty.cast) == 1):
        return False
    met = [{need for need, gain in each.gains.items() if gain > 0} for each in question.options]
    return question.trigger.kind == "idle" and bool(met and set.intersection(*met))


def _is_own_occasion(question: asked.Question) -> bool:
    """One that the agent has just arranged or agreed to needs only a place in the day's plan."""
    return (
        isinstance(question, asked.React)
        and question.trigger.kind == "occasion"
        and any(
            each.name == question.trigger.subject
            and (each.host == question.brief.name or each.stance == "going")
            for each in question.brief.occasions
        )
    )


def _is_thought_out(question: asked.Question) -> bool:
    """The model has given steps for the occasion's own block, and they may be to stay away."""
    brief = question.brief
    subject = question.trigger.subject if isinstance(question, asked.React) else ""
    starts = {each.start for each in brief.occasions if each.name == subject}
    return any(b.start in starts and b.action == "attend" and b.outline for b in brief.blocks)


def _goes_to_bed(question: asked.Question, memories: Memories) -> bool:
    brief = question.brief
    return (
        isinstance(question, asked.PlanSteps | asked.Choose)
        and (isinstance(question, asked.PlanSteps) or question.trigger.kind == "idle")
        and brief.bedtime
        and any("sleep" in o.tags and "makeshift" not in o.tags for o in question.options)
        and not outlines.has_news(brief, memories)
    )


def _greeting(question: asked.Speak, page: Prompt) -> Line | None:
    """People who run into each other with nothing to settle, and have talked enough, say hello."""
    brief, lines = question.brief, question.lines
    if question.deliberate or not question.others or any(s.intent != PASSING for s in lines):
        return None
    names = [other.name for other in question.others]
    if brief.action == "attend" or _has_business(brief, names) or (brief.low and brief.low.other):
        return None
    lately = brief.tick - brief.clock.ticks(_LATELY_MINUTES)
    met = {n for n, t in brief.ties.items() if t.last_talk is not None and t.last_talk > lately}
    if not lines and not met.issuperset(names) and len(met) < _A_DAYS_TALKS:
        return None
    name = lines[-1].speaker if lines else names[0]
    tie = brief.ties.get(name)
    manner = "stranger" if tie is None else "cool" if tie.liking < 0 else "known"
    key = f"unasked.{'reply' if lines else 'hello'}.{manner}"
    words = page.say(key, brief.clock.minutes(brief.tick), name=name)
    return Line(words=words, intent=PASSING, leave=bool(lines))


def _has_business(brief: asked.Brief, names: list[str]) -> bool:
    """A promise between them, a wrong not yet had out, or a rumour or an occasion to tell of."""
    lately = brief.tick - brief.clock.ticks(_LATELY_MINUTES)
    hosted = {
        each.memory for each in brief.occasions if each.host == brief.name and not each.private
    }
    told = {name for key in hosted & brief.claims.keys() for name in brief.claims[key].belief.told}
    return (
        any(p.status == "open" and p.kind != "keep" and p.to in names for p in brief.promises)
        or any(
            not (claim.news or claim.secret or claim.opinion)
            and claim.belief.stance == "believes"
            and not {*claim.belief.told, *claim.belief.heard}.issuperset(names)
            for claim in brief.claims.values()
        )
        or (bool(hosted) and not told.issuperset(names))
        or any(
            claim.belief.stance == "believes"
            and not claim.belief.faced
            and claim.belief.tick > lately
            and (claim.blames in names or not set(names).isdisjoint(claim.wrongs))
            for claim in brief.claims.values()
        )
    )
