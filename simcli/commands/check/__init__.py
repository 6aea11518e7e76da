"""`check`: does a game obey the engine's contract?"""
