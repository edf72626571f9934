"""What the engine asks of minds and tools, and how it applies their answers."""
