"""Citadels, by Bruno Faidutti."""

from simcli.games.citadels.constants import CHARACTERS
from simcli.games.citadels.districts import COLOURS, DISTRICTS
from simcli.games.citadels.game import Citadels
from simcli.games.citadels.view import CitadelsView

__all__ = ["CHARACTERS", "COLOURS", "DISTRICTS", "Citadels", "CitadelsView"]
