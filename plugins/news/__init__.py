"""News from RSS and Atom feeds and Juejin's hot list."""

from agentlife.plugins.news.actions import News as plugin

__all__ = ["plugin"]
