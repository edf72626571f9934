"""From a `World` to TOML."""
