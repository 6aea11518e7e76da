# compiled by mypyc
"""What a player makes of the rows and of its memory. Worth is counted in vampires that it gets rid of."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from simcli.games.dawn_under.pieces import GARLIC, LEFT, RAT, RIGHT, UNKNOWN_LID, UNSEEN, VAMPIRE
from simcli.games.dawn_under.view import DawnUnderView
from simcli_strategies.dawn_under.memory import Memory

RAT_WORTH: Final = 1.0  # the burials that a player expects from finding a rat
PATIENCE: Final = 2  # the rounds without a vampire moving after which the last player takes a risk; others wait longer


def own_end(view: DawnUnderView, end: i64) -> i64:
    return view.vampire_at(view.seat, end, 0)


def shows(view: DawnUnderView, seat: i64, colour: i64) -> bool:
    return view.vampire_at(seat, LEFT, 0) == colour or view.vampire_at(seat, RIGHT, 0) == colour


def rivals_wanting(view: DawnUnderView, colour: i64) -> i64:
    """How many rivals could bury this colour now."""
    demand: i64 = 0
    for seat in range(view.seats):
        if seat != view.seat and shows(view, seat, colour):
            demand += 1
    return demand


def prospects(view: DawnUnderView, memory: Memory, colour: i64) -> i64:
    """Graves known to be free for a colour count for more than any number of its lids that are unknown."""
    return (memory.count(colour) + 1) * view.dawn_under.lids_per_colour - memory.with_lid(colour)


def fit_chance(view: DawnUnderView, memory: Memory) -> float:
    """The chance that an unknown coloured lid matches an end."""
    each = view.dawn_under.lids_per_colour
    left, right = own_end(view, LEFT), own_end(view, RIGHT)
    fitting = each - memory.with_lid(left) + (each - memory.with_lid(right) if right != left else 0)
    unknown = memory.with_lid(UNKNOWN_LID) + memory.with_lid(RAT)
    return float(fitting) / float(unknown) if unknown > 0 else 0.0


def unseen_worth(view: DawnUnderView, memory: Memory) -> float:
    """What it expects from a grave that it knows nothing of, given the pieces that it cannot place."""
    unseen = memory.count(UNSEEN)
    if unseen == 0:
        return 0.0
    rivals = float(view.seats - 1)
    rats, vampires = view.rats - memory.count(RAT), view.buried - memory.holding(VAMPIRE)
    empty = unseen - rats - vampires
    harm = float(vampires) * rivals / float(view.dawn_under.stakes_limit)
    for seat in range(view.seats):
        garlic = view.garlic_in_graves(seat) - memory.holding(GARLIC + seat)
        empty -= garlic
        harm += float(garlic) * (rivals if seat == view.seat else 1.0)
    return (float(empty) * fit_chance(view, memory) + float(rats) * RAT_WORTH - harm) / float(unseen)


def is_stalled(view: DawnUnderView) -> bool:
    """Whether it has waited long enough. An unfinished game is a win for nobody, so a risk is then better."""
    if view.quiet_turns <= PATIENCE * view.seats:
        return False
    behind: i64 = 0
    for seat in range(view.seats):
        if view.vampires(seat) > view.vampires(view.seat):
            behind += 1
    return view.quiet_turns > (PATIENCE + behind) * view.seats
