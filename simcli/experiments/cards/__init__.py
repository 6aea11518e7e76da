"""What each card is worth, and what it should cost."""
