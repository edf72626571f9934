"""Reads a persona, once, into a profile and ties. The engine lays the explicit keys over it."""

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Reading, TieChange
from agentlife.sim.engine.questions.types import Brief, ReadPersona
from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.persona import identity, relationships, secrets, temperament
from agentlife.sim.minds.builtin.persona.classifier import classify
from agentlife.sim.minds.builtin.persona.timetable import TimetableReader
from agentlife.sim.text import grammar, people
from agentlife.sim.world.records import Profile
from agentlife.worldmaps.model import TRAITS

_SURE_OF_FIELD = 0.3


def texts(brief: Brief) -> list[str]:
    """Most of what `read` compares."""
    viewed = (text for tie in brief.ties.values() for text in relationships.texts(tie.view))
    role = people.head(brief.persona.job)
    return [*temperament.texts(brief.persona), role, role and grammar.head_word(role), *viewed]


def read(ctx: MindContext, question: ReadPersona) -> Reading:
    embeddings = ctx.memories.embeddings
    profile = _profile(ctx, question.workdays)
    ties = {
        name: relationships.from_view(name, tie.view, embeddings, animal=profile.is_animal)
        for name, tie in ctx.brief.ties.items()
        if tie.view
    }
    for name in question.named:
        told = relationships.from_persona(ctx.brief.persona, name)
        if told and (name not in ties or ties[name].kind == "acquaintance"):
            ties[name] = told
    unread = (s for s in profile.unread if not any(relationships.told_in(s, name) for name in ties))
    profile = replace(profile, unread=tuple(unread))
    kinds = {name: tie.kind for name, tie in ties.items()} | ctx.brief.persona.tie_kinds
    likings = {
        name: TieChange(relationships.first_liking(tie.view, kinds.get(name, tie.kind), embeddings))
        for name, tie in ctx.brief.ties.items()
        if tie.unjudged
    }
    return Reading(profile=profile, kinds=ties, ties=likings, secrets=secrets.read(ctx, kinds))


def _profile(ctx: MindContext, workdays: tuple[int, ...]) -> Profile:
    persona = ctx.brief.persona
    views = {name: tie.view for name, tie in ctx.brief.ties.items() if tie.view}
    species = persona.species or identity.species(persona)
    animal = Profile(species=species, manner=persona.manner).is_animal
    stage = persona.stage or ("adult" if animal else identity.stage(persona))
    pronouns = persona.pronouns or identity.pronouns(persona, views)
    nature = temperament.read(persona, ctx.memories.embeddings)
    traits = nature.traits | {name: n for name, n in persona.traits.items() if name in TRAITS}
    role = people.head(persona.job)
    pupil = stage in ("child", "teen") or bool(people.found("job.pupil", persona.job))
    idle = animal or people.is_out_of_work(persona.job) or bool(people.found("stage.child", role))
    studies_only = pupil and role == persona.job and bool(people.found("job.pupil", role))
    occupation = "" if idle else persona.job
    week = TimetableReader(
        ctx,
        workdays,
        employed=bool(occupation) and not studies_only,
        pupil=pupil and (idle or not role or bool(people.found("job.pupil", role))) and not animal,
    )
    timetable = week.read()
    said = {"pronouns": pronouns, "species": species, "stage": stage}
    young = stage if stage in ("child", "teen") else ""
    return Profile(
        pronouns or "they",
        species or "human",
        stage or "adult",
        traits,
        nature.likes,
        nature.dislikes,
        timetable,
        "animal" if animal else young or temperament.manner(traits, nature.styles),
        occupation=occupation,
        field=field_of(persona.job, ctx.memories.embeddings),
        assumed=tuple(key for key, value in said.items() if not value),
        unread=(*nature.unread, *week.unread),
    )


def field_of(job: str, embeddings: Embeddings) -> str:
    """The kind of work that a job is. Its head noun counts too: a food writer writes."""
    role = people.head(job)
    # `owner of a cafe` has only its last word to go by.
    for phrase, noun in ((role, grammar.head_word(role)), (job, job.split()[-1])) if role else ():
        whole, head = classify("field", [phrase, noun or phrase], embeddings)
        fit = {field: 0.6 * whole[field] + 0.4 * head[field] for field in whole}
        best = max(fit, key=lambda field: fit[field])
        if best != "none" and fit[best] >= _SURE_OF_FIELD:
            return best
    return ""
