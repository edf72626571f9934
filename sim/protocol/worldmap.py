"""Requests that move between a live world and its file."""

from agentlife.sim.protocol.request import Request
from agentlife.worldmaps.model import Record


class ReloadPreview(Record):
    """`digest` stands for the world that was previewed. No `changes`: nothing to do."""

    path: str
    digest: str
    changes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class PreviewReload(Request[ReloadPreview], tag="worldmap.PreviewReload"):
    """What reloading would change. With no `path`, the file that the run started from."""

    path: str = ""


class ApplyReload(Request[None], tag="worldmap.ApplyReload"):
    """Reload what was previewed; refused if the file has changed again since."""

    path: str
    digest: str


class SaveWorldmap(Request[str], tag="worldmap.SaveWorldmap"):
    """Write the world, as viewed, to `path`. Result: the absolute path."""

    path: str
    overwrite: bool = False
