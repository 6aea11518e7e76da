"""`cards`: which cards are broken, and what should each cost?"""
