# compiled by mypyc
"""Counts where on a board of places the seats stand, start and act.

The sums are whole, so their order is of no account.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.state import EngineState

WHOLE: Final = 1_000  # shares are counted in parts of this
# The sums are by seat, by one of these, and by place.
TIME: Final = 0  # the share of a game's actions after which the seat had a piece there
TIME_OF_WINNERS: Final = 1  # the same, times its share of the win
STARTS: Final = 2  # the games in which its first pieces stood there
WINS_FROM_START: Final = 3
WINS: Final = 4  # from anywhere
USES: Final = 5  # under the first seat alone: the games in which a piece stood there, or an action named it
SUMS: Final = 6


@final
class PlaceCounter:
    def __init__(self, seats: i64, places: i64) -> None:
        self._seats: Final = seats
        self._places: Final = places
        self.size: Final = seats * SUMS * places
        self._now: Final = IntBuffer()  # by place: the seats that are there, as bits
        self._starts: Final = IntBuffer()
        self._used: Final = IntBuffer()
        self._times: Final = IntBuffer()  # by place and seat
        self._started: i64 = 0
        self._positions: i64 = 0

    def start(self, state: EngineState) -> None:
        for buffer in (self._now, self._starts, self._used, self._times):
            buffer.count = 0
            for _ in range(self._places * (self._seats if buffer is self._times else i64(1))):
                buffer.add(0)
        self._started = self._positions = 0
        self._look(state)

    def note(self, state: EngineState, action: i64) -> None:
        """After an action."""
        for place in state.game.places_named(action):
            self._used.items[place] = 1
        self._look(state)

    def _look(self, state: EngineState) -> None:
        state.mark_places(self._now)
        self._positions += 1
        started = self._started
        for place in range(self._places):
            present = self._now.items[place]
            if present != 0:
                self._now.items[place], self._used.items[place] = 0, 1
                self._starts.items[place] |= present & ~started
                self._started |= present
                for seat in range(self._seats):
                    self._times.items[place * self._seats + seat] += present >> seat & 1

    def finish(self, state: EngineState, sums: FloatBuffer) -> None:
        places, items = self._places, sums.items
        for seat in range(self._seats):
            won, first = i64(WHOLE * state.win_share(seat) + 0.5), seat * SUMS * places
            for place in range(places):
                time = WHOLE * self._times.items[place * self._seats + seat] // self._positions
                start = self._starts.items[place] >> seat & 1
                items[first + TIME * places + place] += float(time)
                items[first + TIME_OF_WINNERS * places + place] += float(time * won // WHOLE)
                items[first + STARTS * places + place] += float(start)
                items[first + WINS_FROM_START * places + place] += float(start * won)
                items[first + WINS * places + place] += float(won)
                items[first + USES * places + place] += float(self._used.items[place]) if seat == 0 else 0.0
