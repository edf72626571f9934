"""Requests that change a live run's model and budget."""

from typing import Any

from agentlife.sim.protocol.request import Request


class RaiseBudget(Request[str], tag="settings.RaiseBudget"):
    """Raise the cap by its usual step, and go on. Result: a line with the new cap."""


class UpdateSettings(Request[str], tag="settings.UpdateSettings"):
    """Change keys of the run's `[model]` table. Result: a line saying which mind now runs.

    A value of None removes its key. With `save`, the changes also go into the config file.
    `keys` are API keys by variable name, which the host keeps in memory alone.
    """

    model: dict[str, Any] = {}
    keys: dict[str, str] = {}
    save: bool = False
