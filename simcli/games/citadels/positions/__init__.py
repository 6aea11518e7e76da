"""Writes a Citadels state as a snapshot of plain data, and reads one back."""
