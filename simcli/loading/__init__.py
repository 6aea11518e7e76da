"""Finds games, strategies and rules: in installed packages, and in the files and classes that users name."""
