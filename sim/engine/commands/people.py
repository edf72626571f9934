"""Commands that add, remove, move and rewrite characters."""

from __future__ import annotations

import re
from typing import Any

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, end_goal, interrupt
from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.parser import Deed, Misspoken, NotNow, Order
from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.editing import population
from agentlife.sim.world import events as e
from agentlife.sim.world.needs import POINT
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import NEEDS, Character
from agentlife.worldmaps.text import clean, fold
from agentlife.worldmaps.times import parse_time_of_day

_TEXTS = ("job", "personality", "background", "routine")
_LISTS = ("hobbies", "goals")
_SWITCHES = ("long_term_memory", "working_memory", "planning", "reflection")
FIELDS = (*_TEXTS, *_LISTS, "age", "home", "works_at", "wakes", "sleeps", *_SWITCHES)

_LONGEST_NAME = 60
_ON, _OFF = ("on", "true", "yes"), ("off", "false", "no")


def add(order: Order) -> Deed:
    words, about = order.words, ""
    if len(words) > 1 and words[-1].quoted and fold(words[-2].text) != "in":
        words, about = words[:-1], words[-1].text
    name, where = w.divide(words, "in")
    place = w.place(order.state, where) if where else ""
    return admit(
        order.stage, Character(w.required(name, "The name"), personality=about, starts_in=place)
    )


def make_real(order: Order) -> Deed:
    name, where = w.divide(order.words, "in")
    rumour = order.state.rumours[
        w.one_of(w.required(name, "The name"), order.state.rumours, "rumoured name")
    ]
    about = order.stage.say("god.rumoured", name=rumour.first_by, words=rumour.words)
    place = w.place(order.state, where) if where else ""
    return admit(order.stage, Character(rumour.name, background=about, starts_in=place))


def admit(stage: Stage, character: Character) -> Deed:
    """A character from anywhere moves in. Places that this world lacks are left out."""
    state, name = stage.state, clean(character.name)
    if not name or len(name) > _LONGEST_NAME:
        raise InputError(f"A name has from 1 to {_LONGEST_NAME} characters.")
    if fold(name) in map(fold, state.agents):
        raise NotNow(f"There is already a character called {name}.")
    gone = next(
        (agent for agent in state.departed.values() if fold(agent.name) == fold(name)), None
    )
    if gone:
        character = replace(gone.persona, starts_in=character.starts_in)
    home, works_at, starts_in = (
        p if p in state.places else ""
        for p in (character.home, character.works_at, character.starts_in)
    )
    common = next(
        (p.name for p in state.places.values() if p.public and stage.space.objects_in.get(p.name)),
        "",
    )
    character = replace(
        character,
        name=gone.name if gone else name,
        home=home or starts_in,
        works_at=works_at,
        starts_in=starts_in or home or common,
        starts_at=None,
    )

    def act() -> None:
        population.join(stage, character, announced=False)
        for rumour in [known for known in state.rumours if fold(known) == fold(name)]:
            stage.emit(e.RumourChanged(rumour))

    return Deed(stage.say("god.admit", name=character.name), act)


def remove(order: Order) -> Deed:
    agent = w.person(order.state, order.words)
    if len(order.state.agents) == 1:
        raise NotNow(f"{agent.name} is the only character, and a world needs one.")
    return Deed(
        order.stage.say("god.dismiss", name=agent.name),
        lambda: population.dismiss(order.stage, agent),
    )


def move(order: Order) -> Deed:
    stage = order.stage
    name, where = w.divide(order.words, "to")
    agent = w.person(order.state, name)
    if w.is_tile(where):
        place, tile = population.standing_room(stage, agent.place, w.tile(order.state, where))
    else:
        place, tile = population.standing_room(stage, w.place(order.state, where))

    def act() -> None:
        population.release(stage, agent)
        stage.emit(e.Moved(place, tile, agent=agent.name))

    return Deed(stage.say("god.teleport", name=agent.name, place=place), act)


def set_need(order: Order) -> Deed:
    stage = order.stage
    agent, rest = w.leading_person(order.state, order.words)
    if len(rest) != 2:
        raise Misspoken("A need and a number must follow the name.")
    labels = {stage.words.say(f"needs.{need}"): need for need in NEEDS} | {
        need: need for need in NEEDS
    }
    need = labels[w.one_of(rest[0].text, labels, "need")]
    level = w.number_in(rest[1].text, "A need", 0, 100)
    text = stage.say("god.set", name=agent.name, need=stage.words.say(f"needs.{need}"), level=level)

    def act() -> None:
        stage.emit(e.NeedsSet({need: level * POINT}, agent=agent.name))
        stage.hold(agent, need, 0)

    return Deed(text, act)


def edit(order: Order) -> Deed:
    stage = order.stage
    agent, rest = w.leading_person(order.state, order.words)
    field = w.one_of(w.required(rest[:1], "The field"), FIELDS, "field")
    if len(rest) < 2:
        raise Misspoken("The new value is missing.")
    changes: dict[str, Any] = {field: _value(order, field, rest[1:])}
    persona = replace(agent.persona, **changes)

    def act() -> None:
        stage.emit(e.PersonaChanged(persona, agent=agent.name))
        if field == "goals":
            _replace_goals(stage, agent)

    return Deed(
        stage.say(
            "god.edit", name=agent.name, field=field.replace("_", " "), value=w.text_of(rest[1:])
        ),
        act,
    )


def seat(order: Order) -> Deed:
    stage, agent, playing = order.stage, w.person(order.state, order.words), order.verb == "play"
    if agent.played == playing:
        raise NotNow(f"{agent.name} is {'already' if playing else 'not'} being played.")

    def act() -> None:
        turns = stage.asks(agent.name, "speak")
        stage.withdraw(agent.name, "speak", "react", "plan")
        drop_steps(stage, agent)
        if playing and not agent.conversation:
            interrupt(stage, agent)
        stage.emit(e.SeatChanged(playing, agent=agent.name))
        for turn in turns:
            stage.ask(agent, "speak", about=turn.about)

    return Deed(stage.say(f"god.{order.verb}", name=agent.name), act, undoable=False)


def _value(order: Order, field: str, words: w.Words) -> object:
    text = w.text_of(words)
    if field in _LISTS:
        return tuple(
            filter(None, map(clean, re.split("[;；]" if field == "goals" else "[,;，；、]", text)))
        )
    if field in ("home", "works_at"):
        return w.place(order.state, words) if text else ""
    if field in ("wakes", "sleeps"):
        return parse_time_of_day(text)
    if field in _SWITCHES:
        return w.one_of(text, (*_ON, *_OFF), "setting") in _ON
    return w.number_in(text, "An age", 0, 1000) if field == "age" else text


def _replace_goals(stage: Stage, agent: Agent) -> None:
    ongoing = {goal.text: goal.id for goal in agent.goals.values() if goal.status == "open"}
    for text, number in ongoing.items():
        if text not in agent.persona.goals:
            end_goal(stage, agent, number, done=False)
    population.add_goals(
        stage, agent, (text for text in agent.persona.goals if text not in ongoing)
    )
