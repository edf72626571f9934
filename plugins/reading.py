"""What news, search and books share: an agent reads a page and keeps what matters to it."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from agentlife.plugins.phrases import say
from agentlife.sim.extend import Page, Visit


def read_and_keep(visit: Visit[Any], purpose: str, page: Page) -> int:
    """Returns how much it mattered, from 1 to 10, or 0 if there was nothing to keep."""
    fields = {"name": visit.agent, "title": page.title, "source": page.source}

    def words(key: str, **more: str) -> str:
        return say(visit.language, f"{purpose}.{key}", **fields, **more)

    visit.log(words("log"))
    visit.show(words("heading"), page.title, page.text, page.address)
    visit.mark(mark_of(page))
    visit.count("read", page.title, source=page.source)
    kept = visit.digest(purpose, words("task"), page.title, page.text)
    if not kept.text:
        visit.remember(words("skimmed"), 2, source=page.address)
        return 0
    memory, fact = words("memory", kept=kept.text), words("fact", kept=kept.text)
    if purpose == "article" and page.title.rstrip("…") in kept.text:
        fact = kept.text
    visit.remember(memory, kept.importance, source=page.address, fact=fact)
    return kept.importance


def mark_of(page: Page) -> str:
    return "page:" + blake2b(page.address.encode(), digest_size=8).hexdigest()


def unread(visit: Visit[Any], pages: Iterable[Page]) -> list[Page]:
    return [page for page in pages if not visit.memories.marked(mark_of(page))]


def on_the_mind(visit: Visit[Any]) -> str:
    """Recent reading, talk and trouble, one a line and newest last. Secrets stay out."""
    telling = [
        memory.text
        for memory in visit.memories.recent(80)
        if not memory.secret
        and memory.type not in ("secret", "plan", "background")
        and (memory.type in ("reading", "talk") or memory.importance >= 4)
    ]
    return "\n".join(text[:240] for text in list(dict.fromkeys(telling))[-6:])
