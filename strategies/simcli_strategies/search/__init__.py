"""Players that look ahead in any game, through samples of their own view."""

from simcli_strategies.search.players import Greedy, Ismcts

__all__ = ["Greedy", "Ismcts"]
