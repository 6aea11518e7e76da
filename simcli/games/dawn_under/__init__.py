"""Dawn Under, by Norbert Proena."""

from simcli.games.dawn_under.constants import COLOURS
from simcli.games.dawn_under.events import Event
from simcli.games.dawn_under.game import DawnUnder
from simcli.games.dawn_under.view import DawnUnderView

__all__ = ["COLOURS", "DawnUnder", "DawnUnderView", "Event"]
