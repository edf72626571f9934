"""Things tried in an agent's own words: the scene, the limits, and what comes of them."""
