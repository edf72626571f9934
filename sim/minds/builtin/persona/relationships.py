"""Reading what other people are to someone, and how well liked."""

from typing import cast

from agentlife.sim.engine.questions.answers import TieReading
from agentlife.sim.engine.social.kinship import FAMILY
from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.minds.builtin.persona.classifier import classify
from agentlife.sim.text import people
from agentlife.sim.text.sentences import bare, sentences
from agentlife.sim.text.words import names_person
from agentlife.worldmaps.model import INVERSE_TIES, Character, TieKind

_SURE, _SURE_OF_FAMILY, _WORDS_ALONE = 0.25, 0.32, 0.1
_LIKING = {"devoted": 70, "fond": 36, "neutral": 8, "wary": -22, "hostile": -58}
_USUAL_LIKING = {"partner": 45, "parent": 45, "child": 55, "sibling": 30, "relative": 25}
_USUAL_LIKING |= {"friend": 35, "pet": 45, "owner": 55, "rival": -25}


def texts(view: str) -> list[str]:
    """All that `from_view` and `first_liking` compare."""
    return [bare(text) for text in [view] * (not people.tie_word(view)) + sentences(view)[:4]]


def from_view(name: str, view: str, embeddings: Embeddings, *, animal: bool) -> TieReading:
    """What a view such as `My wife. I adore her.` says. `animal` describes whoever holds it."""
    kind, word = "acquaintance", people.tie_word(view)
    species = next(filter(None, map(people.species_of, people.noun_phrases(view))), "")
    if species and not animal:
        kind = "pet"
    elif word := word or (people.tie_word(name) if people.is_title(name) else None):
        kind = word.kind
    elif view:
        fit = classify("ties", [bare(view)], embeddings)[0]
        unlikely = ("pet", "colleague") if animal else ("owner",)
        best = max((each for each in fit if each not in unlikely), key=lambda each: fit[each])
        # Family share beds and money, so a faint likeness is not enough.
        of_family = _SURE_OF_FAMILY + _WORDS_ALONE * (embeddings.name == "lexical")
        sure = of_family if best in FAMILY and not animal else _SURE
        kind = best if fit[best] >= sure else "owner" if animal and not species else kind
    if animal and kind == "parent" and not species:
        kind = "owner"
    return TieReading(cast("TieKind", kind), word.pronouns if word else "", species)


def from_persona(persona: Character, other: str) -> TieReading | None:
    """What the job, personality or background says of someone that it names."""
    told = (persona.job, *sentences(persona.personality), *sentences(persona.background))
    return next(filter(None, (told_in(text, other) for text in told)), None)


def told_in(text: str, other: str) -> TieReading | None:
    if not names_person(text, other):
        return None
    for what in people.captured("theirs", text, other):
        if word := people.tie_word(what):
            return TieReading(INVERSE_TIES[cast("TieKind", word.kind)])
        if people.species_of(what):
            return TieReading("owner")
    for what in people.captured("mine", text, other):
        if word := people.tie_word(what):
            return TieReading(cast("TieKind", word.kind), word.pronouns)
        if species := people.species_of(what):
            return TieReading("pet", species=species)
    return None


def first_liking(view: str, kind: TieKind, embeddings: Embeddings) -> int:
    """What is usual for the kind of tie, moved by whatever feeling the view shows."""
    usual = _USUAL_LIKING.get(kind, _LIKING["neutral"])
    felt = []
    for fit in classify("liking", [bare(text) for text in sentences(view)[:4]], embeddings):
        best = max(fit, key=lambda each: fit[each])
        felt += [_LIKING[best]] * (best != "neutral" and fit[best] >= _SURE)
    if not felt:
        return usual
    # A grievance is what counts, however close the two once were.
    if min(felt) == _LIKING["hostile"]:
        return min(felt)
    mean = sum(felt) // len(felt)
    return max(mean, usual) if min(mean, usual) > 0 else mean + usual // 2
