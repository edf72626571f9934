"""What a worldmap has keys for, drawn from a description that another tool keeps as prose."""

import re

from agentlife.sim.text import people
from agentlife.sim.text.grammar import closed, first_person
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.schedules import says
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.words import mentions
from agentlife.worldmaps.casts.vocabulary import cue, listed_as, wording


def facts(text: str, name: str, addressed: bool = True) -> list[str]:
    """Its sentences as memories, which are in the first person and each stand alone."""
    own = sentences(first_person(text, name, addressed))
    return [closed(re.sub(cue("also", sentence), r"\1", sentence)) for sentence in own]


def job_title(title: str) -> str:
    """As it would stand in a sentence. Abbreviations keep their capitals."""
    return " ".join(word.lower() if word.istitle() else word for word in title[:200].split())


def pronouns(text: str, name: str) -> str:
    """`she` or `he`, if the text says that of `name`, which the first person would hide."""
    own = first_person(text, name)
    hidden = (
        each
        for each in ("she", "he")
        if len(people.found(f"pronouns.{each}", text)) > len(people.found(f"pronouns.{each}", own))
    )
    return next(hidden, "")


def joined(*texts: str) -> str:
    parts = [closed(text) for text in dict.fromkeys(texts) if text]
    return language_of("".join(parts)).word_gap.join(parts)


def habits(background: str) -> list[str]:
    """What belongs in `routine`, such as a shift, but would not be read where it stands."""
    return [
        sentence
        for sentence in sentences(background)
        if re.search(cue("habit", sentence), sentence) and not says("habit", sentence)
    ]


def job(own: str) -> str:
    """`cafe owner`, from "I am a cafe owner of Reed Cafe who ..."."""
    if found := re.search(cue("job", own), own):
        return re.split(cue("after_job", own), found[1])[0].strip()
    return wording(own).say("student") if re.search(cue("pupil", own), own) else ""


def has_work(job: str) -> bool:
    return bool(job) and not any(mentions(job, word) for word in listed_as("value.no_work"))


def interests(own: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(cue("interest", own), own)))


def goals(facts: list[str]) -> tuple[str, ...]:
    """What they are in the middle of: "Writing a paper.", from "I am writing a paper."."""
    found = (re.match(cue("goal", fact), fact) for fact in facts)
    return tuple(closed(match[1]) for match in found if match)
