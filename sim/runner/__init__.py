"""Drives the engine: puts its questions to minds and tools, and journals its events."""
