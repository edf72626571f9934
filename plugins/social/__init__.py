"""The local board, and real accounts on Mastodon and Weibo."""

from agentlife.plugins.social.board import Social as plugin

__all__ = ["plugin"]
