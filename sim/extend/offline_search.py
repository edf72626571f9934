"""Search with no web: over the books, and the feed items that are already here."""

from collections.abc import Sequence
from math import log

from agentlife.sim.extend.plugin import Page
from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.text.words import is_unspaced, terms

_COMPARED = 60
_ALIKE = 0.3


def search_pages(query: str, pages: Sequence[Page], embeddings: Embeddings) -> list[Page]:
    if not pages:
        return []
    texts = [f"{page.title} {page.text}".lower() for page in pages]
    scores = [0.0] * len(pages)
    for term in sorted(terms(query)):
        holders = [i for i, text in enumerate(texts) if _holds(text, term)]
        for index in holders:
            in_title = _holds(pages[index].title.lower(), term)
            scores[index] += log(1 + len(pages) / len(holders)) * (2 if in_title else 1)
    nearest = sorted(range(len(pages)), key=lambda index: -scores[index])[:_COMPARED]
    vectors = embeddings.vectors([query, *(texts[index][:300] for index in nearest)])
    likeness = dict(
        zip(nearest, (round(float(v @ vectors[0]), 2) for v in vectors[1:]), strict=True)
    )
    found = [index for index in nearest if scores[index] or likeness[index] >= _ALIKE]
    return [pages[i] for i in sorted(found, key=lambda i: -scores[i] - 10 * likeness[i])]


def _holds(text: str, term: str) -> bool:
    if is_unspaced(term):
        return term in text
    # Stemming whole books is slow, and a stem is in its word but for the last letter: stori, story.
    return term[:-1] in text and term in terms(text)
