# compiled by mypyc
"""How the built-in players decide, from what they remember and what lies open on the table."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import i64

from simcli.core.buffers import Actions
from simcli.core.policy import Policy
from simcli.core.view import View
from simcli.games.dawn_under.game import DawnUnder
from simcli.games.dawn_under.graveyard import MAX_NEIGHBOURS
from simcli.games.dawn_under.pieces import (
    BURY,
    BURYING,
    CLOSE,
    CLOSING,
    COLOUR_COUNT,
    GARLIC,
    GIVE,
    GIVING,
    LAY_GARLIC,
    LEAVE_GARLIC,
    LEFT,
    NEW_LID,
    NONE,
    OPEN,
    OPENING,
    PUT,
    PUTTING,
    RAT,
    RIGHT,
    STOP,
    TAKE_GARLIC,
    UNKNOWN_LID,
    UNSEEN,
    VAMPIRE,
    content_in,
    lid_in,
)
from simcli.games.dawn_under.view import DawnUnderView
from simcli_strategies.dawn_under.estimates import (
    fit_chance,
    is_stalled,
    own_end,
    prospects,
    rivals_wanting,
    shows,
    unseen_worth,
)
from simcli_strategies.dawn_under.memory import Memory


@final
class DawnUnderPolicy(Policy):
    def __init__(self, game: DawnUnder, memory: Memory, traps: bool) -> None:
        super().__init__()
        self._layout: Final = game.layout
        self._memory: Final = memory
        self._traps: Final = traps

    def sit(self, seed: i64) -> None:
        super().sit(seed)
        self._memory.leave()

    def choose(self, view: View, legal: Actions) -> i64:
        table = cast(DawnUnderView, view)
        self._memory.catch_up(table, self.rng)
        if table.phase_number == OPENING:
            return self._opening(table, legal)
        wish = self._wish(table)
        return wish if legal.has(wish) else legal.items[0]

    # Which grave to open. Each way returns NONE if it has nothing among the legal actions.

    def _opening(self, view: DawnUnderView, legal: Actions) -> i64:
        action = self._known_rat(view, legal)
        if action == NONE:
            action = self._burial(view, legal)
        if action == NONE:
            action = self._guess(view, legal, is_stalled(view))
        if action == NONE and is_stalled(view) and not view.in_plague:
            action = self._penalty(view, legal, GARLIC)
        if action == NONE:
            action = self._wait(view, legal)
        if action == NONE and view.in_plague and legal.has(STOP):
            action = STOP
        if action == NONE:
            action = self._guess(view, legal, True)
        if action == NONE:
            action = self._penalty(view, legal, VAMPIRE)
        return action if action != NONE else legal.items[self.rng.below(legal.count)]

    def _known_rat(self, view: DawnUnderView, legal: Actions) -> i64:
        """A rat with a fitting grave beside it: that burial, and more chances after it."""
        if self._memory.count(RAT) == 0 or view.in_plague:
            return NONE
        notes, left, right = self._memory.notes, own_end(view, LEFT), own_end(view, RIGHT)
        explores = self._memory.count(left) + self._memory.count(right) == 0 and unseen_worth(view, self._memory) > 0
        best: i64 = NONE
        most: i64 = 0
        for index in range(legal.count):
            grave = legal.items[index] - OPEN
            if notes[grave] == RAT:
                worth: i64 = 0
                for side in range(self._layout.neighbour_count(grave)):
                    note = notes[self._layout.neighbour(grave, side)]
                    if note == left or note == right or (explores and lid_in(note) == UNKNOWN_LID):
                        worth += 1
                if worth > most:
                    best, most = OPEN + grave, worth
        return best

    def _burial(self, view: DawnUnderView, legal: Actions) -> i64:
        if self._memory.count(own_end(view, LEFT)) + self._memory.count(own_end(view, RIGHT)) == 0:
            return NONE
        end = self._end_to_bury(view)
        action = self._find(legal, own_end(view, end), 0)
        return action if action != NONE else self._find(legal, own_end(view, 1 - end), 0)

    def _guess(self, view: DawnUnderView, legal: Actions, at_any_risk: bool) -> i64:
        """A grave whose lid it does not know, if that is worth the risk."""
        memory, worth = self._memory, unseen_worth(view, self._memory)
        action: i64 = NONE
        fit = fit_chance(view, self._memory) if memory.count(NEW_LID) > 0 else 0.0
        if fit > 0 and fit >= worth:
            action = self._find(legal, NEW_LID, 0)
        if action == NONE and (worth > 0 or at_any_risk):
            if view.rats > memory.count(RAT) and view.buried == memory.holding(VAMPIRE):
                action = self._find(legal, UNSEEN, MAX_NEIGHBOURS)  # a rat there would have the most neighbours
            if action == NONE:
                action = self._find(legal, UNSEEN, 0)
        if action == NONE and (fit > 0 or at_any_risk):
            action = self._find(legal, NEW_LID, 0)
        if action == NONE and (at_any_risk or (view.in_plague and worth > 0)):
            action = self._find(legal, RAT, 0)
        return action

    def _wait(self, view: DawnUnderView, legal: Actions) -> i64:
        """An empty grave, best one that the others want: garlic spoils it, and a plague opens it only once."""
        best: i64 = NONE
        most: i64 = -1
        for colour in range(i64(COLOUR_COUNT)):
            if self._memory.count(colour) > 0:
                demand = rivals_wanting(view, colour)
                action = self._find(legal, colour, 0) if demand > most else NONE
                if action != NONE:
                    best, most = action, demand
        return NONE if view.in_plague and most <= 0 and legal.has(STOP) else best

    def _penalty(self, view: DawnUnderView, legal: Actions, preferred: i64) -> i64:
        """A grave with a VAMPIRE or with GARLIC: a rival's before its own, and likelier if he is far from winning."""
        best: i64 = NONE
        most: i64 = -1
        for index in range(legal.count):
            action = legal.items[index]
            content = content_in(self._memory.notes[action - OPEN]) if action >= OPEN else NONE
            if content == VAMPIRE:
                rank: i64 = 1 << 30 if preferred == VAMPIRE else 0
            elif GARLIC <= content < GARLIC + view.seats:
                rank = 1 if content == GARLIC + view.seat else 2 + self.rng.below(8 * view.vampires(content - GARLIC))
            else:
                continue
            if rank > most:
                best, most = action, rank
        return best

    def _find(self, legal: Actions, note: i64, neighbours: i64) -> i64:
        """Opens a grave with this note and at least so many neighbours: the first from a random place on."""
        if self._memory.count(note) == 0:
            return NONE
        notes, items, count = self._memory.notes, legal.items, legal.count
        index = self.rng.below(count)
        for _ in range(count):
            grave = items[index] - OPEN
            if grave >= 0 and notes[grave] == note and self._layout.neighbour_count(grave) >= neighbours:
                return OPEN + grave
            index = index + 1 if index + 1 < count else 0
        return NONE

    # The other decisions.

    def _wish(self, view: DawnUnderView) -> i64:
        phase = view.phase_number
        if phase == CLOSING:
            return LAY_GARLIC if self._lays_garlic(view, lid_in(view.open_note)) else CLOSE
        if phase == BURYING:
            return BURY + self._end_to_bury(view)
        if phase == GIVING:
            return GIVE + self._worse_end(view)
        if phase == PUTTING:
            for end in range(i64(2)):
                if own_end(view, end) == view.gift_number:
                    return PUT + end  # so that the two ends stay different
            return PUT + self._worse_end(view)
        return TAKE_GARLIC if self._takes_garlic(view, lid_in(view.open_note)) else LEAVE_GARLIC

    def _lays_garlic(self, view: DawnUnderView, colour: i64) -> bool:
        """A trapper always does; the others save it for a colour that half of their rivals want."""
        return self._traps or 2 * rivals_wanting(view, colour) >= view.seats - 1

    def _takes_garlic(self, view: DawnUnderView, colour: i64) -> bool:
        """It does if it needs the grave, fell into it itself, or has nothing left to explore: garlic stalls games."""
        if view.opener == view.seat or self._memory.count(UNSEEN) == 0:
            return True
        return shows(view, view.seat, colour) and self._memory.count(colour) == 0

    def _end_to_bury(self, view: DawnUnderView) -> i64:
        return LEFT if self._urgency(view, LEFT) >= self._urgency(view, RIGHT) else RIGHT

    def _urgency(self, view: DawnUnderView, end: i64) -> float:
        """An end is the more urgent the sooner rivals would use up its graves, or if the next vampire has one too."""
        colour, behind = own_end(view, end), view.vampire_at(view.seat, end, 1)
        urgency = (0.1 + float(rivals_wanting(view, colour))) / float(1 + self._memory.count(colour))
        return urgency + 1.0 if behind != NONE and self._memory.count(behind) > 0 else urgency

    def _worse_end(self, view: DawnUnderView) -> i64:
        left, right = own_end(view, LEFT), own_end(view, RIGHT)
        return LEFT if prospects(view, self._memory, left) <= prospects(view, self._memory, right) else RIGHT
