"""A game of Citadels in words, with every secret told."""

from __future__ import annotations

from typing import TYPE_CHECKING

from simcli.engine.state import NOBODY
from simcli.games.citadels.bitsets import named
from simcli.games.citadels.constants import (
    ACTING,
    ARCHITECT,
    BUILD,
    CHARACTERS,
    DECLINE,
    DESTROY,
    DISCARD,
    DONE,
    DRAFTING,
    DRAW_CARDS,
    END_TURN,
    GRAVEYARD_PRICE,
    INCOME,
    KEEP,
    KILL,
    KINDS,
    KING,
    LABORATORY_GOLD,
    MERCHANT,
    OBSERVATORY,
    PICK,
    RECOVER,
    REDRAW,
    ROLES,
    SMITHY_PRICE,
    SWAP,
    TAKE_GOLD,
    THIEF,
    USE_LABORATORY,
    USE_SMITHY,
)
from simcli.games.citadels.districts import DISTRICTS
from simcli.games.citadels.roles import Roles
from simcli.games.citadels.zones import TOP, district_of, origin_of
from simcli.inputs import names

if TYPE_CHECKING:
    from simcli.games.citadels.state import CitadelsState

_TITLES = tuple(character.title() for character in CHARACTERS)


def narrate(before: CitadelsState | None, action: int, after: CitadelsState) -> list[str]:
    if before is None:
        return [] if after.is_over else [_heading(after)]
    drawn = [
        DISTRICTS[district_of(move)] for move in after.zones.moves[len(before.zones.moves) :] if origin_of(move) == TOP
    ]
    lines = [
        f"{'  ' if before.phase == DRAFTING else '    '}{line}" for line in _action_lines(before, action, after, drawn)
    ]
    round_over = after.is_over or after.round != before.round
    roles = before.roles if round_over and before.phase != DRAFTING else after.roles
    for character in range(before.roles.called + 1, ROLES if round_over else after.roles.called + 1):
        lines += _call(before, roles, character, drawn)
    if round_over and roles.killed == KING and roles.holder(KING) != NOBODY:
        lines.append(f"  Seat {after.crown + 1}, the murdered King, takes the crown.")
    return [*lines, _heading(after)] if after.round != before.round else lines


def picture(state: CitadelsState) -> str:
    lines = []
    for seat, player in enumerate(state.zones.players):
        facts = [names.counted(int(state.score(seat)), "point"), f"{player.gold} gold"]
        facts += named(state.roles.held_by(seat), _TITLES) + (["the crown"] if seat == state.crown else [])
        lines.append(f"Seat {seat + 1}: {', '.join(facts)}")
        for label, pile in (("city", player.city), ("hand", player.hand)):
            lines.append(f"  {label} ({pile.size})  {', '.join(pile.names())}".rstrip())
    return "\n".join([*lines, f"Deck: {names.counted(state.zones.deck.size, 'card')}"])


def _heading(state: CitadelsState) -> str:
    up, down = (_listed(named(each, _TITLES)) for each in (state.roles.face_up, state.roles.face_down()))
    return f"Round {state.round}. Seat {state.crown + 1} has the crown. Face up: {up}. Face down: {down}."


def _listed(cards: list[str]) -> str:
    return names.listing(cards) or "nothing"


def _call(before: CitadelsState, roles: Roles, character: int, drawn: list[str]) -> list[str]:
    game, seat = before.citadels, roles.holder(character)
    if seat == NOBODY:
        return []
    if character == roles.killed:
        return [f"  The {_TITLES[character]}, seat {seat + 1}, was murdered and misses the turn."]
    gold, who = before.zones.players[seat].gold, f"    Seat {seat + 1}"
    lines = [f"  The {_TITLES[character]} is seat {seat + 1}, with {gold} gold."]
    if character == KING:
        lines.append(f"{who} {'keeps' if seat == before.crown else 'takes'} the crown.")
    if character == roles.robbed:
        lines.append(f"{who} is robbed of {gold} gold by seat {roles.holder(THIEF) + 1}.")
    if game.bonus_at_start:
        lines += [f"    {line}" for line in _bonus(before, seat, character, drawn)]
    return lines


