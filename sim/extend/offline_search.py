"""Search with no web: over the books, and the feed items that are already here."""

from collections.abc import Sequence
from math import log

from agentlife.sim.extend.plugin import Page
from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.text.words import STOP_WORDS, is_unspaced, stem, tokens

_COMPARED = 60
_ALIKE = 0.3


def search_pages(query: str, pages: Sequence[Page], embeddings: Embeddings) -> list[Page]:
    if not pages:
        return []
    texts = [f"{page.title} {page.text}".lower() for page in pages]
    scores = [0.0] * len(pages)
    for term in _terms(query):
        holders = [i for i, text in enumerate(texts) if term in text and _holds(text, term)]
        for index in holders:
            in_title = term in pages[index].title.lower()
            scores[index] += log(1 + len(pages) / len(holders)) * (2 if in_title else 1)
    nearest = sorted(range(len(pages)), key=lambda index: -scores[index])[:_COMPARED]
    vectors = embeddings.vectors([query, *(texts[index][:300] for index in nearest)])
    likeness = dict(
        zip(nearest, (round(float(v @ vectors[0]), 2) for v in vectors[1:]), strict=True)
    )
    found = [index for index in nearest if scores[index] or likeness[index] >= _ALIKE]
    return [pages[i] for i in sorted(found, key=lambda i: -scores[i] - 10 * likeness[i])]


def _terms(query: str) -> list[str]:
    terms = []
    for token in tokens(query):
        if is_unspaced(token):
            terms += [token[start : start + 2] for start in range(max(1, len(token) - 1))]
        elif token not in STOP_WORDS:
            terms.append(stem(token))
    return list(dict.fromkeys(terms))


def _holds(text: str, term: str) -> bool:
    return is_unspaced(term) or term in map(stem, tokens(text))
