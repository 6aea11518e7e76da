"""What one more of each card is worth, and the exchange rates that this implies."""
