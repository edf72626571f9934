"""Other simulators' worlds, read into this one's model."""
