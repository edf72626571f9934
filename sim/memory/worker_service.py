"""What the embedder's process does with each request."""

from collections.abc import Sequence

from agentlife.sim.memory.encoder import Encoder
from agentlife.sim.memory.stock_cache import StockCache
from agentlife.sim.memory.store import VectorStore
from agentlife.sim.memory.worker_messages import Message

_MOST_UNSENT = 2048


class Service:
    def __init__(self, store: VectorStore, cache: StockCache, encoder: Encoder) -> None:
        self._store, self._cache, self._encoder = store, cache, encoder
        self._unsent: dict[str, bytes] = {}

    def answer(self, request: Message) -> Message | None:
        texts, store = request.texts, self._store
        if request.kind == "stock":
            return Message("done", vectors=self._stock(texts))
        found = store.read(texts) if request.kind == "embed" else {}
        held = found if request.kind == "embed" else store
        expected = (text for text in request.expected if text not in store)
        new = self._encoder.collect([text for text in texts if text not in held], expected)
        if request.kind == "embed":
            store.add(new)
            found, self._unsent = self._unsent | found | new, {}
            return Message("done", tuple(found), b"".join(found.values()))
        self._keep(new)
        if request.kind == "nearest":
            return Message("done", tuple(store.nearest(request.vectors, texts, request.count)))
        if request.kind == "flush":
            store.flush()
        elif request.kind == "compact":
            store.compact()
        return None if request.kind == "expect" else Message("done")

    def _stock(self, texts: Sequence[str]) -> bytes:
        vectors = self._cache.read(texts)
        if vectors is None:
            done = self._encoder.collect(texts)
            self._cache.write(texts, vectors := b"".join(done[text] for text in texts))
            self._keep({text: done[text] for text in done.keys() - set(texts)})
        return vectors

    def _keep(self, vectors: dict[str, bytes]) -> None:
        """They ride on the next reply, which spares a request for each."""
        self._store.add(vectors)
        if len(self._unsent) < _MOST_UNSENT:
            self._unsent |= vectors
