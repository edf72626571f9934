"""A bookshelf of text and Markdown files."""

from agentlife.plugins.books.actions import Books as plugin

__all__ = ["plugin"]
