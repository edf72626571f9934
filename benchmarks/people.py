"""How well personas are read without a language model, and whether taste shows in a day.

The personas in `personas/` were written and labelled by a language model that had not seen the
reader. The `tune` halves were used to build it. The `test` halves are only ever totalled.
"""

import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit

from agentlife.sim.history.journal import Journal
from agentlife.sim.memory.embeddings import LEXICAL, default_model, open_embeddings
from agentlife.sim.memory.stream import Streams
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.runner.simulation import Minds, Simulation
from agentlife.sim.service.people import read_people
from agentlife.sim.world.events import ActionStarted
from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.times import WEEKDAYS, parse_time_of_day
from benchmarks.figure import Figure

_DAY, _DAYS = 8640, 3
_FACTS = ("traits", "ties", "timetable")
_FURNITURE = ("bed", "stove", "fridge", "shower", "toilet", "sofa")


def measure(quick: bool) -> Iterator[Figure]:
    for language in ("en", "zh"):
        personas = load(language, "test")
        for name in (LEXICAL,) if quick else (default_model(language), LEXICAL):
            with closing(open_embeddings(name)) as embeddings:
                yield from figures(personas, language, embeddings)


def load(language: str, half: str) -> list[dict]:
    file = Path(__file__).parent / "personas" / f"{language}-{half}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))["personas"]


def figures(personas: list[dict], language: str, embeddings) -> Iterator[Figure]:
    label = f"({language}, {embeddings.name.rpartition('/')[2]})"
    tally = Counter(
        (fact, right) for each in personas for fact, right, _ in marks(each, language, embeddings)
    )

    def count(*facts: str) -> tuple[int, int]:
        right = sum(tally[fact, True] for fact in facts)
        return right, right + sum(tally[fact, False] for fact in facts)

    def listed(*facts: str) -> str:
        return "; ".join("{} {} of {}".format(fact, *count(fact)) for fact in facts)

    right, total = count(*_FACTS)
    measured = f"{right} of {total}, {right / total:.0%}: {listed(*_FACTS)}"
    yield Figure(f"Labelled facts read right {label}", measured, "85%", met=right >= 0.85 * total)
    yield Figure(f"Other labels read right {label}", listed("pronouns", "species", "stage"))
    yield Figure(f"Traits with no label that were left unread {label}", listed("unlabelled"))
    seen = sum((visits(each, language, embeddings) for each in personas), Counter())
    share = seen[True] / max(1, seen.total())
    measured = f"{seen[True]} of {seen.total()}, {share:.0%}"
    yield Figure(f"Visits to the suitable pastime {label}", measured, "60%", "33%", share > 0.6)


def marks(persona: dict, language: str, embeddings) -> Iterator[tuple[str, bool, str]]:
    """Each label's kind, whether it was read right, and the label beside what was read."""
    labels = persona["labels"]
    others = [{"name": name} for name in persona.get("relationships", ())]
    world = _world(language, [_unlabelled(persona), *others])
    agent = read_people(world, embeddings)[persona["name"]]
    profile = agent.profile
    for key in ("pronouns", "species", "stage"):
        if key in labels:
            yield (
                key,
                labels[key] == getattr(profile, key),
                f"{labels[key]}: {getattr(profile, key)}",
            )
    traits = labels.get("traits", {})
    for name in (
        "sociable",
        "kind",
        "diligent",
        "discreet",
        "honest",
        "curious",
        "anxious",
        "trusting",
    ):
        amount = profile.traits.get(name, 0)
        read = "high" if amount > 0 else "low" if amount < 0 else None
        fact = "traits" if name in traits else "unlabelled"
        yield fact, read == traits.get(name), f"{name} {traits.get(name)}: {amount}"
    for name, kind in labels.get("ties", {}).items():
        yield "ties", agent.ties[name].kind == kind, f"{name} {kind}: {agent.ties[name].kind}"
    for entry in labels.get("timetable", ()):
        right = any(_matches(entry, each) for each in profile.timetable)
        yield "timetable", right, f"{entry}: {profile.timetable}"


def _matches(entry: dict, read) -> bool:
    """An entry is right only if its kind, its days and each of its times are."""
    times = all(
        parse_time_of_day(entry[key]) == getattr(read, key)
        for key in ("start", "end")
        if key in entry
    )
    days = {WEEKDAYS[day] for day in read.days} == set(entry["days"])
    return read.kind == entry["kind"] and days and times


def visits(persona: dict, language: str, embeddings) -> Counter[bool]:
    """Three days at home alone with three pastimes: how often the one started was the suitable."""
    if not (pastimes := persona["labels"].get("pastimes")):
        return Counter()
    # In order of name, so that the suitable one has no fixed position.
    offered = sorted([pastimes["suitable"], *pastimes["others"]], key=lambda each: each["name"])
    kinds = {
        each["name"]: {
            "actions": [
                {"name": f"pastime_{n}", "does": each["does"], "minutes": 45, "needs": {"fun": 25}}
            ]
        }
        for n, each in enumerate(offered)
    }
    suitable = f"pastime_{offered.index(pastimes['suitable'])}"
    world = _world(language, [_unlabelled(persona) | {"relationships": {}}], kinds)
    with TemporaryDirectory() as folder, closing(Journal.create(Path(folder) / "run")) as journal:
        minds = Minds(BuiltinMind())
        with closing(Simulation(journal, Streams(embeddings), minds, None, world)) as simulation:
            events = (event for _ in range(_DAYS * _DAY) for event in simulation.step())
            started = [event.action for event in events if isinstance(event, ActionStarted)]
    return Counter(action == suitable for action in started if action.startswith("pastime_"))


def _unlabelled(persona: dict) -> dict:
    return {key: value for key, value in persona.items() if key != "labels"}


def _world(language: str, characters: list[dict], kinds: dict | None = None):
    objects = [{"kind": kind, "place": "flat"} for kind in (*_FURNITURE, *(kinds or ()))]
    world = {"format": 1, "name": "Flat", "language": language, "start": "2026-03-06 06:00"}
    world |= {"kinds": kinds or {}, "places": [{"name": "flat"}], "objects": objects}
    return parse_world(tomlkit.dumps(world | {"characters": characters}))
