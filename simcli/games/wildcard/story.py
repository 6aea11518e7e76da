"""A game of wildCard in words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from simcli import names
from simcli.core.state import State
from simcli.games.wildcard.cards import (
    ARMY,
    ATTACK,
    BUY,
    CARDS,
    EXCHANGE,
    HOLD,
    LANDS,
    PASS,
    RESOURCES,
    SEND,
    STRIKE,
    TRADING,
    WORKERS,
)
from simcli.games.wildcard.civilization import Civilization
from simcli.games.wildcard.ledger import TURNS

if TYPE_CHECKING:
    from simcli.games.wildcard.state import WildCardState

_PLURALS = {"quarry": "quarries", "attack": "attack cards", **{name: name for name in RESOURCES}}


def narrate(before: State | None, action: int, after: State) -> list[str]:
    now = cast("WildCardState", after)
    if before is None:
        return [] if now.is_over else [f"Round {now.round}", *_opening(now)]
    then = cast("WildCardState", before)
    civs = [civ.copy() for civ in then.civs]  # as the action leaves them, before anyone produces
    lines = _act(then, action, civs)
    if now.is_over:
        return lines
    if now.round != then.round:
        lines.append(f"Round {now.round}")
    new_turn = now.ledger.get(now.seat, TURNS) != then.ledger.get(now.seat, TURNS)
    if now.phase == TRADING and (new_turn or action >= SEND):
        made = {name: now.civs[now.seat][name] - civs[now.seat][name] for name in CARDS}
        lines.append(f"  Seat {now.seat + 1} produces {_cards(made.items())}.")
    return lines


def picture(state: WildCardState) -> str:
    lines = []
    for seat, civ in enumerate(state.civs, 1):
        if not civ.alive:
            lines.append(f"Seat {seat}: out")
            continue
        lines.append(f"Seat {seat}: strength {state.wildcard.strength(civ)}")
        groups = {"resources": RESOURCES, "land": LANDS, "workers": WORKERS, "army": (*ARMY, "attack")}
        lines += [f"  {label:<10} {_cards((name, civ[name]) for name in group)}" for label, group in groups.items()]
    return "\n".join(lines)


def _opening(state: WildCardState) -> list[str]:
    if state.phase != TRADING or state.traded:
        return []
    return [f"  Seat {state.seat + 1} has produced, as its hand above shows."]


def _act(state: WildCardState, action: int, civs: list[Civilization]) -> list[str]:
    game, civ, who = state.wildcard, civs[state.seat], f"  Seat {state.seat + 1}"
    if action == PASS:
        return [f"{who} makes no {'further ' if state.traded else ''}trade."]
    if action == HOLD:
        return [f"{who} does not attack."]
    if action < STRIKE:
        item, price = action - BUY, game.price(civ, action - BUY)
        civ.buy(item, price)
        return [f"{who} buys {_cards([(CARDS[item], 1)])} for {_cards(price.as_dict().items())}."]
    if action < EXCHANGE:
        return _battle(state, action - STRIKE, civs)
    if action < SEND:
        civ.exchange(game.exchanges[action - EXCHANGE])
        return [f"{who} exchanges {game.exchanges[action - EXCHANGE]}."]
    return [f"{who} sends {names.counted(action - SEND, 'miner')} to quarries."]


def _battle(state: WildCardState, target: int, civs: list[Civilization]) -> list[str]:
    game, attacker, defender = state.wildcard, civs[state.seat], civs[target]
    attack, defence, attack_cards = game.strength(attacker), game.defence(defender), attacker.cards[ATTACK]
    line = f"  Seat {state.seat + 1} attacks seat {target + 1}, with strength {attack} against {defence}."
    game.battle(attacker, defender)
    if attacker.alive != defender.alive:
        winner, loser = (state.seat, target) if attacker.alive else (target, state.seat)
        strength = game.strength(civs[winner])
        return [line, f"  Seat {winner + 1} conquers, and now has strength {strength}. Seat {loser + 1} is out."]
    if attack == defence and attacker.cards[ATTACK] < attack_cards:
        return [line, f"  A tie: both lose their armies, and seat {state.seat + 1} loses an attack card."]
    return [line, f"  That leaves them with strengths {game.strength(attacker)} and {game.strength(defender)}."]


def _cards(counts: Iterable[tuple[str, int]]) -> str:
    def words(name: str, count: int) -> str:
        singular = "attack card" if name == "attack" else name
        return f"{count} {singular if count == 1 else _PLURALS.get(name, name + 's')}"

    return names.listing(words(name, count) for name, count in counts if count) or "nothing"
