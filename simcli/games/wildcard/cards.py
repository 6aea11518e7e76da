# compiled by mypyc
"""The numbers of wildCard's cards, actions and phases."""

from typing import Final

FOOD: Final = 0
WOOD: Final = 1
METAL: Final = 2
GOLD: Final = 3
FARM: Final = 4
FOREST: Final = 5
QUARRY: Final = 6
GOLDMINE: Final = 7
FARMER: Final = 8
WOODCUTTER: Final = 9
BLACKSMITH: Final = 10
MINER: Final = 11
SOLDIER: Final = 12
ARCHER: Final = 13
CATAPULT: Final = 14
ATTACK: Final = 15

RESOURCE_KINDS: Final = 4
DECK_KINDS: Final = 8
KINDS: Final = 16

RESOURCES: Final[tuple[str, ...]] = ("food", "wood", "metal", "gold")
LANDS: Final[tuple[str, ...]] = ("farm", "forest", "quarry", "goldmine")
WORKERS: Final[tuple[str, ...]] = ("farmer", "woodcutter", "blacksmith", "miner")
ARMY: Final[tuple[str, ...]] = ("soldier", "archer", "catapult")
CARDS: Final[tuple[str, ...]] = (*RESOURCES, *LANDS, *WORKERS, *ARMY, "attack")

MAX_SEATS: Final = 6
MAX_LOTS: Final = 20
# Profitable loops can pile up resources. Other cards have a lower limit, as their counts get multiplied in 64 bits.
MAX_RESOURCES: Final = 100_000_000_000_000_000
MAX_CARDS: Final = 10_000_000
MAX_STRENGTH: Final = 1_000_000_000_000_000

PASS: Final = 0
HOLD: Final = 1
BUY: Final = 2  # Buying a card is the action BUY + card.
ATTACK_SEAT: Final = BUY + KINDS  # Attacking a seat is ATTACK_SEAT + seat.
EXCHANGE: Final = ATTACK_SEAT + MAX_SEATS  # `WildCard.exchanges[i]` is the action EXCHANGE + i.
SEND: Final = EXCHANGE + 12 * MAX_LOTS  # Sending n miners to quarries is SEND + n.

SETTING_UP: Final = 0
SENDING: Final = 1
TRADING: Final = 2
ATTACKING: Final = 3
PHASES: Final[tuple[str, ...]] = ("set-up", "send", "trade", "attack")

# Each number below is an index into the tuple after it, which lists the choices of a rule.
INSTEAD_OF_TRADE: Final = 1
END_OF_ROUND: Final = 2
TIMINGS: Final = ("after_trade", "instead_of_trade", "end_of_round")

EITHER_SIDE: Final = 0
ANYONE: Final = 2
TARGETS: Final = ("either", "next", "any")

GOLDMINE_FIRST: Final = 1
CHOOSE_MINE: Final = 2
MINING: Final = ("quarry_first", "goldmine_first", "choose")

ROTATING_ORDER: Final = 1
RANDOM_ORDER: Final = 2
TURN_ORDERS: Final = ("fixed", "rotate", "random")

INFORMATION: Final = ("open", "hidden")
