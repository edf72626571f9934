"""The plugins of one run: finding them, running them, and setting aside any that misbehave."""

import logging
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, TypeVar, get_args

from agentlife.sim.engine.actions.catalog import builtin_actions
from agentlife.sim.engine.actions.spec import ActionSpec, Situation
from agentlife.sim.engine.questions.answers import ToolResult
from agentlife.sim.engine.questions.types import ToolCall
from agentlife.sim.extend.declarations import check_syntax, declared_attributes
from agentlife.sim.extend.plugin import Plugin, Poll, Setup
from agentlife.sim.extend.settings import read_settings, secrets_in
from agentlife.sim.extend.status import SourceError, State, Status
from agentlife.sim.extend.visit import Visit, play
from agentlife.sim.extend.web import Web, WebSettings
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.text.messages import load_messages
from agentlife.sim.threads import Hung, start, within
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Feed
from agentlife.worldmaps.text import clean

T = TypeVar("T")

GROUP = "agentlife.plugins"
_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Timeouts:
    """Seconds after which a plugin counts as hung."""

    loading: float = 20
    in_engine: float = 60
    tool: float = 120
    poll: float = 300


class PluginStalled(Exception):
    """Code that the engine waits for gave no answer. The unfinished tick must not be saved."""


@dataclass(frozen=True)
class _Switch:
    enabled: bool = True


