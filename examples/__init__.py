"""Whole games in plain Python, to read and to copy. `simcli new game NAME --like KIND` writes one."""
