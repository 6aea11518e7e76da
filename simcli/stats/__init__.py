"""Estimates, tests and running sums. Nothing here knows a command, or prints."""
