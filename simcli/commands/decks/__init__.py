"""`decks`: what will players build?"""
