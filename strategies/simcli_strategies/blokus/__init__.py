"""Players for Blokus."""

from simcli_strategies.blokus.players import Biggest, Blocker, Territory

__all__ = ["Biggest", "Blocker", "Territory"]
