"""Tiles, places, objects, paths, needs, the state and its events."""
