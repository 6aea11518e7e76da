"""Determinization: draws the hidden cards and characters so that they fit everything that one seat has seen."""
