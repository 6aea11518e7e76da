"""Watches users' code as it runs: its errors, its time, the files that it reads, and what it keeps between games."""
