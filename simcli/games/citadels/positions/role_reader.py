"""Reads the characters of a Citadels position."""

from __future__ import annotations

from simcli.engine.rng import Rng
from simcli.engine.state import NOBODY
from simcli.errors import InputError
from simcli.games.citadels.bitsets import bit, has, lowest, popcount, random_member
from simcli.games.citadels.constants import ASSASSIN, CHARACTERS, THIEF
from simcli.games.citadels.roles import Draft, Roles
from simcli.inputs.fields import Fields, as_list, index_of


def read_roles(draft: Draft, fields: Fields, crown: int, rng: Rng) -> Roles:
    """With no character anywhere, the round's characters are still to be dealt."""
    roles = Roles(draft)
    roles.first = crown
    hands = fields.items("characters", draft.seats, [[]] * draft.seats)
    held = [_characters(hand, f"the characters of seat {seat}") for seat, hand in enumerate(hands, 1)]
    face_up, face_down = (_characters(fields.get(key, []), fields.what(key)) for key in ("face_up", "face_down"))
    everywhere = [character for place in (*held, face_up, face_down) for character in place]
    for character in everywhere:
        if everywhere.count(character) > 1:
            raise InputError(f"The {CHARACTERS[character]} is in the position more than once.")
    if ASSASSIN in everywhere and not has(draft.characters, ASSASSIN):
        raise InputError("The position has the assassin, who is out of the game with three players.")
    roles.face_up = _as_set(face_up)
    if fields.has("draft"):
        _replay_draft(roles, Fields(fields.get("draft"), "the position's draft"))
        same_hands = all(roles.held_by(seat) == _as_set(hand) for seat, hand in enumerate(held))
        if not same_hands or _as_set(face_down) & ~roles.face_down():
            raise InputError("The position's draft does not lead to its characters. 'draft' may be left out.")
    elif any(held):
        for seat, hand in enumerate(held):
            for character in hand:
                roles.give(character, seat)
    elif everywhere:
        roles.dealt = roles.hidden() & ~_as_set(face_down)
        if roles.dealt and not face_down:
            roles.dealt &= ~bit(random_member(roles.dealt, rng))
        _check_enough(roles)
    return roles


def read_named(roles: Roles, fields: Fields) -> None:
    """Who was killed and robbed, once it is known how far the calling has come."""
    if fields.has("killed"):
        roles.killed = fields.choice("killed", CHARACTERS)
        if roles.killed == ASSASSIN or not _has_acted(roles, ASSASSIN):
            raise InputError("In the position a character is killed, which takes another's turn as the Assassin.")
        if roles.killed == roles.called:
            raise InputError(f"In the position the {CHARACTERS[roles.killed]} is killed, and yet has the turn.")
    if fields.has("robbed"):
        roles.robbed = fields.choice("robbed", CHARACTERS)
        if not _has_acted(roles, THIEF):
            raise InputError("In the position a character is robbed, but the Thief has not had a turn.")
        if roles.robbed in (ASSASSIN, THIEF, roles.killed):
            raise InputError(f"In the position the {CHARACTERS[roles.robbed]} is robbed, whom the Thief may not name.")


def _has_acted(roles: Roles, character: int) -> bool:
    return roles.holder(character) != NOBODY and roles.called >= character and roles.killed != character


def _characters(names: object, what: str) -> list[int]:
    return [index_of(name, CHARACTERS, f"character in {what}:") for name in as_list(names, what[0].upper() + what[1:])]


def _as_set(characters: list[int]) -> int:
    return sum(bit(character) for character in set(characters))


def _check_enough(roles: Roles) -> None:
    if popcount(roles.dealt) < roles.draft.steps:
        raise InputError(f"The position leaves {popcount(roles.dealt)} characters for a draft of {roles.draft.steps}.")


def _replay_draft(roles: Roles, fields: Fields) -> None:
    roles.first = fields.whole("first", 1, roles.draft.seats) - 1
    roles.dealt = _as_set(_characters(fields.get("dealt"), fields.what("dealt")))
    if stray := roles.dealt & ~roles.hidden():
        raise InputError(f"The position's draft deals the {CHARACTERS[lowest(stray)]}, who is face up or out.")
    _check_enough(roles)
    for character in _characters(fields.get("choices", []), fields.what("choices")):
        if not roles.drafting() or not has(roles.on_offer(), character):
            raise InputError(f"In the position's draft the {CHARACTERS[character]} is chosen, but is not on offer.")
        roles.choose(character)
    fields.finish()
