"""`tournament`: how strong is each strategy, and what beats what?"""
