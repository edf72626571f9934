"""Starting a run, or carrying one on."""

import os
import shutil
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from agentlife.sim.history.exchanges import Exchanges
from agentlife.sim.history.journal import FILE_NAME, Journal
from agentlife.sim.history.replay import state_at
from agentlife.sim.runs import registry
from agentlife.sim.runs.lock import ReadOnly, RunLock
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.own_minds import OwnMinds, configured_minds, given_minds, resumed_minds
from agentlife.sim.runs.run import NewRun, Run, RunSetup
from agentlife.sim.runs.settings import Settings, changed_model, load_settings, sized
from agentlife.sim.runs.target import check_fixed, existing_run
from agentlife.sim.runs.worldmap import load_target
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import World

DEFAULT_WORLD = "studio"


def open_run(
    target: str | Path | World | None,
    options: Options | None = None,
    *,
    may_post: bool = False,
    listed: bool = True,
    held: bool = False,
    brief: bool = False,
    account: Callable[[Exchanges], Exchanges] | None = None,
    minds: object = None,
) -> Run:
    """Start a world or resume a run. With no target: the run last used, or else a new studio.

    A `listed` run shows in `runs` wherever its folder is. A `held` one calls no model and
    loads none until it has to. `account` wraps the record of spending, for a budget shared by runs.
    Others queue for a `brief` one. A failure leaves no new run behind, and an old one as it was.
    `minds` is one mind of the user's own, or a mapping from names, and comes before `options`.
    """
    options = options or Options()
    settings = load_settings(options)
    folder = None if isinstance(target, World) else existing_run(target, options)
    with ExitStack() as undo:
        new, setup = None, RunSetup()
        if folder is None:
            world, path = (
                (target, "")
                if isinstance(target, World)
                else load_target(DEFAULT_WORLD if target is None else target)
            )
            new, setup = NewRun(world, options.seed or 0), RunSetup(worldmap=path)
            kept = options.run_dir is not None and os.path.exists(options.run_dir)
            folder = registry.new_folder(Path(path).stem or world.name, options.run_dir)
        lock = undo.enter_context(closing(RunLock(folder)))
        lock.announce(brief=brief)
        if not (new or all(os.access(path, os.W_OK) for path in (folder, folder / FILE_NAME))):
            raise ReadOnly(folder)
        journal = Journal.draft(folder) if new else Journal.open(folder)
        if new:
            undo.callback(_clear, folder, kept)
        undo.callback(journal.close)
        if new is None:
            check_fixed(journal, options)
            setup = msgspec.convert(journal.get("setup", {}), RunSetup)
            settings = _resumed(settings, setup, options)
        if options.model.get("api_base") and not settings.model.label:
            raise InputError("--api-base needs a model to ask for there: add --model NAME.")
        settings = replace(settings, model=sized(settings.model))
        if isinstance(minds, OwnMinds):
            own = minds
        elif (given := (options.minds or None) if minds is None else minds) is not None:
            own = given_minds(given, _characters(journal, new))
        elif new and not isinstance(target, World):  # an experiment has only the minds it names
            own = configured_minds(_characters(journal, new))
        else:
            own = resumed_minds(setup.minds)
        run = Run(
            lock,
            journal,
            settings,
            setup,
            new,
            own_minds=own,
            may_post=may_post,
            held=held,
            account=account,
        )
        undo.callback(run.close)
        undo.callback(run.abandon)
        _schedule(run, options)
        run.keep(
            RunSetup(
                settings.model.stored(),
                setup.worldmap,
                options.feeds or setup.feeds,
                setup.no_web if options.no_web is None else options.no_web,
                own.stored(),
            )
        )
        run.simulation.commit()
        if new:
            journal.database.publish()
        if listed:
            registry.enlist(folder)
        undo.pop_all()
    return run


def _characters(journal: Journal, new: NewRun | None) -> list[str]:
    if new:
        return [character.name for character in new.world.characters]
    state = state_at(journal, journal.tick)
    return [*state.agents, *state.departed]


def _resumed(settings: Settings, setup: RunSetup, options: Options) -> Settings:
    """A run keeps its model and its sources, unless flags say otherwise."""
    configured = load_settings()
    model = configured.model.resuming(setup.model)
    return replace(
        settings,
        model=changed_model(model, options.model),
        feeds=options.feeds or setup.feeds or settings.feeds,
        no_web=settings.no_web or (setup.no_web and options.no_web is None),
        kept_feeds=not options.feeds,
    )


def _schedule(run: Run, options: Options) -> None:
    for timed in options.at:
        try:
            run.simulation.command(f"at {timed}")
        except InputError as error:
            raise InputError(f'--at "{timed}": {error}') from None


def _clear(folder: Path, keep_folder: bool) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if keep_folder:
        with suppress(OSError):
            folder.mkdir()
