"""Conversations and interviews."""
