"""Doing things together: what there is to do, meeting for it, and who wins."""
