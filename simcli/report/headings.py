"""Who plays, and under which rules, in words."""

from __future__ import annotations

from simcli.inputs import names
from simcli.plans.metadata import Description
from simcli.report.numbers import rule_value


def headline(about: Description, games: int | str, with_seats: bool = True) -> str:
    played = games if isinstance(games, str) else names.counted(games, "game")
    return (
        f"{about.title}: {played}, {names.counted(about.seats, 'seat') + ', ' if with_seats else ''}seed {about.seed}"
    )


def setup_lines(about: Description, with_seats: bool = True) -> list[str]:
    lines = [f"Players: {players(about, with_seats)}.", f"Rules: {rules(about)}."]
    if about.sheet:
        lines.append(f"Cards: {about.sheet}.")
    if about.handicap:
        lines.append(f"For {about.players[0]} alone, in one seat: {about.handicap}.")
    if about.probe:
        lines.append(f"One player in each game starts with {about.probe}.")
    if about.from_position:
        lines.append("Every game starts from the same position.")
    if len(about.strategies) == 1:
        lines.append(f"{about.strategies[0]} only plays itself: this shows the seats and the rules, not its strength.")
    return lines


def players(about: Description, with_seats: bool) -> str:
    if about.against:
        field = about.against[0] if len(about.against) == 1 else f"an even draw from {names.listing(about.against)}"
        who = f"{', '.join(about.players)} against {field}"
    elif about.mixed and not about.fixed_seats:
        who = f"{'the default' if about.default_mix else 'an even'} mix of {names.listing(about.players)}"
    else:
        who = ", ".join(
            about.players[seat % len(about.players)]
            for seat in range(about.seats if with_seats else len(about.players))
        )
    if not about.fixed_seats:
        return f"{who}; each takes every seat equally often"
    return f"{who}; {about.players[0]} always in seat 1" if about.against else f"{who}, always in this order"


def rules(about: Description) -> str:
    changes = ", ".join(f"{key}={rule_value(value)}" for key, value in about.changes.items())
    return f"{about.preset}, with {changes}" if changes else about.preset
