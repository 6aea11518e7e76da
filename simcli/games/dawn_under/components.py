# compiled by mypyc
"""All the pieces of a game of Dawn Under, wherever they lie."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.dawn_under.constants import COLOUR_COUNT, COLOURS, GARLIC, NONE, RAT, RECORD_WIDTH, VAMPIRE
from simcli.games.dawn_under.graveyard import Graveyard
from simcli.games.dawn_under.row import VampireRow


@final
class DawnUnderPlayer:
    def __init__(self, row: VampireRow, garlic: i64, record: vec[i64]) -> None:
        self.row: Final = row
        self.garlic = garlic  # in hand
        self.stakes: i64 = 0
        self.record: Final = record  # the seat's measures

    def copy(self) -> DawnUnderPlayer:
        copied = DawnUnderPlayer(self.row.copy(), self.garlic, self.record[:])
        copied.stakes = self.stakes
        return copied


def new_player(row: VampireRow, garlic: i64) -> DawnUnderPlayer:
    return DawnUnderPlayer(row, garlic, vec[i64]([0] * RECORD_WIDTH))


@final
class Components:
    def __init__(self, yard: Graveyard, players: list[DawnUnderPlayer], supply: vec[i64], left_out: vec[i64]) -> None:
        self.yard: Final = yard
        self.players: Final = players
        self.supply: Final = supply  # by colour: how many vampires exist, which everyone knows
        self.left_out: Final = left_out  # by colour: those that were not dealt, which nobody has seen
        self.gift: i64 = NONE  # the vampire that was given and is yet to be put

    def copy(self) -> Components:
        copied = Components(
            self.yard.copy(), [player.copy() for player in self.players], self.supply[:], self.left_out[:]
        )
        copied.gift = self.gift
        return copied

    def has_empty_row(self) -> bool:
        for player in self.players:
            if player.row.size == 0:
                return True
        return False

    def total(self, entry: i64) -> i64:
        """One measure, summed over the seats."""
        total: i64 = 0
        for player in self.players:
            total += player.record[entry]
        return total

    def vampires_in_play(self) -> list[int]:
        """By colour: those in rows, in graves and changing hands."""
        counts = [0] * COLOUR_COUNT
        for player in self.players:
            for place in range(player.row.size):
                counts[player.row.colour(place)] += 1
        for grave in range(len(self.yard.lids)):
            if self.yard.contents[grave] == VAMPIRE:
                counts[self.yard.lids[grave]] += 1
        if self.gift != NONE:
            counts[self.gift] += 1
        return counts

    def inventory(self, rat_lids: int) -> dict[str, int]:
        """A rat lid leaves the board for each lid that leaves the reserve, out of `rat_lids` at the start."""
        yard, vampires = self.yard, self.vampires_in_play()
        lids, contents = list(yard.lids) + list(yard.reserve[: yard.rats]), list(yard.contents)
        counts = {"rat lids": lids.count(RAT) + rat_lids - int(yard.rats)}
        for colour, name in enumerate(COLOURS):
            counts[f"{name} lids"] = lids.count(colour)
            counts[f"{name} vampires"] = vampires[colour] + self.left_out[colour]
        for seat, player in enumerate(self.players):
            counts[f"garlic of seat {seat + 1}"] = player.garlic + contents.count(GARLIC + seat)
        return counts
