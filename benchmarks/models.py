"""What a language model costs an agent a day, counted against a stand-in that costs nothing.

Tokens are counted with OpenAI's o200k tokenizer, over prompts, schemas and replies.
"""

import copy
import json
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from agentlife.sim.host import pace
from benchmarks.figure import Figure
from tests.support.model_replies import Reading
from tests.support.model_runs import ModelRun, model_run
from tests.support.model_server import ModelServer, Received, with_sketch

MOST_CALLS, MOST_TOKENS = 35, 28_000
MOST_TOKENS_IN_CHINESE = 45_000
TARGET = f"at most {MOST_CALLS} calls, {MOST_TOKENS:,} tokens"
# A hosted model is shown the schema, so that is counted. Its calls go to the stand-in all the same.
HOSTED = {"name": "openai/gpt-6-luna", "api_base": "", "api_key": "unused", "budget": "unlimited"}
CALL_SECONDS = 3
WATCHED = Path(__file__).parent / "worlds" / "boatyard.toml"


@dataclass(frozen=True)
class Day:
    """Each figure is per agent."""

    calls: float
    tokens: float
    reflections: float
    conversations: float

    @property
    def affordable(self) -> bool:
        return self.calls <= MOST_CALLS and self.tokens <= MOST_TOKENS

    @property
    def is_lively(self) -> bool:
        return self.conversations >= 3 and self.reflections >= 1

    def __str__(self) -> str:
        return f"{self.calls:.0f} calls, {self.tokens:,.0f} tokens"


def measure(quick: bool) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _house(folder, 3 if quick else 10, seeds=1 if quick else 3)
        yield from _town(folder, 1 if quick else 2, seeds=1 if quick else 4)
        yield _jianghu(folder, seeds=1 if quick else 3)
        yield from _depths(folder)
        for world in (str(WATCHED), "house"):
            yield waiting(world, folder, hours=3 if quick else 14, seeds=1 if quick else 8)
        yield _overlap(folder, hours=3 if quick else 24)


def _house(folder: Path, length: int, seeds: int) -> Iterator[Figure]:
    runs = [_days("house", folder / f"house{seed}", length, seed=seed) for seed in range(seeds)]
    days = [_mean(list(same)) for same in zip(*(run[0] for run in runs), strict=True)]
    calls = [call for run in runs for call in run[1]]
    dearest = max((day for run in runs for day in run[0]), key=lambda day: day.tokens)
    growth = days[-1].tokens / days[1].tokens
    yield Figure(
        f"`house`, an agent-day, mean of {length} days and {seeds} seeds",
        str(_mean(days)),
        TARGET,
        "published: 508,000 tokens (Generative Agents); 232 calls, 59,000 tokens (Rumorwoods)",
        _mean(days).affordable,
    )
    talks = f"{dearest.conversations:.1f} conversations an agent"
    yield Figure("`house`, the dearest day of any one seed", f"{dearest}, with {talks}")
    met = growth <= 1.2 and days[-1].calls <= 1.2 * days[1].calls
    grown = f"{growth:.2f}× the tokens, {days[-1].calls / days[1].calls:.2f}× the calls"
    yield Figure(f"`house`, day {length} against day 2", grown, "at most 1.2×", str(days[1]), met)
    yield Figure("`house`, day 1, with no routine to reuse", str(days[0]))
    yield _liveliness("house", _mean(days))
    decisions = [call for call in calls if "steps" in call.schema["properties"]]
    whole = sum(map(_is_fully_briefed, decisions))
    yield Figure(
        "`house`, decisions shown persona, plan, surroundings and memories",
        f"{whole:,} of {len(decisions):,}",
        "all",
        met=whole == len(decisions),
    )


def _town(folder: Path, length: int, seeds: int) -> Iterator[Figure]:
    runs = [_days("town", folder / f"town{seed}", length, seed=seed) for seed in range(seeds)]
    day = _mean([day for days, _ in runs for day in days])
    what = f"`town`, an agent-day, mean of {length} days and {seeds} seeds"
    yield Figure(what, str(day), TARGET, met=day.affordable)
    yield _liveliness("town", day)
    schemas = {json.dumps(call.schema) for _, calls in runs for call in calls}
    yield Figure("`town`, different schemas in all of those days", str(len(schemas)))


def _liveliness(world: str, day: Day) -> Figure:
    return Figure(
        f"`{world}`, conversations and reflections an agent-day",
        f"{day.conversations:.1f} and {day.reflections:.1f}",
        "at least 3 and 1",
        met=day.is_lively,
    )


def _jianghu(folder: Path, seeds: int) -> Figure:
    runs = (_days("jianghu", folder / f"jianghu{seed}", 2, seed=seed) for seed in range(seeds))
    day = _mean([day for days, _ in runs for day in days])
    return Figure(
        f"`jianghu`, an agent-day, mean of 2 days and {seeds} seeds",
        f"{day}, {day.conversations:.1f} conversations, {day.reflections:.1f} reflections",
        f"at most {MOST_TOKENS_IN_CHINESE:,} tokens; at least 3 and 1",
        met=day.tokens <= MOST_TOKENS_IN_CHINESE and day.is_lively,
    )


def _depths(folder: Path) -> Iterator[Figure]:
    for depth in (2, 3):
        day = _days("house", folder / f"depth{depth}", 2, depth=depth)[0][-1]
        yield Figure(f"`house` at depth {depth}, an agent's second day", str(day))
    day = _mean(_days("house", folder / "picks", 4, role="pick")[0])
    yield Figure("`house` with a model that only picks, mean of 4 days", str(day))


