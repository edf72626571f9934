"""Saying who somebody is, in the sentence in which they first appear."""

import re
from collections import Counter

from msgspec.structs import replace

from agentlife.sim.protocol.story import Sentence
from agentlife.sim.story.register import Register
from agentlife.sim.story.templates import phrases
from agentlife.sim.text import grammar
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.people import tie_word
from agentlife.sim.text.sentences import bare
from agentlife.sim.text.words import names_person, terms

Paragraph = tuple[Sentence, ...]

_TIES = ("partner", "child", "parent", "sibling", "pet")  # the closest first
_LONGEST_JOB, _BESIDE = 60, 30  # characters
_HOUSEHOLD = 5  # among so few people, everyone matters, and so does every tie


def introduced(register: Register, paragraphs: list[Paragraph], tick: int) -> list[Paragraph]:
    """Nothing is said that had ceased to be true by `tick`."""
    few, spot = len(register.people) <= _HOUSEHOLD, phrases(register.language).say("cast.spot")
    done, found = list[str](), list[Paragraph]()
    for paragraph in paragraphs:
        plain, texts = [s.text for s in paragraph], [s.text for s in paragraph]
        whole = "\n".join(plain)
        present = [name for name in register.people if name in whole]
        mentions = Counter(n for text in plain for n in present if names_person(text, n))
        for name in sorted(mentions.keys() - set(done), key=lambda name: (whole.find(name), name)):
            known = [other for other in done if few or other in mentions]
            words = _by_tie(register, name, known, tick) or _by_job(register, name, plain, tick)
            done.append(name)
            for number, text in enumerate(texts if words else ()):
                place = re.search(spot.replace("NAME", re.escape(name)), text.partition("“")[0])
                if place:
                    rest = text[place.end() :]
                    beside = words if rest[:1].isspace() else words.rstrip(",")
                    texts[number] = text[: place.start()] + beside + rest
                    break
        found.append(tuple(replace(s, text=text) for s, text in zip(paragraph, texts, strict=True)))
    return found


def _by_tie(register: Register, name: str, known: list[str], tick: int) -> str:
    words, people = phrases(register.language), register.people
    lasting = (other for other in known if people[other].turned.get(name, tick + 1) > tick)
    ties = {other: _stated_tie(register, other, name) for other in lasting}
    kind = next((k for k in _TIES if any(k == tie[0] for tie in ties.values())), "")
    if not kind or (kind == "pet" and people[name].since):  # a new one was nobody's before
        return ""
    whose = [other for other, tie in ties.items() if tie[0] == kind][:2]
    wed = kind == "partner" and re.search(words.say("cast.wed"), ties[whose[0]][1], re.IGNORECASE)
    table = "cast.spouse" if wed else f"cast.{kind}"
    tie = words.get(f"{table}.{register.pronouns[name]}", words.say(f"{table}.they"))
    form = "cast.with_ties" if whose[1:] else "cast.with_tie"
    return words.say(form, name=name, whose=words.join(whose), tie=people[name].species or tie)


def _by_job(register: Register, name: str, texts: list[str], tick: int) -> str:
    """Nothing, if the words beside their first mention already say it."""
    person, first = register.people[name], next(text for text in texts if name in text)
    held = person.job_ended is None or person.job_ended > tick
    job = _job(register, person.job) if held else ""
    what = grammar.indefinite(person.species) if person.species else job
    at = first.index(name)
    before, after = (_BESIDE, _BESIDE) if language_of(first).word_gap else (len(what), 0)
    if not what or terms(what) & terms(first[max(0, at - before) : at + len(name) + after]):
        return ""
    return phrases(register.language).say("cast.with_job", name=name, what=what)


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
    """Nothing, if it is not a noun that can stand beside a name."""
    job, say = bare(grammar.shorten(occupation, _LONGEST_JOB)), phrases(register.language).say
    if not job or re.search(say("cast.no_noun"), job, re.IGNORECASE):
        return ""
    return grammar.definite(job) if re.search(say("cast.sole"), job) else grammar.indefinite(job)
