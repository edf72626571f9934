"""The plugin API. Everything a plugin needs is named here; docs/plugins.md describes it."""

from agentlife.sim.engine.actions.spec import Situation, action
from agentlife.sim.extend.plugin import Page, Plugin, Poll, Setup
from agentlife.sim.extend.status import SourceError, Status
from agentlife.sim.extend.visit import Visit
from agentlife.sim.extend.web import Reply, Web
from agentlife.sim.world.records import Offer

__all__ = [
    "Offer",
    "Page",
    "Plugin",
    "Poll",
    "Reply",
    "Setup",
    "Situation",
    "SourceError",
    "Status",
    "Visit",
    "Web",
    "action",
]
