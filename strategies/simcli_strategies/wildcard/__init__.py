"""Players for wildCard Civilization."""

from simcli_strategies.wildcard.players import Economy, Evolved, Rush, Trader, Turtle, Weighted

__all__ = ["Economy", "Rush", "Trader", "Turtle", "Weighted", "Evolved"]  # noqa: RUF022
