"""Fits a game in plain Python to the engine: copies, snapshots, views and samples."""
