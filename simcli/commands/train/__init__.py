"""`train`: a good player for any game, with no bot to write."""
