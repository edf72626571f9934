"""Filling a world, changing it while it runs, and turning it back into a worldmap."""
