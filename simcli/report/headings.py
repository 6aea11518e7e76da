"""Who plays, and under which rules, in words."""

from __future__ import annotations

from simcli.engine.state import EngineState
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report.numbers import rule_value


def headline(metadata: RunMetadata, games: int | str, with_seats: bool = True) -> str:
    played = games if isinstance(games, str) else names.counted(games, "game")
    seats = f"{names.counted(metadata.seats, 'seat')}, " if with_seats else ""
    return f"{metadata.title}: {played}, {seats}seed {metadata.seed}"


def identity(metadata: RunMetadata) -> dict[str, object]:
    """The keys that the JSON of an analysis starts with."""
    return {"game": metadata.game, "seed": metadata.seed}


def game_lines(metadata: RunMetadata) -> list[str]:
    lines = [f"Rules: {rules(metadata)}.", *[f"Cards: {metadata.sheet}."] * bool(metadata.sheet)]
    return lines + [f"Only these roles play: {names.listing(metadata.only_roles)}."] * bool(metadata.only_roles)


def setup_lines(metadata: RunMetadata, with_seats: bool = True) -> list[str]:
    lines = [f"Players: {players(metadata, with_seats)}.", *game_lines(metadata)]
    if metadata.handicap:
        lines.append(f"For {metadata.players[0]} alone, in one seat: {metadata.handicap}.")
    if metadata.banned_for_all:
        lines.append(f"Forbidden to every seat: {', '.join(metadata.banned_for_all)}.")
    if metadata.kind_is_guessed and not metadata.is_scored:
        lines.append("It is taken to be cooperative, since its rules name all seats or none as the winner.")
    if metadata.direction_is_guessed:
        lines.append("The lowest score is taken to be the best, since it wins in trial games.")
    if metadata.payoff_sign < 0:
        lines.append("The lowest score is the best, so a gain, a lead or a worth counts the points that are saved.")
    if metadata.test_gift:
        lines.append(f"One player in each game starts with {metadata.test_gift}.")
    if metadata.from_position:
        lines.append("Every game starts from the same position.")
    if len(metadata.strategies) == 1 and not metadata.kind.one_side:
        lines.append(
            f"{metadata.strategies[0]} only plays itself: this shows the seats and the rules, not its strength."
        )
    return lines


def players(metadata: RunMetadata, with_seats: bool) -> str:
    if metadata.against:
        field = (
            metadata.against[0]
            if len(metadata.against) == 1
            else f"an even draw from {names.listing(metadata.against)}"
        )
        who = f"{', '.join(metadata.players)} {'with' if metadata.kind.one_side else 'against'} {field}"
    elif len(set(metadata.players)) == 1:
        return f"{metadata.players[0]} in every seat" if metadata.seats > 1 or not with_seats else metadata.players[0]
    elif metadata.mixed and not metadata.fixed_seats:
        who = f"{'the default' if metadata.default_mix else 'an even'} mix of {names.listing(metadata.players)}"
    else:
        who = ", ".join(
            metadata.players[seat % len(metadata.players)]
            for seat in range(metadata.seats if with_seats else len(metadata.players))
        )
    if metadata.seats == 1 and with_seats:
        return who
    if not metadata.fixed_seats:
        return f"{who}; each takes every seat equally often"
    return f"{who}; {metadata.players[0]} always in seat 1" if metadata.against else f"{who}, always in this order"


def rules(metadata: RunMetadata) -> str:
    changes = ", ".join(f"{key}={rule_value(value)}" for key, value in metadata.changes.items())
    return f"{metadata.preset}, with {changes}" if changes else metadata.preset


def strongest_lines(metadata: RunMetadata, judge: str) -> list[str]:
    """`setup_lines`, where the strongest player at hand takes the place of the line-up. `judge` is it, once known."""
    best = f", which is {judge}," if judge else ""
    rest = [line for line in setup_lines(metadata)[1:] if "only plays itself" not in line]
    return [f"Players: the strongest at hand{best} in every seat.", *rest]


def result_line(state: EngineState, labels: list[str], decisions: int) -> str:
    winners = names.listing(f"seat {seat + 1} ({labels[seat]})" for seat in state.winners())
    words = {"win": f"a win for {winners}", "draw": "a draw", "loss": "a loss for everyone", "scored": "finished"}
    ending = words.get(str(state.outcome), "unfinished") + (f" ({state.reason()})" if state.reason() else "")
    length = f"{names.counted(state.round, 'round')} and {names.counted(decisions, 'decision')}"
    return f"Result: {ending}, after {length}. Scores: {', '.join(f'{score:g}' for score in state.scores())}."
