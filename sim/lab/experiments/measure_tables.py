"""The tables of an experiment file that say what to measure: questions, outcomes and figures."""

import re
from typing import Any

from agentlife.sim.engine.questions.subjects import subject_named
from agentlife.sim.lab.experiments.design import OTHER, Outcome, Published, SurveyQuestion
from agentlife.sim.lab.experiments.outcomes import SUMMARIES
from agentlife.sim.lab.experiments.variants import cast_of
from agentlife.sim.world.answer_form import AnswerForm, read_form
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import World
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.claims import claim_names
from agentlife.worldmaps.parse.packs import attributes_of
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules.checker import CHARACTER, Checker, subjects_of_rule
from agentlife.worldmaps.rules.syntax import Call, parse_condition, walk
from agentlife.worldmaps.text import clean, normalize

MOST_QUESTIONS, _MOST_OUTCOMES, _MOST_MOMENTS, _LONGEST_QUESTION = 50, 50, 400, 1500


def read_questions(
    top: Table, world: World, seconds: int, cut_short: bool, top_keys: tuple[str, ...]
) -> list[SurveyQuestion]:
    """Where a flag has `cut_short` the runs, later moments are left out."""
    questions: list[SurveyQuestion] = []
    cast = cast_of(world)
    for number, table in enumerate(top.tables("questions", MOST_QUESTIONS, short="ask"), 1):
        table.require("ask")
        moments = {_moment(e, world, seconds) for e in table.tables("at", _MOST_MOMENTS, "at")}
        if max(moments, default=0) > seconds and not cut_short:
            table.error("at", "`at`: a moment lies after the end of the run.", "Give more days.")
        question = SurveyQuestion(
            table.name() or f"q{number}",
            re.sub(r"\{\s*other\s*\}", OTHER, table.text("ask", "", _LONGEST_QUESTION), flags=re.I),
            tuple(table.resolve("who", typed, cast) for typed in table.texts("who")),
            table.texts("expect"),
            table.integer("others", 3, 1, 10_000),
            _form(table, world),
            tuple(sorted(moment for moment in moments if moment <= seconds)),
        )
        if any(normalize(each.name) == normalize(question.name) for each in questions):
            table.error("name", f'Two questions are called "{question.name}".', "Rename one.")
        table.finish(top_keys)
        questions.append(question)
    return questions


def _moment(entry: Table, world: World, end: int) -> int:
    """In seconds from the start."""
    if (word := normalize(str(entry.raw("at")))) in ("start", "end"):
        return end * (word == "end")
    moment = entry.moment("at", world.start, world.start) or world.start
    if moment < world.start:
        entry.error("at", "`at`: a moment lies before the world starts.", 'Write "start".')
    return int((moment - world.start).total_seconds())


def _form(table: Table, world: World) -> AnswerForm | None:
    scale, choices, about = table.raw("scale"), table.raw("choices"), table.name("about")

    def subject(_: Any) -> str:
        return subject_named(about, claim_names(world), attributes_of(world))

    def form(_: Any) -> AnswerForm | None:
        return read_form(scale, choices, table.convert("about", subject, ""))

    key = next((key for key in ("scale", "choices", "about") if key in table), "scale")
    return table.convert(key, form, None)


def read_outcomes(top: Table, world: World) -> list[Outcome]:
    checker, outcomes = Checker(attributes_of(world), subjects_of_rule(CHARACTER)), []
    for name, table in top.table("outcomes").entries(short="value"):
        table.require("value")
        over = table.choice("over", tuple(SUMMARIES), "mean")
        outcomes.append(Outcome(clean(name, 60), text := table.text("value", "0"), over))
        try:
            checker.condition(text)
            _check_calls(text, claim_names(world))
        except InputError as error:
            table.error("", f"`{clean(text, 60)}`: {error}")
        table.finish()
    if len(outcomes) > _MOST_OUTCOMES:
        top.error("outcomes", f"There are over {_MOST_OUTCOMES} outcomes.", "Remove some.")
    return outcomes


def _check_calls(text: str, claims: Names) -> None:
    for call in (part for part in walk(parse_condition(text)) if isinstance(part, Call)):
        if call.name in ("chance", "random"):
            raise InputError("an outcome cannot depend on chance.")
        # An id with `~` is a version of a claim, which only a run can make.
        name = str(call.args[-1]).partition("~")[0] if call.args else ""
        if call.name in ("believes", "believers") and not claims.find(name):
            raise InputError(f'there is no claim called "{name}". {claims.suggest(name)}')


def read_published(top: Table, variants: Names, outcomes: Names) -> tuple[Published, ...]:
    figures = []
    for table in top.tables("published", _MOST_OUTCOMES):
        table.require("outcome", "figure")
        variant = table.reference("variant", variants) or next(iter(variants), "")
        figures.append(
            Published(table.reference("outcome", outcomes), variant, table.text("figure"))
        )
        table.finish()
    return tuple(figures)
