"""Households left alone for a month with every rule pack: do they cope, and sometimes struggle?"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles

from msgspec.structs import replace

from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.world import attributes
from agentlife.sim.world.events import MoodTurned, RuleFired
from agentlife.worldmaps.loader import load_world, parse_world
from agentlife.worldmaps.model import World
from benchmarks.figure import Figure

_HOUSEHOLDS = Path(__file__).parents[1] / "tests" / "households"
_STRUGGLES = ("short of money", "rent unpaid", "falling ill", "job lost", "worn out", "low")


@dataclass
class Month:
    rules: Counter[str] = field(default_factory=Counter)  # and turns of mood
    moods: list[int] = field(default_factory=list)  # of each person, every hour
    hours: Counter[str] = field(default_factory=Counter)  # of each person, and at either end
    pinned: Counter[tuple[str, str]] = field(default_factory=Counter)
    wealth: list[int] = field(default_factory=list)  # of each adult at the end, less debt


def measure(quick: bool) -> Iterator[Figure]:
    seeds, days = (2, 10) if quick else (10, 30)
    for name, world in worlds().items():
        yield from figures(name, [live(world, seed, days) for seed in range(1, seeds + 1)])


def worlds() -> dict[str, World]:
    """With no storyteller, so that only the packs are at work, and then one as it is bundled."""
    found = {name: load_world(name) for name in ("studio", "house")}
    for path in sorted(_HOUSEHOLDS.glob("*.toml")):
        uses = 'uses = ["money", "health", "wear", "weather"]\n'
        found[path.stem] = parse_world(uses + path.read_text("utf-8"))
    untold = {name: _untold(world) for name, world in found.items()}
    return untold | {"studio with its storyteller": found["studio"]}


def _untold(world: World) -> World:
    return replace(world, events=(), settings=replace(world.settings, storyteller="off"))


def live(world: World, seed: int, days: int) -> Month:
    month = Month()
    with open_run(world, Options(seed=seed, embeddings="lexical"), listed=False) as run:
        run.embedder.wait()
        state = run.simulation.state
        for _ in range(24 * days):
            for _ in range(state.clock.ticks(60)):
                events = run.simulation.step()
                month.rules.update(e.rule for e in events if isinstance(e, RuleFired))
                month.rules.update(e.stage for e in events if isinstance(e, MoodTurned))
            for agent in state.agents.values():
                month.hours[agent.name] += 1
                levels = agent.needs.levels(state.tick, state.clock)
                month.moods.append(agent.mood(state.tick))
                levels["mood"] = (month.moods[-1] + 100) // 2
                month.pinned.update((agent.name, n) for n, v in levels.items() if not 2 < v < 98)
        for agent in state.agents.values():
            own = attributes.values(state, attributes.of_character(agent.name))
            if agent.profile.stage in ("adult", "elder") and not agent.profile.is_animal:
                month.wealth.append(own["money"] - own["debt"])
    return month


def figures(name: str, months: list[Month]) -> Iterator[Figure]:
    wealth = [each for month in months for each in month.wealth]
    spread = f"median {median(wealth):,.0f}, from {min(wealth):,} to {max(wealth):,}"
    sound = min(wealth) > -600 and max(wealth) < 2500
    yield Figure(f"`{name}`: money less debt at the end", spread, "-600 to 2,500", "400", sound)
    counts = {rule: sum(bool(month.rules[rule]) for month in months) for rule in _STRUGGLES}
    told = ", ".join(f"{rule} {count}" for rule, count in counts.items())
    grave = counts["job lost"] + counts["rent unpaid"]
    coping = grave * 2 < len(months) and any(counts.values())
    yield Figure(f"`{name}`: runs of {len(months)} with each trouble", told, "some", met=coping)
    cuts = quantiles([mood for month in months for mood in month.moods], n=20)
    moods = f"median {cuts[9]:.0f}, from {cuts[0]:.0f} to {cuts[-1]:.0f}"
    middling = cuts[0] > -60 and cuts[-1] < 60
    yield Figure(f"`{name}`: mood, 5th to 95th percentile", moods, "-60 to 60", met=middling)
    shares = {
        key: sum(m.pinned[key] for m in months) / sum(m.hours[key[0]] for m in months)
        for key in {key for month in months for key in month.pinned}
        if sum(m.hours[key[0]] for m in months) >= 24  # a caller's few hours make no share
    }
    (who, what), share = max(shares.items(), key=lambda each: each[1], default=(("", ""), 0))
    measured = f"{share:.0%} of hours ({who}'s {what})"
    yield Figure(
        f"`{name}`: the level most often at an end", measured, "under 15%", met=share < 0.15
    )
