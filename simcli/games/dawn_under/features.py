# compiled by mypyc
"""What a learned player reads in Dawn Under, with a perfect memory.

Graves and colours count only by what they mean to the player, such as a known empty grave that fits its left vampire.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.features import Features, combine, key_of
from simcli.games.dawn_under.constants import (
    COLOUR_COUNT,
    EMPTY,
    GARLIC,
    LAY_GARLIC,
    LEFT,
    NONE,
    OPEN,
    PUT,
    RIGHT,
    UNKNOWN_CONTENT,
    UNSEEN,
    content_in,
    lid_in,
)

if TYPE_CHECKING:
    from simcli.games.dawn_under.view import DawnUnderView

OWN: Final[i64] = key_of("own")
RIVAL: Final[i64] = key_of("rival")
YARD: Final[i64] = key_of("yard")
MOVE: Final[i64] = key_of("move")


@final
class DawnUnderFeatures:
    def __init__(self, view: DawnUnderView) -> None:
        self._view: Final = view
        self._counts: Final = vec[i64]([0] * (UNSEEN + 1))  # of the graves, by note
        self._left: i64 = NONE
        self._right: i64 = NONE
        self._wanted: i64 = 0  # see `DawnUnderView.rivals_ends`

    def position(self, features: Features) -> None:
        view, counts, seat = self._view, self._counts, self._view.seat
        for note in range(len(counts)):
            counts[note] = 0
        for grave in range(view.dawn_under.layout.graves):
            counts[view.note(grave)] += 1
        self._left, self._right = view.outermost(seat)
        self._wanted, fewest = view.rivals_ends(), i64(1_000)
        for offset in range(i64(1), view.seats):
            other = (seat + offset) % view.seats
            features.amount(combine(RIVAL, offset), float(view.vampires(other) - view.vampires(seat)))
            fewest = min(fewest, view.vampires(other))
        features.number(combine(OWN, 0), view.vampires(seat))
        features.flag(combine(OWN, 1), view.stakes())
        features.flag(combine(OWN, 2), view.garlic())
        features.flag(combine(OWN, 3), i64(self._left == self._right))
        features.flag(combine(OWN, 4), min(i64(3), self._known(self._left) + self._known(self._right)))
        features.number(combine(YARD, 0), fewest)
        features.flag(combine(YARD, 1), 2 * view.phase_number + i64(view.in_plague))
        features.amount(combine(YARD, 2), float(counts[UNSEEN]))
        features.amount(combine(YARD, 3), float(view.buried))
        features.amount(combine(YARD, 4), float(view.garlic_in_graves))
        features.amount(combine(YARD, 5), float(view.quiet_turns))
        features.flag(combine(YARD, 6), view.rats)
        features.add(combine(YARD, 7), 1.0 if view.opener == seat else 0.0)

    def action(self, action: i64, features: Features) -> None:
        view = self._view
        if action >= OPEN:
            self._opening(action - OPEN, features)
        elif action < LAY_GARLIC:
            end, key = action & 1, combine(MOVE, action & ~1)
            self._colour(view.vampire_at(view.seat, end, 0), combine(key, 0), features)
            self._colour(view.vampire_at(view.seat, end, 1), combine(key, 1), features)
            if action >= PUT:
                other = self._right if end == LEFT else self._left
                features.flag(combine(key, 2), i64(view.gift_number == other))
                features.flag(combine(key, 3), i64(view.gift_number == (self._right if end == RIGHT else self._left)))
        else:
            features.flag(MOVE, action)
            if view.open_note != NONE:
                self._colour(lid_in(view.open_note), combine(MOVE, action), features)

    def _opening(self, grave: i64, features: Features) -> None:
        view, layout = self._view, self._view.dawn_under.layout
        note, key = view.note(grave), combine(MOVE, OPEN)
        lid, content = lid_in(note), content_in(note)
        if GARLIC <= content < UNKNOWN_CONTENT:
            owner = content - GARLIC
            content = GARLIC + i64(owner != view.seat)
            features.amount(combine(key, 0), float(view.vampires(owner)))
        key = combine(combine(key, content), i64(self._fits(lid)) if lid < COLOUR_COUNT else lid)
        features.add(key, 1.0)
        if lid < COLOUR_COUNT:
            if content == EMPTY:
                self._colour(lid, key, features)
                behind = view.vampire_at(view.seat, LEFT if lid == self._left else RIGHT, 1)
                self._colour(behind if self._fits(lid) else i64(NONE), combine(key, -1), features)
            return
        fitting, unseen = i64(0), i64(0)  # around a rat, or around a grave that may hold one
        for side in range(layout.neighbour_count(grave)):
            near = view.note(layout.neighbour(grave, side))
            fitting += i64(self._fits(near))
            unseen += i64(near == UNSEEN)
        features.amount(combine(key, 1), float(fitting))
        features.amount(combine(key, 2), float(unseen))

    def _colour(self, colour: i64, key: i64, features: Features) -> None:
        if 0 <= colour < COLOUR_COUNT:
            features.flag(combine(key, 0), min(i64(3), self._known(colour)) + 4 * i64(self._fits(colour)))
            features.flag(combine(key, 1), self._wanted >> 4 * colour & 15)

    def _fits(self, colour: i64) -> bool:
        return colour == self._left or colour == self._right

    def _known(self, colour: i64) -> i64:
        """How many empty graves of a colour are known."""
        return self._counts[colour] if colour != NONE else i64(0)
