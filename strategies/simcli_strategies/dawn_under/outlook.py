# compiled by mypyc
"""What a player makes of the rows and of its memory. Worth is counted in vampires that it gets rid of."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from simcli.games.dawn_under.game import DawnUnder
from simcli.games.dawn_under.pieces import GARLIC, LEFT, NONE, RAT, RIGHT, UNKNOWN_LID, UNSEEN, VAMPIRE
from simcli.games.dawn_under.view import DawnUnderView
from simcli_strategies.dawn_under.memory import Memory

RAT_WORTH: Final = 1.0  # the burials that a player expects from finding a rat
PATIENCE: Final = 2  # the rounds without a vampire moving after which the last player takes a risk; others wait longer


@final
class Outlook:
    def __init__(self, game: DawnUnder, memory: Memory) -> None:
        self._memory: Final = memory
        self._seats: Final[i64] = game.seats
        self._lids_per_colour: Final[i64] = game.lids_per_colour
        self._stake_harm: Final = float(game.seats - 1) / float(game.stakes_limit)
        self.left: i64 = NONE  # the colours of its own outermost vampires
        self.right: i64 = NONE
        self._wanted: i64 = NONE  # four bits for each colour, counted when first asked

    def look(self, view: DawnUnderView) -> None:
        """Starts a decision."""
        self.left, self.right = view.vampire_at(view.seat, LEFT, 0), view.vampire_at(view.seat, RIGHT, 0)
        self._wanted = NONE

    def colour(self, end: i64) -> i64:
        return self.left if end == LEFT else self.right

    def fits(self, colour: i64) -> bool:
        return colour == self.left or colour == self.right

    def knows_a_grave(self) -> bool:
        return self._memory.count(self.left) > 0 or self._memory.count(self.right) > 0

    def rivals_wanting(self, view: DawnUnderView, colour: i64) -> i64:
        """How many rivals could bury this colour now."""
        if self._wanted == NONE:
            self._wanted = 0
            for seat in range(self._seats):
                left = i64(NONE) if seat == view.seat else view.vampire_at(seat, LEFT, 0)
                if left != NONE:
                    self._wanted += i64(1) << 4 * left | i64(1) << 4 * view.vampire_at(seat, RIGHT, 0)
        return self._wanted >> 4 * colour & 15

    def end_to_bury(self, view: DawnUnderView) -> i64:
        return LEFT if self._urgency(view, LEFT) >= self._urgency(view, RIGHT) else RIGHT

    def _urgency(self, view: DawnUnderView, end: i64) -> float:
        """An end is the more urgent the sooner rivals would use up its graves, or if the next vampire has one too."""
        colour, behind = self.colour(end), view.vampire_at(view.seat, end, 1)
        urgency = (0.1 + float(self.rivals_wanting(view, colour))) / float(1 + self._memory.count(colour))
        return urgency + 1.0 if behind != NONE and self._memory.count(behind) > 0 else urgency

    def worse_end(self) -> i64:
        return LEFT if self._prospects(self.left) <= self._prospects(self.right) else RIGHT

    def _prospects(self, colour: i64) -> i64:
        """A grave known to be free for a colour counts for more than any number of its lids that are unknown."""
        return (self._memory.count(colour) + 1) * self._lids_per_colour - self._memory.with_lid(colour)

    def fit_chance(self) -> float:
        """The chance that an unknown coloured lid matches an end."""
        memory, each = self._memory, self._lids_per_colour
        fitting = each - memory.with_lid(self.left)
        if self.right != self.left:
            fitting += each - memory.with_lid(self.right)
        unknown = memory.with_lid(UNKNOWN_LID) + memory.with_lid(RAT)  # a rat's coloured lid is in the reserve
        return float(fitting) / float(unknown) if unknown > 0 else 0.0

    def unseen_worth(self, view: DawnUnderView) -> float:
        """What it expects from a grave that it knows nothing of, given the pieces that it cannot place."""
        memory, unseen = self._memory, self._memory.count(UNSEEN)
        if unseen == 0:
            return 0.0
        rats, vampires = view.rats - memory.count(RAT), view.buried - memory.holding(VAMPIRE)
        empty = unseen - rats - vampires
        gifts: i64 = 0
        for seat in range(self._seats):
            garlic = view.garlic_in_graves(seat) - memory.holding(GARLIC + seat)
            empty -= garlic
            gifts += garlic * (self._seats - 1) if seat == view.seat else garlic
        harm = float(vampires) * self._stake_harm + float(gifts)
        return (float(empty) * self.fit_chance() + float(rats) * RAT_WORTH - harm) / float(unseen)

    def is_stalled(self, view: DawnUnderView) -> bool:
        """Whether it has waited long enough. An unfinished game is a win for nobody, so a risk is then better."""
        if view.quiet_turns <= PATIENCE * self._seats:
            return False
        behind: i64 = 0
        for seat in range(self._seats):
            if view.vampires(seat) > view.vampires(view.seat):
                behind += 1
        return view.quiet_turns > (PATIENCE + behind) * self._seats
