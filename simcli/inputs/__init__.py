"""All reading of what people type and save: files, names, numbers, TOML, JSON and spreadsheets."""
