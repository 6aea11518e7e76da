# compiled by mypyc
"""Lists the legal actions of the seat to move."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.games.citadels.bitsets import bit, bits_below, lowest, offer_each
from simcli.games.citadels.constants import (
    ACTING,
    ALL_ROLES,
    ASSASSIN,
    BISHOP,
    BUILD,
    DECLINE,
    DESTROY,
    DISCARD,
    DISCARDING,
    DONE,
    DRAFTING,
    DRAW_CARDS,
    END_TURN,
    GATHERED,
    INCOME,
    KEEP,
    KEEPING,
    KILL,
    KINDS,
    LABORATORY,
    MAGICIAN,
    NONE,
    PICK,
    RECOVER,
    REDRAW,
    ROB,
    SET_ASIDE,
    SMITHY,
    SMITHY_PRICE,
    SWAP,
    TAKE_GOLD,
    THIEF,
    TOOK_INCOME,
    USE_LABORATORY,
    USE_SMITHY,
    USED_ABILITY,
    USED_LABORATORY,
    USED_SMITHY,
    WARLORD,
)
from simcli.games.citadels.zones import CitadelsPlayer

if TYPE_CHECKING:
    from simcli.games.citadels.state import CitadelsState


def list_legal_actions(state: CitadelsState, legal: IntBuffer) -> None:
    if state.phase == ACTING:
        _turn(state, state.zones.players[state.seat], legal)
    elif state.phase == DRAFTING:
        roles = state.roles
        offer_each(legal, SET_ASIDE if roles.draft.discards_at(roles.step) else PICK, roles.on_offer())
    elif state.phase == KEEPING:
        offer_each(legal, KEEP, state.zones.drawn.kinds())
    elif state.phase == DISCARDING:
        if state.discarded:
            legal.add(DONE)
        offer_each(legal, DISCARD, state.zones.players[state.seat].hand.kinds)
    else:
        legal.add(DECLINE)
        legal.add(RECOVER)


def _turn(state: CitadelsState, player: CitadelsPlayer, legal: IntBuffer) -> None:
    game, character, used, cards_left = state.citadels, state.roles.called, state.used, state.zones.deck.size
    if not used & GATHERED:
        legal.add(TAKE_GOLD)
        if cards_left:
            legal.add(DRAW_CARDS)
    else:
        if state.built < game.builds(character):
            kinds: i64 = player.hand.kinds if game.duplicates else player.hand.kinds & ~player.city.kinds
            offer_each(legal, BUILD, kinds & game.affordable(player.gold))
        if character == WARLORD:
            _destructions(state, player.gold, legal)
        legal.add(END_TURN)
    if not used & TOOK_INCOME and game.income(player, character) > 0:
        legal.add(INCOME)
    if not used & USED_ABILITY and character <= MAGICIAN:
        _ability(state, player, legal)
    if player.city.has_power(LABORATORY) and not used & USED_LABORATORY:
        offer_each(legal, USE_LABORATORY, player.hand.kinds)
    if player.city.has_power(SMITHY) and not used & USED_SMITHY and player.gold >= SMITHY_PRICE and cards_left:
        legal.add(USE_SMITHY)


def _destructions(state: CitadelsState, gold: i64, legal: IntBuffer) -> None:
    game, roles = state.citadels, state.roles
    for seat in range(game.seats):
        if seat == roles.holder(BISHOP) and roles.killed != BISHOP:
            continue
        owner = state.zones.players[seat]
        kinds = owner.city.kinds
        while kinds:
            district = lowest(kinds)
            kinds &= kinds - 1
            price = game.destroy_price(owner, district)
            if price != NONE and price <= gold:
                legal.add(DESTROY + seat * KINDS + district)


def _ability(state: CitadelsState, player: CitadelsPlayer, legal: IntBuffer) -> None:
    roles = state.roles
    if roles.called == ASSASSIN:
        offer_each(legal, KILL, ALL_ROLES & ~bit(ASSASSIN))
    elif roles.called == THIEF:
        murdered = i64(0) if roles.killed == NONE else bit(roles.killed)
        offer_each(legal, ROB, ALL_ROLES & ~(bit(ASSASSIN) | bit(THIEF) | murdered))
    else:
        offer_each(legal, SWAP, bits_below(state.game.seats) & ~bit(state.seat))
        if player.hand.size:
            legal.add(REDRAW)
