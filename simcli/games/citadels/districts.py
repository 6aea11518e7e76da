"""The district cards of the published game."""

from __future__ import annotations

from typing import NamedTuple


class District(NamedTuple):
    name: str
    colour: str
    cost: int
    copies: int
    points: int | None  # None: as many as it costs

    @property
    def key(self) -> str:
        """The prefix of its rules' keys, such as `district.town_hall`."""
        return "district." + self.name.replace(" ", "_")


_COST_AND_COPIES = {
    "noble": {"manor": (3, 5), "castle": (4, 4), "palace": (5, 3)},
    "religious": {"temple": (1, 3), "church": (2, 3), "monastery": (3, 3), "cathedral": (5, 2)},
    "trade": {
        "tavern": (1, 5),
        "market": (2, 4),
        "trading post": (2, 3),
        "docks": (3, 3),
        "harbor": (4, 3),
        "town hall": (5, 2),
    },
    "military": {"watchtower": (1, 3), "prison": (2, 3), "battlefield": (3, 3), "fortress": (5, 2)},
    "special": {
        "haunted city": (2, 1),
        "keep": (3, 2),
        "laboratory": (5, 1),
        "smithy": (5, 1),
        "observatory": (5, 1),
        "graveyard": (5, 1),
        "library": (6, 1),
        "school of magic": (6, 1),
        "great wall": (6, 1),
        "university": (6, 1),
        "dragon gate": (6, 1),
    },
}
_POINTS = {"university": 8, "dragon gate": 8}

COLOURS = tuple(_COST_AND_COPIES)
DISTRICT_CARDS = tuple(
    District(name, colour, cost, copies, _POINTS.get(name))
    for colour, districts in _COST_AND_COPIES.items()
    for name, (cost, copies) in districts.items()
)
DISTRICTS = tuple(district.name for district in DISTRICT_CARDS)
