"""`sweep`: how does the game change as these rules move?"""
