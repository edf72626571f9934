"""Commands that add, remove, move and rewrite characters."""

import re
from typing import Any, get_args

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, interrupt
from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.parser import (
    CommandArgs,
    CommandPlan,
    CommandRefused,
    CommandSyntaxError,
)
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.editing import population
from agentlife.sim.engine.goals import lifecycle
from agentlife.sim.engine.questions import apply_reading
from agentlife.sim.text.people import plain_species, pronouns_of
from agentlife.sim.world import events as e
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import MANNERS, Character, LifeStage
from agentlife.worldmaps.parse.profile_keys import keeping_hour, trait_words
from agentlife.worldmaps.text import clean, normalize
from agentlife.worldmaps.times import parse_time_of_day

_TEXTS = ("job", "personality", "background", "routine")
_LISTS = ("hobbies", "goals", "likes", "dislikes")
_PROFILE = ("pronouns", "species", "stage", "manner", "traits")
_SWITCHES = ("long_term_memory", "working_memory", "planning", "reflection")
FIELDS = (*_TEXTS, *_LISTS, *_PROFILE, "age", "home", "works_at", "wakes", "sleeps", *_SWITCHES)

_LONGEST_NAME = 60
_ON, _OFF = ("on", "true", "yes"), ("off", "false", "no")


def add(order: CommandArgs) -> CommandPlan:
    words, about = order.words, ""
    if len(words) > 1 and words[-1].quoted and normalize(words[-2].text) != "in":
        words, about = words[:-1], words[-1].text
    name, where = w.divide(words, "in")
    place = w.place(order.state, where) if where else ""
    return admit(
        order.ctx, Character(w.required(name, "The name"), personality=about, starts_in=place)
    )


def make_real(order: CommandArgs) -> CommandPlan:
    name, where = w.divide(order.words, "in")
    rumour = order.state.invented_names[
        w.one_of(w.required(name, "The name"), order.state.invented_names, "rumoured name")
    ]
    about = order.ctx.say("god.rumoured", name=rumour.first_by, words=rumour.words)
    place = w.place(order.state, where) if where else ""
    return admit(order.ctx, Character(rumour.name, background=about, starts_in=place))


def admit(ctx: EngineContext, character: Character) -> CommandPlan:
    """A character from anywhere moves in. Places that this world lacks are left out."""
    state, name = ctx.state, clean(character.name)
    if not name or len(name) > _LONGEST_NAME:
        raise InputError(f"A name has from 1 to {_LONGEST_NAME} characters.")
    if normalize(name) in map(normalize, state.agents):
        raise CommandRefused(f"There is already a character called {name}.")
    gone = next(
        (agent for agent in state.departed.values() if normalize(agent.name) == normalize(name)),
        None,
    )
    if gone:
        character = replace(gone.persona, starts_in=character.starts_in)
    home, works_at, starts_in = (
        p if p in state.places else ""
        for p in (character.home, character.works_at, character.starts_in)
    )
    public = [p.name for p in state.places.values() if p.public]
    sizes = {name: len(things) for name in public if (things := ctx.space.objects_in.get(name))}
    common = max(sizes, key=sizes.__getitem__, default="")
    character = replace(
        character,
        name=gone.name if gone else name,
        home=home or starts_in,
        works_at=works_at,
        starts_in=starts_in or home or common,
        starts_at=None,
    )

    def act() -> None:
        population.join(ctx, character, announced=False)
        apply_reading.ask_about(ctx, [character.name])
        for rumour in [
            known for known in state.invented_names if normalize(known) == normalize(name)
        ]:
            ctx.emit(e.InventedNameChanged(rumour))

    return CommandPlan(ctx.say("god.admit", name=character.name), act)


def remove(order: CommandArgs) -> CommandPlan:
    agent = w.person(order.state, order.words)
    if len(order.state.agents) == 1:
        raise CommandRefused(f"{agent.name} is the only character, and a world needs one.")
    return CommandPlan(
        order.ctx.say("god.dismiss", name=agent.name), lambda: population.dismiss(order.ctx, agent)
    )


