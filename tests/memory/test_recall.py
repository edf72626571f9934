"""Recall against a plain reference, and the promises of a view."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentlife.sim.memory.embeddings import open_embeddings
from agentlife.sim.memory.stream import Streams
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Memory, Recalled
from agentlife.worldmaps.model import Character, World, WorldSettings
from benchmarks.recall import plain_recall, synthetic_life

LEXICAL = open_embeddings("lexical")


def streams_of(events):
    streams = Streams(LEXICAL)
    for event in events:
        streams.absorb(event)
    return streams


def remembered(texts, agent="Ada", type="note", after=0):
    return [
        e.Remembered(Memory(f"{agent}#{n}", type, text, 5, n), tick=n, agent=agent)
        for n, text in enumerate(texts, after + 1)
    ]


def created(**rules):
    return e.WorldCreated(World("w", datetime(2026, 3, 2), settings=WorldSettings(**rules)), 0)


def texts(found):
    return [memory.text for memory, _ in found]


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 300), st.tuples(*[st.integers(1, 300)] * 3))
def test_recall_gives_the_same_top_30_as_a_plain_reference(seed, count, weights):
    rules = WorldSettings(
        recency_weight=weights[0], importance_weight=weights[1], relevance_weight=weights[2]
    )
    life = synthetic_life(count, seed, rules)
    view = streams_of([*remembered(map(str, range(400)), "Other"), *life]).view("Ada")
    expected = plain_recall(life, LEXICAL, "the broken stove in the kitchen", 30)
    assert [m.id for m, _ in view.recall("the broken stove in the kitchen", 30)] == expected


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.floats(0, 1))
def test_a_view_of_the_past_is_the_view_that_was_taken_then(seed, share):
    life = synthetic_life(150, seed)
    tick = int(life[-1].tick * share)
    then = streams_of(event for event in life if event.tick <= tick).view("Ada")
    later = streams_of(life).view("Ada", tick)
    assert later.recent(1000) == then.recent(1000)
    assert later.recall("bread", 30) == then.recall("bread", 30)


def test_a_view_stays_as_it_was_taken():
    streams = streams_of(remembered(["a quiet morning", "a loud quarrel"]))
    view = streams.view("Ada")
    for event in [
        *remembered(["a later quarrel"], after=2),
        e.MemoriesRated({"Ada#1": 10}, tick=4, agent="Ada"),
        e.MemoryErased("Ada#2", tick=4, agent="Ada"),
        e.ToolUsed("read_news", marks=("headline",), tick=4, agent="Ada"),
    ]:
        streams.absorb(event)
    now = streams.view("Ada")
    assert texts(view.recall("quarrel", 9)) == ["a loud quarrel", "a quiet morning"]
    assert (view.get("Ada#1").importance, view.get("Ada#3")) == (5, None)
    assert (now.get("Ada#1").importance, now.get("Ada#2"), len(now)) == (10, None, 2)
    assert [m.id for m in now.of_type("note", "plan")] == ["Ada#1", "Ada#3"]
    assert (view.marked("headline"), now.marked("headline")) == (False, True)
    assert not streams.view("Ada", 3).marked("headline")


def test_being_recalled_refreshes_a_memory_and_looking_does_not():
    streams = streams_of([created(relevance_weight=0), *remembered(["old", "new"])])
    assert texts(streams.view("Ada").recall("old", 1)) == ["new"]
    streams.absorb(e.Answered("q", recalled=(Recalled("Ada#1", 0, 0, 0),), tick=9, agent="Ada"))
    assert texts(streams.view("Ada").recall("new", 2)) == ["old", "new"]
    assert streams.view("Ada").last_recalled("Ada#1") == 9


def test_recency_falls_by_half_a_percent_an_hour():
    hours = [0, 100, 200]
    events = [
        e.Remembered(Memory(f"Ada#{n}", "note", "same", 5, h * 60), tick=h * 60, agent="Ada")
        for n, h in enumerate(hours, 1)
    ]
    found = streams_of([created(tick_seconds=60), *events]).view("Ada").recall("same", 3)
    middle = (0.995**100 - 0.995**200) / (1 - 0.995**200)
    assert [scores.recency for _, scores in found] == [1000, round(middle * 1000), 0]


def test_without_long_term_memory_only_the_last_few_are_held():
    off = e.PersonaChanged(Character("Ada", long_term_memory=False), tick=40, agent="Ada")
    streams = streams_of([*remembered(["the treasure", *["the weather"] * 30]), off])
    view = streams.view("Ada")
    assert set(texts(view.recall("treasure", 99))) == {"the weather"}
    assert (len(view), len(view.of_type("note")), view.get("Ada#1")) == (10, 10, None)
    assert len(streams.view("Ada", 39)) == 31


def test_nobody_has_no_memories():
    view = streams_of([]).view("Nobody")
    assert (len(view), view.recall("x", 5), view.recent(3), view.get("x")) == (0, [], [], None)


def test_recall_on_other_threads_while_the_stream_grows():
    life, streams, jobs = synthetic_life(600, 1), Streams(LEXICAL), []
    with ThreadPoolExecutor(4) as pool:
        for number, event in enumerate(life):
            streams.absorb(event)
            if number % 100 == 99:
                jobs.append((number, pool.submit(streams.view("Ada").recall, "garden", 5)))
    for number, job in jobs:
        assert job.result() == streams_of(life[: number + 1]).view("Ada").recall("garden", 5)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Who has been baking?", "Dev baked two loaves."),
        ("what broke", "The stove is broken."),
        ("a painter", "Ines was painting all night."),
        ("CAFE", "We met at the café."),
        ("炉子怎么了？", "厨房的炉子坏了。"),
        ("谁要办灯会", "阿梅说明天晚上有灯会。"),
    ],
)
def test_lexical_search_by_meaning(query, expected):
    stream = ["Dev baked two loaves.", "The stove is broken.", "Ines was painting all night."]
    stream += [
        "We met at the café.",
        "厨房的炉子坏了。",
        "阿梅说明天晚上有灯会。",
        "他在院子里练剑。",
    ]
    (best, score), (_, next_score) = (
        streams_of(remembered(stream)).view("Ada").search_meaning(query, 2)
    )
    assert best.text == expected
    assert score > next_score


def test_search_by_word_needs_every_word():
    stream = ["The stove broke.", "A party by the stove", "厨房的炉子坏了", "炉火很旺", "Dev's art"]
    view = streams_of(remembered(stream)).view("Ada")

    def found(query):
        return [memory.text for memory in view.search_words(query, 9)]

    assert found("STOVES") == ["A party by the stove", "The stove broke."]
    assert found("stove breaks") == ["The stove broke."]
    assert found("art dev") == ["Dev's art"]
    assert found("炉子") == ["厨房的炉子坏了"]
    assert found("%'") == []


def test_dot_products_are_exact_in_any_order():
    vectors = LEXICAL.vectors([f"word{n} and thing{n % 7} in room{n % 3}" for n in range(99)])
    exact = vectors.astype(np.float64) @ vectors[0].astype(np.float64)
    assert (vectors @ vectors[0] == exact).all()
    assert np.allclose((vectors**2).sum(axis=1), 1, atol=0.01)


def test_recall_until_a_tick_is_recall_as_if_nothing_had_followed():
    said = ["The kettle leaks.", "Rain again.", "I mended the kettle.", "A new kettle came."]
    whole, early = (streams_of(remembered(each)).view("Ada") for each in (said, said[:2]))
    assert whole.recall("kettle", 3, until=2) == early.recall("kettle", 3)
    assert whole.recall("kettle", 3, until=0) == []
