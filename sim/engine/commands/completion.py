"""Completion for the command line."""

from collections import Counter
from collections.abc import Iterable
from typing import get_args

from agentlife.sim.engine.commands.people import FIELDS
from agentlife.sim.engine.commands.schedule import cancellable
from agentlife.sim.engine.commands.verbs import VERBS
from agentlife.sim.engine.storyteller.repertoire import incidents
from agentlife.sim.world.attributes import WORLD, of_object
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import Pace
from agentlife.worldmaps.parse.packs import core
from agentlife.worldmaps.text import normalize

_MOST = 40


def complete(state: State, line: str) -> list[str]:
    """Whole lines that carry `line` on by one more part."""
    if (
        normalize(line).startswith("at ")
        and len(parts := line.split(" ", 3 if "-" in line[:9] else 2)) > 2
    ):
        head = " ".join(parts[:-1])
        return [f"{head} {rest}" for rest in complete(state, parts[-1])]
    typed = normalize(line) + " " * (line.endswith(" ") and bool(line.strip()))
    lines = [verb.name for verb in VERBS if verb.name.startswith(typed)]
    for verb in VERBS:
        if typed.startswith(f"{verb.name} "):
            lines += _extend(verb.name, typed, _parts(state, verb.name))
    return lines[:_MOST]


def _extend(head: str, typed: str, parts: list[list[str]]) -> list[str]:
    lines = []
    for part in parts[0] if parts else ():
        longer = f"{head} {part}"
        if normalize(longer).startswith(typed):
            lines.append(longer)
        elif typed.startswith(f"{normalize(longer)} "):
            lines += _extend(longer, typed, parts[1:])
    return lines


def _parts(state: State, verb: str) -> list[list[str]]:
    people, places = list(state.agents), list(state.places)

    def things(*states: str) -> list[str]:
        found = [thing for thing in state.objects.values() if thing.state in states]
        kinds = Counter(thing.kind for thing in found)
        return [thing.name if kinds[thing.kind] == 1 else thing.id for thing in found]

    def after(keyword: str, names: Iterable[str]) -> list[str]:
        return [f"{keyword} {name}" for name in names]

    if verb == "incident":
        return [list(incidents(state)), after("for", people)]
    holders = [t.id for t in state.objects.values() if of_object(t.id) in state.attributes]
    holders += [WORLD] * (WORLD in state.attributes)
    return {
        "break": [things("ok")],
        "repair": [things("broken")],
        "remove": [things("ok", "broken") + people],
        "restore": [things("removed", "broken") + list(state.cut)],
        "add": [list(state.kinds), after("in", places)],
        "move": [things("ok", "broken") + people, after("to", places)],
        "cut": [["power", "water"]],
        "lock": [places],
        "unlock": [[f"{x},{y}" for x, y in state.locked] + places],
        "realise": [list(state.invented_names), after("in", places)],
        "edit": [people, list(FIELDS)],
        "set": [people + holders, list(core(state.language).attributes | state.definitions)],
        **{
            name: [people, [claim.id for claim in state.claims.values() if not claim.news]]
            for name in ("convince", "dissuade")
        },
        "comment": [[str(post.id) for post in reversed(state.board)]],
        "start": [list(state.procedures)],
        "end": [sorted({run.procedure for run in state.running.values()})],
        "storyteller": [list(get_args(Pace))],
        "cancel": [list(cancellable(state))],
        **{
            name: [people]
            for name in ("whisper", "plant", "erase", "play", "release", "add history")
        },
    }.get(verb, [])
