"""Makes games that were written for something else look like the engine's own."""
