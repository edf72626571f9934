"""Coding puzzles, bundled or from LeetCode, whose solutions are really run."""

from agentlife.plugins.puzzles.actions import Puzzles as plugin

__all__ = ["plugin"]
