"""Reading someone's species, stage of life and pronouns. Each is empty where nothing says."""

from agentlife.sim.text import people
from agentlife.sim.text.grammar import starts_with_verb
from agentlife.sim.text.sentences import clauses, sentences
from agentlife.sim.text.words import names_person
from agentlife.worldmaps.model import Character, LifeStage

_TEEN, _ADULT, _ELDER, _LONGEST_LIFE = 13, 18, 65, 120


def _descriptions(persona: Character) -> list[str]:
    """The noun phrases that say what this person is: `a greedy beagle`, `an old soldier`."""
    told = (*sentences(persona.personality), *sentences(persona.background))
    heads = (people.head(what) for text in told for what in people.captured("is_a", text))
    return [what for what in heads if not _is_a_habit(what)]


def _is_a_habit(phrase: str) -> bool:
    """`Hates fish` is as short as `lazy cat`, but names no kind of creature."""
    first, _, rest = phrase.partition(" ")
    return bool(rest) and first.endswith("s") and starts_with_verb(first[:-1])


def species(persona: Character) -> str:
    # With a job, `a sly fox` is a figure of speech.
    described = (
        [] if persona.job and not people.is_out_of_work(persona.job) else _descriptions(persona)
    )
    return next(filter(None, map(people.species_of, (persona.job, *described))), "")


def stage(persona: Character) -> LifeStage | None:
    if age := persona.age:
        if age < _ADULT:
            return "child" if age < _TEEN else "teen"
        return "elder" if _ELDER <= age <= _LONGEST_LIFE else "adult"
    opening = [
        clause for text in (persona.personality, persona.background) for clause in clauses(text)[:1]
    ]
    stages: tuple[LifeStage, ...] = ("teen", "child", "elder")
    for text in (people.head(persona.job), *_descriptions(persona), *opening):
        for each in stages:
            if people.found(f"stage.{each}", text):
                return each
    return None


def pronouns(persona: Character, views: dict[str, str]) -> str:
    """By the pronouns that the persona uses of them, and by nouns such as `widow` or `Mr`."""
    votes = dict.fromkeys(("she", "he", "they", "it"), 0.0)
    told = [
        s
        for text in (persona.personality, persona.background, persona.routine)
        for s in sentences(text)
    ]
    first_person = any(people.found("pronouns.first", text) for text in told)
    for text in told:
        if not first_person and not any(names_person(text, name) for name in views):
            for each in votes:
                opens = bool(people.found(f"pronouns.{each}", text.split()[0][:5]))
                weight = 1 if each in ("she", "he") else 0.3 + opens
                votes[each] += weight * len(people.found(f"pronouns.{each}", text))
    for each in ("she", "he"):
        # `Her eldest` is said of someone else, by way of this person.
        openings = (view.split()[0] for view in views.values() if people.is_owned(view))
        votes[each] += sum(bool(people.found(f"pronouns.{each}", word)) for word in openings)
    for text in (persona.name, people.head(persona.job), *_descriptions(persona)):
        word = people.tie_word(text) if text != persona.name else None
        for each in ("she", "he"):
            votes[each] += 1.5 * bool(
                people.found(f"called.{each}", text) or (word and word.pronouns == each)
            )
    best = max(votes, key=lambda each: votes[each])
    return best if votes[best] >= 0.9 else ""
