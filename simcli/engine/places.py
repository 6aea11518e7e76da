"""A board of named places, as reports and pictures know it, and its picture in text."""

from __future__ import annotations

import collections
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

NO_SEAT = -1


@dataclass(frozen=True)
class PlaceMap:
    shape: str  # "squares", "hexes" or "graph"
    places: list[str]
    signs: list[str]  # empty for a plain place
    xs: list[float]  # from the top left, with neighbours about 1 apart
    ys: list[float]
    links: list[tuple[int, int]]  # only in a graph


class Token(NamedTuple):
    """Some pieces of one seat, or a number or a text, on one place."""

    place: int
    kind: str  # its name on the state
    seat: int
    value: str  # for pieces, how many


def short_names(kinds: Sequence[str]) -> dict[str, str]:
    """As few first letters as tell each from the others."""
    ends = {kind: range(1, len(kind) + 1) for kind in kinds}
    return {
        kind: next((kind[:end] for end in own if sum(each[:end] == kind[:end] for each in ends) == 1), kind)
        for kind, own in ends.items()
    }


def drawn(board: PlaceMap, tokens: Sequence[Token], earlier: Sequence[Token] | None = None) -> str:
    """The places that differ from the `earlier` position are in brackets."""
    short, key = short_names([token.kind for token in tokens]), dict[str, str]()
    held = [[sign] * bool(sign) for sign in board.signs]
    for place, kind, seat, value in tokens:
        if seat == NO_SEAT:
            held[place].append(f"{short[kind]}:{value}")
            key.setdefault(kind, f"{short[kind]}: {kind}")
        else:
            held[place].append(f"{short[kind].upper()}{seat + 1}" + f"x{value}" * (value != "1"))
            key.setdefault(kind, f"{short[kind].upper()}{seat + 1}: {kind} of seat {seat + 1}")
    changed = {token.place for token in {*tokens} ^ {*(tokens if earlier is None else earlier)}}
    cells = [("[{}]" if at in changed else " {} ").format(" ".join(own) or ".") for at, own in enumerate(held)]
    lines = _listed(board, cells) if board.shape == "graph" else _in_rows(board, cells)
    notes = [*key.values(), *["[ ]: just changed"] * bool(changed)]
    return "\n".join([*map(str.rstrip, lines), *[f"({'; '.join(notes)})"] * bool(notes)])


def _listed(board: PlaceMap, cells: list[str]) -> list[str]:
    near = collections.defaultdict(list)
    for one, other in sorted([*board.links, *(link[::-1] for link in board.links)]):
        near[one].append(board.places[other])
    names, width = max(map(len, board.places)), max(map(len, cells))
    return [
        f"{place:<{names}} {cells[at]:<{width}} next to {', '.join(near[at]) or 'nothing'}"
        for at, place in enumerate(board.places)
    ]


def _in_rows(board: PlaceMap, cells: list[str]) -> list[str]:
    """The columns of squares have a heading. Those of hexes are not straight, so each hex has its name."""
    is_square = board.shape == "squares"
    if not is_square:
        cells = [f"{cell[0]}{place} {cell[1:]}" for place, cell in zip(board.places, cells, strict=True)]
    width, left = max(map(len, cells)) + 1, min(board.xs)
    rows, heading = collections.defaultdict[str, str](str), dict[float, str]()
    for place, x, cell in zip(board.places, board.xs, cells, strict=True):
        heading[x] = place.rstrip("0123456789")
        row = place.removeprefix(heading[x])
        rows[row] = rows[row].ljust(round((x - left) * width)) + cell.center(width)
    top = ""
    for x, letter in sorted(heading.items()):
        top = top.ljust(round((x - left) * width)) + letter.center(width)
    return [f"   {top}", *(f"{row:>2} {line}" for row, line in rows.items())] if is_square else list(rows.values())
