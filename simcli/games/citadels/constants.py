# compiled by mypyc
"""The numbers of Citadels' characters, districts, phases and actions."""

from __future__ import annotations

from typing import Final

MAX_SEATS: Final = 7
NONE: Final = -1  # no character, or no district

CHARACTERS: Final = ("assassin", "thief", "magician", "king", "bishop", "merchant", "architect", "warlord")
ASSASSIN: Final = 0
THIEF: Final = 1
MAGICIAN: Final = 2
KING: Final = 3
BISHOP: Final = 4
MERCHANT: Final = 5
ARCHITECT: Final = 6
WARLORD: Final = 7
ROLES: Final = 8  # the number of characters
ALL_ROLES: Final = 255  # the bitset of all of them

# Colours and districts are numbered as in `districts.DISTRICT_CARDS`.
NOBLE: Final = 0
RELIGIOUS: Final = 1
TRADE: Final = 2
MILITARY: Final = 3
SPECIAL: Final = 4
COLOUR_COUNT: Final = 5

HAUNTED_CITY: Final = 17
THE_KEEP: Final = 18
LABORATORY: Final = 19
SMITHY: Final = 20
OBSERVATORY: Final = 21
GRAVEYARD: Final = 22
LIBRARY: Final = 23
SCHOOL_OF_MAGIC: Final = 24
GREAT_WALL: Final = 25
KINDS: Final = 28  # the number of different districts

LABORATORY_GOLD: Final = 1
SMITHY_PRICE: Final = 2
SMITHY_CARDS: Final = 3
GRAVEYARD_PRICE: Final = 1

GIFTS: Final = ("gold", "district", "point")
GIFT_OF_GOLD: Final = 0
GIFT_OF_DISTRICT: Final = 1

PHASES: Final = ("draft", "act", "keep", "discard", "recover")
SETTING_UP: Final = -1
DRAFTING: Final = 0
ACTING: Final = 1
KEEPING: Final = 2
DISCARDING: Final = 3
RECOVERING: Final = 4

# What may be done once a turn. Each is a bit, in the order of `ONCE_A_TURN`.
ONCE_A_TURN: Final = ("gold or cards", "income", "ability", "laboratory", "smithy")
GATHERED: Final = 1
TOOK_INCOME: Final = 2
USED_ABILITY: Final = 4
USED_LABORATORY: Final = 8
USED_SMITHY: Final = 16

# Actions. Those with a parameter take a range of numbers: `PICK + KING` is "pick king".
TAKE_GOLD: Final = 0
DRAW_CARDS: Final = 1
END_TURN: Final = 2
INCOME: Final = 3
REDRAW: Final = 4
DONE: Final = 5
USE_SMITHY: Final = 6
RECOVER: Final = 7
DECLINE: Final = 8
PICK: Final = 9  # + the character
SET_ASIDE: Final = PICK + ROLES  # + the character
KILL: Final = SET_ASIDE + ROLES  # + the character
ROB: Final = KILL + ROLES  # + the character
SWAP: Final = ROB + ROLES  # + the seat
BUILD: Final = SWAP + MAX_SEATS  # + the district
KEEP: Final = BUILD + KINDS  # + the district
DISCARD: Final = KEEP + KINDS  # + the district
USE_LABORATORY: Final = DISCARD + KINDS  # + the district
DESTROY: Final = USE_LABORATORY + KINDS  # + the seat * KINDS + the district
