# compiled by mypyc
"""The characters of one round: the draft, who holds which, and which of them have been called."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.games.citadels.bitsets import bit, bits_below, random_member
from simcli.games.citadels.constants import ALL_ROLES, ASSASSIN, KING, MAX_SEATS, NONE, ROLES


@final
class Draft:
    """How characters are drafted at a table of some size. A step is one seat's choice of one character."""

    def __init__(self, seats: i64, two_characters: bool) -> None:
        twice = two_characters and seats <= 3
        self.seats: Final = seats
        self.characters: Final[i64] = ALL_ROLES & ~bit(ASSASSIN) if seats == 3 and not twice else ALL_ROLES
        self.face_up: Final[i64] = 0 if twice or seats > 5 else 1 if seats == 5 else 2
        order: list[int] = list(range(int(seats))) * (2 if twice else 1)
        self._order: Final = vec[i64]([0, 1, 1, 0, 0, 1, 1] if seats == 2 else order)  # by step: seats after the crown
        self.steps: Final[i64] = len(self._order)
        self._steps_of: Final = vec[i64]([0] * seats)
        for step in range(self.steps):
            self._steps_of[self._order[step]] |= bit(step)

    def seat_at(self, step: i64, first: i64) -> i64:
        seat = first + self._order[step]
        return seat if seat < self.seats else seat - self.seats

    def steps_of(self, seat: i64, first: i64) -> i64:
        """The set of steps at which a seat chooses, in a draft that `first` begins."""
        return self._steps_of[seat - first if seat >= first else seat - first + self.seats]

    def discards_at(self, step: i64) -> bool:
        return self.seats == 2 and step > 0 and step & 1 == 0

    def offers_face_down_at(self, step: i64) -> bool:
        return self.seats == MAX_SEATS and step == MAX_SEATS - 1


@final
class Roles:
    def __init__(self, draft: Draft) -> None:
        self.draft: Final = draft
        self.held: i64 = 0  # the set of characters that any seat holds
        self._hands: i64 = 0  # 8 bits for each seat: the set that it holds
        self._holders: i64 = 0  # 4 bits for each character: its seat + 1
        self._choices: i64 = 0  # 4 bits for each step of the draft: the character
        self.step: i64 = 0
        self.first: i64 = 0  # who had the crown in the draft
        self.face_up: i64 = 0
        self.dealt: i64 = 0  # the set that the first seat chose from; empty if a position began after the draft
        self.taken: i64 = 0  # picked or discarded
        self.called: i64 = NONE  # the character whose turn it is, or ROLES once the round is over
        self.killed: i64 = NONE
        self.robbed: i64 = NONE

    def copy(self) -> Roles:
        copied = self.public_copy()
        copied.held, copied._hands, copied._holders, copied._choices = (
            self.held,
            self._hands,
            self._holders,
            self._choices,
        )
        copied.step, copied.dealt, copied.taken = self.step, self.dealt, self.taken
        return copied

    def public_copy(self) -> Roles:
        """A copy in which no character has been dealt or chosen."""
        copied = Roles(self.draft)
        copied.first = self.first
        copied.face_up = self.face_up
        copied.called = self.called
        copied.killed = self.killed
        copied.robbed = self.robbed
        return copied

    def progress(self) -> i64:
        """A number below 2**24 that changes whenever anything here does, within a round."""
        return self.dealt << 16 | self.step << 12 | self.called + 1 << 8 | self.killed + 1 << 4 | self.robbed + 1

    # The draft.

    def deal(self, crown: i64, rng: Rng) -> None:
        """Lays out a new round. The King is never drawn face up, which is equivalent to the rule of dealing again."""
        self.held = self._hands = self._holders = self._choices = 0
        self.first = crown
        self.step = self.taken = self.face_up = 0
        self.called = self.killed = self.robbed = NONE
        for _card in range(self.draft.face_up):
            self.face_up |= bit(random_member(self.hidden() & ~bit(KING), rng))
        self.dealt = self.hidden() & ~bit(random_member(self.hidden(), rng))

    def drafting(self) -> bool:
        return self.dealt != 0 and self.step < self.draft.steps

    def chooser(self) -> i64:
        return self.draft.seat_at(self.step, self.first)

    def on_offer(self) -> i64:
        return (self.hidden() if self.draft.offers_face_down_at(self.step) else self.dealt) & ~self.taken

    def offered_at(self, step: i64) -> i64:
        """The set of characters that was on offer at `step`, which is the current step or an earlier one."""
        offered: i64 = self.hidden() if self.draft.offers_face_down_at(step) else self.dealt
        for earlier in range(step):
            offered &= ~bit(self.choice(earlier))
        return offered

    def choose(self, character: i64) -> None:
        if not self.draft.discards_at(self.step):
            self.give(character, self.chooser())
        self._choices |= character << 4 * self.step
        self.taken |= bit(character)
        self.step += 1

    def choice(self, step: i64) -> i64:
        return self._choices >> 4 * step & 15

    def give(self, character: i64, seat: i64) -> None:
        self.taken |= bit(character)
        self.held |= bit(character)
        self._hands |= bit(character) << ROLES * seat
        self._holders |= seat + 1 << 4 * character

    # Where the characters are.

    def hidden(self) -> i64:
        """The characters that are in the game and not face up."""
        return self.draft.characters & ~self.face_up

    def holder(self, character: i64) -> i64:
        """A seat, or NOBODY."""
        return (self._holders >> 4 * character & 15) - 1

    def held_by(self, seat: i64) -> i64:
        return self._hands >> ROLES * seat & ALL_ROLES

    def face_down(self) -> i64:
        """The card laid down at the deal, those discarded, and after the draft the one left over."""
        passed_on = self.dealt & ~self.taken if self.drafting() else i64(0)
        return self.hidden() & ~self.held & ~passed_on

    def revealed(self) -> i64:
        """The characters that have been called, so that everyone knows who holds them, or that nobody does."""
        revealed = bits_below(self.called + 1) & ALL_ROLES
        if self.killed != NONE and not (self.killed == KING and self.called == ROLES):
            revealed &= ~bit(self.killed)
        return revealed
