"""Reading a persona, in one call."""

from typing import get_args

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import (
    Answer,
    Reading,
    SecretReading,
    TieChange,
    TieReading,
)
from agentlife.sim.engine.questions.types import Brief, ReadPersona
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.day_plan_format import minute_of_day
from agentlife.sim.minds.llm.prompt import Prompt, clip
from agentlife.sim.minds.llm.reply_schema import (
    Field,
    Filled,
    closest,
    flag,
    many,
    one_of,
    shape,
    text,
    whole,
)
from agentlife.sim.text import people
from agentlife.sim.text.languages import LANGUAGES
from agentlife.sim.text.messages import base_code
from agentlife.sim.world.records import Memory, Profile
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import (
    MANNERS,
    TRAITS,
    Commitment,
    CommitmentKind,
    LifeStage,
    TieKind,
)
from agentlife.worldmaps.times import parse_weekdays

_PRONOUNS = ("she", "he", "they", "it", "unknown")
_MOST_TIES, _MOST_PLACES, _MOST_COMMITMENTS = 24, 40, 12


def read_persona(question: ReadPersona, inquiry: CallSession) -> Reading:
    brief, persona = question.brief, question.brief.persona
    page = Prompt(brief.language)
    page.system = page.say("system.reader", tongue=page.tongue).strip()
    viewed = [name for name, tie in brief.ties.items() if tie.view]
    others = list(dict.fromkeys((*viewed, *question.named)))[:_MOST_TIES]
    places = [place.name for place in brief.places if not place.implied][:_MOST_PLACES]
    page.task("read")
    page.section(
        "persona",
        [
            page.line("persona", [str(persona.age or ""), persona.job], name=brief.name)
            or brief.name,
            page.listed(word for word in persona.traits if word not in TRAITS),
            clip(persona.personality, 1500),
            clip(persona.background, 1500),
            page.line("hobbies", persona.hobbies),
            page.line("routine", clip(persona.routine, 1500)),
            page.line("works_at", persona.works_at),
        ],
    )
    page.section(
        "people",
        (f"{name}: {clip(brief.ties[name].view, 300)}" for name in viewed if name in others),
    )
    page.section("places", [page.listed(places)] if persona.routine else [])
    secrets = [memory for memory in inquiry.memories.of_type("secret") if not memory.origin]
    page.section("secrets", (f"{n}. {clip(each.text, 600)}" for n, each in enumerate(secrets, 1)))
    fields = _profile_fields(page)
    if secrets:
        fields["misdeeds"] = many(_misdeed_field(page), len(secrets))
    if persona.routine:
        fields["timetable"] = many(_commitment_field(page), _MOST_COMMITMENTS)
    if others:
        fields["ties"] = many(_tie_field(page, others), len(others))

    def read(reply: Filled) -> Reading:
        entries = reply.entries("ties")
        ties = {name: tie for tie in entries if (name := closest(tie.text("name"), others))}
        return Reading(
            profile=_profile(reply, persona.job, places),
            secrets=_secrets(reply, secrets, list(brief.ties)),
            kinds={
                name: TieReading(_kind(tie, page, brief, name), _pronouns(tie))
                for name, tie in ties.items()
            },
            ties={
                name: TieChange(tie.whole("liking", -100, 100))
                for name, tie in ties.items()
                if name in brief.ties and brief.ties[name].unjudged
            },
        )

    return inquiry.ask(page, fields, read, 500 + 40 * len(others) + 500 * bool(persona.routine))


def completed(reading: Reading, plain: Answer, question: object) -> Reading:
    """The built-in mind's reading supplies what the model was not asked, or left out.

    It also stands where the persona says a thing outright, since a small model misreads even that.
    """
    assert isinstance(plain, Reading) and isinstance(question, ReadPersona)
    by_age = question.brief.persona.age and reading.profile.species == "human"
    stage = plain.profile.stage if by_age else reading.profile.stage
    profile = replace(reading.profile, field=plain.profile.field, stage=stage)
    if "pronouns" in plain.profile.assumed:  # a guess, which another's `My brother` overrules
        profile = replace(profile, assumed=("pronouns",))
    else:
        profile = replace(profile, pronouns=plain.profile.pronouns, assumed=())
    views = {name: tie.view for name, tie in question.brief.ties.items()}
    kinds = {
        name: _as_stated(tie, views.get(name, ""), plain.kinds.get(name))
        for name, tie in reading.kinds.items()
    }
    return replace(
        plain,
        mind=reading.mind,
        profile=profile,
        kinds=plain.kinds | kinds,
        ties=plain.ties | reading.ties,
        secrets=reading.secrets or plain.secrets,
    )


def _kind(reply: Filled, page: Prompt, brief: Brief, name: str) -> TieKind:
    """A small model makes a couple of any two who share a house, so that needs a word for it."""
    kind: TieKind = reply.choice("kind", get_args(TieKind), "acquaintance")
    if kind not in ("partner", "sweetheart", "ex") or not _has_patterns(brief):
        return kind
    view = brief.ties[name].view if name in brief.ties else ""
    about = " ".join((view, brief.persona.background, brief.persona.personality))
    return kind if page.shows("couple", about) else "acquaintance"


