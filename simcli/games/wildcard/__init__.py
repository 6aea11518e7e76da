"""wildCard Civilization."""

from simcli.engine.rule import Rule
from simcli.games.wildcard.civilization import Civilization, Price
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.view import WildCardView

__all__ = ["Civilization", "Price", "Rule", "WildCard", "WildCardView"]
