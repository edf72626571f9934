"""Reading a command's words, and finding what they name."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world.grid import lineage
from agentlife.sim.world.records import Memory
from agentlife.sim.world.state import Agent, State
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.limits import MAX_SIDE
from agentlife.worldmaps.model import Tile, WorldObject
from agentlife.worldmaps.parse.kinds import kind_names
from agentlife.worldmaps.text import normalize

_WORD = re.compile(r"""["“「](.*?)["”」](?=\s|$)|(?<!\S)['‘](.*?)['’](?=\s|$)|([^\s"“「]+|\S+)""")
_TILE = re.compile(r"[(\[]?(\d{1,5}) ?[, ] ?(\d{1,5})[)\]]?")
_CANDIDATES_SHOWN = 8


class UnknownName(InputError):
    """The command names something that is not there, though it might be added later."""


class CommandRefused(InputError):
    """The command makes sense, but not in the state that the world is in."""


class CommandSyntaxError(InputError):
    """The words do not fit the verb; its usage is added to the message."""


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    quoted: bool
    start: int


Words = Sequence[Word]


@dataclass(frozen=True, slots=True)
class CommandArgs:
    """A command being read. `words` follow the verb."""

    ctx: EngineContext
    line: str
    verb: str
    words: Words
    memories: Callable[[str], Sequence[Memory]]
    vet: Callable[[str], object]

    @property
    def state(self) -> State:
        return self.ctx.state


@dataclass(frozen=True, slots=True)
class CommandPlan:
    """A command that has passed every check: its line for the log, and what it does."""

    text: str
    act: Callable[[], object]
    undoable: bool = True


def split(line: str) -> list[Word]:
    return [
        Word((found[found.lastindex or 0]).strip(), found.lastindex != 3, found.start())
        for found in _WORD.finditer(line)
    ]


def text_of(words: Words) -> str:
    return " ".join(word.text for word in words)


def required(words: Words, what: str) -> str:
    if not text_of(words).strip():
        raise CommandSyntaxError(f"{what} is missing.")
    return text_of(words)


def free_text(order: CommandArgs, words: Words, what: str) -> str:
    """The rest of the line as it was typed, less one outer pair of quotes."""
    rest = order.line[words[0].start :] if words else ""
    inner = rest[1:-1]
    if rest[:1] + rest[-1:] in ('""', "''", "“”", "‘’", "「」") and len(rest) > 1:
        rest = inner.replace('\\"', '"').strip()
    if not rest:
        raise CommandSyntaxError(f"{what} is missing.")
    return rest


def divide(words: Words, *keywords: str) -> tuple[Words, Words]:
    """The words before and after the first of these keywords; nothing after if there is none."""
    for index, word in enumerate(words):
        if index and not word.quoted and normalize(word.text) in keywords:
            return words[:index], words[index + 1 :]
    return words, ()


def number_in(text: str, what: str, low: int, high: int) -> int:
    digits = unicodedata.normalize("NFKC", text)
    if not (re.fullmatch(r"-?[0-9]{1,10}", digits) and low <= int(digits) <= high):
        raise InputError(f'{what} must be a whole number from {low} to {high}, not "{text}".')
    return int(digits)


def one_of(typed: str, names: Iterable[str], what: str) -> str:
    """The name that was typed in full or, failing that, the only one that it is part of."""
    names = list(names)
    if typed in names:
        return typed
    wanted = normalize(typed)
    bare = wanted.removeprefix("the ")
    tests: tuple[Callable[[str], bool], ...] = (
        lambda name: name in (wanted, bare),
        lambda name: f" {bare} " in f" {name} ",
        lambda name: name.startswith(bare) or (not bare.isascii() and bare in name),
    )
    for test in tests if bare else ():
        found = [name for name in names if test(normalize(name))]
        if len(found) == 1:
            return found[0]
        if found:
            raise ambiguous(typed, found)
    close = get_close_matches(typed, names, 1, 0.6)
    hint = (
        f' Did you mean "{close[0]}"?'
        if close
        else f" There are: {listed(names)}."
        if names
        else ""
    )
    raise UnknownName(f'There is no {what} called "{typed}".{hint}')


def listed(names: Sequence[str]) -> str:
    more = len(names) - _CANDIDATES_SHOWN
    return ", ".join(names[:_CANDIDATES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def ambiguous(typed: str, candidates: Sequence[str]) -> InputError:
    return InputError(f'"{typed}" could be any of: {listed(candidates)}. Say which.')


def person(state: State, words: Words) -> Agent:
    return state.agents[one_of(required(words, "The name"), state.agents, "character")]


def leading_person(state: State, words: Words) -> tuple[Agent, Words]:
    """The character that the words begin with, whose name may be several words, and the rest."""
    full = {normalize(name) for name in state.agents}
    length = next(
        (n for n in range(min(6, len(words)), 1, -1) if normalize(text_of(words[:n])) in full), 1
    )
    return person(state, words[:length]), words[length:]


def place(state: State, words: Words) -> str:
    return one_of(required(words, "The place"), state.places, "place")


def is_tile(words: Words) -> bool:
    return bool(_TILE.fullmatch(unicodedata.normalize("NFKC", text_of(words))))


def tile(state: State, words: Words, beyond: int = 0) -> Tile:
    """It may lie up to `beyond` tiles past the right or bottom edge."""
    found = _TILE.fullmatch(unicodedata.normalize("NFKC", text_of(words)))
    if not state.plan:
        raise InputError("This world has no floor plan, so it has no tiles. Name a place.")
    if not found:
        raise CommandSyntaxError(f'"{text_of(words)}" is not a tile such as 4,7.')
    x, y = int(found[1]), int(found[2])
    width, height = (min(MAX_SIDE, n + beyond) for n in (len(state.plan[0]), len(state.plan)))
    if x >= width or y >= height:
        raise InputError(
            f"{x},{y} is off the map, which ends at {len(state.plan[0]) - 1},{len(state.plan) - 1}."
            + (f" It can grow by {beyond} tiles at a time, to {MAX_SIDE:,}." if beyond else "")
        )
    return x, y


def kind(state: State, words: Words) -> str:
    typed = required(words, "The kind of object")
    return kind_names(state.kinds).find(normalize(typed).removeprefix("a ")) or one_of(
        typed, state.kinds, "kind of object"
    )


def thing(state: State, words: Words, states: Collection[str]) -> WorldObject:
    """An object in one of `states`, by id, name or kind, perhaps with an owner or "in PLACE"."""
    typed = required(words, "The object")
    found = _things_called(state, typed)
    if not found:
        name, where = divide(words, "in")
        owner, owns, rest = normalize(text_of(name)).partition("'s ")
        found = _things_called(state, rest if owns else text_of(name))
        if owns and found:
            owner = one_of(owner, state.agents, "character")
            home = state.agents[owner].persona.home
            at_home = [t for t in found if not t.owner and home in lineage(state.places, t.place)]
            found = [t for t in found if owner in t.owners] or at_home
        if where and found:
            room = place(state, where)
            found = [t for t in found if room in lineage(state.places, t.place)]
    if not found:
        close = get_close_matches(typed, sorted({t.name for t in state.objects.values()}), 1)
        raise UnknownName(
            f'There is no object called "{typed}".'
            + (f' Did you mean "{close[0]}"?' if close else "")
        )
    fitting = [t for t in found if t.state in states]
    if not fitting:
        now = "in working order" if found[0].state == "ok" else found[0].state
        raise CommandRefused(f"That cannot be done to {found[0].id}: it is {now}.")
    if len(fitting) > 1:
        raise ambiguous(typed, [f"{t.id} ({t.place})" for t in fitting])
    return fitting[0]


def _things_called(state: State, typed: str) -> list[WorldObject]:
    wanted, things = normalize(typed).removeprefix("the "), state.objects.values()
    of_kind = kind_names(state.kinds).find(wanted)
    return (
        [t for t in things if normalize(t.id) == wanted]
        or [t for t in things if normalize(t.name) == wanted or t.kind == of_kind]
        or [t for t in things if of_kind and state.kinds[t.kind].base == of_kind]
    )
