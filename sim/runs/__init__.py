"""Runs on disk: settings, the list of runs, and opening one with its minds and tools."""
