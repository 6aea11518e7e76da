"""The built-in games. Each package here that exports a `Game` class is found by itself."""
