# compiled by mypyc
"""What is counted during play and kept only as totals: options taken, and measures by round."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.game import EngineGame
from simcli.engine.state import EngineState

MAX_CACHED: Final = 1 << 14


@final
class OptionCounter:
    """In how many decisions each player was offered each option, and in how many it took it."""

    def __init__(self, game: EngineGame, players: i64) -> None:
        self._game: Final = game
        self._players: Final = players
        self._counts = vec[i64]()  # at 2 * (option * players + player): times offered, and next to it times taken
        self._last_offered = vec[i64]()  # by option: the last decision that offered it, so it counts once in each
        self._decision: i64 = 0
        self._bits: Final = game.detail_bits
        self._option_cache = vec[i64]()  # by `action >> bits`: its option + 1, or 0 if not yet looked up

    def count(self, player: i64, legal: IntBuffer, action: i64) -> None:
        self._decision += 1
        if legal.count > len(self._last_offered):
            self._count_many(player, legal)
        else:
            for index in range(legal.count):
                option = self._option_of(legal.items[index])
                if self._last_offered[option] != self._decision:
                    self._last_offered[option] = self._decision
                    self._counts[(option * self._players + player) * 2] += 1
        self._counts[(self._option_of(action) * self._players + player) * 2 + 1] += 1

    def _count_many(self, player: i64, legal: IntBuffer) -> None:
        """Marks the options first and counts them afterwards, which avoids a mispredicted branch for each action."""
        items, cache, marks = legal.items, self._option_cache, self._last_offered
        bits, decision = self._bits, self._decision
        for index in range(legal.count):
            kind = items[index] >> bits
            if kind < len(cache) and cache[kind]:
                marks[cache[kind] - 1] = decision
            else:
                option = self._look_up(items[index], kind)
                cache, marks = self._option_cache, self._last_offered
                marks[option] = decision
        for option in range(len(marks)):
            self._counts[(option * self._players + player) * 2] += i64(marks[option] == decision)

    def _option_of(self, action: i64) -> i64:
        kind = action >> self._bits
        if kind < len(self._option_cache) and self._option_cache[kind]:
            return self._option_cache[kind] - 1
        return self._look_up(action, kind)

    def _look_up(self, action: i64, kind: i64) -> i64:
        option = self._game.option_of(action)
        self._make_room(option)
        if kind < MAX_CACHED:
            while kind >= len(self._option_cache):
                self._option_cache = append(self._option_cache, 0)
            self._option_cache[kind] = option + 1
        return option

    def _make_room(self, option: i64) -> None:
        while option >= len(self._last_offered):
            self._last_offered = append(self._last_offered, 0)
            for _ in range(self._players * 2):
                self._counts = append(self._counts, 0)

    def totals(self) -> dict[str, list[int]]:
        """For each option that was ever offered: [offered, taken] for player 0, then for player 1, and so on."""
        width = self._players * 2
        return {
            self._game.options[option]: list(self._counts[option * width : (option + 1) * width])
            for option in range(len(self._last_offered))
            if self._last_offered[option]
        }


@final
class RoundCounter:
    """The sums that give each measure's mean by round and player, and an interval that treats games as the unit.

    In one game a player has x seats in play, whose values of a measure total y. For each round, training and player
    the sums are of 1, x and x*x, and then for each measure of y, y*y and x*y. The rounding error of each addition is
    kept in `residues` (compensated summation), so that the totals do not depend on how the games were split up.
    """

    def __init__(self, game: EngineGame, players: i64, trainings: i64) -> None:
        self._players: Final = players
        self._trainings: Final = trainings
        self._measures: Final[i64] = len(game.round_measures)
        self._width: Final = 3 + 3 * self._measures
        self._row: Final = FloatBuffer()
        self.sums: Final = FloatBuffer()
        self.residues: Final = FloatBuffer()

    def count(self, state: EngineState, seating: vec[i64], training: i64) -> None:
        first = ((state.round - 1) * self._trainings + training) * self._players
        self.sums.grow(state.round * self._trainings * self._players * self._width)
        self.residues.grow(self.sums.count)
        for player in range(self._players):
            held: i64 = 0
            self._row.count = 0
            for seat in range(state.game.seats):
                if seating[seat] == player and state.in_play(seat):
                    held += 1
                    state.measure_round(seat, self._row)
            if held:
                self._add((first + player) * self._width, held)

    def _add(self, start: i64, held: i64) -> None:
        sums, x = self.sums.items, float(held)
        sums[start] += 1.0
        sums[start + 1] += x
        sums[start + 2] += x * x
        for measure in range(self._measures):
            y = 0.0
            for seat in range(held):
                y += self._row.items[seat * self._measures + measure]
            at = start + 3 + 3 * measure
            self._add_exactly(at, y)
            self._add_exactly(at + 1, y * y)
            self._add_exactly(at + 2, x * y)

    def _add_exactly(self, at: i64, term: float) -> None:
        before = self.sums.items[at]
        after = before + term
        taken = after - before
        self.sums.items[at] = after
        lost = (before - (after - taken)) + (term - taken)
        if lost != 0.0:
            self.residues.items[at] += lost
