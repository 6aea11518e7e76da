"""Blokus, by Bernard Tavitian."""

from simcli.games.blokus.board import Board
from simcli.games.blokus.game import Blokus
from simcli.games.blokus.shapes import PIECES
from simcli.games.blokus.state import BlokusState
from simcli.games.blokus.view import BlokusView

__all__ = ["PIECES", "Blokus", "BlokusState", "BlokusView", "Board"]
