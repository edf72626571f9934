"""What the user asked for on the command line."""

from typing import Any

from agentlife.sim.protocol.frames import Speed
from agentlife.worldmaps.model import Record


class Options(Record):
    """None, or empty, leaves a setting to the run, the environment or the config file.

    `model` holds keys of the `[model]` table, and each of `at` is "TIME COMMAND". `minds` names
    a mind of the user's own for each character, or under `*` for all.
    """

    seed: int | None = None
    run_dir: str | None = None
    model: dict[str, Any] = {}
    embeddings: str | None = None
    feeds: tuple[str, ...] = ()
    at: tuple[str, ...] = ()
    no_web: bool | None = None
    paused: bool = False
    speed: Speed | None = None
    minds: dict[str, str] = {}
