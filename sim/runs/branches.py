"""Forks among the saved runs, and the families that they make."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.history.fork import copy_vectors, fork, parent_of
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import check_tick, creation
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.minds.registry import minds_in
from agentlife.sim.protocol.timeline import Branch, Forked
from agentlife.sim.runs import registry
from agentlife.sim.runs.lock import holder
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.events import GodCommanded
from agentlife.worldmaps.errors import InputError


class _Member(NamedTuple):
    id: str
    lineage: tuple[str, ...]
    branch: Branch


def short_name(folder: Path) -> str:
    return Path(registry.name_of(folder)).name


def clock_of(journal: Journal) -> Clock:
    world = creation(journal).world
    return Clock(world.start, world.settings.tick_seconds)


def mind_of(journal: Journal) -> str:
    return minds_in(journal.get("setup", {}), _model_of(journal).label) or "built-in mind"


def _model_of(journal: Journal) -> ModelSettings:
    return ModelSettings.read(journal.get("setup", {}).get("model", {}))


def _cap_note(parent: Journal) -> str:
    if not (model := _model_of(parent)).label:
        return ""
    from agentlife.sim.minds.llm.gateway.meter import cap_of

    cap = cap_of(model)
    if cap.unit == "unlimited":
        return ""
    return f"It has a cap of its own, {cap}, and what its parent spent does not count."


def fork_run(parent: Journal, tick: int, run_dir: str | Path | None = None) -> Forked:
    """Save a fork among the runs. Unless it has a `run_dir`, it is named after its parent."""
    check_tick(parent, tick)
    name = short_name(parent.folder)
    folder = registry.new_folder(f"{name.partition('-fork-')[0][:35]}-fork", run_dir)
    try:
        with fork(parent, tick, folder, name) as child:
            script = child.get("script")
    except BaseException:
        with suppress(OSError):
            folder.rmdir()
        raise
    copy_vectors(parent.folder, folder)
    registry.enlist(folder)
    clock = clock_of(parent)
    replays = (f"{clock.time(entry['tick']):%Y-%m-%d %H:%M} {entry['command']}" for entry in script)
    return Forked(short_name(folder), str(folder), tuple(replays), _cap_note(parent))


def family_of(folder: Path) -> list[Branch]:
    """Every saved run that shares an ancestor with this one."""
    folder = folder.resolve()
    names = {folder: folder.name} | {each: name for name, each in registry.run_folders().items()}
    members = {each: member for each, name in names.items() if (member := _read(each, name))}
    if folder not in members:
        return []
    founder = (members[folder].id, *members[folder].lineage)[-1]
    family = [m for m in members.values() if founder in (m.id, *m.lineage)]
    family.sort(key=lambda member: (member.branch.forked_at or 0, member.branch.name))
    by_id = {member.id: member for member in reversed(family)}
    children: dict[str, list[_Member]] = {}
    for member in family:
        elder = next((each for each in member.lineage if each in by_id), "")
        if member.lineage[:1] == (elder,):
            member = member._replace(branch=replace(member.branch, orphan_of=""))
        children.setdefault(elder, []).append(member)
    return list(_tree(children, "", ""))


def _tree(children: dict[str, list[_Member]], elder: str, indent: str) -> Iterator[Branch]:
    members = children.pop(elder, [])
    for member in members:
        twig, below = ("└─ ", "   ") if member is members[-1] else ("├─ ", "│  ")
        yield replace(member.branch, twig=indent + twig if elder else "")
        yield from _tree(children, member.id, indent + below if elder else "")


def _read(folder: Path, name: str) -> _Member | None:
    try:
        with Journal.open(folder, readonly=True) as journal:
            branch = Branch(name, str(folder), "", journal.tick, live=holder(folder) is not None)
            if parent := parent_of(journal):
                change = _first_change(journal, parent.seq, parent.replays)
                branch = replace(
                    branch, forked_at=parent.tick, change=change, orphan_of=parent.name
                )
            return _Member(journal.get("id", name), parent.lineage if parent else (), branch)
    except InputError:
        return None


def _first_change(journal: Journal, after_seq: int, replays: tuple[tuple[int, str], ...]) -> str:
    for seq, _, kind in journal.notable(after_seq):
        event = next(journal.events(seq - 1))[1] if kind == "god" else None
        if not isinstance(event, GodCommanded) or (event.tick, event.command) in replays:
            continue
        if event.source == "user" or event.command.casefold().startswith("cancel"):
            return event.command
    return ""
