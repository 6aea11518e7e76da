"""Measures as people read them."""

from __future__ import annotations

from collections.abc import Iterable

from simcli.plans.metadata import RunMetadata
from simcli.report import numbers
from simcli.stats.measures import Measure

FAMILIES = {
    "table": "the table's wins",
    "seat_score": "the seats' scores",
    "seat": "the seats' win rates",
    "role": "the roles' win rates",
    "team": "the teams' win rates",
    "strategy": "the strategies' win rates",
    "group": "the starting hands' win rates",
    "outcome": "draws and unfinished games",
}
_ENDED = {"draw": "drawn", "loss": "lost"}


def in_words(measure: Measure) -> str:
    if measure.kind in ("role", "team"):
        return f"the win rate of the {measure.kind} {measure.subject}"
    if measure.is_about_winning:
        return f"the win rate of {measure.subject}"
    if measure.kind == "fact":
        return f"the share of {measure.games}"
    if measure.kind == "outcome":
        return f"the share of {_ENDED.get(measure.subject, measure.subject)} games"
    return {"rounds": "the number of rounds"}.get(measure.name, measure.name)


def units(measure: Measure) -> tuple[str, str]:
    """Of a value, and of a change in it."""
    return ("%", numbers.POINTS) if measure.is_rate else ("", "")


def payoff_units(metadata: RunMetadata) -> tuple[str, str]:
    """Likewise for what players play for: wins, or a score."""
    return ("", "") if metadata.is_scored else ("%", numbers.POINTS)


def payoff_of(metadata: RunMetadata, player: str) -> str:
    """What a player plays for, such as `the win rate of its owner's side`."""
    if metadata.kind.one_side:
        score = "the points saved" if metadata.lowest_wins else "the score"
        return score if metadata.is_scored else "the table's win rate"
    return f"the win rate of {player}'s side" if metadata.teams else f"{player}'s win rate"


def together(some: Iterable[Measure], among: Iterable[Measure]) -> str:
    """Some measures in a few words: a whole family by its name."""
    picked, everything = list(some), list(among)
    parts = []
    for measure in picked:
        whole = measure.kind in FAMILIES and all(each in picked for each in everything if each.kind == measure.kind)
        parts.append(FAMILIES[measure.kind] if whole else measure.label if measure.is_win_rate else in_words(measure))
    return "; ".join(dict.fromkeys(parts))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:] if text.startswith("the ") else text
