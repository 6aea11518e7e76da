"""Players for Dawn Under."""

from simcli_strategies.dawn_under.players import Forgetful, Perfect, Trapper

__all__ = ["Forgetful", "Perfect", "Trapper"]
