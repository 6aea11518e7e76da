# compiled by mypyc
"""What one seat can work out about who holds which character."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.engine.state import NOBODY
from simcli.games.citadels.bitsets import bit, bits_below, has, lowest, popcount, random_member
from simcli.games.citadels.constants import ROLES
from simcli.games.citadels.piles import zeros
from simcli.games.citadels.roles import Roles


def may_hold(roles: Roles, seat: i64, owner: i64) -> i64:
    """The set of characters that `owner` may hold, given what `seat` saw in the draft and what has been called."""
    characters: i64 = 0
    if roles.dealt:
        slots = roles.draft.steps_of(owner, roles.first) & bits_below(roles.step)
        while slots:
            slot = lowest(slots)
            slots &= slots - 1
            if not roles.draft.discards_at(slot):
                characters |= _may_be(roles, seat, slot)
    elif roles.held_by(owner):
        characters = roles.hidden()
    return characters & ~roles.held_by(seat) & _not_ruled_out(roles, owner)


def _turns_to_choose(roles: Roles, seat: i64) -> i64:
    """The set of steps at which a seat has been passed the characters."""
    return roles.draft.steps_of(seat, roles.first) & bits_below(roles.step + 1)


def _may_be(roles: Roles, seat: i64, slot: i64) -> i64:
    """The set of characters that may have been taken at step `slot`, given the ones that `seat` was offered."""
    allowed, steps = roles.hidden(), _turns_to_choose(roles, seat)
    if has(steps, slot):
        return bit(roles.choice(slot))
    while steps:
        step = lowest(steps)
        steps &= steps - 1
        if slot < step:
            allowed &= ~roles.offered_at(step)
        elif roles.draft.offers_face_down_at(slot):
            allowed &= ~bit(roles.choice(step))
        else:
            allowed &= roles.offered_at(step) & ~bit(roles.choice(step))
    return allowed


def _not_ruled_out(roles: Roles, owner: i64) -> i64:
    """The characters that are not yet called, and those that were called and proved to be the owner's."""
    return ~roles.revealed() | (~roles.held if owner == NOBODY else roles.held_by(owner))


@final
class RoleBeliefs:
    """Each character taken in the draft is a slot, with a known owner and a set of characters that it may be."""

    def __init__(self, roles: Roles, seat: i64) -> None:
        self._public: Final = roles.public_copy()
        self._owners: Final = zeros(ROLES)  # NOBODY for a discard
        self._allowed: Final = zeros(ROLES)
        self._slots: i64 = 0
        self._dealt_count: Final = popcount(roles.dealt)
        self._dealt: i64 = 0  # those that the seat saw passed to it
        self._not_dealt: i64 = 0  # those that it saw lie face down
        self._shown: Final = roles.revealed() & roles.held
        self._ways: Final = vec[i64]([-1] * (1 << ROLES))  # caches `_ways_from`, by the set that is taken
        if roles.dealt:
            self._slots_from_draft(roles, seat)
        else:
            self._slots_from_hands(roles, seat)

    def _add_slot(self, roles: Roles, owner: i64, allowed: i64) -> None:
        self._owners[self._slots] = owner
        self._allowed[self._slots] = allowed & _not_ruled_out(roles, owner)
        self._slots += 1

    def _slots_from_draft(self, roles: Roles, seat: i64) -> None:
        draft = roles.draft
        for step in range(roles.step):
            owner: i64 = i64(NOBODY) if draft.discards_at(step) else draft.seat_at(step, roles.first)
            self._add_slot(roles, owner, _may_be(roles, seat, step))
        for step in range(draft.steps):
            if has(_turns_to_choose(roles, seat), step):
                self._dealt |= roles.offered_at(step) & roles.dealt
                self._not_dealt |= roles.offered_at(step) & ~roles.dealt

    def _slots_from_hands(self, roles: Roles, seat: i64) -> None:
        """For a position that starts after the draft, in which a seat has seen only its own characters."""
        own = roles.held_by(seat)
        for owner in range(roles.draft.seats):
            for _card in range(popcount(roles.held_by(owner))):
                self._add_slot(roles, owner, own if owner == seat else roles.hidden() & ~own)

    def determinize(self, rng: Rng) -> Roles:
        """Draws uniformly from the drafts that fit: each slot's character is weighted by the ways to fill the rest."""
        roles, draft = self._public.public_copy(), self._public.draft
        dealt = self._dealt
        for slot in range(self._slots):
            character = self._fill(slot, roles.taken, rng)
            if self._dealt_count == 0:
                roles.give(character, self._owners[slot])
            else:
                roles.choose(character)
                if not draft.offers_face_down_at(slot):
                    dealt |= bit(character)
        while popcount(dealt) < self._dealt_count:
            dealt |= bit(random_member(roles.hidden() & ~dealt & ~self._not_dealt, rng))
        roles.dealt = dealt
        return roles

    def _fill(self, slot: i64, taken: i64, rng: Rng) -> i64:
        ticket = rng.below(self._ways_from(slot, taken))
        choices = self._allowed[slot] & ~taken
        while True:
            character = lowest(choices)
            choices &= choices - 1
            ticket -= self._ways_from(slot + 1, taken | bit(character))
            if ticket < 0:
                return character

    def _ways_from(self, slot: i64, taken: i64) -> i64:
        """In how many ways the remaining slots can be filled."""
        if slot == self._slots:
            return 0 if self._shown & ~taken else 1
        if self._ways[taken] < 0:
            ways: i64 = 0
            choices = self._allowed[slot] & ~taken
            while choices:
                ways += self._ways_from(slot + 1, taken | (choices & -choices))
                choices &= choices - 1
            self._ways[taken] = ways
        return self._ways[taken]
