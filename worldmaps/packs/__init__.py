"""Rule packs: `NAME.toml` in the format of a worldmap, and `LANGUAGE/NAME.toml` for its wording."""
