"""Who the people of a recap are, and what they are to each other."""

import re

from agentlife.sim.story.register import Register
from agentlife.sim.story.templates import phrases
from agentlife.sim.text import grammar
from agentlife.sim.text.people import tie_word
from agentlife.sim.text.sentences import bare
from agentlife.sim.text.words import names_person

# The closest first.
_TIES = (
    "partner", "child", "parent", "sibling", "relative", "pet", "sweetheart", "ex", "rival",
    "friend", "colleague",
)  # fmt: skip
_LONGEST_JOB = 60


def introductions(register: Register, text: str) -> list[str]:
    """A sentence for each person whom the text names, as they were on arriving."""
    named = [name for name in register.people if names_person(text, name)]
    found = (_introduce(register, name, named[:number]) for number, name in enumerate(named))
    return [grammar.closed(sentence) for sentence in found if sentence]


def _introduce(register: Register, name: str, known: list[str]) -> str:
    person, words = register.people[name], phrases(register.language)
    ties = {other: _stated_tie(register, other, name) for other in known}
    kind = next((k for k in _TIES if any(k == tie[0] for tie in ties.values())), "")
    whose = [other for other, tie in ties.items() if tie[0] == kind][:2]
    if person.species:
        what = grammar.indefinite(person.species)
    else:
        what = _job(register, person.job)
        what = what or (words.say("cast.age", age=person.age) if person.age else "")
    if not kind:
        return words.say("cast.alone", name=name, what=what) if what else ""
    wed = kind == "partner" and re.search(words.say("cast.wed"), ties[whose[0]][1], re.IGNORECASE)
    table = "cast.spouse" if wed else f"cast.{kind}"
    tie = words.get(f"{table}.{register.pronouns[name]}", words.say(f"{table}.they"))
    form = "cast.both" if what else "cast.tied"
    return words.say(form, name=name, whose=words.join(whose), tie=tie, what=what)


def _stated_tie(register: Register, holder: str, name: str) -> tuple[str, str]:
    """What `name` is to `holder`, and what both say of it. A mind's guess is not passed on."""
    one, other = register.people[holder], register.people[name]
    kind, views = one.ties.get(name, ""), (one.views.get(name, ""), other.views.get(holder, ""))
    kinds = (kind, other.ties.get(holder, ""))
    worded = any(
        (word := tie_word(v)) and word.kind == k for v, k in zip(views, kinds, strict=True)
    )
    stated = worded or name in one.stated or holder in other.stated
    return (kind, " ".join(views)) if (other.species if kind == "pet" else stated) else ("", "")


def _job(register: Register, occupation: str) -> str:
    """Nothing, if it is not a noun that can follow `is`."""
    job, say = bare(grammar.shorten(occupation, _LONGEST_JOB)), phrases(register.language).say
    if not job or re.search(say("cast.no_noun"), job, re.IGNORECASE):
        return ""
    return grammar.definite(job) if re.search(say("cast.sole"), job) else grammar.indefinite(job)
