"""Statistics and experiments."""
