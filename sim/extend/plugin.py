"""What a plugin is, and what it is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.extend.settings import read_settings
from agentlife.sim.extend.status import SourceError, State, Status
from agentlife.sim.extend.web import Web
from agentlife.worldmaps.model import Feed, Record
from agentlife.worldmaps.text import clean

T = TypeVar("T")


class Page(Record):
    """Something to read."""

    title: str
    text: str = ""
    address: str = ""
    source: str = ""


@dataclass(frozen=True)
class Poll:
    """Work to do at the start and then every `seconds` of real time, beside the world."""

    name: str
    seconds: float
    run: Callable[[], None]


@dataclass(frozen=True, kw_only=True)
class Setup:
    """A plugin's view of the run. It reports through this, so nothing ever waits to ask it."""

    name: str
    language: str
    web: Web
    feeds: Sequence[Feed] = ()
    user_feeds: Sequence[str] = ()
    run_dir: Path | None = None
    config_dir: Path = Path()
    may_post: bool = False
    kept_feeds: bool = False
    _table: Mapping[str, Any] = field(default_factory=dict, repr=False)
    _statuses: dict[str, Status] = field(default_factory=dict)
    _withheld: dict[str, str] = field(default_factory=dict)
    _page_sources: list[Callable[[], Iterable[Page]]] = field(default_factory=list)
    _notify: Callable[[str], None] = field(default=lambda notice: None, repr=False)

    def settings(self, shape: type[T]) -> T:
        """The config's `[plugins.NAME]` table as a dataclass. A mistake in it is the user's."""
        return read_settings(self.name, self._table, shape)

    def path(self, typed: str) -> Path:
        """A path from the settings. A relative one starts at the config's folder."""
        return self.config_dir / Path(typed).expanduser()

    def report(self, source: str, state: State, detail: str = "") -> None:
        """Say how a source is doing, for the status line and `doctor`."""
        self._statuses[source] = Status(self.name, clean(source, 80), state, clean(detail, 300))

    def notify(self, notice: str) -> None:
        """Tell the user something, once."""
        self._notify(clean(notice, 500))

    @contextmanager
    def using(self, source: str, detail: str = "") -> Iterator[None]:
        """Report `source` as ok, or as the SourceError that passes through."""
        try:
            yield
        except SourceError as error:
            self.report(source, error.state, error.detail)
            raise
        self.report(source, "ok", detail)

    def withhold(self, action: str, why: str) -> None:
        """Keep an action from being offered. An empty `why` offers it again."""
        self._withheld[action] = clean(why, 200)

    def shelve(self, pages: Callable[[], Iterable[Page]]) -> None:
        """Let offline search see the pages that this plugin holds."""
        self._page_sources.append(pages)

    def shelved(self) -> list[Page]:
        return [page for pages in self._page_sources for page in pages()]


class Plugin:
    """Subclass this, and name the class in an `agentlife.plugins` entry point.

    One is made for each run. The constructor may read files, and must leave the network alone.
    """

    actions: ClassVar[Sequence[ActionSpec]] = ()
    attributes: ClassVar[Mapping[str, Any]] = {}  # as under a worldmap's [attributes]

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def polls(self) -> Iterable[Poll]:
        return ()

    def check(self) -> None:
        """Try every source and credential, changing nothing, and `report` on each."""
