"""Questions in the middle of an action. `pending.py` says how the rules are stopped and taken up again."""
