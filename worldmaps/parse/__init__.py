"""From TOML to a `World`, with one module for each part of a worldmap."""
