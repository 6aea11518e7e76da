"""The folder of a run: writing it, reading it, and resuming it."""
