"""Plays plans in chunks of games, and hands their rows to the commands."""