class PluginManager:
    """Implements `Tools`. The constructor raises InputError for a bad setting."""

    def __init__(
        self,
        *,
        settings: Mapping[str, Mapping[str, Any]] | None = None,
        language: str = "en",
        feeds: Sequence[Feed] = (),
        user_feeds: Sequence[str] = (),
        kept_feeds: bool = False,
        no_web: bool = False,
        run_dir: Path | None = None,
        may_post: bool = False,
        config_dir: Path | None = None,
        only: Sequence[str] = (),
        timeouts: Timeouts | None = None,
    ) -> None:
        tables = dict(settings or {})
        self._secrets = sorted(secrets_in(tables), key=len, reverse=True)
        self._timeouts = timeouts or Timeouts()
        self._phrases = load_messages("agentlife.sim.extend", language)
        self._web = Web(read_settings("web", tables.pop("web", {}), WebSettings), off=no_web)
        self._setups: dict[str, Setup] = {}
        self._plugins: dict[str, Plugin] = {}
        self._actions: dict[str, tuple[str, ActionSpec]] = {}
        self._polls: list[Poll] = []
        self._problems: dict[str, str] = {}
        self._notices: list[str] = []
        self._said_offline = self._closed = False
        self._lock = threading.Lock()
        self.is_wanted: Callable[[str], bool] = lambda name: True  # only these plugins poll
        page_sources: list[Callable[[], Any]] = []
        # Bundled plugins come first, so that a stranger's cannot take their actions' names.
        entries = sorted(entry_points(group=GROUP), key=lambda e: (not _is_bundled(e), e.name))
        for entry in entries:
            table = dict(tables.pop(entry.name, {}))
            switch = {"enabled": table.pop("enabled", True)}
            wanted = read_settings(entry.name, switch, _Switch).enabled
            if not wanted or entry.name in self._setups or (only and entry.name not in only):
                continue
            self._setups[entry.name] = Setup(
                name=entry.name,
                language=language,
                web=self._web,
                feeds=feeds,
                user_feeds=user_feeds,
                kept_feeds=kept_feeds,
                run_dir=run_dir,
                config_dir=config_dir or Path(),
                may_post=may_post,
                _table=table,
                _page_sources=page_sources,
                _notify=self._notify,
            )
            self._load(entry)
        for name in tables:
            self._set_aside(name, f"the config has [plugins.{name}], but it is not installed")

    def actions(self) -> Sequence[ActionSpec]:
        return [spec for _, spec in self._actions.values()]

    def unavailable(self) -> Mapping[str, str]:
        reasons = {}
        for action, (name, _) in self._actions.items():
            if name in self._problems:
                reasons[action] = self._phrases.say("set_aside", plugin=name)
            elif why := self._setups[name]._withheld.get(action):
                reasons[action] = why
        return reasons

    def call(self, call: ToolCall, memories: Memories) -> ToolResult:
        if call.action not in self._actions:
            return ToolResult(failure=self._phrases.say("missing"), retry_minutes=24 * 60)
        name, spec = self._actions[call.action]
        try:
            arguments = spec.arguments(call.args)
        except ValueError as error:
            return ToolResult(failure=clean(str(error), 200), retry_minutes=10)

        def run() -> ToolResult:
            assert spec.run is not None
            visit = Visit(self._plugins[name], call, memories)
            return play(visit, partial(spec.run, visit, **arguments), self._excuse)

        result = self._guard(name, call.action, self._timeouts.tool, run)
        self._notice_offline()
        return result or ToolResult(failure=self._phrases.say("set_aside", plugin=name))

    def polls(self) -> list[Poll]:
        """For a scheduler. Each `run` blocks, and never raises."""
        return list(self._polls)

    def poll_once(self, timeout: float = 20.0) -> None:
        """Run every poll side by side. One that takes longer carries on in the background."""
        wait([start(poll.run) for poll in self._polls], timeout)

    def statuses(self) -> list[Status]:
        """How each source did when it was last used, and the plugins that were set aside."""
        reported = [
            Status(name, status.source, status.state, self._redact(status.detail))
            for name, setup in self._setups.items()
            if name not in self._problems
            for status in list(setup._statuses.values())
        ]
        broken = [Status(name, "plugin", "invalid", why) for name, why in self.problems().items()]
        return reported + broken

    def summary(self) -> dict[str, State]:
        """Each plugin's state, which is that of its best source."""
        worst_first = sorted(self.statuses(), key=lambda s: -get_args(State).index(s.state))
        best = {status.plugin: status.state for status in worst_first}
        return dict(sorted(best.items()))

    def check(self) -> list[Status]:
        """Try every source and credential."""
        guard = partial(self._guard, doing="its health check", seconds=self._timeouts.tool)
        plugins = self._plugins.items()
        wait([start(partial(guard, name, work=plugin.check)) for name, plugin in plugins])
        return self.statuses()

    def plugin(self, name: str) -> Plugin | None:
        return None if name in self._problems else self._plugins.get(name)

    def problems(self) -> dict[str, str]:
        return dict(self._problems)

    def notices(self) -> list[str]:
        """Messages for the user. Each is handed out once."""
        with self._lock:
            notices, self._notices = self._notices, []
        return notices

    def close(self) -> None:
        """Start no more plugin code."""
        self._closed = True

    def _notify(self, notice: str) -> None:
        with self._lock:
            self._notices.append(notice)

    def _load(self, entry: EntryPoint) -> None:
        def build() -> tuple[Plugin, list[ActionSpec], list[Poll]]:
            kind = entry.load()
            if not (isinstance(kind, type) and issubclass(kind, Plugin)):
                raise TypeError(f"{entry.value} is not a subclass of Plugin")
            plugin = kind(self._setups[entry.name])
            actions, polls = list(plugin.actions), list(plugin.polls())
            for spec in actions:
                self._vet(spec)
            # An older plugin may use the name `attributes` for something of its own.
            tables = kind.attributes if isinstance(kind.attributes, Mapping) else {}
            declared = declared_attributes(tables)
            actions = [replace(spec, plugin=entry.name, declares=declared) for spec in actions]
            if not all(isinstance(poll, Poll) and poll.seconds > 0 for poll in polls):
                raise TypeError("polls() must give Poll values with a positive period")
            return plugin, actions, polls

        name = entry.name
        built = self._guard(name, "loading", self._timeouts.loading, build, passes=InputError)
        if built is None:
            return
        self._plugins[name], actions, polls = built
        for spec in actions:
            self._actions[spec.name] = name, self._guarded(name, spec, _is_bundled(entry))
        for poll in polls:
            run = partial(self._poll, name, poll)
            self._polls.append(Poll(f"{name}.{poll.name}", poll.seconds, run))

    def _vet(self, spec: ActionSpec) -> None:
        if not isinstance(spec, ActionSpec):
            raise TypeError("`actions` must hold functions decorated with @action")
        if spec.name in self._actions or any(
            spec.name == stock.name for stock in builtin_actions()
        ):
            raise ValueError(f"there is already an action called {spec.name}")
        whole = all(isinstance(number, int) for number in (spec.minutes, *spec.gains.values()))
        if not whole or spec.minutes < 1:
            raise ValueError(f"{spec.name} needs whole minutes and whole gains")
        check_syntax(spec)

    def _guarded(self, name: str, spec: ActionSpec, bundled: bool) -> ActionSpec:
        """Wrap the parts that the engine calls."""
        when, run = spec.when, spec.run

        def allowed(situation: Situation) -> bool:
            assert when is not None
            copy = replace(situation, needs=dict(situation.needs), notes=dict(situation.notes))
            copy = replace(copy, attributes=dict(situation.attributes))
            doing = f"the precondition of {spec.name}"
            return bool(self._in_engine(name, doing, lambda: bool(when(copy))))

        def finish(context: object, **arguments: object) -> object:
            assert run is not None
            return self._in_engine(name, spec.name, lambda: run(context, **arguments))

        # Preconditions are called often, so the bundled ones are spared a thread each time.
        guarded = replace(spec, when=allowed) if when and not bundled else spec
        return guarded if spec.tool else replace(guarded, run=finish)

    def _in_engine(self, name: str, doing: str, work: Callable[[], T]) -> T | None:
        """Real time may stop the run, but never decides what happens in it.

        So this runs even for a plugin that a poll has just had set aside: the engine learns of
        that through a recorded event.
        """
        try:
            return within(self._timeouts.in_engine, work)
        except Hung as error:
            raise PluginStalled(
                f"Plugin {name}: {doing} gave {error}. The run is as it was last saved. "
                f"To go on without the plugin, set `enabled = false` under [plugins.{name}]"
            ) from None
        except Exception as error:
            self._failed(name, doing, error)
        return None

    def _poll(self, name: str, poll: Poll) -> None:
        if self.is_wanted(name):
            self._guard(name, f"its poll {poll.name}", self._timeouts.poll, poll.run)
            self._notice_offline()

    def _guard(
        self,
        name: str,
        doing: str,
        seconds: float,
        work: Callable[[], T],
        passes: type[Exception] | tuple[()] = (),
    ) -> T | None:
        """The result of `work`, or None if the plugin is, or now gets, set aside."""
        if name in self._problems or self._closed:
            return None
        try:
            return within(seconds, work)
        except passes:
            raise
        except Exception as error:
            self._failed(name, doing, error)
        return None

    def _failed(self, name: str, doing: str, error: Exception) -> None:
        if isinstance(error, Hung):
            self._set_aside(name, f"{doing} hung: {error}")
        elif not isinstance(error, SourceError):
            _log.error("%s", self._redact("".join(traceback.format_exception(error))))
            self._set_aside(name, f"{doing} raised {type(error).__name__}: {error}")
        elif doing == "loading":
            self._set_aside(name, f"loading failed: {error}")
        elif not any(s.detail == error.detail for s in self.statuses() if s.plugin == name):
            self._setups[name].report(name, error.state, error.detail)

    def _set_aside(self, name: str, why: str) -> None:
        with self._lock:
            if name not in self._problems:
                self._problems[name] = clean(self._redact(why), 300)
                self._notices.append(f"Plugin {name} was set aside: {self._problems[name]}")

    def _notice_offline(self) -> None:
        with self._lock:
            if self._web.offline and not self._said_offline:
                self._said_offline = True
                self._notices.append("No network: agents make do with what is on this machine.")

    def _excuse(self, error: SourceError) -> str:
        return self._phrases.say(f"excuse.{error.state}")

    def _redact(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text


def _is_bundled(entry: EntryPoint) -> bool:
    return entry.module.startswith("agentlife.plugins.")
