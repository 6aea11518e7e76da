"""`evolve`: what is the best way to play these rules?"""
