"""An experiment's folder: its runs, their results, and what they have cost."""

import itertools
import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import replace

from agentlife.sim.history.journal import Journal
from agentlife.sim.lab.experiments.design import Experiment, Trial, Variant, short
from agentlife.sim.lab.experiments.earlier_worlds import as_begun
from agentlife.sim.lab.experiments.provenance import Provenance, distinct, provenance
from agentlife.sim.lab.experiments.trial import Result, Spend
from agentlife.sim.runs.folders import runs_folder
from agentlife.sim.runs.lock import LOCK_FILE, AlreadyLive, RunLock
from agentlife.worldmaps.atomic_write import replace_file
from agentlife.worldmaps.errors import InputError

_MANIFEST, DESIGN = "experiment.json", "design.json"


class _Manifest(msgspec.Struct):
    """`spent` also counts the calls of runs that were lost or deleted.

    `version` made the folder, and `begun` has what each unfinished run was begun with.
    """

    fingerprints: dict[str, str]
    spent: dict[str, Spend]
    version: str = ""
    begun: dict[str, tuple[Provenance, ...]] = {}


def default_folder(experiment: Experiment, fresh: bool = False) -> Path:
    """Where this same experiment was last run or, if `fresh` or never, a new folder."""
    root, found = runs_folder().with_name("experiments"), None
    for number in itertools.count(1):
        folder = root / f"{short(experiment.name)}-{number}"
        if not folder.exists():
            return folder if fresh or not found else found
        with suppress(InputError):
            manifest = _manifest(folder)
            found = found if _changed(manifest, _as_begun(folder, manifest, experiment)) else folder
    raise AssertionError


class ExperimentStore:
    """One process at a time has it open. Its `experiment` is the one to run."""

    def __init__(self, folder: Path, experiment: Experiment, mix: bool = False) -> None:
        """Only with `mix` may runs be added to those of another version, plugins or prompts."""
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
        self.experiment = experiment = _as_begun(folder, self._manifest, experiment)
        self._here = provenance(experiment.variants)
        try:
            self._check(mix)
        except InputError:
            self._lock.close()
            raise
        self._manifest.fingerprints |= {v.key: v.fingerprint() for v in experiment.variants}
        self.save()
        replace_file(folder / DESIGN, msgspec.json.encode(replace(experiment, recorded="")))

    def _check(self, mix: bool) -> None:
        if changed := _changed(self._manifest, self.experiment):
            raise InputError(
                f'{self.folder} holds runs of "{changed}" with another world, length, mind or '
                "question. Give a new folder with --out."
            )
        trials = self.experiment.trials()
        if mix or all(map(self.result, trials)):
            return
        results = filter(None, (stored_result(self.folder, trial.key) for trial in trials))
        begun = (self._manifest.begun.get(trial.key, ()) for trial in trials)
        used = distinct(itertools.chain(*(result.made_with for result in results), *begun))
        if used and not any(map(self._here.matches, used)):
            raise InputError(
                f"The runs in {self.folder} were made with {used[0]}, and this is {self._here}. "
                "Give --mix-versions to pool them all the same, or start in a new folder."
            )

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

    def begin(self, trial: Trial) -> None:
        begun = self._manifest.begun
        begun[trial.key] = distinct((*begun.get(trial.key, ()), provenance([trial.variant])))
        self.save()

    def reconcile(self, trial: Trial) -> int:
        """Count what a run paid for after its last report. Returns its tick."""
        with suppress(InputError), Journal.open(self.run_folder(trial), readonly=True) as journal:
            recorded = Spend(*journal.exchanges.spent())
            if recorded.tokens > self.spent.get(trial.key, Spend()).tokens:
                self.spent[trial.key] = recorded
            return journal.tick
        return 0

    def result(self, trial: Trial) -> Result | None:
        """None too if the outcomes have changed, which are then read off the same run again."""
        result = stored_result(self.folder, trial.key)
        return result if result and result.outcomes == trial.variant.outcomes else None

    def keep(self, trial: Trial, result: Result) -> Result:
        earlier = stored_result(self.folder, trial.key)
        used = *self._manifest.begun.pop(trial.key, ()), *result.made_with
        # To read new outcomes off a finished run does not make it again.
        result = replace(result, made_with=earlier.made_with if earlier else distinct(used))
        (self.folder / "results").mkdir(exist_ok=True)
        replace_file(_result_file(self.folder, trial.key), msgspec.json.encode(result))
        self.save()
        return result


def stored_result(folder: Path, key: str) -> Result | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(_result_file(folder, key).read_bytes(), type=Result)
    return None


def _result_file(folder: Path, key: str) -> Path:
    return folder / "results" / f"{key}.json"


def _as_begun(folder: Path, manifest: _Manifest, experiment: Experiment) -> Experiment:
    def begun(variant: Variant) -> Variant:
        stored = manifest.fingerprints.get(variant.key)
        if stored in (None, variant.fingerprint()) or manifest.version == version("agentlife-tui"):
            return variant
        return as_begun(variant, folder / "runs", stored or "")

    return replace(experiment, variants=tuple(map(begun, experiment.variants)))


def _manifest(folder: Path) -> _Manifest:
    try:
        if not (folder / _MANIFEST).exists():
            if any(name != LOCK_FILE and name[0] != "." for name in os.listdir(folder)):
                raise InputError(f"{folder} has other files in it. Give --out a folder of its own.")
            return _Manifest({}, {}, version("agentlife-tui"))
        return msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=_Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"Cannot read {folder / _MANIFEST}: {error}.") from None


def _changed(manifest: _Manifest, experiment: Experiment) -> str:
    """The first variant that is not what the folder holds under its name."""
    for variant in experiment.variants:
        if manifest.fingerprints.get(variant.key) not in (None, variant.fingerprint()):
            return variant.name
    return ""
