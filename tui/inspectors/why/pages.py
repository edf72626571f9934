"""The pages that explain a decision."""

from agentlife.sim.engine.questions.types import QUESTION_KINDS
from agentlife.sim.minds.registry import PICKED, mind_info
from agentlife.sim.protocol.why import Explanation, Reasons
from agentlife.tui.drawing import moods, terms
from agentlife.tui.drawing.cell_grid import span_width
from agentlife.tui.drawing.page import Line, TextPage, counted
from agentlife.tui.drawing.text import pad, printable, width_of

_SCORES = (("recency", "sky"), ("importance", "yellow"), ("relevance", "purple"))
_LOW_NEED, _MIDDLING_NEED = 20, 45
_USUAL_PACE = 100


def write_reasons(page: TextPage, why: Explanation) -> None:
    reasons = why.reasons
    page.text(page.say(why.entry.text or _unworded(why), bold=True))
    thought = why.thought or (reasons.thought if reasons else "")
    if thought and thought not in why.entry.text:
        page.text(terms.thought(page, thought))
    page.gap()
    _decider(page, why)
    _circumstances(page, why)
    if why.after:
        page.heading("Just before")
        for line in why.after:
            page.text(page.name(line.speaker), f" {line.words}", most=3)
    if why.told:
        page.heading("Passed on")
        for memory in why.told:
            with page.item(("told", memory.id)):
                page.text(*terms.recollection(page, memory), most=3)
    if reasons:
        _options(page, reasons)
        _recalled(page, reasons)


def write_calls(page: TextPage, why: Explanation) -> None:
    calls = why.reasons.calls if why.reasons else ()
    if not calls:
        page.remark("No language model was asked, so there is no prompt and no reply.")
        page.gap()
        _decider(page, why)
    for number, call in enumerate(calls, 1):
        which = f" {number} of {len(calls)}" if len(calls) > 1 else ""
        page.heading(f"Prompt{which}", f"{call.model} · {counted(call.prompt_tokens, 'token')}")
        page.verbatim(call.prompt)
        cost = "" if call.microdollars is None else f" · ${call.microdollars / 1e6:.4f}"
        cost = " · reused at no cost" if call.reused else cost
        page.heading(f"Reply{which}", counted(call.reply_tokens, "token") + cost)
        page.verbatim(call.reply, "teal")


def _unworded(why: Explanation) -> str:
    return f"{why.agent} sets out: {why.step}" if why.step else why.entry.kind.replace("_", " ")


def _decider(page: TextPage, why: Explanation) -> None:
    reasons = why.reasons
    if reasons is None:
        by = "a god command" if why.entry.kind == "god" else "the rules of the world"
        page.field("Mind", "none", page.quiet(f": this came from {by}"))
        return
    model = reasons.calls[-1].model if reasons.calls else ""
    asked = f", {QUESTION_KINDS[reasons.kind].doing} at {page.when(reasons.asked)}"
    page.field("Mind", terms.mind(page, reasons.mind, model), page.quiet(asked))
    if reasons.fallback_reason:
        page.field("Because", page.say(reasons.fallback_reason, "yellow"))
    if reasons.trigger and reasons.trigger.text:
        page.field("Cause", reasons.trigger.text)


def _circumstances(page: TextPage, why: Explanation) -> None:
    if why.failure and why.failure not in why.entry.text:
        page.field("Failed", page.say(why.failure, "red"))
    if why.line and (manner := terms.manner(page, why.line)):
        page.field("Said", *manner[1:])
    if why.block:
        hours = f"{page.clock.hhmm(why.block.start)}–{page.clock.hhmm(why.block.end)} "
        levels = dict.fromkeys(filter(None, (why.block.what, why.hour, why.step)))
        trail = [part for level in levels for part in (page.quiet(" › "), page.say(level))]
        page.field("Plan", page.quiet(hours), *trail[1:])
    elif why.step:
        page.field("Step", why.step, page.quiet(", outside the day's plan"))
    if why.goal:
        page.field("Goal", why.goal)
    if why.duty:
        page.field("Role", why.duty)
    line: Line = [page.quiet("Needs    ")]
    names = {need: printable(why.labels.get(need, need)) for need in why.needs}
    column = min(14, max([7, *map(width_of, names.values())]))
    for need, level in why.needs.items():
        hue = "red" if level < _LOW_NEED else "yellow" if level < _MIDDLING_NEED else "green"
        gauge = [
            page.say(pad(names[need], column) + " "),
            *page.bar(level / 100, 6, hue),
            page.say(f" {level:<3} "),
        ]
        if span_width([*line, *gauge]) > page.width + 1:
            page.lines.append(line)
            line = [page.say(" " * 9)]
        line += gauge
    if why.needs:
        page.lines.append(line)
    if why.needs:
        _mood(page, why)
    _attributes(page, why)


