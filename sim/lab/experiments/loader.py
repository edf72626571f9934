"""Reading an experiment file. Every problem is found before anything runs."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from agentlife.sim.lab.experiments.design import Experiment, Variant
from agentlife.sim.lab.experiments.measure_tables import (
    read_outcomes,
    read_published,
    read_questions,
)
from agentlife.sim.lab.experiments.measures import FAMILIES
from agentlife.sim.lab.experiments.sweeps import MOST_COMBINATIONS, Combination, combinations
from agentlife.sim.lab.experiments.variants import cast_of, changed_world, rehearse, renamed
from agentlife.sim.memory.embeddings import default_model
from agentlife.sim.minds.llm.budget import Budget
from agentlife.sim.minds.llm.gateway.meter import cap_of
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.minds.outside.loading import code_digest
from agentlife.sim.proxies import LOOPBACK
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.own_minds import given_minds
from agentlife.sim.runs.registry import bundled_names
from agentlife.sim.runs.settings import changed_model, load_settings
from agentlife.sim.runs.worldmap import load_target
from agentlife.worldmaps.check.problems import Problems, TooManyProblems, WorldError
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import parse_toml, read_text, read_toml
from agentlife.worldmaps.model import World
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.text import clean, normalize

MOST_SEEDS, MOST_VARIANTS, MOST_DAYS = 1000, 50, 365
_MOST_BYTES, _LARGEST_SEED = 1_000_000, 10**15
_TOP_KEYS = ("days", "hours", "seeds", "budget", "measures", "embeddings", "focus")
_TIMED = re.compile(r"\d|day\s*\d", re.I)


@dataclass(frozen=True)
class Overrides:
    """What flags change. They beat the top of the file, but not a variant's own model."""

    model: dict[str, Any] = field(default_factory=dict)
    embeddings: str | None = None
    seeds: int | None = None
    hours: float | None = None
    web: bool = False
    minds: dict[str, str] = field(default_factory=dict)


def studies() -> dict[str, Path]:
    folder = Path(__file__).parent.with_name("studies")
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def study_summaries() -> list[tuple[str, str]]:
    return [(name, read_toml(path)["description"]) for name, path in studies().items()]


def load_experiment(target: str | Path, overrides: Overrides | None = None) -> Experiment:
    """A bundled study or a file. Raises InputError with every problem and its line."""
    path = _find(str(target))
    text, problems, experiment = read_text(path, _MOST_BYTES), Problems(), None
    with suppress(TooManyProblems):
        top = _Table(parse_toml(text, str(path)), (), problems)
        experiment = _read(top, path, overrides or Overrides())
    if problems.errors or experiment is None:
        raise WorldError(str(path), problems.located(text))
    return experiment


class _Table(Table):
    def _title(self) -> str:
        return "the top of an experiment"


def _find(target: str) -> Path:
    path, bundled = Path(os.path.expanduser(target)), studies()
    if normalize(target) in bundled and not os.path.isfile(path):
        return bundled[normalize(target)]
    for candidate in (Path(f"{path}.toml"), path)[:: -1 if os.path.isfile(path) else 1]:
        if os.path.exists(candidate):
            return candidate
    if path.suffix or len(path.parts) > 1:
        return path
    mend = Names("study", bundled).suggest(target[:100])
    raise InputError(f'There is no study or file called "{clean(target, 100)}". {mend}')


def _read(top: Table, path: Path, overrides: Overrides) -> Experiment | None:
    top.require("world")
    name, description = top.name() or path.stem, top.text("description")
    hours, seeds = _hours(top, overrides), _seeds(top, overrides)
    measures, budget = _measures(top), _budget(top, overrides)
    tables, swept = top.tables("variants", MOST_VARIANTS), combinations(top)
    if len(tables) * len(swept) > MOST_COMBINATIONS:
        message = f"The sweep makes over {MOST_COMBINATIONS} variants."
        top.error("sweep", message, "Sweep fewer values.")
        return None
    reader = _VariantReader(top, path, overrides, hours)
    variants: list[Variant] = []
    for table in tables or [Table({}, (), top.problems)]:
        if tables:
            table.require("name")
        for combination in swept:
            label = ", ".join(filter(None, (table.name(), combination.name))) or name
            if (variant := reader.read(label, table, combination)) is None:
                return None
            if any(each.key == variant.key for each in variants):
                table.error("name", f'Two variants are called "{variant.name}".', "Rename one.")
            variants.append(variant)
    outcomes = Names("outcome", (outcome.name for outcome in variants[0].outcomes))
    published = read_published(top, Names("variant", (v.name for v in variants)), outcomes)
    top.finish()
    budget = budget or _default_budget([ModelSettings.read(v.model) for v in variants])
    return Experiment(name, description, hours, seeds, tuple(variants), budget, measures, published)