def _bonus(state: CitadelsState, seat: int, character: int, drawn: list[str]) -> list[str]:
    if character == MERCHANT:
        return [f"Seat {seat + 1} gains {state.citadels.merchant_gold} gold as the Merchant."]
    return [f"Seat {seat + 1} draws {_listed(drawn)} as the Architect."] if character == ARCHITECT else []


def _action_lines(before: CitadelsState, action: int, after: CitadelsState, drawn: list[str]) -> list[str]:
    game, seat, who = before.citadels, before.seat, f"Seat {before.seat + 1}"
    player, name = before.zones.players[seat], game.action_name(action)
    if action in (TAKE_GOLD, DRAW_CARDS) or KEEP <= action < DISCARD:
        return _gather(before, action, after, drawn)
    if action < PICK:
        return [f"{who} {_simple_action(before, action, drawn)}."]
    if action < SWAP:
        verb, character = name.split()
        offered = f", out of {_listed(named(before.roles.on_offer(), _TITLES))}" if action < KILL else ""
        return [f"{who} {verb}s the {character.title()}{offered}."]
    if action < BUILD:
        given, taken = (_listed(before.zones.players[each].hand.names()) for each in (seat, action - SWAP))
        return [f"{who} swaps hands with seat {action - SWAP + 1}: it gives {given}, and gets {taken}."]
    if action < KEEP:
        size = after.zones.players[seat].city.size
        complete = " Its city is complete." if size == game.city_size else ""
        cost = game.cost[action - BUILD]
        return [f"{who} builds {DISTRICTS[action - BUILD]} for {cost} gold, as district {size}.{complete}"]
    if action < USE_LABORATORY:
        return [f"{who} puts {DISTRICTS[action - DISCARD]} under the deck."]
    if action < DESTROY:
        return [f"{who} gives up {DISTRICTS[action - USE_LABORATORY]} at its laboratory, for {LABORATORY_GOLD} gold."]
    owner, district = divmod(action - DESTROY, KINDS)
    price = player.gold - after.zones.players[seat].gold
    return [f"{who} destroys the {DISTRICTS[district]} of seat {owner + 1}, for {price} gold."]


def _gather(before: CitadelsState, action: int, after: CitadelsState, drawn: list[str]) -> list[str]:
    game, who = before.citadels, f"Seat {before.seat + 1}"
    if action == TAKE_GOLD:
        lines = [f"{who} takes {game.turn_gold} gold."]
    elif action == DRAW_CARDS:
        count = game.turn_draw + before.zones.players[before.seat].city.has_power(OBSERVATORY)
        lines, drawn = [f"{who} draws {_listed(drawn[:count])}."], drawn[count:]
    else:
        lines = [f"{who} keeps {DISTRICTS[action - KEEP]}."]
    if after.phase == ACTING and not game.bonus_at_start:
        lines += _bonus(before, before.seat, before.roles.called, drawn)
    return lines


def _simple_action(state: CitadelsState, action: int, drawn: list[str]) -> str:
    if action == INCOME:
        return f"collects {state.citadels.income(state.zones.players[state.seat], state.roles.called)} gold of income"
    if action == RECOVER:
        return f"recovers the {DISTRICTS[state.zones.ruin]} with its graveyard, for {GRAVEYARD_PRICE} gold"
    return {
        END_TURN: "ends its turn",
        REDRAW: "chooses to redraw",
        DONE: f"draws {_listed(drawn)} instead",
        USE_SMITHY: f"pays {SMITHY_PRICE} gold at its smithy, and draws {_listed(drawn)}",
        DECLINE: "does not use its graveyard",
    }[action]