def _mood(page: TextPage, why: Explanation) -> None:
    pace = f" · works at {why.pace}% of the usual pace" * (why.pace < _USUAL_PACE)
    page.field("Mood", page.say(f"{why.mood:+}", moods.hue(why.mood), bold=True), pace)
    for each in why.feelings:
        amount = page.say(f"{each.amount:>+4} ", "green" if each.amount > 0 else "red")
        cause = f" · {page.when(each.cause.tick)} {each.cause.text}".rstrip() if each.cause else ""
        page.text(each.text, page.quiet(cause), lead=[page.say(" " * 8), amount], most=2)


def _attributes(page: TextPage, why: Explanation) -> None:
    if why.attributes:
        own = (f"{why.labels.get(name, name)} {value:,}" for name, value in why.attributes.items())
        page.field("Has", " · ".join(own))
    for index, each in enumerate(why.changes):
        page.field(
            "" if index else "Lately",
            page.quiet(f"{page.when(each.tick)} "),
            f"{why.labels.get(each.name, each.name)} ",
            page.say(f"{each.change:+,}", "green" if each.change > 0 else "red"),
            f" to {each.value:,}",
            page.quiet(f" · {each.cause.replace('_', ' ')}" if each.cause else ""),
        )


def _options(page: TextPage, reasons: Reasons) -> None:
    if not reasons.weighed:
        return
    if mind_info(reasons.mind).fluent or reasons.mind == PICKED.id:  # they give no scores
        page.heading("Options weighed")
        for option in reasons.weighed:
            if option.score:
                page.text(page.say(option.label, bold=True), lead=[page.say("✓ ", "green")])
        if others := [option.label for option in reasons.weighed if not option.score]:
            page.text(page.quiet(" · ".join(others)), lead=[page.quiet("○ ")])
        return
    best = max(option.score for option in reasons.weighed)
    page.heading(
        "Options weighed", "" if reasons.for_this_step else "for an earlier step planned with it"
    )
    width = min(page.width // 2 - 6, max(width_of(option.label) for option in reasons.weighed))
    for option in reasons.weighed:
        hue = "green" if option.score == best else "grey"
        bar = page.bar(option.score / best if best > 0 else 0, 8, hue)
        lead = [*bar, page.say(f" {option.score:>4}  ")]
        if width_of(option.label) <= width:
            label = page.say(pad(option.label, width + 2), bold=option.score == best)
            page.text(page.quiet(option.reasons), lead=[*lead, label])
        else:
            label = page.say(option.label, bold=option.score == best)
            page.text(label, page.quiet(f" · {option.reasons}" * bool(option.reasons)), lead=lead)


def _recalled(page: TextPage, reasons: Reasons) -> None:
    if not reasons.recalled:
        return
    page.heading("Memories recalled")
    page.row(*(page.say(f"{name} ", hue) for name, hue in _SCORES))
    for each in reasons.recalled:
        scores = each.scores.recency, each.scores.importance, each.scores.relevance
        lead = [
            page.say(f"{score / 1000:.2f} ", hue)
            for score, (_, hue) in zip(scores, _SCORES, strict=True)
        ]
        with page.item(("recalled", each.memory.id)):
            page.text(*terms.recollection(page, each.memory), lead=[*lead, " "], most=3)
