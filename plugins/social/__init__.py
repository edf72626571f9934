"""The local board, and real accounts on Mastodon and Weibo."""

from agentlife.plugins.social.actions import Social as plugin

__all__ = ["plugin"]
