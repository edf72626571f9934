"""What a persona's free text says about temperament and taste."""

from dataclasses import dataclass
from functools import lru_cache

from agentlife.sim.minds.builtin.cues import cues, themes
from agentlife.sim.text.sentences import clauses, sentences
from agentlife.sim.text.words import terms
from agentlife.worldmaps.model import Character

_MOST_CLAUSES = 10


@dataclass(frozen=True, slots=True)
class Profile:
    """Each trait runs from -1 to 1. `interests` are the persona's own words."""

    sociable: float
    kind: float
    diligent: float
    discreet: float
    honest: float
    curious: float
    interests: tuple[str, ...]
    field: str  # the thesaurus subject nearest the job; it colours wording alone

    @property
    def manner(self) -> str:
        """Which extra phrasings suit this person."""
        if self.kind < -0.2:
            return "blunt"
        if self.sociable < -0.2:
            return "quiet"
        return "warm" if self.sociable + self.kind > 0.6 else "plain"


def profile_of(persona: Character) -> Profile:
    return _read(persona.personality, persona.job, persona.hobbies, persona.background)


@lru_cache(maxsize=4096)
def _read(personality: str, job: str, hobbies: tuple[str, ...], background: str) -> Profile:
    def trait(name: str) -> float:
        lean = cues(f"trait.{name}.high", personality) - cues(f"trait.{name}.low", personality)
        return max(-1.0, min(1.0, 0.6 * lean))

    told = [*clauses(personality), *sentences(background)]
    tastes = [text for text in told if len(terms(text)) > 1 and themes(text)][:_MOST_CLAUSES]
    return Profile(
        sociable=trait("sociable"),
        kind=trait("kind"),
        diligent=trait("diligent"),
        discreet=trait("discreet"),
        honest=trait("honest"),
        curious=trait("curious"),
        interests=tuple(text for text in (*hobbies, job, *tastes) if text),
        field=_field(job),
    )


def _field(job: str) -> str:
    """The head noun decides: a food writer writes."""
    role = (clauses(job) or [""])[0].split(" at ")[0].split(" of ")[0].split(" and ")[0]
    head = role.rpartition(" ")[2] if " " in role else role[-2:]
    subjects = themes(head) or themes(role) or themes(job)
    return max(subjects, key=lambda theme: subjects[theme] + themes(job).get(theme, 0), default="")
