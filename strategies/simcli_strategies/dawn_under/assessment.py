# compiled by mypyc
"""Judges the rows and the remembered graves for one player. Values are in vampires that it expects to get rid of."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from simcli.games.dawn_under.constants import LEFT, NEW_LID, NONE, RAT, RIGHT, UNSEEN
from simcli.games.dawn_under.game import DawnUnder
from simcli.games.dawn_under.view import DawnUnderView
from simcli_strategies.dawn_under.memory import GraveMemory

RAT_WORTH: Final = 1.0  # the burials that a player expects from finding a rat
STALL_ROUNDS: Final = (
    # The player with the most vampires takes a risk after this many rounds in which none was buried or given. Any other
    # waits one more round for each seat that is behind it.
    2
)


@final
class Assessment:
    def __init__(self, game: DawnUnder, memory: GraveMemory) -> None:
        self._memory: Final = memory
        self._seats: Final[i64] = game.seats
        self._lids_per_colour: Final[i64] = game.lids_per_colour
        self._stake_harm: Final = float(game.seats - 1) / float(game.stakes_limit)
        self.left: i64 = NONE  # the colours of its own outermost vampires
        self.right: i64 = NONE
        self._wanted: i64 = NONE  # counted when first asked

    def update(self, view: DawnUnderView) -> None:
        """Call this at the start of each decision."""
        self.left, self.right = view.outermost(view.seat)
        self._wanted = NONE

    def colour(self, end: i64) -> i64:
        return self.left if end == LEFT else self.right

    def fits(self, colour: i64) -> bool:
        return colour == self.left or colour == self.right

    def knows_a_grave(self) -> bool:
        return self._memory.counts[self.left] > 0 or self._memory.counts[self.right] > 0

    def wanted(self, view: DawnUnderView) -> i64:
        """Packed counts: `result >> 4 * colour & 15` is how many rivals could bury that colour now."""
        if self._wanted == NONE:
            self._wanted = view.rivals_ends()
        return self._wanted

    def rivals_wanting(self, view: DawnUnderView, colour: i64) -> i64:
        return self.wanted(view) >> 4 * colour & 15

    def end_to_bury(self, view: DawnUnderView) -> i64:
        return LEFT if self._urgency(view, LEFT) >= self._urgency(view, RIGHT) else RIGHT

    def _urgency(self, view: DawnUnderView, end: i64) -> float:
        """An end is urgent if many rivals want its few known graves, or if the vampire behind it has a grave too."""
        colour, behind = self.colour(end), view.vampire_at(view.seat, end, 1)
        urgency = (0.1 + float(self.rivals_wanting(view, colour))) / float(1 + self._memory.counts[colour])
        return urgency + 1.0 if behind != NONE and self._memory.counts[behind] > 0 else urgency

    def worse_end(self) -> i64:
        return LEFT if self._prospects(self.left) <= self._prospects(self.right) else RIGHT

    def _prospects(self, colour: i64) -> i64:
        """A grave known to be free for a colour counts for more than any number of its lids that are unknown."""
        return (self._memory.counts[colour] + 1) * self._lids_per_colour - self._memory.lids(colour)

    def fit_chance(self) -> float:
        """The chance that an unknown coloured lid matches an end."""
        memory, each = self._memory, self._lids_per_colour
        fitting = each - memory.lids(self.left)
        if self.right != self.left:
            fitting += each - memory.lids(self.right)
        unknown = memory.counts[UNSEEN] + memory.counts[NEW_LID] + memory.counts[RAT]  # a rat's lid is in the reserve
        return float(fitting) / float(unknown) if unknown > 0 else 0.0

    def unseen_worth(self, view: DawnUnderView, fit_chance: float) -> float:
        """The summed expected value of opening each unknown grave, given the pieces whose places it does not know."""
        memory, unseen = self._memory, self._memory.counts[UNSEEN]
        if unseen == 0:
            return 0.0
        rats, vampires = view.rats - memory.counts[RAT], view.buried - memory.vampires()
        garlic = view.garlic_in_graves - memory.garlic()
        own = view.garlic_in_graves_of(view.seat) if garlic > 0 else i64(0)
        if own > 0:
            own -= memory.garlic_of(view.seat)
        empty, gifts = unseen - rats - vampires - garlic, garlic - own + own * (self._seats - 1)
        harm = float(vampires) * self._stake_harm + float(gifts)
        return float(empty) * fit_chance + float(rats) * RAT_WORTH - harm

    def is_stalled(self, view: DawnUnderView) -> bool:
        """Whether it has waited long enough. An unfinished game is a win for nobody, so a risk is then better."""
        if view.quiet_turns <= STALL_ROUNDS * self._seats:
            return False
        behind: i64 = 0
        for seat in range(self._seats):
            if view.vampires(seat) > view.vampires(view.seat):
                behind += 1
        return view.quiet_turns > (STALL_ROUNDS + behind) * self._seats
