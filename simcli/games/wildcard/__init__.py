"""wildCard Civilization."""

from simcli.engine.rule import Rule
from simcli.games.wildcard.cards import (
    ARCHER,
    ATTACK,
    BLACKSMITH,
    CARDS,
    CATAPULT,
    FARM,
    FARMER,
    FOOD,
    FOREST,
    GOLD,
    GOLDMINE,
    METAL,
    MINER,
    QUARRY,
    SOLDIER,
    WOOD,
    WOODCUTTER,
)
from simcli.games.wildcard.civilization import Civilization, Price
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.view import WildCardView

__all__ = [
    "ARCHER",
    "ATTACK",
    "BLACKSMITH",
    "CARDS",
    "CATAPULT",
    "FARM",
    "FARMER",
    "FOOD",
    "FOREST",
    "GOLD",
    "GOLDMINE",
    "METAL",
    "MINER",
    "QUARRY",
    "SOLDIER",
    "WOOD",
    "WOODCUTTER",
    "Civilization",
    "Price",
    "Rule",
    "WildCard",
    "WildCardView",
]
