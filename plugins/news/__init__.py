"""News from RSS and Atom feeds and Juejin's hot list."""

from agentlife.plugins.news.newsstand import News as plugin

__all__ = ["plugin"]
