"""Experiments that several commands share: who judges, how many games they play, and what those games show."""
