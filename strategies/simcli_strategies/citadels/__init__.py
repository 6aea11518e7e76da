"""Players for Citadels."""

from simcli_strategies.citadels.players import Aggressor, Builder, Planner

__all__ = ["Aggressor", "Builder", "Planner"]
