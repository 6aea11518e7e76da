"""A board of named places, and the pieces on it."""

from __future__ import annotations

import collections
import itertools
import math
import operator
import statistics
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from simcli.authoring import board_layouts
from simcli.authoring.board_layouts import Layout
from simcli.engine.places import PlaceMap
from simcli.inputs import names
from simcli.supervision import data_files

MOST_CACHED = 1_000_000  # distances


class Board:
    """Places and their neighbours. It never changes, so make it once, in the game's class.

    Make one with `squares`, `hexes`, `graph` or `from_sheet`. A place is a text, such as "c4" or "Paris".
    """

    def __init__(self, layout: Layout) -> None:
        import networkx  # late, since it takes a moment and most games have no board

        self._layout = layout
        self.places: tuple[str, ...] = tuple(layout.signs)
        self._graph: Any = networkx.Graph()
        self._graph.add_nodes_from(self.places)
        self._graph.add_edges_from(pair for line in layout.lines for pair in itertools.pairwise(line))
        self._index = {place: at for at, place in enumerate(self.places)}
        self._neighbours = {place: tuple(sorted(self._graph[place], key=self._index.__getitem__)) for place in self}
        self._steps: dict[tuple[str, frozenset[str]], dict[str, int]] = {}
        self._rays: dict[str, list[tuple[str, ...]]] = {place: [] for place in self}
        for line in layout.lines:
            for at, place in enumerate(line):
                self._rays[place] += filter(None, [line[at + 1 :], line[:at][::-1]])

    @classmethod
    def squares(cls, picture: str | Sequence[Any], holes: Iterable[str] = "", diagonal: bool = False) -> Board:
        """From a picture with a sign for each square, or from `(columns, rows)`. The top left square is "a1".

        Squares with one of the signs in `holes` are no part of the board. With `diagonal`, corners touch too.
        """
        return cls(board_layouts.squares(picture, holes, diagonal))

    @classmethod
    def hexes(cls, picture: str | Sequence[Any], holes: Iterable[str] = "") -> Board:
        """The same, with spaces between the signs, and each row half a hex to the side of the last."""
        return cls(board_layouts.hexes(picture, holes))

    @classmethod
    def graph(cls, routes: str | Mapping[str, Iterable[str]]) -> Board:
        """From lines such as "Paris - Lyon - Nice", or from a dict of each place's neighbours."""
        return cls(board_layouts.graph(routes))

    @classmethod
    def from_sheet(cls, file: str) -> Board:
        """From a CSV or .xlsx file beside the game's, with the columns Name, Neighbours and any others."""
        workbook, mark, worksheet = file.partition("#")
        return cls(board_layouts.from_sheet(Path(f"{data_files.beside_caller(workbook)}{mark}{worksheet}")))

    def sign(self, place: str) -> str:
        """What the picture has there."""
        return self._layout.signs[self.checked(place)]

    def marked(self, *signs: str) -> list[str]:
        """The places that have one of these signs, sign by sign."""
        return [place for sign in signs for place, own in self._layout.signs.items() if own == sign]

    def column(self, name: str) -> dict[str, Any]:
        """A column of the board's sheet, by place."""
        return dict(self._layout.columns[names.pick(name, self._layout.columns, "column of the board")])

    def neighbours(self, place: str) -> tuple[str, ...]:
        return self._neighbours.get(place) or self._neighbours[self.checked(place)]

    def distances(self, start: str, avoid: Iterable[str] = ()) -> dict[str, int]:
        """The steps to each place that can be reached without entering those in `avoid`, the nearest first."""
        return dict(self._steps_from(start, avoid))

    def distance(self, start: str, end: str, avoid: Iterable[str] = ()) -> int | None:
        """None if there is no way."""
        return self._steps_from(start, avoid).get(self.checked(end))

    def within(self, start: str, steps: int, avoid: Iterable[str] = ()) -> list[str]:
        """The other places that so many steps can reach."""
        return [place for place, own in self._steps_from(start, avoid).items() if 0 < own <= steps]

    def path(self, start: str, end: str, avoid: Iterable[str] = ()) -> list[str] | None:
        """A shortest way, without its start; or None."""
        steps, way = self._steps_from(start, avoid), [self.checked(end)]
        if end not in steps:
            return None
        while way[-1] != start:
            way.append(next(each for each in self._neighbours[way[-1]] if steps.get(each) == steps[way[-1]] - 1))
        return way[-2::-1]

    def _steps_from(self, start: str, avoid: Iterable[str]) -> dict[str, int]:
        key = (start, frozenset([avoid] if isinstance(avoid, str) else avoid))
        if key not in self._steps:
            import networkx

            if len(self._steps) * len(self.places) > MOST_CACHED:
                self._steps.clear()
            closed = set(map(self.checked, key[1])) - {self.checked(start)}
            found = networkx.single_source_shortest_path_length(
                networkx.restricted_view(self._graph, closed, ()), start
            )
            self._steps[key] = dict(sorted(found.items(), key=lambda pair: (pair[1], self._index[pair[0]])))
        return self._steps[key]

    def groups(self, places: Iterable[str]) -> list[list[str]]:
        """Splits these places into those that hang together."""
        import networkx

        found = networkx.connected_components(self._graph.subgraph(map(self.checked, places)))
        ordered = (sorted(group, key=self._index.__getitem__) for group in found)
        return sorted(ordered, key=lambda group: self._index[group[0]])

    def lines(self, length: int) -> list[tuple[str, ...]]:
        """Every straight row of so many neighbours. In a graph, the rows are along its routes."""
        return [line[at : at + length] for line in self._layout.lines for at in range(len(line) - length + 1)]

    def lines_from(self, place: str) -> list[tuple[str, ...]]:
        """For each direction, the places up to the edge or a hole, the nearest first."""
        return list(self._rays[self.checked(place)])

    def pieces(self) -> Pieces:
        """An empty set of pieces of one kind, to keep on the state."""
        return Pieces(self)

    def checked(self, place: str) -> str:
        if place not in self._index:
            raise LookupError(str(names.unknown(str(place), self.places, "place")))
        return place

    def _place_map(self) -> PlaceMap:
        layout = self._layout
        pairs = list(self._graph.edges) if layout.shape == "graph" else []
        at = layout.positions or self._spread_out()
        unit = statistics.median([math.dist(at[a], at[b]) for a, b in pairs] or [1.0]) or 1.0
        xs, ys = ([round(float(at[place][axis]) / unit, 3) for place in self] for axis in (0, 1))
        signs = ["" if sign == board_layouts.BLANK else sign for sign in layout.signs.values()]
        links = [(self._index[a], self._index[b]) for a, b in pairs]
        return PlaceMap(layout.shape, list(self), signs, xs, ys, links)

    def _spread_out(self) -> Any:
        """Parts that are not connected lie a step further apart than the ends of any of them."""
        import networkx

        steps = {place: self.distances(place) for place in self}
        far = 1 + max(max(own.values()) for own in steps.values())
        return networkx.kamada_kawai_layout(self._graph, {a: {b: steps[a].get(b, far) for b in self} for a in self})

    def __iter__(self) -> Any:
        return iter(self.places)

    def __contains__(self, place: object) -> bool:
        return place in self._index

    def __deepcopy__(self, memo: object) -> Board:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, (self._layout,)


