"""Whether WORLD|RUN means a run that is already there, and which flags such a run refuses."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from agentlife.sim.runs import registry
from agentlife.sim.runs.options import Options
from agentlife.worldmaps.errors import InputError

if TYPE_CHECKING:
    from agentlife.sim.history.journal import Journal


def existing_run(target: str | Path | None, options: Options) -> Path | None:
    """The folder of the run that is meant, or None when a new one is."""
    if target is None:
        if options.run_dir is None:
            return registry.current_run()
        named = Path(options.run_dir).expanduser()
        return named.resolve() if registry.is_run(named) else None
    folder = None if target in registry.bundled_names() else registry.lookup(target)
    if folder and options.run_dir and Path(options.run_dir).expanduser().resolve() != folder:
        raise InputError(
            f"{target} is a run, and stays in {folder}. --run-dir places a new one; "
            "`fork` makes a copy."
        )
    return folder


def check_fixed(journal: Journal, options: Options) -> None:
    """The seed and the embedder cannot change once a run has started."""
    name = journal.folder.name
    seed = getattr(next(journal.events(), (0, None))[1], "seed", None)
    if options.seed not in (None, seed):
        raise InputError(f"{name} runs on seed {seed}. For another, start its world afresh.")
    fixed = journal.get("embeddings")
    if fixed and options.embeddings and _short(options.embeddings) != _short(fixed):
        raise InputError(f"{name} uses the embeddings {fixed}. For others, start its world afresh.")


def _short(model: str) -> str:
    return model.casefold().removeprefix("sentence-transformers/")
