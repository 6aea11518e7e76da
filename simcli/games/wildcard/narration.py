"""Describes a game of wildCard in words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from simcli.games.wildcard.cards import (
    ARMY,
    ATTACK,
    ATTACK_SEAT,
    BUY,
    CARDS,
    EXCHANGE,
    HOLD,
    LANDS,
    PASS,
    RESOURCES,
    SEND,
    TRADING,
    WORKERS,
)
from simcli.games.wildcard.civilization import Civilization
from simcli.games.wildcard.counters import TURNS
from simcli.inputs import names

if TYPE_CHECKING:
    from simcli.games.wildcard.state import WildCardState
    from simcli.games.wildcard.view import WildCardView

_PLURALS = {"quarry": "quarries", "attack": "attack cards", **{name: name for name in RESOURCES}}
_HIDDEN_NOTE = "Hands, production and trades are told here, but each seat sees only its own. All see the battles."


def narrate(then: WildCardState | None, action: int, now: WildCardState) -> list[str]:
    if then is None:
        return [] if now.is_over else _opening(now)
    civs = [civ.copy() for civ in then.civs]  # `_act` applies the action to these, without the next production.
    lines = _act(then, action, civs)
    if now.is_over:
        return lines
    if now.round != then.round:
        lines.append(f"Round {now.round}")
    new_turn = now.counters.get(now.seat, TURNS) != then.counters.get(now.seat, TURNS)
    if now.phase == TRADING and (new_turn or action >= SEND):
        made = {name: now.civs[now.seat][name] - civs[now.seat][name] for name in CARDS}
        lost = [(name, -count) for name, count in made.items() if count < 0]
        gains = _cards((name, count) for name, count in made.items() if count > 0)
        lines.append(f"  Seat {now.seat + 1} produces {gains}{f', and loses {_cards(lost)}' if lost else ''}.")
    return lines


def narrate_for(seat: int, then: WildCardState, action: int, now: WildCardState) -> list[str]:
    """With hidden hands, a seat sees the battles, and its own production and trades."""
    lines = narrate(then, action, now)
    if not then.wildcard.hidden:
        return lines
    own = [line for line in lines if line.startswith((f"  Seat {seat + 1} ", "Round "))]
    if not ATTACK_SEAT <= action < EXCHANGE:
        return own
    battle = now.battles[-1]
    told = f"  Seat {then.seat + 1} attacks seat {action - ATTACK_SEAT + 1}, with strength {battle.attack}"
    out = [f"  Seat {each + 1} is out." for each in battle.out]
    later = [line for line in own if line.startswith("Round ") or " produces " in line]
    return [f"{told} against {battle.defence}.", *out, *later]


def picture(state: WildCardState) -> str:
    lines = []
    for seat, civ in enumerate(state.civs, 1):
        if not civ.alive:
            lines.append(f"Seat {seat}: out")
            continue
        lines.append(f"Seat {seat}: strength {state.wildcard.strength(civ)}")
        lines += _groups(civ)
    return "\n".join(lines)


def picture_for(view: WildCardView) -> str:
    game, lines = view.wildcard, []
    for seat in range(view.seats):
        who = f"Seat {seat + 1}{' (you)' * (seat == view.seat)}"
        if not view.alive(seat):
            lines.append(f"{who}: out")
        elif not view.sees(seat):
            lines.append(f"{who}: a hidden hand")
        else:
            lines.append(f"{who}: strength {view.strength(seat)}, or {view.defence(seat)} in defence")
            lines += _groups(view.civilization(seat))
    if view.alive(view.seat):
        prices = [f"  {item:<10} {_cards(price.items())}" for item in CARDS if (price := view.price(item)) is not None]
        lines += ["Prices", *prices] if view.phase == "trade" else []
    trades = f": {names.counted(view.trades_left, 'trade')} left" * (view.phase == "trade" and game.trades_per_turn > 1)
    return "\n".join([*lines, f"Round {view.round}{trades}"])


def _groups(civ: Civilization) -> list[str]:
    groups = {"resources": RESOURCES, "land": LANDS, "workers": WORKERS, "army": (*ARMY, "attack")}
    return [f"  {label:<10} {_cards((name, civ[name]) for name in group)}" for label, group in groups.items()]


def _opening(state: WildCardState) -> list[str]:
    notes = [_HIDDEN_NOTE] if state.wildcard.hidden else []
    produced = [f"  Seat {state.seat + 1} has produced, as its hand above shows."]
    return [*notes, f"Round {state.round}", *(produced if state.phase == TRADING and not state.traded else [])]


def _act(state: WildCardState, action: int, civs: list[Civilization]) -> list[str]:
    game, civ, who = state.wildcard, civs[state.seat], f"  Seat {state.seat + 1}"
    if action == PASS:
        return [f"{who} makes no {'further ' if state.traded else ''}trade."]
    if action == HOLD:
        return [f"{who} does not attack."]
    if action < ATTACK_SEAT:
        item, price = action - BUY, game.price_of(civ, action - BUY)
        civ.buy(item, price)
        return [f"{who} buys {_cards([(CARDS[item], 1)])} for {_cards(price.as_dict().items())}."]
    if action < EXCHANGE:
        return _battle(state, action - ATTACK_SEAT, civs)
    if action < SEND:
        civ.exchange(game.exchanges[action - EXCHANGE])
        return [f"{who} exchanges {game.exchanges[action - EXCHANGE]}."]
    return [f"{who} sends {names.counted(action - SEND, 'miner')} to quarries."]


def _battle(state: WildCardState, target: int, civs: list[Civilization]) -> list[str]:
    game, attacker, defender = state.wildcard, civs[state.seat], civs[target]
    attack, defence, attack_cards = game.strength(attacker), game.defence(defender), attacker.cards[ATTACK]
    line = f"  Seat {state.seat + 1} attacks seat {target + 1}, with strength {attack} against {defence}."
    if game.hidden:
        line += f" The table's guess was {state.view_of(state.seat).defence(target)}."
    held = attacker.as_dict(), defender.as_dict()
    game.battle(attacker, defender)
    if not attacker.alive and not defender.alive:
        return [line, "  Both are out."]
    if attacker.alive != defender.alive:
        winner, loser = (state.seat, target) if attacker.alive else (target, state.seat)
        strength = game.strength(civs[winner])
        return [line, f"  Seat {winner + 1} conquers, and now has strength {strength}. Seat {loser + 1} is out."]
    if attack == defence and attacker.cards[ATTACK] < attack_cards and not game.custom_battles:
        return [line, f"  A tie: both lose their armies, and seat {state.seat + 1} loses an attack card."]
    changes = [_change(seat, before, civs[seat]) for seat, before in zip((state.seat, target), held, strict=True)]
    strengths = f"  That leaves them with strengths {game.strength(attacker)} and {game.strength(defender)}."
    return [line, *filter(None, changes), strengths]


def _change(seat: int, before: dict[str, int], civ: Civilization) -> str:
    gained = [(name, civ[name] - count) for name, count in before.items() if civ[name] > count]
    lost = [(name, count - civ[name]) for name, count in before.items() if civ[name] < count]
    parts = [f"{verb} {_cards(cards)}" for verb, cards in (("gains", gained), ("loses", lost)) if cards]
    return f"  Seat {seat + 1} {', and '.join(parts)}." if parts else ""


def _cards(counts: Iterable[tuple[str, int]]) -> str:
    def words(name: str, count: int) -> str:
        singular = "attack card" if name == "attack" else name
        return f"{count} {singular if count == 1 else _PLURALS.get(name, name + 's')}"

    return names.listing(words(name, count) for name, count in counts if count) or "nothing"
