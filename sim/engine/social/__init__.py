"""Conversations, news, ties and occasions."""
