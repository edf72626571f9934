"""The storyteller: it sets up situations, and never chooses for anyone."""
