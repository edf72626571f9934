"""The language of conditions and effects: its syntax, its vocabulary and its meaning."""