class Pieces(dict[str, tuple[int, ...]]):
    """Pieces of one kind. `pieces[place]` is a tuple with the seat of each piece there, and may be set to a seat."""

    __slots__ = ("board",)

    def __init__(self, board: Board, held: Any = ()) -> None:
        dict.update(self, held)
        self.board = board

    def put(self, place: str, seat: int, count: int = 1) -> None:
        self[place] = (*self[place], *[seat] * count)

    def take(self, place: str, seat: int, count: int = 1) -> None:
        left = list(self[place])
        if left.count(seat) < count:
            raise ValueError(f"seat {seat + 1} has {names.counted(left.count(seat), 'such piece')} on {place}")
        for _ in range(count):
            left.remove(seat)
        self[place] = left

    def move(self, start: str, end: str, seat: int, count: int = 1) -> None:
        self.take(start, seat, count)
        self.put(end, seat, count)

    def of(self, seat: int) -> list[str]:
        """The place of each of a seat's pieces."""
        return [place for place, seats in self.items() for each in seats if each == seat]

    def owner(self, place: str) -> int | None:
        """The seat with the most pieces there. It is None if there are none, or if that is a tie."""
        seats = self[place]
        if len(seats) < 2:
            return seats[0] if seats else None
        (first, most), *others = collections.Counter(seats).most_common(2)
        return None if others and others[0][1] == most else first

    def __missing__(self, place: str) -> tuple[int, ...]:
        self.board.checked(place)
        return ()

    def __setitem__(self, place: str, seats: int | Iterable[int] | None) -> None:
        own = () if seats is None else (seats,) if isinstance(seats, int) else tuple(map(operator.index, seats))
        if own:
            dict.__setitem__(self, self.board.checked(place), own)
        else:
            self.pop(self.board.checked(place), None)

    def copy(self) -> Pieces:
        return Pieces(self.board, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pieces, (self.board, dict(self))
