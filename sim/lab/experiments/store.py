"""An experiment's folder: its runs, their results, and what they have cost."""

import itertools
import os
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from agentlife.sim.history.journal import Journal
from agentlife.sim.lab.experiments.design import Experiment, Trial, short
from agentlife.sim.lab.experiments.trial import Result, Spend
from agentlife.sim.runs.folders import runs_folder
from agentlife.sim.runs.lock import LOCK_FILE, AlreadyLive, RunLock
from agentlife.worldmaps.atomic_write import replace_file
from agentlife.worldmaps.errors import InputError

_MANIFEST = "experiment.json"


class _Manifest(msgspec.Struct):
    """`spent` also counts the calls of runs that were lost or deleted."""

    fingerprints: dict[str, str]
    spent: dict[str, Spend]


def default_folder(experiment: Experiment, fresh: bool = False) -> Path:
    """Where this same experiment was last run or, if `fresh` or never, a new folder."""
    root, found = runs_folder().with_name("experiments"), None
    for number in itertools.count(1):
        folder = root / f"{short(experiment.name)}-{number}"
        if not folder.exists():
            return folder if fresh or not found else found
        with suppress(InputError):
            found = found if _changed(_manifest(folder), experiment) else folder
    raise AssertionError


class ExperimentStore:
    """One process at a time has it open."""

    def __init__(self, folder: Path, experiment: Experiment) -> None:
        self.folder = folder = folder.expanduser().absolute()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _manifest(folder)  # so that no lock is left in a folder that is not ours
            self._lock = RunLock(folder)
        except AlreadyLive:
            raise InputError(f"An experiment is already running in {folder}.") from None
        except OSError as error:
            raise InputError(f"Cannot keep an experiment in {folder}: {error.strerror}.") from None
        self._manifest = _manifest(folder)
        if changed := _changed(self._manifest, experiment):
            self._lock.close()
            raise InputError(
                f'{folder} holds runs of "{changed}" with another world, length, model or '
                "question, or from another version. Give a new folder with --out."
            )
        self._manifest.fingerprints |= {short(v.name): v.fingerprint() for v in experiment.variants}
        self.save()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    @property
    def spent(self) -> dict[str, Spend]:
        return self._manifest.spent

    def save(self) -> None:
        replace_file(self.folder / _MANIFEST, msgspec.json.encode(self._manifest))

    def run_folder(self, trial: Trial) -> Path:
        return self.folder / "runs" / trial.key

    def reconcile(self, trial: Trial) -> int:
        """Count what a run paid for after its last report. Returns its tick."""
        with suppress(InputError), Journal.open(self.run_folder(trial), readonly=True) as journal:
            recorded = Spend(*journal.exchanges.spent())
            if recorded.tokens > self.spent.get(trial.key, Spend()).tokens:
                self.spent[trial.key] = recorded
            return journal.tick
        return 0

    def result(self, trial: Trial) -> Result | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._result_file(trial).read_bytes(), type=Result)
        return None

    def keep(self, trial: Trial, result: Result) -> None:
        self._result_file(trial).parent.mkdir(exist_ok=True)
        replace_file(self._result_file(trial), msgspec.json.encode(result))

    def _result_file(self, trial: Trial) -> Path:
        return self.folder / "results" / f"{trial.key}.json"


def _manifest(folder: Path) -> _Manifest:
    try:
        if not (folder / _MANIFEST).exists():
            if any(name != LOCK_FILE and name[0] != "." for name in os.listdir(folder)):
                raise InputError(f"{folder} has other files in it. Give --out a folder of its own.")
            return _Manifest({}, {})
        return msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=_Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"Cannot read {folder / _MANIFEST}: {error}.") from None


def _changed(manifest: _Manifest, experiment: Experiment) -> str:
    """The first variant that is not what the folder holds under its name."""
    for variant in experiment.variants:
        if manifest.fingerprints.get(short(variant.name)) not in (None, variant.fingerprint()):
            return variant.name
    return ""
