"""Threads and recaps. All of it is derived from the journal, and none of it changes a run."""
