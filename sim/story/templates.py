"""The wording of clauses: `PATTERN.CLAUSE`, and `PATTERN.CLAUSE_FORM` for its other forms."""

import re
from functools import cache

from agentlife.sim.story.clauses import Clause, all_clauses
from agentlife.sim.text.messages import MessageCatalog, load_messages

FIELD = re.compile(r"\{([\w.]+)(?::(\w+))?\}")
FORMS = (
    "",
    "many",
    "again",
    "title",
    "retitle",
    "open",
    "stands",
    "within",
    "aftermath",
    "aside",
    "over",
)


def phrases(language: str) -> MessageCatalog:
    return load_messages(__package__, language)


def template(clause: Clause, language: str, form: str = "") -> str:
    """A clause with no wording of its own is told by its event's line in the log."""
    words = load_messages(__package__, language, f"patterns/{clause.pack}")
    if not form:
        return words.get(clause.id, "{text}" if clause.weight else "")
    general = clause.stage == "opens" and form in ("title", "retitle", "open", "stands")
    usual = words.get(f"{clause.pattern.name}.{form}", "") if general else ""
    return words.get(f"{clause.id}_{form}", usual)


def fields_of(clause: Clause, language: str) -> tuple[str, ...]:
    return _fields(clause.id, language)


@cache
def _fields(id: str, language: str) -> tuple[str, ...]:
    clause = all_clauses()[id]
    texts = (template(clause, language, form) for form in FORMS)
    names = {name for text in texts for name, _ in FIELD.findall(text)}
    pattern = clause.pattern
    names |= {pattern.stakes, pattern.outcome, *pattern.refers}
    names |= {"moment"} if clause.event == "quarrel_changed" else set()
    if clause.stage == "opens":
        names |= {pattern.about, "since" if pattern.follows else "", "cast" * pattern.whole}
    return tuple(sorted(names - {"", "count", "agents"}))
