"""Players that look ahead in any game, on determinizations: whole states drawn to fit what their seat knows."""

from simcli_strategies.search.players import Greedy, Ismcts

__all__ = ["Greedy", "Ismcts"]
