"""Planning a day, choosing steps and reacting to events."""
