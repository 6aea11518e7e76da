# compiled by mypyc
"""Reads a game's `Board` by distances and lines, so that what is learned on one map holds on another.

Places are of one sort if the table says the same of them: a town of 3 points with a rival's flag, say. Places with the
same sign in the board's picture are of one sort too.
"""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.adapters.python_game.boards import PIECES, BoardReader
from simcli.adapters.python_game.reading.items import small
from simcli.authoring.board_layouts import BLANK
from simcli.engine.buffers import IntBuffer
from simcli.engine.features import KEY_MASK, Features, bucket, combine, key_of, squashed

MOST_SORTS: Final = 24
MOST_KINDS: Final = 6  # of pieces
FAR: Final = 7  # longer ways are alike
LONGEST: Final = 5  # and so are longer runs
NOWHERE: Final = 1 << 10
OWN: Final = 1
RIVALS: Final = 2
_AT: Final[i64] = key_of("on the place")
_STEPS: Final[i64] = key_of("steps to")
_NEARER: Final[i64] = key_of("nearer to")
_PULL: Final[i64] = key_of("pull of")
_RACE: Final[i64] = key_of("race to")
_BESIDE: Final[i64] = key_of("beside")
_RUN: Final[i64] = key_of("run")
_SIGN: Final[i64] = key_of("sign")


