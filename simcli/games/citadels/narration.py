"""A game of Citadels in words: with every secret told, or as one seat sees it."""

from __future__ import annotations

from collections.abc import Sequence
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
    from simcli.games.citadels.view import CitadelsView

UNSEEN = "?"  # stands for a card that the viewer does not see
_TITLES = tuple(character.title() for character in CHARACTERS)


def narrate(before: CitadelsState | None, action: int, after: CitadelsState, viewer: int = NOBODY) -> list[str]:
    """With a `viewer`, it tells only what that seat sees."""
    if before is None:
        return [] if after.is_over else [_heading(after, viewer)]
    drawn = [
        DISTRICTS[district_of(move)] for move in after.zones.moves[len(before.zones.moves) :] if origin_of(move) == TOP
    ]
    told = [] if _sees(viewer, before.seat) else _seen_by_others(before, action, viewer)
    told = told or _action_lines(before, action, after, drawn, _sees(viewer, before.seat))
    lines = [f"{'  ' if before.phase == DRAFTING else '    '}{line}" for line in told]
    round_over = after.is_over or after.round != before.round
    roles = before.roles if round_over and before.phase != DRAFTING else after.roles
    for character in range(before.roles.called + 1, ROLES if round_over else after.roles.called + 1):
        lines += _call(before, roles, character, drawn, viewer)
    if round_over and roles.killed == KING and roles.holder(KING) != NOBODY:
        lines.append(f"  Seat {after.crown + 1}, the murdered King, takes the crown.")
    return [*lines, _heading(after, viewer)] if after.round != before.round else lines


def picture(state: CitadelsState) -> str:
    lines = []
    for seat, player in enumerate(state.zones.players):
        facts = [names.counted(int(state.score(seat)), "point"), f"{player.gold} gold"]
        facts += named(state.roles.held_by(seat), _TITLES) + (["the crown"] if seat == state.crown else [])
        lines.append(f"Seat {seat + 1}: {', '.join(facts)}")
        for label, pile in (("city", player.city), ("hand", player.hand)):
            lines.append(f"  {label} ({pile.size})  {', '.join(pile.names())}".rstrip())
    return "\n".join([*lines, f"Deck: {names.counted(state.zones.deck.size, 'card')}"])


def picture_for(view: CitadelsView) -> str:
    def priced(districts: list[str]) -> str:
        return ", ".join(f"{name} ({view.cost(name)}, {view.colour(name)})" for name in districts)

    lines = []
    for seat in range(view.seats):
        facts = [names.counted(view.score(seat), "point"), f"{view.gold(seat)} gold"]
        facts += [names.counted(view.hand_size(seat), "card"), *map(str.title, view.characters(seat))]
        who = f"Seat {seat + 1}{' (you)' * (seat == view.seat)}"
        lines.append(f"{who}: {', '.join(facts + ['the crown'] * (seat == view.crown))}")
        lines += [f"  city  {priced(view.city(seat))}"] * bool(view.city(seat))
    lines.append(f"Your hand: {priced(view.hand()) or 'empty'}")
    lines += [f"You drew: {priced(view.drawn())}"] * bool(view.drawn())
    marked: dict[str, Sequence[str | None]] = {
        "Face up": view.face_up(),
        "Murdered": [view.killed],
        "Robbed": [view.robbed],
    }
    known = [f"{label}: {_listed([str(one).title() for one in each])}." for label, each in marked.items() if any(each)]
    return "\n".join(
        [*lines, " ".join([f"Round {view.round}. Deck: {names.counted(view.deck_size, 'card')}.", *known])]
    )


def _sees(viewer: int, seat: int) -> bool:
    return viewer in (NOBODY, seat)


def _seen_by_others(before: CitadelsState, action: int, viewer: int) -> list[str]:
    """Nothing, if the action is no secret."""
    who = f"Seat {before.seat + 1}"
    if PICK <= action < KILL:
        return [f"{who} {before.citadels.action_name(action).split()[0]}s a character."]
    if SWAP <= action < BUILD and action - SWAP != viewer:
        return [f"{who} swaps hands with seat {action - SWAP + 1}."]
    if DISCARD <= action < USE_LABORATORY:
        return [f"{who} puts a card under the deck."]
    if USE_LABORATORY <= action < DESTROY:
        return [f"{who} gives up a card at its laboratory, for {LABORATORY_GOLD} gold."]
    return []


def _heading(state: CitadelsState, viewer: int) -> str:
    up, down = (_listed(named(each, _TITLES)) for each in (state.roles.face_up, state.roles.face_down()))
    heading = f"Round {state.round}. Seat {state.crown + 1} has the crown. Face up: {up}."
    return heading + f" Face down: {down}." * (viewer == NOBODY)


def _listed(cards: list[str]) -> str:
    return names.counted(len(cards), "card") if UNSEEN in cards else names.listing(cards) or "nothing"


def _call(before: CitadelsState, roles: Roles, character: int, drawn: list[str], viewer: int) -> list[str]:
    game, seat = before.citadels, roles.holder(character)
    drawn = drawn if _sees(viewer, seat) else [UNSEEN] * len(drawn)
    if seat == NOBODY or (character == roles.killed and not _sees(viewer, seat)):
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


def _action_lines(before: CitadelsState, action: int, after: CitadelsState, drawn: list[str], sees: bool) -> list[str]:
    drawn = drawn if sees else [UNSEEN] * len(drawn)
    game, seat, who = before.citadels, before.seat, f"Seat {before.seat + 1}"
    player, name = before.zones.players[seat], game.action_name(action)
    if action in (TAKE_GOLD, DRAW_CARDS) or KEEP <= action < DISCARD:
        return _gather(before, action, after, drawn, sees)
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


def _gather(before: CitadelsState, action: int, after: CitadelsState, drawn: list[str], sees: bool) -> list[str]:
    game, who = before.citadels, f"Seat {before.seat + 1}"
    if action == TAKE_GOLD:
        lines = [f"{who} takes {game.turn_gold} gold."]
    elif action == DRAW_CARDS:
        count = game.turn_draw + before.zones.players[before.seat].city.has_power(OBSERVATORY)
        lines, drawn = [f"{who} draws {_listed(drawn[:count])}."], drawn[count:]
    else:
        lines = [f"{who} keeps {DISTRICTS[action - KEEP] if sees else 'one'}."]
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
