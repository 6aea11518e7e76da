"""`run`: who wins, from which seat, and how do games go?"""
