"""Procedures: graphs of states that say who acts, and when to move on."""
