"""The engine: games, states, views, chance and the play loop."""
