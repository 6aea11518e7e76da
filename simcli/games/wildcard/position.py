"""Reads and writes wildCard positions. A position needs only `hands`; the other keys have defaults."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from simcli.engine.state import LOSS, OUTCOMES
from simcli.errors import InputError
from simcli.games.wildcard.battles import Battle
from simcli.games.wildcard.cards import ATTACKING, CARDS, MAX_CARDS, MAX_RESOURCES, MAX_STRENGTH, PHASES, SENDING
from simcli.games.wildcard.civilization import Civilization, empty_civilization, max_count
from simcli.games.wildcard.counters import COUNTER_NAMES, OUT_ORDER, TURNS
from simcli.inputs import values
from simcli.inputs.fields import Fields

if TYPE_CHECKING:
    from simcli.games.wildcard.game import WildCard
    from simcli.games.wildcard.state import WildCardState


def read_hands(game: WildCard, fields: Fields) -> list[Civilization]:
    civs = [_hand(hand, seat) for seat, hand in enumerate(fields.items("hands", game.seats))]
    round_now = fields.whole("round", 1, game.max_rounds, 1)
    for civ, alive in zip(civs, fields.items("alive", game.seats, [True] * game.seats), strict=True):
        civ.round = round_now
        if not values.to_flag(alive, f"Each of {fields.what('alive')}"):
            civ.eliminate()
    if not any(civ.alive for civ in civs) and not fields.has("outcome"):
        raise InputError("Nobody is alive in the position.")
    return civs


def read_progress(state: WildCardState, fields: Fields) -> WildCardState:
    """Completes a state that was built from `read_hands` with the record, the battles, the turn and the outcome."""
    state.round = state.civs[0].round
    _read_record(state, Fields(fields.get("record", {}), "the position's record"))
    battles = _battles(state, fields.items("battles", None, []))
    if state.wildcard.hidden:
        state.battles = battles
    if fields.has("turn"):
        _read_turn(state, Fields(fields.get("turn"), "the position's turn"))
    if fields.has("outcome"):
        state.finish(fields.choice("outcome", OUTCOMES[:LOSS]))
    return state


def _hand(hand: object, seat: int) -> Civilization:
    if hand is None:
        raise InputError(f"The hand of seat {seat + 1} is hidden: this is one seat's view, and not a whole position.")
    fields = Fields(hand, f"the hand of seat {seat + 1}")
    civ = empty_civilization()
    for card, name in enumerate(CARDS):
        civ.cards[card] = fields.whole(name, 0, max_count(card), 0)
    fields.finish()
    return civ


def _battles(state: WildCardState, items: list[object]) -> list[Battle]:
    battles: list[Battle] = []
    seats, gone = state.game.seats, set[int]()
    for number, item in enumerate(items, 1):
        fields = Fields(item, f"battle {number} of the position")
        when = fields.whole("round", battles[-1].round if battles else 1, state.round)
        attacker, defender = (fields.whole(side, 1, seats) - 1 for side in ("attacker", "defender"))
        attack, defence = (fields.whole(side, 0, 2_000 * MAX_STRENGTH) for side in ("attack", "defence"))
        out = [seat - 1 for seat in fields.wholes("out", None, 1, seats, [])]
        if attacker == defender or gone & {attacker, defender}:
            raise InputError(f"In {fields.where}, the sides must be two seats that were still in the game.")
        if len(set(out)) < len(out) or any(seat not in (attacker, defender) or state.civs[seat].alive for seat in out):
            raise InputError(f"{fields.what('out')} may list only its own sides, once, and only if they are not alive.")
        gone.update(out)
        battles.append(Battle(when, attacker, defender, attack, defence, fields.flag("defender_moved", False), out))
        fields.finish()
    return battles


def _read_turn(state: WildCardState, fields: Fields) -> None:
    game = state.wildcard
    state.seat = fields.whole("seat", 1, game.seats) - 1
    state.phase = SENDING + fields.choice("phase", PHASES[SENDING:], "trade")
    state.leader = fields.whole("round_led_by", 1, game.seats, 1) - 1
    state.traded = fields.flag("traded", False)
    trades_left = fields.whole("trades_left", 0 if state.phase == ATTACKING else 1, 100, game.trades_per_turn)
    free_left = fields.whole("free_exchanges_left", 0, 100, game.free_exchanges)
    # The position may come from other rules. A turn in which nothing was traded yet has what these rules allow.
    state.trades_left = min(trades_left, game.trades_per_turn) if state.traded else game.trades_per_turn
    state.free_exchanges_left = min(free_left, game.free_exchanges) if state.traded else game.free_exchanges
    fields.finish()
    who, civ = f"In the position it is the turn of seat {state.seat + 1}", state.civs[state.seat]
    if not civ.alive:
        raise InputError(f"{who}, which is out.")
    if state.phase == ATTACKING and not state.may_attack(state.seat):
        raise InputError(f"{who} to attack, but under these rules it may not.")
    if state.phase == SENDING and not game.chooses_mines(civ):
        raise InputError(f"{who} to send miners, but under these rules it has no such choice.")


def _read_record(state: WildCardState, fields: Fields) -> None:
    seats = state.game.seats
    state.first_seat = fields.whole("first_seat", 0, seats, 0) - 1
    state.first_battle_round = fields.whole("first_battle_round", 0, MAX_CARDS, 0)
    for seat, order in enumerate(fields.wholes("out_order", seats, 0, seats, [0] * seats)):
        state.counters.add(seat, OUT_ORDER, order)
    for seat, counts in enumerate(fields.items("seats", seats, [{}] * seats)):
        entries = Fields(counts, f"the record of seat {seat + 1}")
        for entry, count in enumerate(entries.counts(COUNTER_NAMES, MAX_RESOURCES)):
            state.counters.add(seat, entry, count)
    fields.finish()


def write_snapshot(state: WildCardState) -> dict[str, Any]:
    seats = range(state.game.seats)
    data: dict[str, Any] = {
        "round": state.round,
        "alive": [civ.alive for civ in state.civs],
        "hands": [civ.as_dict() for civ in state.civs],
    }
    if state.is_over:
        data["outcome"] = state.outcome
    else:
        data["turn"] = {
            "seat": state.seat + 1,
            "phase": PHASES[state.phase],
            "round_led_by": state.leader + 1,
            "trades_left": state.trades_left,
            "free_exchanges_left": state.free_exchanges_left,
            "traded": state.traded,
        }
    data["record"] = {
        "first_seat": state.first_seat + 1,
        "first_battle_round": state.first_battle_round,
        "out_order": [state.counters.get(seat, OUT_ORDER) for seat in seats],
        "seats": [
            {name: count for entry, name in enumerate(COUNTER_NAMES) if (count := state.counters.get(seat, entry))}
            for seat in seats
        ],
    }
    if state.wildcard.hidden:
        data["battles"] = [battle.as_dict(1) for battle in state.battles]
    return data


def write_known(state: WildCardState, viewer: int) -> dict[str, Any]:
    """The snapshot without what is hidden from one seat."""
    data = write_snapshot(state)
    record = data["record"]["seats"]
    for seat, civ in enumerate(state.civs):
        if seat != viewer:
            data["hands"][seat] = None if civ.alive else data["hands"][seat]
            record[seat] = {name: count for name, count in record[seat].items() if name in COUNTER_NAMES[TURNS:]}
    if state.seat != viewer:
        data["turn"] = {"seat": state.seat + 1, "phase": PHASES[state.public_phase()], "round_led_by": state.leader + 1}
    return data
