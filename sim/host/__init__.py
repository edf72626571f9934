"""The process that runs a world."""
