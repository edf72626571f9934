"""The simulation, with no terminal in it."""
