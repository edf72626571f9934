"""An open run: its journal, embedder, minds, plugins and simulation, wired together."""

from __future__ import annotations

import shlex
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec

from agentlife.sim.engine.questions.answers import InterviewAnswer
from agentlife.sim.engine.rules.plugins import admitted
from agentlife.sim.extend.manager import PluginManager
from agentlife.sim.history.exchanges import Exchanges
from agentlife.sim.history.journal import Journal, JournalFull
from agentlife.sim.history.replay import creation
from agentlife.sim.memory.embedding_model import EmbedderUnavailable
from agentlife.sim.memory.stream import Streams
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.human import HumanMind
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.minds.outside.mind import OutsideMind
from agentlife.sim.minds.protocol import Halted, Mind
from agentlife.sim.minds.registry import minds_named
from agentlife.sim.runner.simulation import Minds, Simulation
from agentlife.sim.runs import registry
from agentlife.sim.runs.config import read_config
from agentlife.sim.runs.embedder import RunEmbedder
from agentlife.sim.runs.folders import config_file
from agentlife.sim.runs.lock import RunLock
from agentlife.sim.runs.minds import UsualMind, minds_for
from agentlife.sim.runs.names import quoted
from agentlife.sim.runs.own_minds import OwnMinds, StoredMind
from agentlife.sim.runs.settings import Settings, changed_model, load_settings, sized
from agentlife.sim.story.cache import keep_up
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import Record, World
from agentlife.worldmaps.text import normalize

if TYPE_CHECKING:
    from agentlife.sim.minds.llm.gateway import Gateway

# What pauses a run until the user acts. Nothing is lost, and the step can be tried again.
RECOVERABLE_ERRORS = (Halted, JournalFull, EmbedderUnavailable)

_LANDING_SECONDS, _COMMIT_SECONDS = 5, 2


class RunSetup(Record):
    """What a run keeps of how it was started. It holds no secret."""

    model: dict[str, Any] = {}
    worldmap: str = ""
    feeds: tuple[str, ...] = ()
    no_web: bool = False
    minds: dict[str, StoredMind] = {}


@dataclass(frozen=True)
class NewRun:
    world: World
    seed: int


def open_plugins(settings: Settings, world: World, folder: Path, may_post: bool) -> PluginManager:
    manager = PluginManager(
        settings=settings.plugins,
        language=world.language,
        feeds=world.feeds,
        user_feeds=settings.feeds,
        kept_feeds=settings.kept_feeds,
        no_web=settings.no_web,
        run_dir=folder,
        may_post=may_post,
        config_dir=config_file().parent,
    )
    manager.is_wanted = lambda name: admitted(name, world.plugins)
    return manager


def step_until(simulation: Simulation, until: int, stop: Callable[[], bool]) -> None:
    """Step to the tick `until`, or until `stop()`, saving on the way and at the end."""
    saved = time.monotonic()
    while simulation.state.tick < until and not stop():
        if simulation.step() and time.monotonic() > saved + _COMMIT_SECONDS:
            simulation.commit()
            saved = time.monotonic()
    simulation.commit()


