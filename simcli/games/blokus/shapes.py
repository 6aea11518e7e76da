"""The 21 pieces, and the 91 forms that turning and flipping them gives."""

from __future__ import annotations

from collections.abc import Iterable

Shape = tuple[tuple[int, int], ...]  # These are the sorted (row, column) squares, moved to the bottom left.

_DRAWINGS = {
    "I1": "#",
    "I2": "##",
    "I3": "###",
    "V3": "#. ##",
    "I4": "####",
    "L4": "#.. ###",
    "O4": "## ##",
    "T4": "### .#.",
    "Z4": "##. .##",
    "F5": ".## ##. .#.",
    "I5": "#####",
    "L5": "#... ####",
    "N5": "##.. .###",
    "P5": "## ## #.",
    "T5": "### .#. .#.",
    "U5": "#.# ###",
    "V5": "#.. #.. ###",
    "W5": "#.. ##. .##",
    "X5": ".#. ### .#.",
    "Y5": ".#.. ####",
    "Z5": "##. .#. .##",
}


def shape_of(squares: Iterable[tuple[int, int]]) -> Shape:
    ordered = sorted(squares)
    bottom, left = ordered[0][0], min(column for _, column in ordered)
    return tuple((row - bottom, column - left) for row, column in ordered)


def _forms(drawing: str) -> list[Shape]:
    lines = drawing.split()
    squares = [(row, column) for row, line in enumerate(lines) for column, mark in enumerate(line) if mark == "#"]
    forms = set()
    for _ in range(4):
        squares = [(column, -row) for row, column in squares]
        forms |= {shape_of(squares), shape_of((row, -column) for row, column in squares)}
    return sorted(forms)


PIECES = tuple(_DRAWINGS)  # The smallest pieces come first.
FORMS = tuple((piece, shape) for piece, name in enumerate(PIECES) for shape in _forms(_DRAWINGS[name]))
FORM_NUMBERS = {shape: form for form, (_, shape) in enumerate(FORMS)}
