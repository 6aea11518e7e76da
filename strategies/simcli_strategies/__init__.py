"""The built-in players. Every `Strategy` class in a module of this package is found by itself."""
