"""`openspiel:NAME`: any turn-based game of OpenSpiel (Lanctot and others, 2019), as one of ours."""

from simcli.adapters.openspiel.game import openspiel_class

__all__ = ["openspiel_class"]
