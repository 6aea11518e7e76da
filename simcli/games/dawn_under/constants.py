# compiled by mypyc
"""The numbers that stand for Dawn Under's pieces, phases and actions."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

NONE: Final = -1  # no grave, or no colour
MAX_SEATS: Final = 6
MAX_SIDE: Final = 26  # columns are named by one letter

# A lid is a colour, or one of the two numbers after them.
COLOURS: Final = ("red", "orange", "yellow", "green", "blue", "purple")
COLOUR_COUNT: Final = 6
RAT: Final = 6
UNKNOWN_LID: Final = 7
LIDS: Final = (*COLOURS, "rat", "unknown")

# What a grave holds. A buried vampire has the colour of its lid.
EMPTY: Final = 0
VAMPIRE: Final = 1
GARLIC: Final = 2  # + its owner's seat
UNKNOWN_CONTENT: Final = GARLIC + MAX_SEATS

# A note is what is known of one grave: its lid in the low bits, and its content above them.
# So the note of an empty grave equals its lid.
LID_BITS: Final = 3
LID_MASK: Final = 7
NEW_LID: Final = UNKNOWN_LID  # empty, under a lid from the reserve
UNSEEN: Final = UNKNOWN_LID + (UNKNOWN_CONTENT << LID_BITS)

LEFT: Final = 0
RIGHT: Final = 1
ENDS: Final = ("left", "right")

OPENING: Final = 0
BURYING: Final = 1
CLOSING: Final = 2
GIVING: Final = 3
PUTTING: Final = 4
RECLAIMING: Final = 5
PHASES: Final = ("open", "bury", "close", "give", "put", "reclaim")

BURY: Final = 0  # + the end
GIVE: Final = 2  # + the end
PUT: Final = 4  # + the end
LAY_GARLIC: Final = 6
CLOSE: Final = 7
TAKE_GARLIC: Final = 8
LEAVE_GARLIC: Final = 9
STOP: Final = 10
OPEN: Final = 11  # + the grave

# What is counted of each seat.
TURNS: Final = 0
OPENINGS: Final = 1
BURIALS: Final = 2
STAKES: Final = 3
PLAGUES: Final = 4
GARLIC_LAID: Final = 5
GARLIC_FOUND: Final = 6
GAVE: Final = 7
RECEIVED: Final = 8
RECORD_WIDTH: Final = 9
RECORD: Final = (
    "turns",
    "openings",
    "burials",
    "stakes",
    "plagues",
    "garlic_laid",
    "garlic_found",
    "vampires_given",
    "vampires_received",
)

# What a seat can be given before play.
GARLIC_CARD: Final = 0
STAKE_CARD: Final = 1
CARDS: Final = ("garlic", "stake", "vampire")


def note_of(lid: i64, content: i64) -> i64:
    """Packs what is known of a grave into one number, which `lid_in` and `content_in` take apart."""
    return lid | content << LID_BITS


def lid_in(note: i64) -> i64:
    return note & LID_MASK


def content_in(note: i64) -> i64:
    return note >> LID_BITS
