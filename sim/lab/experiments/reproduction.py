"""Making an experiment's runs again from its folder, with the model replies that it recorded."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from agentlife.sim.lab.experiments.design import Experiment
from agentlife.sim.lab.experiments.store import DESIGN, stored_result
from agentlife.sim.lab.experiments.trial import Result
from agentlife.sim.minds.outside.loading import installed
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean


def stored_design(folder: Path, minds: Mapping[str, str]) -> Experiment:
    """The folder may come from a stranger, so nothing in it can switch the web on."""
    try:
        design = msgspec.json.decode((folder / DESIGN).read_bytes(), type=Experiment)
    except (OSError, msgspec.DecodeError):
        raise InputError(
            f"{folder} holds no readable {DESIGN}. Give the folder of an experiment. "
            "An older one gets that file when its experiment is run again."
        ) from None
    if missing := [t.key for t in design.trials() if stored_result(folder, t.key) is None]:
        raise InputError(f"{folder} is unfinished: it has no result for {missing[0]}.")
    for source in {source for variant in design.variants for source in variant.minds.values()}:
        if not minds and source not in installed():
            raise InputError(
                f"Its runs had the mind {clean(source, 200)}, and a folder cannot ask for code to "
                "be run. Give that mind again with --mind."
            )
    variants = tuple(replace(v, web=False, minds=dict(minds) or v.minds) for v in design.variants)
    return replace(design, variants=variants, budget="unlimited", recorded=str(folder.absolute()))


def differences(folder: Path, results: Mapping[str, Result]) -> Iterator[str]:
    """For each run that came out otherwise, the first thing that differs."""
    for key, new in results.items():
        old = stored_result(folder, key)
        assert old
        names = (n for n in old.measures | new.measures if not n.startswith("model."))
        why = _other_version(old, new)
        if name := next((n for n in names if old.measures.get(n) != new.measures.get(n)), ""):
            was, now = old.measures.get(name), new.measures.get(name)
            yield f"{key}: {name} was {was}, and is {now}{why}"
        elif old.made_with and (old.interviews, old.courses) != (new.interviews, new.courses):
            yield f"{key}: the answers or the course of an outcome differ{why}"


def _other_version(old: Result, new: Result) -> str:
    others = [each for each in old.made_with if not any(map(each.matches, new.made_with))]
    if old.made_with and not others:
        return ""
    return f" (it was made with {others[0] if others else 'an earlier version'})"
