"""Carries out a god command: checks it whole, records it, acts, and lets the world settle."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Literal

from agentlife.sim.engine.claims import declared
from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands import people
from agentlife.sim.engine.commands.parser import (
    CommandArgs,
    CommandPlan,
    CommandRefused,
    CommandSyntaxError,
    UnknownName,
)
from agentlife.sim.engine.commands.undo import inverse
from agentlife.sim.engine.commands.verbs import VERBS, Verb
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.editing import population
from agentlife.sim.engine.editing.reconcile import settle
from agentlife.sim.engine.rules import triggers, values
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Memory
from agentlife.sim.world.reducers import first_state
from agentlife.sim.world.state import Undo
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Backstory, Character, Claim, World
from agentlife.worldmaps.parse.claims import claim_names
from agentlife.worldmaps.text import clean, normalize

LONGEST_COMMAND = 2000

_BY_NAME = {verb.name: verb for verb in VERBS}
_SYNONYMS = {"fix": "repair", "mend": "repair", "realize": "realise", "stop": "end"}


def verb_of(words: w.Words) -> tuple[Verb, w.Words]:
    if not words:
        raise InputError('Give a command, such as "break stove".')
    for length in (2, 1):
        name = normalize(w.text_of(words[:length]))
        if verb := _BY_NAME.get(_SYNONYMS.get(name, name)):
            return verb, words[length:]
    close = get_close_matches(normalize(words[0].text), _BY_NAME, 1)
    hint = f'Did you mean "{close[0]}"?' if close else f"There are: {', '.join(_BY_NAME)}."
    raise InputError(f'There is no command called "{words[0].text}". {hint}')


class CommandInterpreter:
    def __init__(self, ctx: EngineContext, memories: Callable[[str], Sequence[Memory]]) -> None:
        self._ctx, self._memories = ctx, memories

    def read(self, text: str) -> CommandPlan:
        if len(text) > LONGEST_COMMAND:
            raise InputError(f"A command has at most {LONGEST_COMMAND:,} characters.")
        line = clean(text)
        verb, words = verb_of(w.split(line))
        try:
            return verb.read(
                CommandArgs(self._ctx, line, verb.name, words, self._memories, self.read)
            )
        except CommandSyntaxError as error:
            raise InputError(f"{error} Write: {verb.usage}") from None

    def command(self, text: str) -> None:
        self._perform(clean(text), self.read(text), "user")

    def admit(self, text: str, character: Character) -> None:
        self._perform(text, people.admit(self._ctx, character), "user")

    def give_pasts(
        self, text: str, pasts: Mapping[str, Sequence[Backstory]], strangers: Sequence[str] = ()
    ) -> None:
        """`strangers` are those whom the history names, but who do not live here."""
        ctx = self._ctx
        lines = [ctx.say("god.history", name=name, count=len(past)) for name, past in pasts.items()]
        if undated := sum(memory.time is None for past in pasts.values() for memory in past):
            lines.append(ctx.say("god.history_undated", count=undated))
        if strangers:
            lines.append(ctx.say("god.history_strangers", names=ctx.words.join(strangers[:12])))

        def act() -> None:
            for name, past in pasts.items():
                population.give_memories(ctx, ctx.state.agents[name], past, "god")

        self._perform(text, CommandPlan(" ".join(lines), act), "user")

    def run_schedule(self) -> None:
        ctx, schedule = self._ctx, self._ctx.state.schedule
        for entry in [entry for entry in schedule.values() if entry.tick <= ctx.tick]:
            if entry.id not in schedule:
                continue
            ctx.emit(e.ScheduleChanged(entry.id))
            try:
                deed = self.read(entry.command)
            except InputError as error:
                deed = CommandPlan(
                    ctx.say("god.failed", command=entry.command, why=error), lambda: None, False
                )
            self._perform(entry.command, deed, "schedule")

    def _perform(self, text: str, deed: CommandPlan, source: Literal["user", "schedule"]) -> None:
        ctx, state = self._ctx, self._ctx.state
        layout, back = state.layout, list[e.Event]()
        ctx.emit(e.GodCommanded(text, source, text=deed.text))
        ctx.witness = lambda event: back.extend(inverse(state, event))
        try:
            deed.act()
            values.start_all(ctx)
            if ctx.touched:  # what it sets off is undone with it
                triggers.follow_up(ctx)
        finally:
            ctx.witness = None
        if deed.undoable:
            stored = tuple(e.encode_event(event).decode() for event in reversed(back))
            ctx.emit(e.UndoStacked(Undo(text, stored)))
        settle(ctx, relaid=state.layout != layout or normalize(text) == "undo")
        if not (back and all(isinstance(event, e.ScheduleChanged) for event in back)):
            triggers.follow_up(ctx, look=True)


_rehearsed: list[tuple[World, CommandInterpreter]] = []


def check_command(world: World, text: str) -> str | None:
    """What is wrong with a worldmap's timed command, given what its other events add."""
    if not _rehearsed or _rehearsed[0][0] is not world:
        _rehearsed[:] = [(world, _rehearse(world))]
    try:
        _rehearsed[0][1].read(text)
    except InputError as error:
        rumoured = isinstance(error, UnknownName) and "rumoured" in str(error)
        return None if isinstance(error, CommandRefused) or rumoured else str(error)
    return None


def _rehearse(world: World) -> CommandInterpreter:
    ctx = EngineContext(first_state(e.WorldCreated(world, 0)))
    for character in world.characters:
        population.join(ctx, population.persona_of(character), announced=False)
    declared.establish(ctx, (*(Claim(name, name) for name in claim_names(world)), *world.claims))
    god = CommandInterpreter(ctx, lambda name: ())
    for timed in world.events:
        if normalize(timed.do).startswith("add "):
            with suppress(InputError):
                god.read(timed.do).act()
    return god
