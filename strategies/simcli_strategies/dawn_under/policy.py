# compiled by mypyc
"""How the built-in players decide, from what they remember and what lies open on the table."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.policy import Policy
from simcli.engine.view import View
from simcli.games.dawn_under.constants import (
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
from simcli.games.dawn_under.game import DawnUnder
from simcli.games.dawn_under.graveyard import MAX_NEIGHBOURS
from simcli.games.dawn_under.view import DawnUnderView
from simcli_strategies.dawn_under.assessment import Assessment
from simcli_strategies.dawn_under.memory import GraveMemory

HIGHEST_RANK: Final = 1 << 40


@final
class DawnUnderPolicy(Policy):
    def __init__(self, game: DawnUnder, memory: GraveMemory, traps: bool) -> None:
        super().__init__()
        self._layout: Final = game.layout
        self._memory: Final = memory
        self._assessment: Final = Assessment(game, memory)
        self._traps: Final = traps

    def reset(self, seed: i64) -> None:
        super().reset(seed)
        self._memory.reset()

    def choose(self, view: View, legal: IntBuffer) -> i64:
        own_view = cast(DawnUnderView, view)
        self._memory.catch_up(own_view, self.rng)
        self._assessment.update(own_view)
        if own_view.phase_number == OPENING:
            return self._opening(own_view, legal)
        preferred = self._preferred_action(own_view)
        return preferred if legal.has(preferred) else legal.items[0]

    # Which grave to open. Each of these heuristics returns NONE if no legal action suits it.

    def _opening(self, view: DawnUnderView, legal: IntBuffer) -> i64:
        stalled = self._assessment.is_stalled(view)
        action = i64(NONE) if self._memory.counts[RAT] == 0 or view.in_plague else self._known_rat(view, legal)
        if action == NONE:
            action = self._burial(view, legal)
        if action == NONE:
            action = self._guess(view, legal, at_any_risk=stalled)
        if action == NONE and stalled and not view.in_plague:
            action = self._penalty(view, legal, GARLIC)
        if action == NONE:
            action = self._wait(view, legal)
        if action == NONE and view.in_plague and legal.has(STOP):
            action = STOP
        if action == NONE:
            action = self._guess(view, legal, at_any_risk=True)
        if action == NONE:
            # On a full board stakes only pass vampires round, while found garlic can free a grave.
            action = self._penalty(view, legal, GARLIC if self.rng.below(4) == 0 else VAMPIRE)
        return action if action != NONE else legal.items[self.rng.below(legal.count)]

    def _known_rat(self, view: DawnUnderView, legal: IntBuffer) -> i64:
        """The rat with the most promising graves beside it, since one plague can bring several burials."""
        notes, assessment = self._memory.notes, self._assessment
        explores = not assessment.knows_a_grave() and assessment.unseen_worth(view, assessment.fit_chance()) > 0
        best: i64 = NONE
        most: i64 = 0
        for index in range(legal.count):
            grave = legal.items[index] - OPEN
            if notes[grave] == RAT:
                worth: i64 = 0
                for side in range(self._layout.neighbour_count(grave)):
                    note = notes[self._layout.neighbour(grave, side)]
                    if assessment.fits(note) or (explores and lid_in(note) == UNKNOWN_LID):
                        worth += 1
                if worth > most:
                    best, most = OPEN + grave, worth
        return best

    def _burial(self, view: DawnUnderView, legal: IntBuffer) -> i64:
        first, second = self._assessment.left, self._assessment.right
        firsts, seconds = self._memory.counts[first], self._memory.counts[second]
        if firsts + seconds == 0:
            return NONE
        if first != second and firsts > 0 and seconds > 0 and self._assessment.end_to_bury(view) == RIGHT:
            first, second = second, first
        action = self._find(view, legal, first, 0)
        return action if action != NONE else self._find(view, legal, second, 0)

    def _guess(self, view: DawnUnderView, legal: IntBuffer, at_any_risk: bool) -> i64:
        """A grave whose lid it does not know, if that is worth the risk."""
        memory, chance = self._memory, self._assessment.fit_chance()
        worth = self._assessment.unseen_worth(view, chance)
        action: i64 = NONE
        fit = chance if memory.counts[NEW_LID] > 0 else 0.0
        if fit > 0 and fit >= worth / float(max(i64(1), memory.counts[UNSEEN])):
            action = self._find(view, legal, NEW_LID, 0)
        if action == NONE and (worth > 0 or at_any_risk):
            seeks_rats = view.rats > memory.counts[RAT] and view.buried == memory.vampires()
            action = self._find(view, legal, UNSEEN, MAX_NEIGHBOURS if seeks_rats else 0)
        if action == NONE and (fit > 0 or at_any_risk):
            action = self._find(view, legal, NEW_LID, 0)
        if action == NONE and (at_any_risk or (view.in_plague and worth > 0)):
            action = self._find(view, legal, RAT, 0)
        return action

    def _wait(self, view: DawnUnderView, legal: IntBuffer) -> i64:
        """Opens a known empty grave, at best of a colour that rivals want, which garlic or a plague can deny them."""
        best: i64 = NONE
        most: i64 = 0 if view.in_plague and legal.has(STOP) else -1
        counts, wanted = self._memory.counts, self._assessment.wanted(view)
        for colour in range(i64(COLOUR_COUNT)):
            rivals = wanted >> 4 * colour & 15
            if min(counts[colour], rivals - most) > 0:
                action = self._pick(view, legal, colour, 0)
                if action != NONE:
                    best, most = action, rivals
        return best

    def _penalty(self, view: DawnUnderView, legal: IntBuffer, preferred: i64) -> i64:
        """Opens a grave known to hold a penalty, a VAMPIRE or GARLIC as `preferred`.

        It takes a rival's garlic before its own, and more likely that of a rival with many vampires.
        """
        best: i64 = NONE
        most: i64 = -1
        for index in range(legal.count):
            action = legal.items[index]
            content = content_in(self._memory.notes[action - OPEN]) if action >= OPEN else i64(NONE)
            rank: i64 = -1
            if content == VAMPIRE:
                rank = HIGHEST_RANK if preferred == VAMPIRE else 0
            elif content == GARLIC + view.seat:
                rank = 1
            elif GARLIC <= content < GARLIC + view.seats:
                rank = 2 + self.rng.below(8 * view.vampires(content - GARLIC))
            if rank > most:
                best, most = action, rank
        return best

    def _find(self, view: DawnUnderView, legal: IntBuffer, note: i64, neighbours: i64) -> i64:
        """Opens a grave with this note, searching from a random place for one with at least `neighbours` neighbours."""
        return i64(NONE) if self._memory.counts[note] == 0 else self._pick(view, legal, note, neighbours)

    def _pick(self, view: DawnUnderView, legal: IntBuffer, note: i64, neighbours: i64) -> i64:
        remaining = self._memory.counts[note]
        first = self.rng.below(legal.count) if remaining > 1 else i64(0)
        if view.in_plague or legal.count < self._layout.graves:
            return self._pick_among(legal, first, note, neighbours)
        grave = self._memory.next_with(note, first)
        while neighbours > 0 and self._layout.neighbour_count(grave) < neighbours and remaining > 1:
            grave = self._memory.next_with(note, grave + 1)
            remaining -= 1
        return OPEN + grave

    def _pick_among(self, legal: IntBuffer, first: i64, note: i64, neighbours: i64) -> i64:
        """As `_pick`, for when a plague or a ban leaves only some graves to open."""
        notes, items, count = self._memory.notes, legal.items, legal.count
        found: i64 = NONE
        for index in range(first, first + count):
            grave = items[index if index < count else index - count] - OPEN
            if grave >= 0 and notes[grave] == note:
                found = OPEN + grave
                if self._layout.neighbour_count(grave) >= neighbours:
                    break
        return found

    # The other decisions.

    def _preferred_action(self, view: DawnUnderView) -> i64:
        phase, assessment = view.phase_number, self._assessment
        if phase == CLOSING:
            return LAY_GARLIC if self._lays_garlic(view, lid_in(view.open_note)) else CLOSE
        if phase == BURYING:
            return BURY + assessment.end_to_bury(view)
        if phase == GIVING:
            return GIVE + assessment.worse_end()
        if phase == PUTTING:
            if assessment.fits(view.gift_number):  # on its own colour, so that the two ends stay different
                return PUT + (LEFT if view.gift_number == assessment.left else RIGHT)
            return PUT + assessment.worse_end()
        return TAKE_GARLIC if self._takes_garlic(view, lid_in(view.open_note)) else LEAVE_GARLIC

    def _lays_garlic(self, view: DawnUnderView, colour: i64) -> bool:
        """A trapper lays garlic anywhere. The others save it for a colour that at least half of their rivals want."""
        if self._knows_every_grave():
            return False
        return self._traps or 2 * self._assessment.rivals_wanting(view, colour) >= view.seats - 1

    def _takes_garlic(self, view: DawnUnderView, colour: i64) -> bool:
        if view.opener == view.seat or self._knows_every_grave():
            return True
        return self._assessment.fits(colour) and self._memory.counts[colour] == 0

    def _knows_every_grave(self) -> bool:
        """A player who does keeps its garlic out of the graves, or good memories would block each other for ever."""
        return self._memory.counts[UNSEEN] == 0
