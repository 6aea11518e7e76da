"""Follows the piles of a user's game through each action, to know which cards each seat has seen."""
