"""A player that learns any game by playing against itself. It knows no command."""