@final
class Space:
    def __init__(self, reader: BoardReader, seats: i64) -> None:
        self._reader: Final = reader
        self._seats: Final = seats
        self._size: Final[i64] = len(reader.index)
        self._names: Final[list[str]] = list(reader.index)
        self._steps: Final[dict[int, IntBuffer]] = {}  # by the place that they start from
        self._rays: Final[dict[int, list[list[int]]]] = {}
        signs: list[str] = [reader.board.sign(place) for place in self._names]
        self._signed: Final = [(at, combine(_SIGN, key_of(sign))) for at, sign in enumerate(signs) if sign != BLANK]
        self._sort_at: Final = vec[i64]([0] * self._size)
        self._sides: Final = vec[i64]([0] * (self._size * MOST_KINDS))  # by kind and place: OWN, RIVALS, or both
        self._kinds: Final = IntBuffer()  # their keys
        self._pieces: Final = IntBuffer()  # in threes: a place, a kind and a side
        self._sorts: Final = IntBuffer()
        self._members: Final = [IntBuffer() for _ in range(MOST_SORTS)]  # by sort: its places
        self._things: Final = IntBuffer()  # in pairs: a place, and the key of one thing that is there

    def read(self, table: Any, seat: i64, features: Features) -> None:
        for index in range(0, self._pieces.count, 3):
            self._sides[self._pieces.items[index + 1] * self._size + self._pieces.items[index]] = 0
        self._kinds.count = self._pieces.count = self._sorts.count = self._things.count = 0
        fields: dict[str, Any] = table.__dict__
        for name, value in fields.items():
            if isinstance(value, dict) and self._reader.holds(value):
                (self._read_pieces if type(value) is PIECES else self._read_values)(key_of(name), value, seat)
        things, sort_at = self._things, self._sort_at
        for index in range(0, things.count, 2):
            place, thing = things.items[index], things.items[index + 1]
            sort_at[place] = (sort_at[place] + thing) & KEY_MASK
            features.add(combine(combine(thing, _AT), place), 0.5)
        for index in range(0, things.count, 2):
            place = things.items[index]
            if sort_at[place] != 0:
                self._join(sort_at[place], place)
                sort_at[place] = 0
        for place, sign in self._signed:
            self._join(sign, place)
        for index in range(self._sorts.count):
            self._add_sort(self._sorts.items[index], self._members[index], features)

    def _read_pieces(self, key: i64, pieces: dict[str, Any], seat: i64) -> None:
        kind = self._kinds.count
        if kind == MOST_KINDS:
            return
        self._kinds.add(key)
        for name, held in pieces.items():
            place: i64 = self._reader.index[name]
            seats: tuple[int, ...] = held
            own, others = i64(0), i64(0)
            for each in seats:
                own, others = (own + 1, others) if each == seat else (own, others + 1)
            for side in range(i64(OWN), i64(RIVALS + 1)):
                count = own if side == OWN else others
                if count > 0:
                    self._sides[kind * self._size + place] |= side
                    for number in (place, kind, side):
                        self._pieces.add(number)
                    self._things.add(place)
                    self._things.add(combine(combine(key, side), min(count, 3 + count // 4, i64(6))))

    def _read_values(self, key: i64, values: dict[str, Any], seat: i64) -> None:
        for name, held in values.items():
            if held:
                self._things.add(self._reader.index[name])
                self._things.add(combine(key, key_of(held) if isinstance(held, str) else bucket(small(int(held)))))

    def _join(self, sort: i64, place: i64) -> None:
        at = self._sorts.count - 1
        while at >= 0 and self._sorts.items[at] != sort:
            at -= 1
        if at < 0 and self._sorts.count < MOST_SORTS:
            at = self._sorts.count
            self._sorts.add(sort)
            self._members[at].count = 0
        if at >= 0:
            self._members[at].add(place)

    def _add_sort(self, sort: i64, members: IntBuffer, features: Features) -> None:
        """How many places it has, and how close each side's pieces are to them."""
        features.add(sort, float(members.count) / 2.0 if members.count < 6 else 2.5 + squashed(float(members.count)))
        for kind in range(self._kinds.count):
            for side in range(i64(OWN), i64(RIVALS + 1)):
                pull = 0.0
                for index in range(members.count):
                    pull += _pull(self._nearest(members.items[index], kind, side, -1))
                features.add(combine(combine(combine(sort, _PULL), self._kinds.items[kind]), side), min(pull, 4.0))

    def _from(self, place: i64) -> IntBuffer:
        steps = self._steps.get(place)
        if steps is None:
            steps = self._steps[place] = IntBuffer()
            known: dict[str, int] = self._reader.board.distances(self._names[place])
            for name in self._names:
                steps.add(known.get(name, NOWHERE))
        return steps

    def _nearest(self, place: i64, kind: i64, side: i64, but: i64) -> i64:
        steps, pieces, least = self._from(place).items, self._pieces.items, i64(NOWHERE)
        for index in range(0, self._pieces.count, 3):
            if pieces[index + 1] == kind and pieces[index + 2] == side and pieces[index] != but:
                least = min(least, steps[pieces[index]])
        return least

    def add_action(self, verb: i64, places: list[int], features: Features) -> None:
        """The last place that it names is taken for where it goes, and an earlier one for where it comes from."""
        start, end = i64(places[0]), i64(places[-1])
        for index in range(0, self._things.count, 2):
            place = self._things.items[index]
            if place == start or place == end:
                features.flag(combine(combine(verb, _AT), i64(place == end)), self._things.items[index + 1])
        moved = i64(-1)  # the kind of piece
        for kind in range(self._kinds.count):
            if start == end:
                self._add_lines(combine(verb, self._kinds.items[kind]), kind * self._size, end, features)
            elif moved < 0 and self._sides[kind * self._size + start] & OWN:
                moved = kind
        for index in range(self._sorts.count):
            self._add_way(combine(verb, self._sorts.items[index]), self._members[index], start, end, moved, features)

    def _add_way(self, key: i64, members: IntBuffer, start: i64, end: i64, moved: i64, features: Features) -> None:
        from_start, from_end = self._from(start).items, self._from(end).items
        before, after, target, gain = i64(NOWHERE), i64(NOWHERE), i64(-1), 0.0
        for index in range(members.count):
            place = members.items[index]
            if place == start and start != end:
                features.flag(key, _AT)
                continue
            before = min(before, from_start[place])
            if from_end[place] < after:
                after, target = from_end[place], place
            gain += _pull(from_end[place]) - (_pull(from_start[place]) if start != end else 0.0)
        if target < 0:
            return
        features.flag(combine(key, _STEPS), min(after, i64(FAR)))
        features.add(combine(key, _PULL), max(-4.0, min(4.0, 2.0 * gain)))
        nearer = 3.0 * float(max(i64(-3), min(i64(3), before - after))) / float(2 + after)
        features.add(combine(key, _NEARER), nearer)
        if moved >= 0 and nearer > 0.0:
            for side in range(i64(OWN), i64(RIVALS + 1)):
                if self._nearest(target, moved, side, start) <= after:
                    features.add(combine(combine(key, _RACE), side), nearer)

    def _add_lines(self, key: i64, first: i64, place: i64, features: Features) -> None:
        """For a piece that is put there: its neighbours, and the runs that it makes or blocks, with their open ends."""
        rays, sides = self._rays_of(place), self._sides
        for side in range(i64(OWN), i64(RIVALS + 1)):
            beside = 0.0
            for at in range(0, len(rays), 2):
                run, ends = i64(0), i64(0)
                for ray in (rays[at], rays[at + 1]):
                    length: i64 = 0
                    while length < len(ray) and sides[first + ray[length]] == side:
                        length += 1
                    run, beside = run + length, beside + float(min(length, i64(1)))
                    ends += i64(length < len(ray) and sides[first + ray[length]] == 0)
                if run > 0:
                    features.flag(combine(combine(combine(key, _RUN), side), min(run, i64(LONGEST))), ends)
            features.flag(combine(combine(key, _BESIDE), side), i64(beside))

    def _rays_of(self, place: i64) -> list[list[int]]:
        """In pairs, which run opposite ways."""
        rays = self._rays.get(place)
        if rays is None:
            name, index = self._names[place], self._reader.index
            rays = self._rays[place] = []
            for line in self._reader.board._layout.lines:
                if name in line:
                    own = [index[each] for each in line]
                    at = own.index(int(place))
                    rays += [own[at + 1 :], own[:at][::-1]]
        return rays


def _pull(steps: i64) -> float:
    return 0.0 if steps >= NOWHERE else 1.0 / float(1 + steps)
