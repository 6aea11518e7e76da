"""A game of Citadels in words, with every secret told."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from simcli.engine.state import NOBODY, EngineState
from simcli.games.citadels.cards import (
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
from simcli.games.citadels.moves import TOP, district_of, origin_of
from simcli.games.citadels.roles import Roles
from simcli.games.citadels.sets import named
from simcli.inputs import names

if TYPE_CHECKING:
    from simcli.games.citadels.state import CitadelsState

_TITLES = tuple(character.title() for character in CHARACTERS)


def narrate(before: EngineState | None, action: int, after: EngineState) -> list[str]:
    now = cast("CitadelsState", after)
    if before is None:
        return [] if now.is_over else [_heading(now)]
    then = cast("CitadelsState", before)
    drawn = [
        DISTRICTS[district_of(move)] for move in now.table.moves[len(then.table.moves) :] if origin_of(move) == TOP
    ]
    lines = [f"{'  ' if then.phase == DRAFTING else '    '}{line}" for line in _act(then, action, now, drawn)]
    round_over = now.is_over or now.round != then.round
    roles = then.roles if round_over and then.phase != DRAFTING else now.roles
    for character in range(then.roles.called + 1, ROLES if round_over else now.roles.called + 1):
        lines += _call(then, roles, character, drawn)
    if round_over and roles.killed == KING and roles.holder(KING) != NOBODY:
        lines.append(f"  Seat {now.crown + 1}, the murdered King, takes the crown.")
    return [*lines, _heading(now)] if now.round != then.round else lines


def picture(state: CitadelsState) -> str:
    lines = []
    for seat, player in enumerate(state.table.players):
        facts = [names.counted(int(state.score(seat)), "point"), f"{player.gold} gold"]
        facts += named(state.roles.held_by(seat), _TITLES) + (["the crown"] if seat == state.crown else [])
        lines.append(f"Seat {seat + 1}: {', '.join(facts)}")
        for label, pile in (("city", player.city), ("hand", player.hand)):
            lines.append(f"  {label} ({pile.size})  {', '.join(pile.names())}".rstrip())
    return "\n".join([*lines, f"Deck: {names.counted(state.table.deck.size, 'card')}"])


def _heading(state: CitadelsState) -> str:
    up, down = (_listed(named(each, _TITLES)) for each in (state.roles.face_up, state.roles.face_down()))
    return f"Round {state.round}. Seat {state.crown + 1} has the crown. Face up: {up}. Face down: {down}."


def _listed(cards: list[str]) -> str:
    return names.listing(cards) or "nothing"


def _call(then: CitadelsState, roles: Roles, character: int, drawn: list[str]) -> list[str]:
    game, seat = then.citadels, roles.holder(character)
    if seat == NOBODY:
        return []
    if character == roles.killed:
        return [f"  The {_TITLES[character]}, seat {seat + 1}, was murdered and misses the turn."]
    gold, who = then.table.players[seat].gold, f"    Seat {seat + 1}"
    lines = [f"  The {_TITLES[character]} is seat {seat + 1}, with {gold} gold."]
    if character == KING:
        lines.append(f"{who} {'keeps' if seat == then.crown else 'takes'} the crown.")
    if character == roles.robbed:
        lines.append(f"{who} is robbed of {gold} gold by seat {roles.holder(THIEF) + 1}.")
    if game.bonus_at_start:
        lines += [f"    {line}" for line in _bonus(then, seat, character, drawn)]
    return lines


def _bonus(state: CitadelsState, seat: int, character: int, drawn: list[str]) -> list[str]:
    if character == MERCHANT:
        return [f"Seat {seat + 1} gains {state.citadels.merchant_gold} gold as the Merchant."]
    return [f"Seat {seat + 1} draws {_listed(drawn)} as the Architect."] if character == ARCHITECT else []


def _act(then: CitadelsState, action: int, now: CitadelsState, drawn: list[str]) -> list[str]:
    game, seat, who = then.citadels, then.seat, f"Seat {then.seat + 1}"
    player, name = then.table.players[seat], game.action_name(action)
    if action in (TAKE_GOLD, DRAW_CARDS) or KEEP <= action < DISCARD:
        return _gather(then, action, now, drawn)
    if action < PICK:
        return [f"{who} {_plain(then, action, drawn)}."]
    if action < SWAP:
        verb, character = name.split()
        offered = f", out of {_listed(named(then.roles.on_offer(), _TITLES))}" if action < KILL else ""
        return [f"{who} {verb}s the {character.title()}{offered}."]
    if action < BUILD:
        given, taken = (_listed(then.table.players[each].hand.names()) for each in (seat, action - SWAP))
        return [f"{who} swaps hands with seat {action - SWAP + 1}: it gives {given}, and gets {taken}."]
    if action < KEEP:
        size = now.table.players[seat].city.size
        complete = " Its city is complete." if size == game.city_size else ""
        cost = game.cost[action - BUILD]
        return [f"{who} builds {DISTRICTS[action - BUILD]} for {cost} gold, as district {size}.{complete}"]
    if action < USE_LABORATORY:
        return [f"{who} puts {DISTRICTS[action - DISCARD]} under the deck."]
    if action < DESTROY:
        return [f"{who} gives up {DISTRICTS[action - USE_LABORATORY]} at its laboratory, for {LABORATORY_GOLD} gold."]
    owner, district = divmod(action - DESTROY, KINDS)
    price = player.gold - now.table.players[seat].gold
    return [f"{who} destroys the {DISTRICTS[district]} of seat {owner + 1}, for {price} gold."]


def _gather(then: CitadelsState, action: int, now: CitadelsState, drawn: list[str]) -> list[str]:
    game, who = then.citadels, f"Seat {then.seat + 1}"
    if action == TAKE_GOLD:
        lines = [f"{who} takes {game.turn_gold} gold."]
    elif action == DRAW_CARDS:
        count = game.turn_draw + then.table.players[then.seat].city.has_power(OBSERVATORY)
        lines, drawn = [f"{who} draws {_listed(drawn[:count])}."], drawn[count:]
    else:
        lines = [f"{who} keeps {DISTRICTS[action - KEEP]}."]
    if now.phase == ACTING and not game.bonus_at_start:
        lines += _bonus(then, then.seat, then.roles.called, drawn)
    return lines


def _plain(state: CitadelsState, action: int, drawn: list[str]) -> str:
    if action == INCOME:
        return f"collects {state.citadels.income(state.table.players[state.seat], state.roles.called)} gold of income"
    if action == RECOVER:
        return f"recovers the {DISTRICTS[state.table.ruin]} with its graveyard, for {GRAVEYARD_PRICE} gold"
    return {
        END_TURN: "ends its turn",
        REDRAW: "chooses to redraw",
        DONE: f"draws {_listed(drawn)} instead",
        USE_SMITHY: f"pays {SMITHY_PRICE} gold at its smithy, and draws {_listed(drawn)}",
        DECLINE: "does not use its graveyard",
    }[action]
