"""The minds that answer the engine's questions."""
