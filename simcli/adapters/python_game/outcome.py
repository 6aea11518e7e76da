# compiled by mypyc
"""Who has won, and how the other seats stand."""

from __future__ import annotations

import math
from typing import Any

from simcli.adapters.python_game.rule_calls import RuleCaller
from simcli.inputs import names


def _sides(rule_caller: RuleCaller, user_state: Any) -> list[int]:
    """A number for each seat, which it shares with its team."""
    teams = [rule_caller.team_of(user_state, seat) for seat in range(int(rule_caller.seats))]
    return [team if team >= 0 else -1 - seat for seat, team in enumerate(teams)]


def is_decided(rule_caller: RuleCaller, user_state: Any) -> bool:
    """Whether nobody is left, or only one of several sides."""
    sides = _sides(rule_caller, user_state)
    return len({sides[seat] for seat in user_state.everyone}) < min(2, len(set(sides)))


def names_every_seat(rule_caller: RuleCaller, user_state: Any) -> bool:
    """Whether the rules named all the seats as winners. A tie on score is no such win."""
    return len(set(_named_winners(rule_caller, user_state))) == rule_caller.seats


def standings(rule_caller: RuleCaller, user_state: Any, merits: list[float]) -> list[int]:
    """The named winners come first, then whoever is still in, by merit, then whoever lasted longest.

    A team stands as one. Seats that one action put out share a place, whatever their scores.
    """
    sides, out = _sides(rule_caller, user_state), user_state._out
    winners = _named_winners(rule_caller, user_state)
    keys: dict[int, list[float]] = {}
    for seat, side in enumerate(sides):
        key = keys.setdefault(side, [0.0, 0.0, 0.0])
        key[0] = max(key[0], float(seat in winners))
        key[1] = max(key[1], float(user_state._out_ranks[out.index(seat)] if seat in out else len(sides)))
        key[2] += merits[seat]
    for key in keys.values():
        key[2] = key[2] if key[1] == len(sides) else 0.0
    ranked = [[1.0] if keys[side][0] else keys[side] for side in sides]
    return [len([other for other in ranked if other < own]) for own in ranked]


def _named_winners(rule_caller: RuleCaller, user_state: Any) -> list[int]:
    winner = None if user_state._result is None else user_state._result[0]
    if not isinstance(winner, str):
        return list(winner or ())
    team, role = names.find(winner, rule_caller.teams), names.find(winner, rule_caller.roles)
    seats = range(int(rule_caller.seats))
    winners: list[int] = []
    if team is not None:
        winners = [seat for seat in seats if rule_caller.team_of(user_state, seat) == rule_caller.teams.index(team)]
    elif role is not None:
        winners = [seat for seat in seats if rule_caller.role_of(user_state, seat) == rule_caller.roles.index(role)]
    if not winners:
        raise rule_caller.error("apply", f"names the winner '{winner}', which is no seat's team or role")
    return winners


def number_of(rule_caller: RuleCaller, user_state: Any, name: str, seat: int) -> float:
    """A seat's entry of a list: the number, or how many things it holds."""
    value = getattr(user_state, name)[seat]
    if not isinstance(value, int):
        value = len(value) if hasattr(value, "__len__") else float(value or 0)
    return math.nan if value != value else rule_caller.number(value, name, "apply")
