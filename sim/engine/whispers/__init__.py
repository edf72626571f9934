"""A whisper is read as a wish. A mind heeds it or not, and the engine holds it to that."""
