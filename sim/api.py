"""Living worlds for notebooks and scripts. docs/python-api.md is the manual.

Whatever comes back is plain lists and dicts, as in the JSON of the command line.
"""

from __future__ import annotations

import logging
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

import msgspec

from agentlife.sim.host.attached import LiveWorld
from agentlife.sim.lab.statistics import statistics
from agentlife.sim.protocol.acting import Act, Observe, Say
from agentlife.sim.protocol.asking import AskAround
from agentlife.sim.protocol.beliefs import ListBeliefs
from agentlife.sim.protocol.memories import Browse
from agentlife.sim.protocol.story import TryWithout
from agentlife.sim.protocol.why import Why
from agentlife.sim.runs.branches import fork_run
from agentlife.sim.runs.names import agent_named
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.registry import find_run
from agentlife.sim.runs.run import RECOVERABLE_ERRORS, Run
from agentlife.sim.service import log
from agentlife.sim.service.acting import Order
from agentlife.sim.service.anyway import OpenInquiry
from agentlife.sim.service.context import Context
from agentlife.sim.service.diff import difference_at, difference_record
from agentlife.sim.service.player import Player, play_out, stand_up
from agentlife.sim.service.saved import plain, read_run, saved_state, state_record
from agentlife.sim.service.story import story_record
from agentlife.sim.service.trace import trace_named
from agentlife.sim.world.answer_form import read_form
from agentlife.worldmaps.errors import InputError

__all__ = ["InputError", "Paused", "World", "attach", "load"]


_Record = dict[str, Any]
_Path = str | os.PathLike[str]


class Paused(Exception):
    """The world cannot go on for now: no model, no budget or no disk. Nothing is lost."""


def load(
    world: _Path,
    *,
    seed: int | None = None,
    run_dir: _Path | None = None,
    model: str | None = None,
    api_base: str | None = None,
    budget: str | None = None,
    embeddings: str | None = None,
    feeds: Iterable[_Path] = (),
    no_web: bool | None = None,
    minds: object = None,
) -> World:
    """Start a bundled world or a worldmap, or resume a run. The options are those of `run`.

    `minds` is a mind of your own for everyone, or a dict of them by name. See docs/own-minds.md.
    """
    if seed is not None and not abs(seed := int(seed)) < 2**63:
        raise InputError("A seed can have up to 18 digits.")
    given = {"name": model, "api_base": api_base, "budget": budget}
    sources = [feeds] if isinstance(feeds, str) else [os.fspath(feed) for feed in feeds]
    options = Options(
        seed=seed,
        run_dir=None if run_dir is None else os.fspath(run_dir),
        model={key: value for key, value in given.items() if value is not None},
        embeddings=embeddings,
        feeds=tuple(os.path.abspath(feed) if os.path.isfile(feed) else feed for feed in sources),
        no_web=no_web,
    )
    return World(open_run(os.fspath(world), options, held=True, minds=minds))


def attach(run: _Path, *, timeout: float | None = None) -> LiveWorld:
    """Join a live run, to `observe`, `act` and `say` in it while others watch.

    A move returns at the character's next turn, or else after `timeout` seconds.
    """
    return LiveWorld(find_run(os.fspath(run)), timeout, Paused)