class Run:
    """Use `open_run` to get one. One thread at a time may drive its simulation."""

    def __init__(
        self,
        lock: RunLock,
        journal: Journal,
        settings: Settings,
        setup: RunSetup,
        new: NewRun | None,
        *,
        own_minds: OwnMinds,
        may_post: bool,
        held: bool,
        account: Callable[[Exchanges], Exchanges] | None,
    ) -> None:
        self.lock = lock
        self.journal = journal
        self.folder = journal.folder
        self.settings = settings
        self.setup = setup
        self.resumed = new is None
        self.held = held
        self._gateway: Gateway | None = None
        self._making_gateway = threading.Lock()
        self.own_minds = own_minds
        self._notices: deque[str] = deque(own_minds.absences())
        self._configured = read_config().get("model")
        self._abandoned = self._polled = False
        world = new.world if new else creation(journal).world
        with ExitStack() as closing:
            self.embedder = RunEmbedder(
                journal, settings.embeddings, world.language, self._notices.append
            )
            closing.callback(self.embedder.close)
            if not held:
                self.embedder.start()
            self.streams = Streams(self.embedder)
            may_post = may_post and journal.get("parent") is None
            self.plugin_manager = open_plugins(settings, world, self.folder, may_post)
            closing.callback(self.plugin_manager.close)
            self._exchanges = account(journal.exchanges) if account else journal.exchanges
            self._builtin = BuiltinMind()
            self._outside = {
                id(policy): OutsideMind(policy, self._builtin, self._notices.append)
                for policy in own_minds.policies.values()
                if policy
            }
            self.human = HumanMind(self._builtin, settings.idle_seconds)
            self.simulation = Simulation(
                journal,
                self.streams,
                self._minds(),
                self.plugin_manager,
                world=new.world if new else None,
                seed=new.seed if new else 0,
            )
            # A reload can change which plugins the world has.
            self.plugin_manager.is_wanted = lambda n: admitted(n, self.simulation.state.plugins)
            self.hold(held)
            self._closing = closing.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def handle(self) -> str:
        """What to type for this run in a command."""
        return shlex.quote(registry.name_of(self.folder))

    @cached_property
    def name(self) -> str:
        return Path(registry.name_of(self.folder)).name

    @property
    def gateway(self) -> Gateway:
        """Made when first needed, which under the built-in mind may be never."""
        with self._making_gateway:
            if self._gateway is None:
                from agentlife.sim.minds.llm.gateway import Gateway

                self._gateway = Gateway(self.model, self._exchanges)
                self._gateway.hold(self.held)
            return self._gateway

    @property
    def model(self) -> ModelSettings:
        return self.settings.model

    @property
    def model_name(self) -> str:
        """Empty under the built-in mind."""
        return self.model.label

    @property
    def mind_name(self) -> str:
        """The model and the user's own minds. Empty where there is only the built-in mind."""
        return minds_named(self.model_name, self.own_minds.names)

    def outside_mind(self, name: str) -> Mind | None:
        """The mind of the user's own that thinks for this character, if any does."""
        return self._outside.get(id(self.own_minds.of(name))) if name else None

    @property
    def costs_money(self) -> bool:
        if not self.model_name:
            return False
        from agentlife.sim.minds.llm.gateway.prices import is_free

        return not all(map(is_free, self.model.endpoints()))

    @property
    def slow_minded(self) -> bool:
        """Whether a model or a person may keep the world waiting."""
        return bool(self.model_name) or bool(self.human.seated)

    def introduction(self) -> str:
        """Which mind runs and, for a model, what it is likely to cost."""
        own = self.own_minds.introduction()
        if not self.model_name:
            rest = "does the rest" if own else "runs this world"
            return " ".join([*own, f"The built-in mind {rest}."])
        state = self.simulation.state
        known = set(map(normalize, state.agents))
        strangers = [name for name in self.model.characters if normalize(name) not in known]
        return " ".join(
            [
                *own,
                f"This run uses {self.gateway.estimate(len(state.agents), state.language)}",
                *self.gateway.cautions(),
                *(f"Nobody here is called {name}." for name in strangers if not self.model.name),
                *([f"Its prompts are from {self.model.prompts}."] if self.model.wording else []),
            ]
        )

    def notices(self) -> list[str]:
        """Messages for the user. Each is handed out once."""
        own = [self._notices.popleft() for _ in range(len(self._notices))]
        return own + self.plugin_manager.notices()

    def ready(self) -> bool:
        """Whether the next step would start at once. Raises if the embedder cannot be had."""
        if self.embedder.start().ready():
            self.embedder.wait()
        return self.embedder.fixed and self.simulation.ready()

    def warm_up(self) -> None:
        """Begin to load the embedder, and give the outside sources their first poll."""
        self.embedder.start()
        if not self._polled:
            self.plugin_manager.poll_once()
            self._polled = True

    def advance(self, until: int, stop: Callable[[], bool] = lambda: False) -> None:
        """Run on at full speed to the tick `until`, or until `stop()`. It is held afterwards."""
        self.warm_up()
        self.embedder.wait()
        self.hold(False)
        try:
            step_until(self.simulation, until, stop)
        finally:
            self.hold(True)

    def hold(self, held: bool) -> None:
        """While held, no model call starts but for interviews."""
        self.held = held
        if self._gateway:
            self._gateway.hold(held)
        self.simulation.hold(held)

    def recover(self, trouble: Exception) -> None:
        """Prepare to try again after one of RECOVERABLE_ERRORS."""
        if isinstance(trouble, EmbedderUnavailable):
            self.embedder.retry()
        elif (model := sized(self.model)) != self.model:  # its server has been started since
            self.use_model(model)
        self.simulation.set_minds(self._minds())  # which puts the failed questions again

    def release_players(self) -> None:
        """Hand back the characters that have no player, unless a fork is yet to replay one."""
        simulation = self.simulation
        for name in [name for name, agent in simulation.state.agents.items() if agent.played]:
            release = f"release {quoted(name)}"
            replayed = any(entry.endswith(release) for entry in simulation.inherited())
            if not (replayed or simulation.replays_moves(name) or name in self.human.seated):
                simulation.command(release)

    def revised_model(self, changes: Mapping[str, Any], keys: Mapping[str, str]) -> ModelSettings:
        """The run's model settings with `changes`, and with any key that has been corrected."""
        model = self.model
        if (configured := read_config().get("model")) != self._configured:
            self._configured = configured
            rekeyed = load_settings().model.resuming(model.stored())
            model = msgspec.structs.replace(rekeyed, keys=model.keys)
        return changed_model(model, changes).with_keys(keys)

    def use_model(self, model: ModelSettings) -> None:
        self.keep(msgspec.structs.replace(self.setup, model=model.stored()))
        self.settings = replace(self.settings, model=model)
        self.gateway.update(model)
        self.simulation.set_minds(self._minds())

    def keep(self, setup: RunSetup) -> None:
        if setup != self.setup or not self.resumed:
            self.journal.put("setup", setup)
        self.setup = setup

    def interview(
        self, state: State, name: str, question: str, earlier: Sequence[tuple[str, str]] = ()
    ) -> InterviewAnswer:
        """Ask a character as it was in a saved `state`, on any thread. It leaves no trace."""
        return self.simulation.interview(name, question, earlier, state.tick)

    def abandon(self) -> None:
        """After a failure in mid-tick: what is not yet saved must never be."""
        self._abandoned = True

    def close(self) -> None:
        """Save, and let go of the run. Raises JournalFull if the last ticks could not be saved."""
        with ExitStack() as closing:
            closing.callback(self.lock.close)
            closing.callback(self.journal.close)
            closing.callback(self._closing.close)
            closing.callback(self.let_calls_land)
            if not self._abandoned:
                closing.callback(keep_up, self.journal)
                closing.callback(self.simulation.commit)
            self._abandoned = True
            self.simulation.close()
            self.human.close()
            if self._gateway:
                self._gateway.close()

    def let_calls_land(self, seconds: float = _LANDING_SECONDS) -> None:
        """A reply that arrives now is counted, and need not be bought again on resuming."""
        deadline = time.monotonic() + seconds
        while self._gateway and self._gateway.in_flight() and time.monotonic() < deadline:
            time.sleep(0.02)

    def _minds(self) -> Minds:
        gateway = self.gateway if self.model_name else None
        minds = minds_for(gateway, self._builtin, self.human, self.outside_mind)
        self.human.usual = UsualMind(minds)
        return minds
