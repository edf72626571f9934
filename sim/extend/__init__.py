"""The plugin API. Everything a plugin needs is named here; docs/plugins.md describes it."""

from agentlife.sim.engine.actions.spec import Effects, Situation, action
from agentlife.sim.extend.messages import Messages
from agentlife.sim.extend.outbox import Outbox, OutgoingPost
from agentlife.sim.extend.plugin import Page, Plugin, Poll, Setup
from agentlife.sim.extend.status import SourceError, Status
from agentlife.sim.extend.visit import Visit
from agentlife.sim.extend.web import Reply, Web
from agentlife.sim.world.records import Offer, Post
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import decode, read_bytes
from agentlife.worldmaps.model import Feed
from agentlife.worldmaps.text import clean, normalize

__all__ = [
    "Effects", "Feed", "InputError", "Messages", "Offer", "Outbox", "OutgoingPost", "Page",
    "Plugin", "Poll", "Post", "Reply", "Setup", "Situation", "SourceError", "Status", "Visit",
    "Web", "action", "clean", "decode", "normalize", "read_bytes",
]  # fmt: skip
