"""Turns the reading of a persona into a profile and ties. Explicit keys win over all of it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from agentlife.sim.engine.claims import secrets
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import Reading, TieReading
from agentlife.sim.engine.social import kin
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.people import describe_tie, species_of
from agentlife.sim.text.words import names_person
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Profile, Tie
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import (
    INVERSE_TIES,
    TRAITS,
    Character,
    Commitment,
    TieKind,
)
from agentlife.worldmaps.text import clean

_FAMILY = frozenset({"partner", "parent", "child", "sibling", "relative", "pet", "owner"})
_WELL_KNOWN, _FOND, _LONGEST_TEXT, _MOST = 70, 35, 200, 32
_OLDEST_PET = 30
_UNSAID = Character("")


def ask(ctx: EngineContext, agent: Agent) -> None:
    """Have a new or changed persona read. The answer comes on the next tick, before any plan."""
    ctx.withdraw(agent.name, "read")
    ctx.ask(agent, "read")


def ask_about(ctx: EngineContext, newcomers: Sequence[str]) -> None:
    """Have newcomers read, and again anyone whose persona already spoke of them."""
    for agent in ctx.state.agents.values() if newcomers else ():
        if agent.name in newcomers or not set(named_by(ctx, agent)).isdisjoint(newcomers):
            ask(ctx, agent)


def named_by(ctx: EngineContext, agent: Agent) -> tuple[str, ...]:
    persona = agent.persona
    prose = f"{persona.job} {persona.personality} {persona.background}"
    others = (name for name in ctx.state.agents if name != agent.name and familiar(name) in prose)
    return tuple(name for name in others if names_person(prose, name))


def ask_for_unread(ctx: EngineContext) -> None:
    """A run from before there were profiles has people who were never read."""
    for agent in ctx.state.agents.values():
        if not agent.profile.read and not ctx.asks(agent.name, "read"):
            ask(ctx, agent)


def take(ctx: EngineContext, agent: Agent, reading: Reading) -> None:
    profile = _keyed(agent.persona, _checked(reading.profile))
    # What others' personas have said of this one stands where its own is silent.
    for key in profile.assumed:
        if key != "stage" and getattr(agent.profile, key) != getattr(Profile(), key):
            profile = _told(agent.persona, profile, key, getattr(agent.profile, key))
    if not agent.profile.read:
        state_ties(ctx, agent, {})
    ctx.emit(e.ProfileRead(profile, agent=agent.name))
    stated = {name: TieReading(kind) for name, kind in agent.persona.tie_kinds.items()}
    for name, tie in (stated | reading.kinds).items():
        if name != agent.name and (other := ctx.state.agents.get(name)):
            if tie.kind == "pet" and name not in stated and not tie.species and _has_a_trade(other):
                continue
            _describe(ctx, other, tie)
            if name not in stated and _rank(tie.kind) >= _rank(agent.ties.get(name, Tie()).kind):
                relate(ctx, agent, other, tie.kind)
            _relate_back(ctx, agent, other)
    for one, other, kind in kin.implied(ctx, agent):
        relate(ctx, one, other, kind)
        _relate_back(ctx, one, other)
    secrets.take(ctx, agent, reading.secrets)


def _has_a_trade(agent: Agent) -> bool:
    """Such a one is no pet, however much talk there is of feeding."""
    job = agent.persona.job
    return bool(job) and not (agent.persona.species or species_of(job))


def state_ties(ctx: EngineContext, agent: Agent, before: Mapping[str, TieKind]) -> None:
    """Apply the explicit kinds of tie that differ from `before`. The rest may have moved on."""
    for name, kind in agent.persona.tie_kinds.items():
        if kind != before.get(name) and name != agent.name and name in ctx.state.agents:
            relate(ctx, agent, ctx.state.agents[name], kind)


def relate(ctx: EngineContext, agent: Agent, other: Agent, kind: TieKind) -> None:
    """Make `other` this to `agent`, who then knows them."""
    old = agent.ties.get(other.name, Tie())
    new = replace(old, kind=kind)
    if kind != "acquaintance" and not old.view and not old.talks:
        side = kin.grandparents_side(ctx, agent, other) if kind == "relative" else ""
        view = describe_tie(kind, other.profile.pronouns, ctx.state.language, side)
        liking = -_FOND if kind == "rival" else _FOND if kind in {*_FAMILY, "friend"} else 10
        new = replace(new, view=view, liking=liking, familiarity=_WELL_KNOWN)
        text = ctx.say("about", name=other.name, view=view)
        ctx.remember(
            agent, "background", text, 4, "worldmap", place="", people=(other.name,), topic="tie"
        )
    if kind in _FAMILY:
        new = replace(new, familiarity=max(new.familiarity, _WELL_KNOWN))
    if new != old:
        ctx.emit(e.TieChanged(other.name, new, agent=agent.name))


def _relate_back(ctx: EngineContext, agent: Agent, other: Agent) -> None:
    """Family goes both ways. So does any other tie, unless the other has a view of their own."""
    kind = INVERSE_TIES[agent.ties.get(other.name, Tie()).kind]
    back = other.ties.get(agent.name, Tie())
    stronger = _rank(kind) > _rank(back.kind) and (kind in _FAMILY or not back.view)
    if stronger and agent.name not in other.persona.tie_kinds:
        relate(ctx, other, agent, kind)


def _rank(kind: TieKind) -> int:
    return (kind != "acquaintance") + (kind in _FAMILY)


def _describe(ctx: EngineContext, other: Agent, tie: TieReading) -> None:
    """`My wife` says which pronouns the wife takes, and `Our dog` what the dog is."""
    profile = other.profile
    for key in ("pronouns", "species"):
        unsaid = key in profile.assumed or not profile.read
        if unsaid and (value := clean(getattr(tie, key), 40)):
            profile = _told(other.persona, profile, key, value)
    if profile != other.profile:
        ctx.emit(e.ProfileRead(profile, agent=other.name))


def _told(persona: Character, profile: Profile, key: str, value: str) -> Profile:
    plainly_human = profile.occupation or persona.age > _OLDEST_PET
    if getattr(persona, key) or (key == "species" and plainly_human):
        return profile
    assumed = tuple(each for each in profile.assumed if each != key)
    profile = replace(profile, assumed=assumed, **{key: value})
    if profile.is_animal:
        return replace(profile, stage=persona.stage or "adult", manner=persona.manner or "animal")
    return profile


def _checked(profile: Profile) -> Profile:
    def texts(given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, (clean(text, _LONGEST_TEXT) for text in given[:_MOST])))

    def commitment(given: Commitment) -> Commitment:
        start, end = (None if t is None else t % MINUTES_A_DAY for t in (given.start, given.end))
        what, place = clean(given.what, _LONGEST_TEXT), clean(given.place, _LONGEST_TEXT)
        return replace(given, what=what, place=place, start=start, end=end)

    return replace(
        profile,
        traits={n: max(-100, min(100, v)) for n, v in profile.traits.items() if n in TRAITS},
        likes=texts(profile.likes),
        dislikes=texts(profile.dislikes),
        timetable=tuple(commitment(each) for each in profile.timetable[:_MOST] if each.days),
        unread=texts(profile.unread),
        read=True,
    )


def _keyed(persona: Character, profile: Profile) -> Profile:
    """The profile with the persona's explicit keys laid over it."""
    stated = {each.kind for each in persona.timetable}
    hours = {"wake": persona.wakes != _UNSAID.wakes, "sleep": persona.sleeps != _UNSAID.sleeps}
    # A lie-in is relative to the usual hour, so it stands beside an explicit one.
    kept = (
        each
        for each in profile.timetable
        if (each.kind == "wake" and each.loose and len(each.days) < 7)
        or not (each.kind in stated or hours.get(each.kind))
    )
    return replace(
        profile,
        pronouns=persona.pronouns or profile.pronouns,
        species=persona.species or profile.species,
        stage=persona.stage or profile.stage,
        manner=persona.manner or profile.manner,
        traits=profile.traits | {n: v for n, v in persona.traits.items() if n in TRAITS},
        likes=tuple(dict.fromkeys((*persona.hobbies, *(persona.likes or profile.likes)))),
        dislikes=persona.dislikes or profile.dislikes,
        timetable=(*persona.timetable, *kept),
        assumed=tuple(key for key in profile.assumed if not getattr(persona, key)),
    )
