"""Plays a range of games, and records them as rows of numbers."""
