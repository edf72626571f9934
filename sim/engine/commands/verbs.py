"""The table of verbs, which feeds the interpreter, completion, help and the manual."""

from collections.abc import Callable
from dataclasses import dataclass

from agentlife.sim.engine.commands import (
    attributes,
    beliefs,
    objects,
    people,
    rooms,
    schedule,
    storyteller,
    terrain,
    undo,
)
from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.parser import CommandArgs, CommandPlan, UnknownName
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import normalize


@dataclass(frozen=True, slots=True)
class Verb:
    """`read` checks a command and changes nothing."""

    name: str
    usage: str
    help: str
    read: Callable[[CommandArgs], CommandPlan]


def _object_or_person(
    on_object: Callable[[CommandArgs], CommandPlan], on_person: Callable[[CommandArgs], CommandPlan]
) -> Callable[[CommandArgs], CommandPlan]:
    def read(order: CommandArgs) -> CommandPlan:
        named = normalize(w.text_of(w.divide(order.words, "to")[0]))
        if named in map(normalize, order.state.agents):
            return on_person(order)
        try:
            return on_object(order)
        except UnknownName:
            if any(f" {named} " in f" {normalize(name)} " for name in order.state.agents):
                return on_person(order)
            raise

    return read


def _restore(order: CommandArgs) -> CommandPlan:
    utility = normalize(w.text_of(order.words)).removeprefix("the ") in objects.UTILITIES
    return objects.switch_utility(order) if utility else objects.change_state(order)


def _needs_a_run(order: CommandArgs) -> CommandPlan:
    raise InputError(
        "A character card cannot be brought in later. Give the command when it is due."
    )


VERBS = (
    Verb("break", "break OBJECT", "Break an object.", objects.change_state),
    Verb("repair", "repair OBJECT", "Mend a broken object.", objects.change_state),
    Verb(
        "remove",
        "remove OBJECT|NAME",
        "Take an object or a character out of the world.",
        _object_or_person(objects.change_state, people.remove),
    ),
    Verb(
        "restore",
        "restore OBJECT|power|water",
        "Bring back an object, the power or the water.",
        _restore,
    ),
    Verb("add", "add KIND in PLACE|at X,Y", "Add an object from the catalogue.", objects.add),
    Verb(
        "move",
        "move OBJECT|NAME to PLACE|X,Y",
        "Move an object or a character.",
        _object_or_person(objects.move, people.move),
    ),
    Verb(
        "cut", "cut power|water", "Put whatever depends on it out of use.", objects.switch_utility
    ),
    Verb("wall", "wall X,Y [to X,Y]", "Draw a wall, or the outline of a room.", terrain.draw),
    Verb("door", "door X,Y [to X,Y]", "Put in a door.", terrain.draw),
    Verb("floor", "floor X,Y [to X,Y]", "Erase walls and doors, or extend the map.", terrain.draw),
    Verb(
        "room",
        "room NAME at X,Y [to X,Y]",
        "Name a new room: the walled area around a tile, or a box. With no plan, `in PLACE`.",
        rooms.name_room,
    ),
    Verb("lock", "lock X,Y|PLACE", "Lock a door, or every door of a place.", terrain.lock),
    Verb("unlock", "unlock X,Y|PLACE", "Unlock them again.", terrain.lock),
    Verb(
        "add character",
        'add character NAME [in PLACE] ["PERSONALITY"]',
        "Add a character.",
        people.add,
    ),
    Verb(
        "add card",
        "add card FILE [in PLACE]",
        "Bring in a character from a card or a TinyTroupe persona.",
        _needs_a_run,
    ),
    Verb(
        "add history",
        "add history [NAME] FILE",
        "Load a history as the past of one character, or of all whom it names.",
        _needs_a_run,
    ),
    Verb(
        "realise",
        "realise RUMOUR [in PLACE]",
        "Make a rumoured name a real resident.",
        people.make_real,
    ),
    Verb(
        "edit",
        'edit NAME FIELD "TEXT"',
        f"Change a persona: {', '.join(people.FIELDS)}.",
        people.edit,
    ),
    Verb(
        "set",
        "set NAME|OBJECT|world ATTRIBUTE N",
        "Set a need or another attribute.",
        attributes.set_value,
    ),
    Verb("whisper", 'whisper NAME "TEXT"', "Speak as a character's inner voice.", beliefs.whisper),
    Verb(
        "announce",
        'announce "TEXT"',
        "Tell everyone something. It changes beliefs only.",
        beliefs.announce,
    ),
    Verb("convince", "convince NAME CLAIM", "Make someone sure of a claim.", beliefs.convince),
    Verb("dissuade", "dissuade NAME CLAIM", "Make someone sure it is not so.", beliefs.convince),
    Verb("plant", 'plant NAME "TEXT"', "Plant a memory.", beliefs.plant),
    Verb(
        "erase",
        'erase NAME "WORDS"|ID',
        "Erase one memory, or all that hold the words.",
        beliefs.erase,
    ),
    Verb("comment", 'comment POST "TEXT"', "Comment on a post on the board.", beliefs.comment),
    Verb(
        "occasion",
        'occasion "TITLE" by NAME in PLACE [at TIME] [for MINUTES]',
        "Start an occasion that only its host knows of.",
        schedule.occasion,
    ),
    Verb("start", "start PROCEDURE", "Start a procedure.", schedule.start),
    Verb("end", "end PROCEDURE", "End a procedure.", schedule.end),
    Verb(
        "at", "at TIME COMMAND", "Schedule a command for HH:MM or YYYY-MM-DD HH:MM.", schedule.later
    ),
    Verb(
        "cancel",
        "cancel WORDS",
        "Drop a scheduled command, occasion or incident, or what a fork would replay.",
        storyteller.cancel,
    ),
    Verb(
        "storyteller",
        "storyteller off|calm|lively|wild",
        "Set how often incidents happen.",
        storyteller.set_pace,
    ),
    Verb("incident", "incident NAME [for NAME]", "Bring one about now.", storyteller.bring_about),
    Verb("undo", "undo", "Take back the last edit or incident.", undo.undo),
    Verb("play", "play NAME", "Hand a character to a player.", people.seat),
    Verb("release", "release NAME", "Hand it back to its mind.", people.seat),
)