class _VariantReader:
    """Lays the top of the file, a variant's table and a combination of the sweep over a world."""

    def __init__(self, top: Table, path: Path, overrides: Overrides, hours: float) -> None:
        self._top, self._overrides, self._seconds = top, overrides, round(hours * 3600)
        embeddings = top.text("embeddings")
        settings = load_settings(Options(embeddings=overrides.embeddings or embeddings or None))
        self._embeddings = settings.embeddings
        self._model = changed_model(_model(top, settings.model), overrides.model)
        self._world = cache(partial(_world, path))

    def read(self, name: str, table: Table, combination: Combination) -> Variant | None:
        top, overrides = self._top, self._overrides
        layers = (top, table, combination.table)
        naming = [layer for layer in layers if layer.text("world")]
        loaded = [layer.convert("world", self._loaded, None) for layer in naming]
        if not loaded or loaded[-1] is None:
            return None
        base, bundled = loaded[-1]
        world, model = base, self._model
        renames: dict[str, str] = {}
        commands: list[str] = []
        for layer in layers:
            world = changed_world(world, layer, renames)
            if own := _commands(layer):
                commands += own
                _rehearse(layer, world, commands)
            if layer is not top:
                model = _model(layer, model)
                layer.finish(_TOP_KEYS)
        cast = cast_of(world)
        focus = [top.resolve("focus", typed, cast) for typed in top.texts("focus")]
        cut_short = overrides.hours is not None
        questions = read_questions(top, world, self._seconds, cut_short, _TOP_KEYS)
        new_world = renamed(world, base, renames)
        if overrides.minds:
            given_minds(overrides.minds, list(cast_of(new_world)))
        return Variant(
            name=name,
            world=new_world,
            ticks=-(-self._seconds // world.settings.tick_seconds),
            model=model.stored() if model.name else {},
            embeddings=self._embeddings or default_model(world.language),
            web=overrides.web,
            commands=tuple(renamed(commands, base, renames)),
            questions=tuple(renamed(question, base, renames) for question in questions),
            focus=tuple(renamed(focus, base, renames)),
            minds=overrides.minds,
            mind_code="".join(map(code_digest, overrides.minds.values())),
            outcomes=tuple(read_outcomes(top, world)),
            bundled=bundled,
            swept=combination.values,
        )

    def _loaded(self, typed: object) -> tuple[World, str]:
        return self._world(clean(str(typed)).replace("\\", "/"))


def _world(path: Path, typed: str) -> tuple[World, str]:
    """With its name, if it is a bundled one."""
    beside = path.parent / os.path.expanduser(typed)
    files = (file for file in (beside, Path(f"{beside}.toml")) if os.path.isfile(file))
    found = next((file for file in files if not file.samefile(path)), None)
    world, file = load_target(found or (beside if re.search("[./]", typed) else typed))
    if not world.characters:
        raise InputError("nobody lives there. Add a character.")
    stem = Path(file).stem
    return world, stem if not found and stem in bundled_names() and stem == normalize(typed) else ""


def _hours(top: Table, overrides: Overrides) -> float:
    most = MOST_DAYS * 24
    # A percentage is a number read to two decimal places.
    hours = (24 * top.percent("days", 0, MOST_DAYS) + top.percent("hours", 0, most)) / 100
    hours = hours if overrides.hours is None else overrides.hours
    if not 0 < hours <= most and not top.problems.errors:
        message = f"An experiment needs a length, above 0 and up to {MOST_DAYS} days."
        top.error("days" if "days" in top else "hours", message, "Give days = 2 or hours = 12.")
    return hours if 0 < hours <= most else 1


def _seeds(top: Table, overrides: Overrides) -> tuple[int, ...]:
    if isinstance(top.raw("seeds"), list):
        entries = top.tables("seeds", MOST_SEEDS, short="seeds")
        seeds = [
            entry.integer("seeds", -1 - n, 0, _LARGEST_SEED) for n, entry in enumerate(entries)
        ]
        if not seeds or len(set(seeds)) < len(seeds):
            top.error("seeds", "`seeds` must list one or more, each once.", "Or give a count.")
    else:
        seeds = list(range(1, top.integer("seeds", 5, 1, MOST_SEEDS) + 1))
    return tuple(range(1, overrides.seeds + 1) if overrides.seeds else seeds)


def _measures(top: Table) -> tuple[str, ...]:
    patterns, families = top.texts("measures"), Names("measure", FAMILIES)
    for pattern in patterns:
        if (family := pattern.partition(".")[0].strip()) != "*" and not families.find(family):
            message = f'`measures`: there is no measure "{clean(pattern, 60)}".'
            top.error("measures", message, families.suggest(family[:60]))
    return tuple(pattern.casefold() for pattern in patterns)


def _budget(top: Table, overrides: Overrides) -> str:
    own = top.text("budget")
    try:
        own = own and Budget.parse(own).exactly()
    except ValueError as error:
        top.error("budget", f"`budget`: {error}.")
    return changed_model(ModelSettings(), {"budget": overrides.model.get("budget")}).budget or own


def _default_budget(models: Sequence[ModelSettings]) -> str:
    """The cap that one run would have, for all of them together."""
    caps = [cap_of(model) for model in models if model.label] or [Budget("unlimited")]
    return max(caps, key=lambda cap: ("unlimited", "money", "tokens").index(cap.unit)).exactly()


def _model(table: Table, base: ModelSettings) -> ModelSettings:
    """A file may come from a stranger, so it cannot send a key to a server of its choosing."""
    changes: dict[str, Any] = {}
    for entry in table.tables("model", 1, short="name"):
        changes = {key: entry.text(key) for key in ("name", "api_base", "role") if key in entry}
        changes |= {key: entry.raw(key) for key in ("depth", "price") if key in entry}
        entry.finish()
    try:
        model = changed_model(base, changes, "`model`")
    except InputError as error:
        table.error("model", str(error))
        return base
    if model.api_base != base.api_base and urlsplit(model.api_base).hostname not in (
        None,
        *LOOPBACK,
    ):
        message = "`model`: an experiment file may only name a server on this machine."
        table.error("model", message, "Give any other with --api-base, or in the config file.")
    return model


def _commands(table: Table) -> list[str]:
    return [f"at {text}" if _TIMED.match(text) else text for text in table.texts("commands")]


def _rehearse(table: Table, world: World, commands: list[str]) -> None:
    if commands and not table.problems.errors:
        try:
            rehearse(world, commands)
        except InputError as error:
            table.error("commands", f"`commands`: {error}")
