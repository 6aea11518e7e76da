"""`balance`: what is wrong with my game?"""
