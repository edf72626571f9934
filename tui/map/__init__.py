"""Drawing the floor plan, or the board of places."""
