# compiled by mypyc
"""Who has won, and how the other seats stand."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from simcli import names

if TYPE_CHECKING:
    from simcli.api.plain.adapter import PlainGame


def _sides(game: PlainGame, table: Any) -> list[int]:
    """A number for each seat, which it shares with its team."""
    teams = [game.team_of(table, seat) for seat in range(int(game.seats))]
    return [team if team >= 0 else -1 - seat for seat, team in enumerate(teams)]


def is_decided(game: PlainGame, table: Any) -> bool:
    """Whether at most one seat or team is left."""
    sides = _sides(game, table)
    return len({sides[seat] for seat in table.everyone}) <= 1


def standings(game: PlainGame, table: Any) -> list[int]:
    """The named winners come first, then whoever lasted longest, then the highest score. A team stands as one."""
    sides, out = _sides(game, table), table._out
    winners = _named_winners(game, table)
    merits: dict[int, list[float]] = {}
    for seat, side in enumerate(sides):
        merit = merits.setdefault(side, [0.0, 0.0, 0.0])
        merit[0] = max(merit[0], float(seat in winners))
        merit[1] = max(merit[1], float(out.index(seat) if seat in out else len(sides)))
        merit[2] += game.score(table, seat)
    ranked = [[1.0] if merits[side][0] else merits[side] for side in sides]
    return [len([other for other in ranked if other < own]) for own in ranked]


def _named_winners(game: PlainGame, table: Any) -> list[int]:
    winner = None if table._result is None else table._result[0]
    if not isinstance(winner, str):
        return list(winner or ())
    team, role = names.find(winner, game.teams), names.find(winner, game.roles)
    seats = range(int(game.seats))
    if team is not None:
        winners = [seat for seat in seats if game.team_of(table, seat) == game.teams.index(team)]
    else:
        winners = [seat for seat in seats if role is not None and game.role_of(table, seat) == game.roles.index(role)]
    if not winners:
        raise game.fault("apply", f"names the winner '{winner}', which is no seat's team or role")
    return winners


def number_of(table: Any, name: str, seat: int) -> float:
    """A seat's entry of a list: the number, or how many things it holds."""
    value = getattr(table, name)[seat]
    return float(len(value) if hasattr(value, "__len__") else value or 0)