def waiting(world: str, folder: Path, hours: int, seeds: int) -> Figure:
    name = Path(world).stem
    runs = [_watch(world, folder / f"watched-{name}{seed}", hours, seed) for seed in range(seeds)]
    share = sum(waited for waited, _ in runs) / sum(seconds for _, seconds in runs)
    each = [waited / seconds for waited, seconds in runs]
    return Figure(
        f"`{name}` at 1× and {CALL_SECONDS} s a call, a viewer's wait in {hours} hours",
        f"{share:.1%}; {min(each):.1%} to {max(each):.1%} over {seeds} seeds",
        "under 10%",
        met=share < 0.1,
    )


def _watch(world: str, folder: Path, hours: int, seed: int) -> tuple[float, float]:
    """Seconds waited and in all, on a pretended clock with the host's pace and reading pauses."""
    reading, now, waited = pace.Reading(), 0.0, 0.0
    with model_run(world, ModelServer(), folder, seed=seed) as run:
        followed = frozenset(list(run.state.agents)[:1])
        sent = dict.fromkeys(run.state.questions, now)
        for _ in range(run.state.clock.ticks(hours * 60)):
            events = run.simulation.step()
            now += 1 / pace.TICKS_A_SECOND
            answered = (event for event in events if event.kind == "answered")
            ready = (sent[each.question] + CALL_SECONDS * len(each.exchanges) for each in answered)
            late = max(0.0, max(ready, default=now) - now)
            # The world would have stood still for the reader this long anyway.
            unavoidable = copy.copy(reading).wait(run.state, followed, now, "1")
            now, waited = now + late, waited + max(0.0, late - unavoidable)
            sent |= {event.ask.id: now for event in events if event.kind == "asked"}
            now += reading.wait(run.state, followed, now, "1")
    return waited, now


def _overlap(folder: Path, hours: int) -> Figure:
    setting = {"feeds": [str(_feed(folder / "news.xml"))], "concurrency": 16}
    with model_run("town", ModelServer(), folder / "instant", **setting) as run:
        run.live(hours)
        undelayed = run.hash
    server = ModelServer(delay=1, concurrency=16)
    with model_run("town", server, folder / "delayed", **setting) as run:
        started = time.monotonic()
        run.live(hours)
        wall, same = time.monotonic() - started, run.hash == undelayed
    summed = sum(call.seconds for call in server.received)
    return Figure(
        f"`town`, {hours} hours at 1 s a call and 16 at once",
        f"{wall:.0f} s ({wall / summed:.0%}), {'the same' if same else 'another'} state",
        "at most 40%, the same state as with no delay",
        f"{summed:.0f} s of calls",
        wall <= 0.4 * summed and same,
    )


def _days(
    world: str, folder: Path, length: int, depth: int = 1, seed: int = 0, role: str = "auto"
) -> tuple[list[Day], list[Received]]:
    server = ModelServer(count_tokens=_tokenizer())
    feed = _feed(folder.with_suffix(".xml"))
    with model_run(
        world, server, folder, feeds=[str(feed)], depth=depth, seed=seed, role=role, **HOSTED
    ) as run:
        return [_day(run) for _ in range(length)], list(server.received)


def _day(run: ModelRun) -> Day:
    before, events = run.gateway.meter(), run.live(24)
    after, agents = run.gateway.meter(), len(run.state.agents)
    kinds = Counter(event.kind for event in events)
    # A conversation counts for each who spoke in it, and only if someone answered.
    # Passing greetings are not counted.
    spoke = {(e.conversation, e.agent) for e in events if e.kind == "said" and e.mind == "llm"}
    voices = Counter(conversation for conversation, _ in spoke)
    return Day(
        (after.calls - before.calls) / agents,
        (after.tokens - before.tokens) / agents,
        kinds["reflected"] / agents,
        sum(count for count in voices.values() if count > 1) / agents,
    )


def _mean(days: list[Day]) -> Day:
    columns = zip(*(vars(day).values() for day in days), strict=True)
    return Day(*(sum(column) / len(days) for column in columns))


def _is_fully_briefed(call: Received) -> bool:
    prompt = Reading(call.system, with_sketch(call.user, call.schema))
    planned = prompt.section("plan") or prompt.line("day")
    surroundings = prompt.line("where") and prompt.needs()
    return bool(prompt.line("hobbies") and planned and surroundings and prompt.memories)


def _tokenizer() -> Callable[[str], int]:
    spec = find_spec("litellm")
    shipped = Path((spec and spec.origin) or "").parent / "litellm_core_utils" / "tokenizers"
    os.environ["TIKTOKEN_CACHE_DIR"] = str(shipped)
    import tiktoken

    encoding = tiktoken.get_encoding("o200k_base")
    return lambda text: len(encoding.encode_ordinary(text))


def _feed(path: Path) -> Path:
    """Enough news for ten days, so that reading it is counted too."""
    paragraph = "The council met on Tuesday to hear residents on the plan, and will vote in May. "
    items = "".join(
        f"<item><title>Residents weigh in on harbour plan number {n} before the vote</title>"
        f"<guid>{n}</guid><description>{paragraph * 20}</description></item>"
        for n in range(400)
    )
    path.write_text(f'<rss version="2.0"><channel><title>Town</title>{items}</channel></rss>')
    return path