class World(Player):
    """An open run, from `load` or `fork`. It is saved after every call. Close it to watch it."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._closed = ""
        run.release_players()
        run.simulation.commit()
        for absence in run.own_minds.absences():
            logging.getLogger("agentlife.minds").warning("%s", absence)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()  # a cell that is run again must find the run free

    def __repr__(self) -> str:
        return f"<World {self.name}: tick {self.tick}, {self.time:%a %H:%M}, {self.mind}>"

    @property
    def name(self) -> str:
        """What the command line calls this run."""
        return self._run.name

    @property
    def folder(self) -> Path:
        return self._run.folder

    @property
    def mind(self) -> str:
        return self._run.mind_name or "built-in mind"

    @property
    def tick(self) -> int:
        return self._run.simulation.state.tick

    @property
    def time(self) -> datetime:
        return self._run.simulation.state.clock.time(self.tick)

    @property
    def agents(self) -> list[str]:
        return list(self._run.simulation.state.agents)

    def step(
        self, ticks: int = 0, *, minutes: float = 0, hours: float = 0, days: float = 0
    ) -> None:
        """Let that much time pass or, with no argument, one tick."""
        run = self._open()
        seconds = 60 * (minutes + 60 * (hours + 24 * days))
        if not (ticks >= 0 and 0 <= seconds < math.inf):
            raise InputError("Time only goes forward. To go back, fork an earlier tick.")
        ticks += math.ceil(round(seconds / run.simulation.state.clock.tick_seconds, 6))
        with self._moving():
            stand_up(run)
            run.advance(self.tick + (ticks or 1))

    def command(self, text: str) -> list[_Record]:
        """Give a god command. Returns the events that it caused at once."""
        run = self._open()
        before = run.journal.seq
        run.simulation.command(text)
        run.release_players()
        self._save()
        return log.records(run.journal, run.simulation.state, before)

    def ask(
        self,
        name: str,
        question: str,
        *,
        tick: int | None = None,
        scale: str | Sequence[int] | None = None,
        choices: str | Sequence[str] | None = None,
        about: str = "",
    ) -> _Record:
        """Interview someone, now or as they were at `tick`. It leaves no trace on them."""
        return self._ask(AskAround(question, name, tick, read_form(scale, choices, about)))[0]

    def survey(
        self,
        question: str,
        *,
        tick: int | None = None,
        scale: str | Sequence[int] | None = None,
        choices: str | Sequence[str] | None = None,
        about: str = "",
    ) -> list[_Record]:
        """Put the question to everyone, as `ask` does to one."""
        return self._ask(AskAround(question, None, tick, read_form(scale, choices, about)))

    def fork(self, tick: int | None = None, *, run_dir: _Path | None = None) -> World:
        """A new run that is this one up to `tick`, and then goes its own way."""
        where = None if run_dir is None else os.fspath(run_dir)
        forked = fork_run(self._open().journal, self.tick if tick is None else tick, where)
        return World(open_run(forked.folder, held=True, minds=self._run.own_minds))

    def events(self, *kinds: str, agent: str | None = None, since: int = 0) -> list[_Record]:
        """The events of these kinds, or of all, from tick `since` on."""
        run = self._open()
        state = run.simulation.state
        if agent is not None and agent not in state.departed:
            agent = agent_named(state, agent)
        after = run.journal.seq_at(since - 1) if since > 0 else 0
        return log.records(run.journal, state, after, kinds, agent)

    def state(self, *, tick: int | None = None) -> _Record:
        """What `state --json` prints."""
        return state_record(self._at(tick).state, self._open().journal)

    def why(self, what: str | int, *, tick: int | None = None) -> _Record | None:
        """The reasons for what someone is doing, or for the event with this `seq`."""
        if not isinstance(what, str) and what < 1:
            raise InputError(f"There is no event {what}: the first is 1.")
        request = Why(agent=what) if isinstance(what, str) else Why(seq=int(what))
        explanation = self._at(tick).answer(request)
        return dict(plain(explanation)) if explanation else None

    def memories(
        self,
        name: str,
        query: str = "",
        *,
        by: Literal["word", "meaning"] = "word",
        count: int = 20,
        tick: int | None = None,
    ) -> list[_Record]:
        """What someone remembers, newest first or, in a search by meaning, nearest first."""
        if by not in ("word", "meaning") or count < 1:
            raise InputError('Search by "word" or by "meaning", for a count of at least 1.')
        context = self._at(tick)
        if by == "meaning":
            with _pausing():
                context.run.embedder.wait()
        found = context.answer(Browse(name, query=query, by=by, count=count))
        return list(map(plain, found.memories))

    def beliefs(self, *, tick: int | None = None) -> list[_Record]:
        """What `beliefs --json` prints."""
        return list(map(plain, self._at(tick).answer(ListBeliefs())))

    def story(self, *, since: int = 0, tick: int | None = None) -> _Record:
        """What `story --json` prints, from the tick `since`."""
        return story_record(self._open().journal, since, tick)

    def anyway(self, thread: str, *, seeds: int = 5) -> _Record:
        """How often the thread with this `id` ends as it did, without what set it off."""
        with closing(OpenInquiry(self._at(None), TryWithout(thread, seeds))) as inquiry:
            record: _Record = plain(inquiry.run_on(math.inf))
        return record

    def trace(self, what: str, *, tick: int | None = None) -> list[_Record]:
        """Who told whom of the memory with this `id`, or of the occasion of this name."""
        return list(map(plain, trace_named(self._at(tick), what)))

    def diff(self, other: World | _Path, *, tick: int | None = None) -> _Record:
        """What `diff --json` prints for this run and another."""
        left = self._open().journal
        with read_run(other.folder if isinstance(other, World) else os.fspath(other)) as right:
            return difference_record(left, right, difference_at(left, right, tick))

    def stats(self, *agents: str, tick: int | None = None) -> _Record:
        """What `stats --json` prints, for everyone or for these people."""
        return _plain(statistics(self._open().journal, tick, agents))

    def close(self) -> None:
        if not self._closed:
            self._closed = "is closed"
            with self._run:
                stand_up(self._run)

    def _ask(self, request: AskAround) -> list[_Record]:
        with _pausing():
            return list(map(_plain, self._at(None).answer(request)))

    def _play(self, request: Observe | Act | Say) -> _Record:
        run = self._open()
        if isinstance(request, Observe):
            return Context(run).answer(request)
        order = Order(run, request)
        with self._moving():
            play_out(run, order)
        return order.outcome()

    @contextmanager
    def _moving(self) -> Iterator[None]:
        run = self._run
        try:
            yield
        except RECOVERABLE_ERRORS as error:
            run.let_calls_land(1)  # or one that fails a moment later would pause the next step
            run.recover(error)
            self._save()
            raise Paused(str(error)) from None
        except BaseException:
            # It may have stopped in mid-tick, so go back to what was last saved.
            run.abandon()
            run.close()
            self._closed = "was interrupted"
            self._run = open_run(run.folder, held=True, minds=run.own_minds)
            self._run.release_players()
            self._closed = ""
            raise

    def _open(self) -> Run:
        if self._closed:
            raise InputError(
                f"{self.name} {self._closed}. Carry on with load({str(self.folder)!r})."
            )
        return self._run

    def _at(self, tick: int | None) -> Context:
        run = self._open()
        return Context(run, None if tick is None else saved_state(run.journal, tick))

    def _save(self) -> None:
        with _pausing():
            self._run.simulation.commit()


@contextmanager
def _pausing() -> Iterator[None]:
    try:
        yield
    except RECOVERABLE_ERRORS as error:
        raise Paused(str(error)) from None


def _plain(value: object) -> _Record:
    record: _Record = msgspec.json.decode(msgspec.json.encode(value))
    return record
