"""Reads a Citadels position, from a full snapshot or from the cards and characters alone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.engine.seat_counters import SeatCounters
from simcli.engine.state import NOBODY, UNFINISHED, WIN
from simcli.errors import InputError
from simcli.games.citadels.bitsets import bit, has, lowest, popcount, random_member
from simcli.games.citadels.constants import (
    ASSASSIN,
    CHARACTERS,
    DISCARDING,
    DRAFTING,
    GATHERED,
    HAUNTED_CITY,
    KEEPING,
    MAGICIAN,
    ONCE_A_TURN,
    PHASES,
    RECOVERING,
    ROLES,
    SETTING_UP,
    THIEF,
    USED_ABILITY,
    WARLORD,
)
from simcli.games.citadels.districts import DISTRICTS
from simcli.games.citadels.measures import COUNTER_NAMES, new_counters
from simcli.games.citadels.piles import CardCounts, CardQueue, City, no_cards
from simcli.games.citadels.positions.move_text import check_moves, read_move
from simcli.games.citadels.roles import Draft, Roles
from simcli.games.citadels.state import CitadelsState
from simcli.games.citadels.zones import TABLE, TOP, CardZones, CitadelsPlayer, move_of
from simcli.inputs.fields import Fields, as_list, index_of

if TYPE_CHECKING:
    from simcli.games.citadels.game import Citadels

MAX_NUMBER = 10**12


def read_position(game: Citadels, fields: Fields, rng: Rng) -> CitadelsState:
    turn = Fields(fields.get("turn"), "the position's turn") if fields.has("turn") else None
    phase = SETTING_UP if turn is None else turn.choice("phase", PHASES, "act")
    crown = fields.whole("crown", 1, game.seats, 1) - 1
    zones = _read_zones(game, fields, turn, phase)
    state = CitadelsState(game, rng, zones, _read_roles(game.draft, fields, crown, rng), _read_counters(game, fields))
    state.round = fields.whole("round", 1, game.max_rounds, 1)
    state.crown = crown
    _read_scoring(state, fields)
    if fields.has("outcome"):
        _read_outcome(state, fields, turn)
    elif turn is not None:
        _read_turn(state, turn, phase)
        turn.finish()
    _read_victims(state.roles, fields)
    if fields.has("moves"):
        zones.moves = vec[i64]([read_move(str(text), game.seats) for text in fields.items("moves")])
        check_moves(zones, state.seat)
    else:
        drawn = [zones.drawn.at(index) for index in range(zones.drawn.size)]
        zones.moves = vec[i64]([move_of(district, TOP, TABLE, bit(state.seat)) for district in drawn])
    return state


def _districts(cards: object, what: str) -> list[int]:
    return [index_of(name, DISTRICTS, f"district in {what}:") for name in as_list(cards, what.capitalize())]


def _hand(cards: object, what: str) -> CardCounts:
    pile = no_cards()
    for district in _districts(cards, what):
        pile.add(district)
    return pile


def _city(game: Citadels, cards: object, what: str) -> City:
    city = game.new_city()
    for district in _districts(cards, what):
        city.build(district)
    return city


def _queue(districts: list[int], room: int) -> CardQueue:
    return CardQueue(vec[i64](districts + [0] * (room - len(districts))), len(districts))


def _read_zones(game: Citadels, fields: Fields, turn: Fields | None, phase: int) -> CardZones:
    hands, cities = fields.items("hands", game.seats), fields.items("cities", game.seats)
    players = [
        CitadelsPlayer(gold, _hand(hand, f"the hand of seat {seat}"), _city(game, city, f"the city of seat {seat}"))
        for seat, (gold, hand, city) in enumerate(
            zip(fields.wholes("gold", game.seats, 0, MAX_NUMBER), hands, cities, strict=True), 1
        )
    ]
    deck, room = _districts(fields.get("deck"), "the deck"), sum(game.copies)
    drawn = _districts(turn.get("drawn"), "the drawn cards") if turn is not None and phase == KEEPING else []
    zones = CardZones(vec[CitadelsPlayer](players), _queue(deck, room), _queue(drawn, room), no_cards(), vec[i64]())
    if turn is not None and phase == RECOVERING:
        zones.ruin = turn.choice("ruin", DISTRICTS)
    for district, count in enumerate(zones.count_cards()):
        name, copies = DISTRICTS[district], game.copies[district]
        if count > copies:
            raise InputError(f"The position has {count} of the district {name}, but these rules have {copies}.")
        for _ in range(copies - count):
            zones.left_out.add(district)
        for seat, player in enumerate(players, 1):
            if player.city.counts[district] > 1 and not game.duplicates:
                raise InputError(f"The city of seat {seat} has more than one {name}, but city.duplicates is false.")
    return zones


def _read_scoring(state: CitadelsState, fields: Fields) -> None:
    game, players, nothing = state.citadels, state.zones.players, [0] * state.game.seats
    haunted = fields.wholes("new_haunted_cities", game.seats, 0, MAX_NUMBER, nothing)
    extra = fields.wholes("extra_points", game.seats, 0, MAX_NUMBER, nothing)
    for seat, player in enumerate(players):
        if haunted[seat] > player.city.counts[HAUNTED_CITY]:
            raise InputError(f"Seat {seat + 1} has fewer haunted cities than {fields.what('new_haunted_cities')} says.")
        player.new_haunted_cities, player.extra_points = haunted[seat], extra[seat]
    from_crown = [(state.crown + offset) % game.seats for offset in range(game.seats)]
    complete = [seat for seat in from_crown if game.is_complete(players[seat])]
    if fields.has("finished_first"):
        first = fields.whole("finished_first", 1, game.seats) - 1
        if first not in complete:
            raise InputError(f"In the position seat {first + 1} finished first, but its city is not complete.")
        players[first].finished_first = True
    elif complete:
        players[complete[0]].finished_first = True


def _read_outcome(state: CitadelsState, fields: Fields, turn: Fields | None) -> None:
    won = fields.choice("outcome", ("unfinished", "win")) == 1
    if turn is not None or state.roles.drafting():
        raise InputError("The position has an outcome, so it can have no turn and no draft in progress.")
    if won != (state.first_to_finish() != NOBODY):
        raise InputError("The position's outcome must be 'win' if a city is complete, and otherwise 'unfinished'.")
    state.roles.called = ROLES
    state.finish(WIN if won else UNFINISHED)


def _read_turn(state: CitadelsState, turn: Fields, phase: int) -> None:
    roles, seat = state.roles, turn.whole("seat", 1, state.game.seats) - 1
    who = f"In the position it is the turn of seat {seat + 1} to {PHASES[phase]}"
    state.seat, state.phase = seat, phase
    if roles.drafting() != (phase == DRAFTING):
        raise InputError(f"{who}, but the draft is {'not ' if roles.drafting() else ''}over.")
    if phase == DRAFTING:
        if seat != roles.chooser():
            raise InputError(f"{who}, but seat {roles.chooser() + 1} chooses next.")
        return
    roles.called = turn.choice("called", CHARACTERS)
    for name in turn.items("used", default=[]):
        state.used |= bit(index_of(name, ONCE_A_TURN, f"entry of {turn.what('used')}:"))
    state.built = turn.whole("built", 0, 1_000, 0)
    holder = roles.holder(roles.called)
    if phase == RECOVERING:
        if roles.called != WARLORD or holder in (NOBODY, seat) or not state.may_recover(seat):
            raise InputError(f"{who}, which takes a graveyard, 1 gold and another seat's turn as the Warlord.")
    elif holder != seat:
        raise InputError(f"{who}, but it does not hold the {CHARACTERS[roles.called]}.")
    elif phase == KEEPING:
        state.to_keep = turn.whole("to_keep", 1, 2, 1)
        if state.zones.drawn.size <= state.to_keep or state.used & GATHERED:
            raise InputError(f"{who}, but it has no choice of drawn cards left to make.")
    elif phase == DISCARDING:
        state.discarded = turn.whole("discarded", 0, 1_000, 0)
        state.used |= USED_ABILITY
        if roles.called != MAGICIAN or not state.discarded + state.zones.players[seat].hand.size:
            raise InputError(f"{who}, which takes the Magician and a card.")


def _read_counters(game: Citadels, fields: Fields) -> SeatCounters:
    counters = new_counters(game.seats)
    for seat, counts in enumerate(fields.items("record", game.seats, [{}] * game.seats)):
        entries = Fields(counts, f"the record of seat {seat + 1}")
        for name in counts:
            entry = index_of(name, COUNTER_NAMES, f"key in {entries.where}:")
            counters.add(seat, entry, entries.whole(COUNTER_NAMES[entry], 0, 10**17))
    return counters


# The characters.


def _read_roles(draft: Draft, fields: Fields, crown: int, rng: Rng) -> Roles:
    """If the position names no character at all, the round's characters are dealt when play begins."""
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


def _read_victims(roles: Roles, fields: Fields) -> None:
    """Reads who was killed and robbed. It needs `roles.called`, so the turn must have been read already."""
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
