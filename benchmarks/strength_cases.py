"""The games on which `make strength` measures the learned player, with its opponents and its targets."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
EXAMPLES, SHARED = HERE.parent / "examples", HERE.parent.parent / "shared" / "games"
Targets = tuple[float | None, float | None]  # of quick and of normal effort
NONE: Targets = (None, None)


@dataclass(frozen=True)
class Case:
    game: str
    opponents: dict[str | None, Targets]  # None stands for the game itself
    options: dict[str, Any] = field(default_factory=dict)
    games: int = 1_000  # of a contest. With 0, the result is worked out exactly.
    measure: str = "wins"  # or "score"
    is_shipped: bool = False  # whether the players that come with the game are measured, and none is trained


def _shared(game: str, bots: str, opponents: dict[str, Targets], **options: Any) -> Case:
    return Case(f"{SHARED / game}.py", {f"{SHARED / bots}.py:{bot}": own for bot, own in opponents.items()}, options)


CASES = {
    "splendor": _shared("splendor", "splendor_bots", {"Planner": (0.65, 0.78)}, seats=2),
    "splendor4": _shared("splendor", "splendor_bots", {"Planner": (0.28, 0.35)}, seats=4),
    "dominion": _shared("dominion", "dominion_bots", {"ChapelWitch": (0.52, 0.6)}, seats=2),
    "laboratory": _shared(
        "dominion", "dominion_bots", {"ChapelWitch": (0.55, 0.65)}, seats=2, set={"card.laboratory.cost": 2}
    ),
    "marches": _shared("marches", "marches_bot", {"Nearest": (0.55, 0.65)}, seats=2),
    "board": Case(
        f"{HERE.parent}/tests/real_games/marches_board.py",
        {f"{HERE}/games/marches_on_board.py:Nearest": (0.55, 0.65)},
        {"seats": 2, "set": {"map.shuffled": True}},
    ),
    "duel": _shared("duel", "duel_bot", {"Tempo": (0.65, 0.7)}),
    "four": _shared("four", "four", {"LookAhead(depth=2)": (0.75, 0.9), "LookAhead(depth=4)": (0.5, 0.65)}),
    "yahtzee": Case(f"{SHARED}/five_dice.py", {None: (215, 232)}, measure="score"),
    "climb": Case(f"{SHARED}/climb.py", {None: (-10.0, -9.3)}, measure="score"),  # minus its turns
    "fief": Case(f"{EXAMPLES}/fief.py", {"BigMoney": (0.9, 0.95), "BigMoney(want='Windfall', n=10)": (0.35, 0.55)}),
    "court": Case(f"{EXAMPLES}/court.py", {"Sensible": (0.25, 0.3)}, {"seats": 4}, 2_000),
    "reef": Case(f"{EXAMPLES}/reef.py", {None: (0.6, 0.85)}, {"seats": 2}),
    "wildcard": Case("wildcard", {"default": (0.45, 0.65), "evolved": (None, 0.25)}, {"rules": "balanced"}, 4_000),
    "pig": Case(f"{HERE}/solved.py:Pig", {"PerfectPig": (0.46, 0.48)}, games=20_000),
    "odds": Case(f"{HERE}/solved.py:Odds", {"its best fixed reply": (0.47, 0.48)}, games=0),
    "kuhn": Case("openspiel:kuhn_poker", {"the best response, which gains": (None, 0.05)}, {"seats": 2}, 0),
    "citadels": Case("citadels", {"planner": (None, 0.5)}, games=3_000, is_shipped=True),
    "blokus": Case("blokus", {"territory": (None, 0.55)}, games=2_000, is_shipped=True),
    "dawn_under": Case("dawn_under", {"perfect": (None, 0.25)}, games=3_000, is_shipped=True),
}
# These are only for checking final choices, so that they show what to expect of a game that nobody tuned for.
HELD_OUT = {
    "tricks": Case(f"{HERE}/games/tricks.py", {"Thrifty": NONE}),
    "auction": Case(f"{HERE}/games/auction.py", {"FairShare": NONE}),
    "orchard": Case(f"{HERE}/games/orchard.py", {"Picky": NONE}),
}
