# compiled by mypyc
"""The graves: where they lie, what is in them, and what has been shown of them."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.errors import InputError
from simcli.games.dawn_under.constants import EMPTY, NEW_LID, UNKNOWN_CONTENT, UNSEEN, note_of
from simcli.inputs import names

MAX_NEIGHBOURS: Final = 8


@final
class Layout:
    """Graves are numbered from 0 in reading order: a1, b1 and so on."""

    def __init__(self, columns: int, rows: int) -> None:
        self.columns: Final[i64] = columns
        self.rows: Final[i64] = rows
        self.graves: Final[i64] = columns * rows
        cells = [(column, row) for row in range(rows) for column in range(columns)]
        self.names: Final[tuple[str, ...]] = tuple([f"{chr(ord('a') + column)}{row + 1}" for column, row in cells])
        self._numbers: Final = {name: grave for grave, name in enumerate(self.names)}
        self._counts: Final = vec[i64]([0] * len(cells))
        self._neighbours: Final = vec[i64]([0] * (len(cells) * MAX_NEIGHBOURS))
        for grave, (column, row) in enumerate(cells):
            for y in range(max(0, row - 1), min(rows, row + 2)):
                for x in range(max(0, column - 1), min(columns, column + 2)):
                    if x != column or y != row:
                        self._neighbours[grave * MAX_NEIGHBOURS + self._counts[grave]] = y * columns + x
                        self._counts[grave] += 1

    def neighbour_count(self, grave: i64) -> i64:
        return self._counts[grave]

    def neighbour(self, grave: i64, index: i64) -> i64:
        return self._neighbours[grave * MAX_NEIGHBOURS + index]

    def neighbours(self, grave: i64) -> list[int]:
        return [self.neighbour(grave, index) for index in range(self._counts[grave])]

    def number(self, name: object) -> int:
        """The grave that a name such as `c4` stands for."""
        text = str(name)
        grave = self._numbers.get(text if text in self._numbers else names.fold(text))
        if grave is None:
            raise InputError(f"There is no grave '{text}': they run from a1 to {self.names[-1]}.")
        return grave


@final
class Graveyard:
    def __init__(
        self, lids: vec[i64], contents: vec[i64], notes: vec[i64], reserve: vec[i64], content_counts: vec[i64]
    ) -> None:
        self.lids: Final = lids
        self.contents: Final = contents
        self.notes: Final = notes  # what everyone has been shown of each grave
        self.reserve: Final = reserve  # only the first `rats` entries count, and the top lid is the last of them
        self.rats: i64 = len(reserve)
        self.content_counts: Final = content_counts  # by content: how many graves hold it, which is public

    def copy(self) -> Graveyard:
        return Graveyard(
            self.lids[:], self.contents[:], self.notes[:], self.reserve[: self.rats], self.content_counts[:]
        )

    def show(self, grave: i64) -> None:
        self.notes[grave] = note_of(self.lids[grave], self.contents[grave])

    def fill(self, grave: i64, content: i64) -> None:
        self.content_counts[self.contents[grave]] -= 1
        self.content_counts[content] += 1
        self.contents[grave] = content

    def replace_rat(self, grave: i64) -> None:
        self.rats -= 1
        self.lids[grave] = self.reserve[self.rats]
        self.notes[grave] = NEW_LID


def empty_graveyard(lids: vec[i64], reserve: vec[i64]) -> Graveyard:
    content_counts = vec[i64]([0] * UNKNOWN_CONTENT)
    content_counts[EMPTY] = len(lids)
    return Graveyard(lids, vec[i64]([EMPTY] * len(lids)), vec[i64]([UNSEEN] * len(lids)), reserve, content_counts)
