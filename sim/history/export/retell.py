"""Having a model put a chronicle into its own words."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from agentlife.sim.history.export.chronicle import Chronicle, ChronicleHour, Paragraph
from agentlife.worldmaps.text import clean, normalize

_PROMPT_CHARACTERS = 5000
_MOST_CAST = 40
_HEADING = re.compile(r"^[ \t]*(?:#+|\*\*)[ \t]*(.+?)[ \t:：*#]*$", re.MULTILINE)


def requests_for(chronicle: Chronicle) -> list[tuple[ChronicleHour, list[str]]]:
    """One for each hour, with its places; or several, where an hour is too much for one prompt."""
    return [(hour, places) for hour in chronicle.hours for places in _batches(hour)]


def retell(
    chronicle: Chronicle, complete: Callable[[str, str], str], concurrency: int = 1
) -> Iterator[int]:
    """Reword the scenes in place, and yield how many each request reworded.

    `complete(prompt, system)` asks the model. A scene that its reply leaves out stays as it was.
    """
    people = list(chronicle.cast.items())[:_MOST_CAST]
    cast = chronicle.words.join(f"{name} ({job})" if job else name for name, job in people)
    system = chronicle.words.say("retell.system", world=chronicle.title, cast=cast)

    def ask(request: tuple[ChronicleHour, list[str]]) -> int:
        hour, places = request
        records = (_record(hour, place) for place in places)
        reply = complete("\n\n".join((f"{hour.day} {hour.time:%H:%M}", *records)), system)
        retold = _passages(reply, places)
        hour.scenes.update(retold)
        return len(retold)

    pool = ThreadPoolExecutor(concurrency)
    try:
        yield from pool.map(ask, requests_for(chronicle))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _record(hour: ChronicleHour, place: str) -> str:
    return "\n".join((f"## {place}", *(passage.text for passage in hour.scenes[place])))


def _batches(hour: ChronicleHour) -> Iterator[list[str]]:
    places, size = list[str](), 0
    for place in hour.scenes:
        length = len(_record(hour, place))
        if places and size + length > _PROMPT_CHARACTERS:
            yield places
            places, size = [], 0
        places.append(place)
        size += length
    yield places


def _passages(reply: str, places: list[str]) -> dict[str, list[Paragraph]]:
    """Only what stands under a place's heading counts, which leaves out preambles and errors."""
    by_name = {normalize(place): place for place in places}
    _, *parts = _HEADING.split(reply.replace("```", ""))
    found = {}
    for heading, text in zip(parts[::2], parts[1::2], strict=True):
        paragraphs = [Paragraph(line) for part in text.split("\n\n") if (line := clean(part))]
        if paragraphs and (place := by_name.get(normalize(heading))):
            found[place] = paragraphs
    return found
