"""Insights from memories, and the review of goals."""
