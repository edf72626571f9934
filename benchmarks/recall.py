"""Recall over a very long stream, against a plain reference and a bare matrix product."""

import statistics
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from random import Random

import numpy as np

from agentlife.sim.memory.embeddings import open_embeddings
from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.memory.stream import Streams
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Memory, Recalled
from agentlife.worldmaps.model import World, WorldSettings
from benchmarks.figure import Figure

_TOP = 30
_PEOPLE = ("Dev", "Ines", "Otto", "the baker", "a stranger")
_DEEDS = ("mends", "breaks", "paints", "asks about", "hides", "cooks on", "sells")
_THINGS = ("stove", "radio", "bread", "letter", "garden gate", "piano", "lantern")
_PLACES = ("kitchen", "garden", "market", "library")


def synthetic_life(count: int, seed: int, rules: WorldSettings | None = None) -> list[e.Event]:
    """`count` memories, nearly all distinct, some of which are later recalled, rated or erased."""
    dice, tick = Random(seed), 0
    world = World("benchmark", datetime(2026, 3, 2), settings=rules or WorldSettings())
    events: list[e.Event] = [e.WorldCreated(world, seed)]
    for number in range(1, count + 1):
        tick += dice.randrange(60)
        who, does, what, where = map(dice.choice, (_PEOPLE, _DEEDS, _THINGS, _PLACES))
        text = f"{who} {does} the {what} in the {where}, time {dice.randrange(count)}"
        memory = Memory(f"Ada#{number}", "observation", text, dice.randint(1, 10), tick)
        events.append(e.Remembered(memory, tick=tick, agent="Ada"))
        earlier, luck = f"Ada#{dice.randint(1, number)}", dice.random()
        if luck < 0.3:
            recalled = (Recalled(earlier, 0, 0, 0),)
            events.append(e.Answered("question", recalled=recalled, tick=tick, agent="Ada"))
        elif luck < 0.4:
            events.append(e.MemoriesRated({earlier: dice.randint(1, 10)}, tick=tick, agent="Ada"))
        elif luck < 0.41 and number > 5:
            events.append(e.MemoryErased(earlier, tick=tick, agent="Ada"))
    return events


def plain_recall(
    events: list[e.Event], embeddings: Embeddings, query: str, count: int
) -> list[str]:
    """The paper's formula, one memory at a time. The newer of two equals comes first."""
    rules, texts, importance, touched = WorldSettings(), {}, {}, {}
    for event in events:
        if isinstance(event, e.WorldCreated):
            rules = event.world.settings
        elif isinstance(event, e.Remembered):
            m = event.memory
            texts[m.id], importance[m.id], touched[m.id] = m.text, m.importance, m.tick
        elif isinstance(event, e.Answered):
            touched |= {recalled.id: event.tick for recalled in event.recalled}
        elif isinstance(event, e.MemoriesRated):
            importance |= event.ratings
        elif isinstance(event, e.MemoryErased):
            texts.pop(event.memory, None)
    wanted = embeddings.vectors([query])[0].astype(float)
    hours = [(events[-1].tick - touched[key]) * rules.tick_seconds / 3600 for key in texts]
    parts = zip(
        _stretched([0.995**age for age in hours]),
        _stretched([importance[key] for key in texts]),
        _stretched([float(embeddings.vectors([text])[0] @ wanted) for text in texts.values()]),
        strict=True,
    )
    scores = [
        rules.recency_weight * a + rules.importance_weight * b + rules.relevance_weight * c
        for a, b, c in parts
    ]
    ranked = sorted(zip(scores, range(len(texts)), texts, strict=True), reverse=True)
    return [key for _, _, key in ranked[:count]]


def measure(quick: bool) -> Iterator[Figure]:
    count, embeddings = 20_000 if quick else 100_000, open_embeddings("lexical")
    life, streams = synthetic_life(count, 0), Streams(embeddings)
    for event in life:
        streams.absorb(event)
    query = "who broke the stove in the kitchen?"
    found = [memory.id for memory, _ in streams.view("Ada").recall(query, _TOP)]
    expected = plain_recall(life, embeddings, query, _TOP)
    agreeing = sum(a == b for a, b in zip(found, expected, strict=True))
    yield Figure(
        f"Recall's top {_TOP} of {count:,} memories, against a plain reference",
        f"{agreeing} in the same place",
        f"{_TOP}",
        met=found == expected,
    )
    matrix = embeddings.vectors([m.memory.text for m in life if isinstance(m, e.Remembered)])
    vector = embeddings.vectors([query])[0]

    def bare() -> object:
        scores = matrix @ vector
        top = np.argpartition(scores, -_TOP)[-_TOP:]
        return top[np.argsort(-scores[top])]

    # A new view each time, as each question takes one: nothing is carried over between recalls.
    rounds = [
        (_seconds(lambda: streams.view("Ada").recall(query, _TOP)), _seconds(bare))
        for _ in range(60)
    ]
    ours, theirs = (statistics.median(column) for column in zip(*rounds, strict=True))
    yield Figure(
        f"One recall among {count:,} memories, median",
        f"{ours * 1000:.1f} ms ({ours / theirs:.2f}×)",
        "at most 2× at 100,000",
        f"{theirs * 1000:.1f} ms for a bare NumPy product with top-k",
        None if quick else ours <= 2 * theirs,
    )


def _stretched(values: list[float]) -> list[float]:
    low, high = min(values), max(values)
    return [(value - low) / (high - low) if high > low else 0.5 for value in values]


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
