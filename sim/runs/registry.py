"""The user's saved runs. One that lives elsewhere is listed through a link."""

import itertools
import os
import re
import shutil
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from agentlife import worldmaps
from agentlife.sim.history.database import DRAFT_NAME, FILE_NAME, never_started
from agentlife.sim.minds.registry import minds_in
from agentlife.sim.runs.folders import runs_folder
from agentlife.sim.runs.lock import LOCK_FILE, AlreadyLive, RunLock, holder
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

_NAME = re.compile(r"\w[\w .+-]{0,79}")


@dataclass(frozen=True)
class RunInfo:
    """`size` is in bytes. An `unreadable` run has the cause in place of its `world`."""

    name: str
    folder: Path
    status: Literal["live", "stopped", "unreadable"]
    size: int
    world: str
    tick: int = 0
    time: datetime | None = None
    mind: str = ""
    parent: str = ""


def is_run(folder: Path) -> bool:
    return os.path.isfile(folder / FILE_NAME)


def run_folders() -> dict[str, Path]:
    """Every run by name, the one last used first."""
    root = runs_folder()
    entries = [entry for entry in root.iterdir() if is_run(entry)] if root.is_dir() else []
    return {entry.name: entry.resolve() for entry in sorted(entries, key=_last_used, reverse=True)}


def list_runs() -> list[RunInfo]:
    return [_describe(name, folder) for name, folder in run_folders().items()]


def name_of(folder: Path) -> str:
    """What to call a run in a command: its name, or its folder if it is not listed."""
    folder = folder.resolve()
    return next((name for name, each in run_folders().items() if each == folder), str(folder))


def lookup(run: str | Path) -> Path | None:
    """The folder of the run with that name or at that path, if there is one."""
    path = Path(os.path.expanduser(run))
    if path.name == FILE_NAME:
        path = path.parent
    places = (path, runs_folder() / path) if len(path.parts) == 1 else (path,)
    return next((place.resolve() for place in places if is_run(place)), None)


def find_run(run: str | Path) -> Path:
    if folder := lookup(run):
        return folder
    if os.path.isdir(run):
        raise InputError(f"{run} holds no run: it has no {FILE_NAME}.")
    near = nearest_run(str(run))
    hint = f"Did you mean {near}?" if near else "`agentlife-tui runs` lists them."
    raise InputError(f"There is no run called {clean(str(run), 200)}. {hint}")


def nearest_run(name: str) -> str:
    return next(iter(get_close_matches(name, run_folders(), 1)), "")


def bundled_names() -> list[str]:
    """The bundled worlds, found without importing the loader."""
    folder = Path(worldmaps.__file__).with_name("bundled")
    return sorted(file.stem for file in folder.glob("*.toml"))


def current_run() -> Path | None:
    """The live run, else the one last used."""
    folders = list(run_folders().values())
    started = itertools.filterfalse(never_started, folders)
    return next(itertools.chain(filter(holder, folders), started), None)


def new_folder(stem: str, run_dir: str | Path | None = None) -> Path:
    """An empty folder for a run: `run_dir`, or else `<stem>-<n>` among the saved runs."""
    try:
        if run_dir is not None:
            return _empty_folder(Path(run_dir).expanduser())
        root = runs_folder()
        root.mkdir(parents=True, exist_ok=True)
        while True:
            with suppress(FileExistsError):
                folder = root / _next_name(stem)
                folder.mkdir()
                return folder.resolve()
    except OSError as error:
        raise InputError(f"Cannot start a run in {error.filename}: {error.strerror}.") from None


def enlist(folder: Path) -> None:
    """List a run that lives outside the usual folder."""
    if folder.resolve() in run_folders().values():
        return
    root = runs_folder()
    with suppress(OSError):
        root.mkdir(parents=True, exist_ok=True)
        link = root / folder.name
        if link.is_symlink() and not link.exists():
            link.unlink()
        if link.exists() or _name_problem(link.name):
            link = root / _next_name(folder.name)
        link.symlink_to(folder.resolve())


def rename_run(run: str, name: str) -> None:
    """A run that lives elsewhere gets the new name, and its folder stays where it is."""
    folder = find_run(run)
    if problem := _name_problem(name):
        raise InputError(problem)
    new = runs_folder() / name
    if new.exists():
        raise InputError(f"There is already a run called {name}.")
    with closing(RunLock(folder)):
        enlist(folder)
        new.unlink(missing_ok=True)
        (runs_folder() / name_of(folder)).rename(new)


def delete_run(run: str | Path) -> None:
    folder = find_run(run)
    link = runs_folder() / name_of(folder)
    with closing(RunLock(folder)):
        shutil.rmtree(folder)
    if link.is_symlink():
        link.unlink()


def _empty_folder(folder: Path) -> Path:
    if is_run(folder):
        raise InputError(
            f"{folder} already holds a run. To carry it on, give that folder in place of the world."
        )
    if folder.is_file():
        raise InputError(f"{folder} is a file, and a run needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / DRAFT_NAME).exists():  # a run is being created here, or was until it was killed
        if holder(folder):
            raise AlreadyLive(folder)
    elif any(entry.name not in (LOCK_FILE, ".DS_Store") for entry in folder.iterdir()):
        raise InputError(
            f"{folder} has other files in it. A run needs a folder of its own, "
            f"such as {folder / 'run'}."
        )
    return folder.resolve()


def _next_name(stem: str) -> str:
    stem = re.sub(r"\W+", "-", stem.casefold()).strip("-")[:40] or "run"
    numbered = (re.fullmatch(rf"{stem}-(\d+)", name) for name in os.listdir(runs_folder()))
    return f"{stem}-{max((int(match[1]) for match in numbered if match), default=0) + 1}"


def _name_problem(name: str) -> str:
    if not _NAME.fullmatch(name):
        return "A run's name has up to 80 letters, digits, spaces, dots and dashes."
    return f"{name} is the name of a bundled world." if name in bundled_names() else ""


def _last_used(folder: Path) -> float:
    times = [0.0]
    for name in (FILE_NAME, LOCK_FILE):
        with suppress(OSError):
            times.append((folder / name).stat().st_mtime)
    return max(times)


def _size(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # a live run's files come and go
                size += os.lstat(os.path.join(parent, name)).st_size
    return size


def _describe(name: str, folder: Path) -> RunInfo:
    from agentlife.sim.history.journal import Journal
    from agentlife.sim.minds.llm.settings import Endpoint
    from agentlife.sim.world.clock import Clock
    from agentlife.sim.world.events import WorldCreated

    size = _size(folder)
    try:
        with Journal.open(folder, readonly=True) as journal:
            _, first = next(journal.events(), (0, None))
            if not isinstance(first, WorldCreated):
                raise InputError("It never started.")
            world = first.world
            setup = journal.get("setup", {})
            main = {k: v for k, v in setup.get("model", {}).items() if k in ("name", "role")}
            return RunInfo(
                name,
                folder,
                "live" if holder(folder) else "stopped",
                size,
                world.name,
                journal.tick,
                Clock(world.start, world.settings.tick_seconds).time(journal.tick),
                minds_in(setup, Endpoint(**main).title) or "built-in",
                journal.get("parent", {}).get("name", ""),
            )
    except InputError as error:
        return RunInfo(name, folder, "unreadable", size, str(error))
