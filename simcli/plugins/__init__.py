"""Finds games and strategies: in installed packages, and in files and classes that users name."""
