"""`value`: what is one more of each card worth, and are the exchange rates right?"""