def _has_patterns(brief: Brief) -> bool:
    return base_code(brief.language) in LANGUAGES


def _as_stated(read: TieReading, view: str, plain: TieReading | None) -> TieReading:
    """Pronouns count only if the view has them: a guess would overrule the other's own reading."""
    if not (read.pronouns and people.found(f"pronouns.{read.pronouns}", view)):
        read = replace(read, pronouns="")
    if plain and people.tie_word(view):
        return replace(plain, pronouns=plain.pronouns or read.pronouns)
    return replace(read, pronouns=(plain and plain.pronouns) or read.pronouns)


def _profile_fields(page: Prompt) -> dict[str, Field]:
    return {
        "pronouns": one_of(_PRONOUNS),
        "species": text(page.hint("species")),
        "stage": one_of(get_args(LifeStage)),
        "has_job": flag(page.hint("has_job")),
        "traits": many(
            shape({"name": one_of(TRAITS), "amount": whole(page.hint("trait"))}), len(TRAITS)
        ),
        "manner": one_of(MANNERS),
        "likes": many(text(page.hint("likes")), 6),
        "dislikes": many(text(page.hint("dislikes")), 6),
    }


def _commitment_field(page: Prompt) -> Field:
    return shape(
        {
            "kind": one_of(get_args(CommitmentKind)),
            "what": text(page.hint("commitment")),
            "days": text(page.hint("weekdays")),
            "from": text("HH:MM"),
            "to": text(page.hint("until")),
            "at": text(page.hint("venue")),
        }
    )


def _tie_field(page: Prompt, others: list[str]) -> Field:
    return shape(
        {
            "name": one_of(others),
            "kind": one_of(get_args(TieKind)),
            "liking": whole(page.hint("tie_liking")),
            "pronouns": one_of(_PRONOUNS),
        }
    )


def _misdeed_field(page: Prompt) -> Field:
    return shape(
        {
            "secret": whole(page.hint("misdeed")),
            "wrongs": many(text(page.hint("wronged")), 4),
            "hurt": whole(page.hint("hurt")),
        }
    )


def _secrets(reply: Filled, secrets: list[Memory], known: list[str]) -> tuple[SecretReading, ...]:
    """Nothing if the model named no misdeed, since a small one often leaves such a list empty."""
    misdeeds = {entry.whole("secret", 0, 999): entry for entry in reply.entries("misdeeds")}
    readings = []
    for number, secret in enumerate(secrets, 1):
        reading = SecretReading(secret.id, secret.text)
        if entry := misdeeds.get(number):
            wrongs = tuple(filter(None, (closest(name, known) for name in entry.texts("wrongs"))))
            reading = replace(reading, guilty=True, wrongs=wrongs, hurt=entry.whole("hurt", 0, 100))
        readings.append(reading)
    return tuple(readings) if any(reading.guilty for reading in readings) else ()


def _pronouns(reply: Filled) -> str:
    given = people.pronouns_of(reply.text("pronouns", 40))
    return given if given in _PRONOUNS[:-1] else ""


def _profile(reply: Filled, job: str, places: list[str]) -> Profile:
    species = people.plain_species(reply.text("species", 40, required=True))
    traits = (
        (closest(e.text("name"), TRAITS), e.whole("amount", -100, 100))
        for e in reply.entries("traits")
    )
    animal, manner = bool(people.species_of(species)), reply.choice("manner", MANNERS, "plain")
    return Profile(
        _pronouns(reply) or "they",
        species,
        "adult" if animal else reply.choice("stage", get_args(LifeStage), "adult"),
        {name: amount for name, amount in traits if name and amount},
        tuple(reply.texts("likes", 80)),
        tuple(reply.texts("dislikes", 80)),
        tuple(filter(None, (_commitment(entry, places) for entry in reply.entries("timetable")))),
        "animal" if animal else "plain" if manner == "animal" and species == "human" else manner,
        occupation=job if reply.flag("has_job", default=True) and not animal else "",
        assumed=() if _pronouns(reply) else ("pronouns",),
    )


def _commitment(entry: Filled, places: list[str]) -> Commitment | None:
    kind: CommitmentKind = entry.choice("kind", get_args(CommitmentKind), "other")
    start, end = (minute_of_day(entry.text(key)) for key in ("from", "to"))
    what, venue = entry.text("what", 80), "" if kind in ("wake", "sleep") else entry.text("at", 60)
    if start is None and (kind in ("wake", "sleep") or not what):
        return None
    try:
        days = parse_weekdays(entry.texts("days"))
    except InputError:
        days = ()
    place = closest(venue, places)
    usual = Commitment(kind).days
    return Commitment(
        kind, what, days or usual, start, end, place or venue, bool(venue) and not place
    )
