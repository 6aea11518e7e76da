"""Fits a game that is written in plain Python to the engine: copies, snapshots, views and samples."""