def move(order: CommandArgs) -> CommandPlan:
    ctx = order.ctx
    name, where = w.divide(order.words, "to")
    agent = w.person(order.state, name)
    if w.is_tile(where):
        place, tile = population.standing_room(ctx, agent.place, w.tile(order.state, where))
    else:
        place, tile = population.standing_room(ctx, w.place(order.state, where))

    def act() -> None:
        population.release(ctx, agent)
        ctx.emit(e.Moved(place, tile, agent=agent.name))

    return CommandPlan(ctx.say("god.teleport", name=agent.name, place=place), act)


def edit(order: CommandArgs) -> CommandPlan:
    ctx = order.ctx
    agent, rest = w.leading_person(order.state, order.words)
    field = w.one_of(w.required(rest[:1], "The field"), FIELDS, "field")
    if len(rest) < 2:
        raise CommandSyntaxError("The new value is missing.")
    changes: dict[str, Any] = {field: _value(order, field, rest[1:])}
    persona = replace(agent.persona, **changes)
    if field in ("wakes", "sleeps"):
        kept = tuple(each for each in persona.timetable if each.kind != field[:-1])
        persona = keeping_hour(replace(persona, timetable=kept), field)

    def act() -> None:
        ctx.emit(e.PersonaChanged(persona, agent=agent.name))
        if field == "goals":
            _replace_goals(ctx, agent)
        if field not in _SWITCHES:
            apply_reading.ask(ctx, agent)

    return CommandPlan(
        ctx.say(
            "god.edit", name=agent.name, field=field.replace("_", " "), value=w.text_of(rest[1:])
        ),
        act,
    )


def seat(order: CommandArgs) -> CommandPlan:
    ctx, agent, playing = order.ctx, w.person(order.state, order.words), order.verb == "play"
    if agent.played == playing:
        raise CommandRefused(f"{agent.name} is {'already' if playing else 'not'} being played.")

    def act() -> None:
        turns = ctx.asks(agent.name, "speak")
        ctx.withdraw(agent.name, "speak", "react", "plan")
        if playing:  # or the usual mind would make the player's first move
            ctx.withdraw(agent.name, "choose")
        drop_steps(ctx, agent)
        if playing and not agent.conversation:
            interrupt(ctx, agent)
        ctx.emit(e.PlayerChanged(playing, agent=agent.name))
        for turn in turns:
            ctx.ask(agent, "speak", about=turn.about)

    return CommandPlan(ctx.say(f"god.{order.verb}", name=agent.name), act, undoable=False)


def _value(order: CommandArgs, field: str, words: w.Words) -> object:
    text = w.text_of(words)
    if field in _LISTS:
        return tuple(
            filter(None, map(clean, re.split("[;；]" if field == "goals" else "[,;，；、]", text)))
        )
    if field in ("home", "works_at"):
        return w.place(order.state, words) if text else ""
    if field in ("wakes", "sleeps"):
        return parse_time_of_day(text)
    if field in ("pronouns", "species"):
        return (pronouns_of if field == "pronouns" else plain_species)(clean(text, _LONGEST_NAME))
    if field in ("stage", "manner"):
        return w.one_of(text, get_args(LifeStage) if field == "stage" else MANNERS, field)
    if field == "traits":
        return trait_words([text])
    if field in _SWITCHES:
        return w.one_of(text, (*_ON, *_OFF), "setting") in _ON
    return w.number_in(text, "An age", 0, 1000) if field == "age" else text


def _replace_goals(ctx: EngineContext, agent: Agent) -> None:
    for goal in lifecycle.open_goals(agent):
        if goal.text not in agent.persona.goals:
            lifecycle.close(ctx, agent, goal, "dropped", "god")
    for text in agent.persona.goals:
        lifecycle.give(ctx, agent, text, "god")
