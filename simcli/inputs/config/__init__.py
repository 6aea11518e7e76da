"""Reading TOML and JSON as keys and values that remember their lines, and writing TOML."""
