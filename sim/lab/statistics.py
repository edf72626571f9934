"""The statistics of a run, at any tick, from its journal alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from statistics import fmean

from agentlife.sim.engine.commands.parser import one_of
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import check_tick, creation
from agentlife.sim.history.social_network import growth
from agentlife.sim.history.tracing import stories, trace_memory
from agentlife.sim.lab.aggregates import (
    ABSENT,
    ActivitySpan,
    Aggregates,
    CountedAction,
    CountedAnswer,
    CountedCall,
)
from agentlife.sim.lab.attribute_levels import AttributeLevels
from agentlife.sim.lab.mood_levels import MoodLevels
from agentlife.sim.minds.registry import mind_info
from agentlife.sim.protocol.stats import (
    Hour,
    Life,
    OccasionSpread,
    Point,
    Spread,
    Statistics,
    Usage,
)
from agentlife.sim.runs.registry import name_of
from agentlife.sim.world.attributes import character_in, labels, of_character
from agentlife.sim.world.clock import Clock
from agentlife.worldmaps.text import clean

BUILTIN = "built-in mind"
WORDY = ("read", "search", "post")
COUNTED = ("conversations", "failures", "reflections", *WORDY, "puzzle")
DIFFICULTIES = ("easy", "medium", "hard")

_MOST_WORDS, _MOST_STORIES, _MOST_FEELINGS = 50, 4, 8
_HOUR = timedelta(hours=1)


def statistics(journal: Journal, tick: int | None = None, only: Sequence[str] = ()) -> Statistics:
    """Up to `tick`, for everyone or `only` some. Raises InputError for an unknown tick or name."""
    latest = journal.tick
    tick = latest if tick is None else tick
    check_tick(journal, tick)
    if not journal.seq:
        creation(journal)  # raises, with the reason
    with (
        Aggregates.of(journal) as tally,
        AttributeLevels.of(journal) as values,
        MoodLevels.of(journal) as moods,
    ):
        clock = tally.clock
        everyone = [name for name, turns in tally.turns.items() if turns[0].tick <= tick]
        chosen = tuple(one_of(clean(name, 200), everyone, "character") for name in only)
        names = chosen or everyone
        deeds = {name: [d for d in tally.deeds[name] if d.tick <= tick] for name in names}
        all_deeds = [deed for each in deeds.values() for deed in each]
        replies = [r for r in tally.replies if r.tick <= tick and (not only or r.agent in chosen)]
        calls = [
            c for c in tally.calls(journal) if c.tick <= tick and (not only or c.agent in chosen)
        ]
        return Statistics(
            run=Path(name_of(journal.folder)).name,
            world=tally.world,
            seed=tally.seed,
            mind=_minds(journal, replies, calls),
            tick=tick,
            start=clock.start,
            time=clock.time(tick),
            people=len(everyone),
            only=chosen,
            agents=tuple(
                _life(n, tally.turns[n], deeds[n], values, moods, clock, tick) for n in names
            ),
            words={kind: _commonest(all_deeds, kind) for kind in WORDY},
            puzzles=_puzzles(all_deeds),
            occasions=tuple(_occasions(tally, tick)),
            stories=tuple(_stories(journal, clock, tick)),
            density=tuple(
                Point(clock.time(size.tick), round(size.density, 4))
                for size in growth(journal, tick)
            ),
            model=_usage(replies, calls),
            attributes=_attribute_curves(values, names, clock, tick),
            labels=labels(values.definitions(tick)),
        )


def ranked(counts: Mapping[str, int], most: int | None = None) -> dict[str, int]:
    """The largest first, and equals by name."""
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:most])


def _life(
    name: str,
    turns: list[ActivitySpan],
    deeds: list[CountedAction],
    values: AttributeLevels,
    moods: MoodLevels,
    clock: Clock,
    tick: int,
) -> Life:
    holder = of_character(name)
    hours: dict[datetime, Counter[str]] = defaultdict(Counter)
    levels: dict[datetime, tuple[ActivitySpan, int]] = {}
    total: Counter[str] = Counter()
    for turn, end in zip(turns, [*(turn.tick for turn in turns[1:]), tick], strict=True):
        start, end = turn.tick, min(end, tick)
        while start < end and turn.action != ABSENT:
            hour = clock.time(start).replace(minute=0, second=0)
            stop = min(end, clock.tick_at(hour + _HOUR))
            hours[hour][turn.action] += stop - start
            total[turn.action] += stop - start
            levels[hour] = turn, stop
            start = stop

    def in_minutes(ticks: Mapping[str, int]) -> dict[str, float]:
        return {action: round(n * clock.tick_seconds / 60, 2) for action, n in ticks.items()}

    felt = list(moods.parts(name, (stop for _, stop in levels.values())))
    lived = tuple(
        Hour(
            hour,
            in_minutes(hours[hour]),
            turn.needs.levels(stop, clock),
            values.values(holder, stop, clock),
            max(-100, min(100, sum(amount for _, amount in parts))),
        )
        for (hour, (turn, stop)), parts in zip(levels.items(), felt, strict=True)
    )
    samples = [hour.needs for hour in lived] or [turns[0].needs.levels(turns[0].tick, clock)]
    needs = {need: round(mean, 2) for need, mean in _means(samples).items()}
    counts = dict.fromkeys(COUNTED, 0) | Counter(deed.kind for deed in deeds)
    return Life(
        name,
        in_minutes(ranked(total)),
        needs,
        counts,
        lived,
        values.values(holder, tick, clock),
        round(fmean([hour.mood for hour in lived] or [0]), 2),
        _weightiest(felt),
    )


def _weightiest(samples: Sequence[Iterable[tuple[str, int]]]) -> dict[str, float]:
    totals = Counter[str]()
    for text, amount in (part for sample in samples for part in sample):
        totals[text] += amount
    chief = ranked({text: abs(total) for text, total in totals.items() if total}, _MOST_FEELINGS)
    return {text: round(totals[text] / len(samples), 2) for text in chief}


def _means(samples: Iterable[Mapping[str, int]]) -> dict[str, float]:
    """Of each name, over the samples that have it."""
    found: dict[str, list[int]] = defaultdict(list)
    for sample in samples:
        for name, value in sample.items():
            found[name].append(value)
    return {name: fmean(each) for name, each in found.items()}


def _attribute_curves(
    values: AttributeLevels, people: Sequence[str], clock: Clock, tick: int
) -> dict[str, tuple[Point, ...]]:
    holders = [h for h in values.by_holder if not character_in(h)] + [*map(of_character, people)]
    curves: dict[str, list[Point]] = defaultdict(list)
    for at in (*range(0, tick, clock.ticks(60)), tick) if values.by_holder else ():
        for name, mean in _means(values.values(h, at, clock) for h in holders).items():
            curves[name].append(Point(clock.time(at), round(mean, 2)))
    return {name: tuple(curve) for name, curve in curves.items()}


def _commonest(deeds: Iterable[CountedAction], kind: str) -> dict[str, int]:
    return ranked(
        Counter(w for deed in deeds if deed.kind == kind for w in deed.words), _MOST_WORDS
    )


def _puzzles(deeds: Iterable[CountedAction]) -> dict[str, dict[str, int]]:
    table: dict[str, dict[str, int]] = {difficulty: {} for difficulty in DIFFICULTIES}
    for (difficulty, verdict), count in Counter(d.grade for d in deeds if d.grade).items():
        table.setdefault(difficulty, {})[verdict] = count
    return table


def _curve(learned: Mapping[str, int], clock: Clock) -> tuple[Point, ...]:
    reached = {tick: count for count, tick in enumerate(learned.values(), 1)}
    return tuple(Point(clock.time(max(tick, 0)), count) for tick, count in reached.items())


def _occasions(tally: Aggregates, tick: int) -> Iterator[OccasionSpread]:
    for name, changes in tally.occasions.items():
        so_far = [occasion for when, occasion in changes if when <= tick]
        if last := next(filter(None, reversed(so_far)), None):
            learned = {who: when for who, when in tally.learned[name].items() if when <= tick}
            yield OccasionSpread(
                name=name,
                knew=tuple(learned),
                curve=_curve(learned, tally.clock),
                host=last.host,
                start=tally.clock.time(last.start),
                phase=last.phase if so_far[-1] else "cancelled",
                knew_before=tuple(
                    who for who, when in learned.items() if when < last.start or who == last.host
                ),
                attended=last.attended,
            )


def _stories(journal: Journal, clock: Clock, tick: int) -> Iterator[Spread]:
    for story in stories(journal, _MOST_STORIES, tick)[0]:
        learned: dict[str, int] = {}
        for hearing in trace_memory(journal, story.memory, tick):
            learned.setdefault(hearing.name, hearing.tick)
        yield Spread(f"{story.name}: {story.text}", tuple(learned), _curve(learned, clock))


def _usage(replies: list[CountedAnswer], calls: list[CountedCall]) -> tuple[Usage, ...]:
    answers = Counter(reply.kind for reply in replies)
    fallbacks = Counter(reply.kind for reply in replies if reply.mind == "fallback")
    paid: dict[str, list[CountedCall]] = defaultdict(list)
    for call in calls:
        if not call.reused:
            paid[call.kind].append(call)
    return tuple(
        Usage(
            kind,
            answers[kind],
            len(paid[kind]),
            sum(call.tokens for call in paid[kind]),
            sum(call.microdollars or 0 for call in paid[kind]) / 1e6,
            sum(call.microdollars is None for call in paid[kind]),
            fallbacks[kind],
        )
        for kind in {**ranked(answers), **dict.fromkeys(sorted(paid))}
    )


def _minds(journal: Journal, replies: list[CountedAnswer], calls: list[CountedCall]) -> str:
    """Who really answered, which need not be who is set to answer now."""
    minds = Counter(reply.mind for reply in replies)
    configured = journal.get("setup", {}).get("model", {}).get("name", "")
    if not minds:
        return configured or BUILTIN
    models = sorted({call.model for call in calls if call.kind not in ("interview", "text")})
    model = ", ".join(models) or configured or "a language model"
    names = {
        "llm": model,
        "picked": f"{BUILTIN} with picks by {model}",
        "builtin": BUILTIN,
        "fallback": f"{BUILTIN} as a fallback",
    }
    names |= {mind: mind_info(mind).label for mind in minds.keys() - names.keys()}
    if len(minds) == 1:
        return names[replies[0].mind]
    counts = {mind: f"{count:,} answer{'s' * (count != 1)}" for mind, count in minds.most_common()}
    return ", ".join(f"{names[mind]} ({count})" for mind, count in counts.items())
