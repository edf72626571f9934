"""The terms of a character's goals: their tests, deadlines and consequences."""

from datetime import datetime
from functools import partial

from msgspec.structs import replace

from agentlife.worldmaps.model import GoalTerms, World
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.characters import Cast
from agentlife.worldmaps.parse.claims import claim_names
from agentlife.worldmaps.parse.rules import RuleReader
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules.checker import CHARACTER, subjects_of_action

MOST_EFFORT = 60_000
_VARIABLES = ("minutes",)  # the work put in so far


def with_goal_terms(world: World, cast: Cast, rules: RuleReader) -> World:
    terms = partial(read_goal_terms, start=world.start, rules=rules, people=cast.names)
    claims = claim_names(world)
    people = (
        replace(person, goal_terms=terms(cast.tables[person.name], claims=claims))
        for person in world.characters
    )
    return replace(world, characters=tuple(people))


def read_goal_terms(
    person: Table, start: datetime, rules: RuleReader, people: Names, claims: Names
) -> dict[str, GoalTerms]:
    """By the goal's text, for those of a character's goals that are more than text."""
    found = {}
    for table in person.tables("goals", short="text"):
        terms = _terms(table, start, rules, people, claims)
        if terms != GoalTerms():
            table.require("text")
            found[table.text("text")] = terms
        table.finish()
    return found


def _terms(
    table: Table, start: datetime, rules: RuleReader, people: Names, claims: Names
) -> GoalTerms:
    table.raw("text")
    subjects = subjects_of_action(CHARACTER if "about" in table else ())
    knows, done_when = table.reference("knows", claims), tuple[str, ...]()
    if isinstance(table.raw("done_when"), dict):
        test = table.table("done_when")
        test.require("knows")
        knows = test.reference("knows", claims)
        test.finish()
    else:
        done_when = rules.conditions(table, "done_when", subjects, (), _VARIABLES)
    due = table.moment("due", start)
    if due and due <= start:
        table.warn("due", "This goal is due before the world starts, so it fails at once.")
    return GoalTerms(
        done_when=done_when,
        fails_when=rules.conditions(table, "fails_when", subjects, (), _VARIABLES),
        knows=knows,
        due=due,
        effort=table.integer("effort", 0, 1, MOST_EFFORT),
        makes=table.name("makes"),
        about=table.reference("about", people),
        on_success=rules.effects(table, subjects, (), _VARIABLES, "on_success"),
        on_failure=rules.effects(table, subjects, (), _VARIABLES, "on_failure"),
    )
