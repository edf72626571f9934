"""Searching Wikipedia, the web, or the shelf."""

from agentlife.plugins.search.actions import Search as plugin

__all__ = ["plugin"]
