"""The model's worker and its LanceDB store."""

import shutil
import subprocess
import sys
from contextlib import closing

import numpy as np
import psutil
import pytest

from agentlife.sim.memory.embedding_model import EmbedderUnavailable
from agentlife.sim.memory.embeddings import (
    VECTORS_FOLDER,
    default_model,
    open_embeddings,
)
from tests.support.hosts import wait_until

TEXTS = ["The oven is out of order.", "She sings in a choir.", "It's O'Neil's \"day\"", "炉子坏了"]


def filled_store(folder):
    from agentlife.sim.memory.store import VectorStore

    store = VectorStore(folder, "some/model", 384)
    vectors = open_embeddings("lexical").vectors(TEXTS).astype(np.float16)
    for text, vector in zip(TEXTS, vectors, strict=True):
        if not store.read(TEXTS).get(text):
            store.add({text: vector.tobytes()})
            store.flush()
    return store, [vector.tobytes() for vector in vectors]


def stored(folder):
    import lancedb

    return sorted(lancedb.connect(folder).open_table("some-model").to_arrow()["text"].to_pylist())


def damage(folder, how):
    if how == "missing":
        shutil.rmtree(folder)
    for file in folder.rglob("*.manifest" if how == "manifest" else "data/*.lance"):
        data = file.read_bytes()
        file.write_bytes(data[:64] + b"\x55" * 500 + data[564:] if how == "vectors" else data[:9])


@pytest.mark.parametrize("how", ["missing", "manifest", "cut short", "vectors"])
def test_a_missing_or_damaged_store_is_rebuilt(tmp_path, how):
    folder = tmp_path / VECTORS_FOLDER
    filled_store(folder)[0].close()
    damage(folder, how)
    store, vectors = filled_store(folder)
    assert store.read(TEXTS) == dict(zip(TEXTS, vectors, strict=True))
    assert stored(folder) == sorted(TEXTS)


def test_a_store_that_vanishes_while_open_is_written_again(tmp_path):
    store, vectors = filled_store(folder := tmp_path / VECTORS_FOLDER)
    shutil.rmtree(folder)
    assert store.read(TEXTS) == {}
    store.add(dict(zip(TEXTS, vectors, strict=True)))
    store.flush()
    assert stored(folder) == sorted(TEXTS)


def test_the_store_searches_only_among_the_texts_given(tmp_path):
    store, vectors = filled_store(tmp_path / VECTORS_FOLDER)
    assert [store.nearest(vector, TEXTS, 1)[0] for vector in vectors] == TEXTS
    assert set(store.nearest(vectors[0], TEXTS[2:], 9)) == set(TEXTS[2:])


def test_compacting_merges_files_and_keeps_every_vector(tmp_path):
    store, vectors = filled_store(folder := tmp_path / VECTORS_FOLDER)
    store.compact()
    assert store.read(TEXTS[2:3]) == {TEXTS[2]: vectors[2]}
    assert len(list(folder.rglob("data/*.lance"))) == 1
    assert stored(folder) == sorted(TEXTS)


def test_a_model_that_cannot_be_had_names_the_cause(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with closing(open_embeddings(None, "zh", tmp_path)) as embedder:
        with pytest.raises(EmbedderUnavailable, match=r"multilingual.*not downloaded yet"):
            embedder.wait()
        assert embedder.ready()
        assert "not downloaded yet" in embedder.status()


@pytest.mark.real
def test_a_real_model_ranks_by_meaning_survives_a_crash_and_keeps_its_vectors(tmp_path):
    import lancedb

    before = set(psutil.Process().children())
    with closing(open_embeddings(default_model("en"), "en", tmp_path)) as embedder:
        assert "all-MiniLM" in embedder.status()
        vectors = embedder.vectors(TEXTS)
        assert (vectors @ embedder.vectors(["broken stove"])[0]).argmax() == 0
        assert embedder.nearest("broken stove", TEXTS, 1) == (TEXTS[0],)
        (worker,) = set(psutil.Process().children()) - before
        worker.kill()
        assert (vectors @ embedder.vectors(["music"])[0]).argmax() == 1
    database = lancedb.connect(tmp_path / VECTORS_FOLDER)
    table = database.open_table("sentence-transformers-all-MiniLM-L6-v2").to_arrow()
    rows = dict(zip(table["text"].to_pylist(), table["vector"].to_pylist(), strict=True))
    assert rows.keys() == {*TEXTS, "broken stove", "music"}
    assert (np.array([rows[text] for text in TEXTS], np.float32) == vectors).all()


@pytest.mark.real
def test_a_chinese_text_gets_the_same_vector_alone_as_in_a_batch():
    texts = [
        f"{who}在{where}{does}"
        for who in ("阿梅", "老掌柜")
        for where in ("厨房", "后院的井边", "客栈")
        for does in ("做饭。", "练了一上午的剑。", "修炉子。", "睡着了。")
    ]
    with closing(open_embeddings(None, "zh")) as one, closing(open_embeddings(None, "zh")) as other:
        together = one.vectors(texts)
        assert (together == [other.vectors([text])[0] for text in texts]).all()
        assert "睡着" in texts[(together @ one.vectors(["打盹休息"])[0]).argmax()]


@pytest.mark.real
def test_the_worker_dies_with_its_parent():
    script = (
        "from agentlife.sim.memory.embeddings import open_embeddings\n"
        "embedder = open_embeddings(None)\nprint(flush=True)\ninput()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", "-c", script], **pipes) as parent:
        parent.stdout.readline()
        (worker,) = psutil.Process(parent.pid).children()
        parent.kill()

    def gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(gone)


class Counting:
    """A model whose texts are as long as they have letters."""

    def __init__(self):
        self.batches = []

    def embed(self, texts):
        self.batches.append(texts)
        return np.array([[1 / int(text)] for text in texts], np.float32)


def test_expected_texts_are_embedded_ahead_once_and_in_batches():
    from agentlife.sim.memory.encoder import Encoder

    encoder, expected = Encoder(model := Counting()), [f"{n:050}" for n in range(1, 21)]
    found = encoder.collect([], expected)
    wait_until(lambda: sum(map(len, model.batches)) == len(expected))
    found |= encoder.collect([text for text in [*expected, "100"] if text not in found])
    assert sorted(model.batches) == [expected[:12], expected[12:], ["100"]]
    assert found == {text: np.float16(1 / int(text)).tobytes() for text in [*expected, "100"]}
    with pytest.raises(ZeroDivisionError):
        encoder.collect(["0"])


@pytest.mark.real
def test_search_by_meaning_in_the_store_is_the_same_as_in_memory(tmp_path, monkeypatch):
    from agentlife.sim.memory.stream import Streams
    from benchmarks.recall import synthetic_life

    with closing(open_embeddings(None, "en", tmp_path)) as embedder:
        streams = Streams(embedder)
        for event in synthetic_life(120, 0):
            streams.absorb(event)
        served = streams.view("Ada").search_meaning("a broken oven", 10)
        assert embedder.nearest("a broken oven", [memory.text for memory, _ in served], 1)
        monkeypatch.setattr(embedder, "nearest", lambda *_: None)
        assert streams.view("Ada").search_meaning("a broken oven", 10) == served
