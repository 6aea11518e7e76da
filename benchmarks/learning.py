"""How strong `simcli train` makes a player. `make strength` runs this, in about 45 minutes on two cores.

Arguments such as `fief` or `quick` pick some of the rows, and `seed=N` trains with another seed.
"""

from __future__ import annotations

import importlib.util
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import simcli
import solved

EXAMPLES, SOLVED = Path(__file__).resolve().parent.parent / "examples", Path(solved.__file__)
BOTH, NORMAL = ("quick", "normal"), ("normal",)
WINDFALL = "BigMoney(want='Windfall', n=10)"
# By name: the game, its options, the games of a contest, and for each opponent the targets of quick and normal effort.
CASES: dict[str, tuple[str, dict[str, Any], int, dict[str | None, tuple[float | None, float]]]] = {
    "fief": (f"{EXAMPLES}/fief.py", {}, 1_000, {"BigMoney": (0.9, 0.95), WINDFALL: (0.35, 0.55)}),
    "court": (f"{EXAMPLES}/court.py", {"seats": 4}, 2_000, {"Sensible": (0.25, 0.3)}),
    "reef": (f"{EXAMPLES}/reef.py", {"seats": 2}, 1_000, {None: (0.6, 0.85)}),
    "wildcard": ("wildcard", {"rules": "balanced"}, 4_000, {"default": (0.45, 0.65), "evolved": (None, 0.25)}),
    "citadels": ("citadels", {}, 4_000, {"planner": (None, 0.25)}),
    "blokus": ("blokus", {}, 1_000, {"territory": (None, 0.25)}),
    "dawn_under": ("dawn_under", {}, 4_000, {"perfect": (None, 0.25)}),
    "pig": (f"{SOLVED}:Pig", {}, 20_000, {"PerfectPig": (0.46, 0.48)}),
    "odds": (f"{SOLVED}:Odds", {}, 0, {"its best fixed reply": (0.47, 0.48)}),
    "kuhn": ("openspiel:kuhn_poker", {"seats": 2}, 0, {"the best response, which gains": (None, 0.05)}),
}


def measure(name: str, effort: str, seed: int, folder: str) -> None:
    game, options, games, targets = CASES[name]
    started = time.monotonic()
    out = f"{folder}/{name}-{effort}"
    file = simcli.train(game, effort, seed=seed, trainings=1, out=out, no_plots=True, **options)["player"]
    print(f"{name}, {effort}: simcli train took {time.monotonic() - started:.0f} s", flush=True)
    for opponent, by_effort in targets.items():
        if games:
            data = simcli.run(game, games, players=file, against=opponent, seed=seed + 1, **options).data
            row = data["cooperative"] or data["strategies"][0]
            result = f"{row['win_rate']:.3f} ({row['low']:.3f} to {row['high']:.3f})"
        else:
            result = f"{getattr(solved, f'{name}_result')(file):.3f}, exactly"
        print(
            f"  against {opponent or 'the game'}: {result}; the target is {by_effort[effort == 'normal']}", flush=True
        )
    if name == "fief":
        own, simple = (_per_second(game, player, options)[0] for player in (file, "BigMoney"))
        print(f"  it plays {own / simple:.2f} times as many games a second as BigMoney; the target is 0.33", flush=True)
    elif name in ("wildcard", "citadels", "dawn_under"):
        print(
            f"  it makes {_per_second(game, file, options)[1]:,.0f} decisions a second; the target is 20,000",
            flush=True,
        )


def _per_second(game: str, player: str, options: dict[str, Any]) -> tuple[float, float]:
    """Games and decisions, on one core."""
    started = time.process_time()
    games = simcli.run(game, 400, players=player, jobs=1, **options).games
    seconds = time.process_time() - started
    return len(games) / seconds, float(games["decisions"].sum()) / seconds


def main(words: list[str]) -> None:
    seed = next((int(word.removeprefix("seed=")) for word in words if word.startswith("seed=")), 1)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIMCLI_CACHE"] = f"{folder}/cache"
        for name in [name for name in CASES if name in words] or CASES:
            if name == "kuhn" and importlib.util.find_spec("pyspiel") is None:
                print("kuhn is skipped, since OpenSpiel is not installed.")
                continue
            has_quick = any(quick for quick, _ in CASES[name][3].values())
            for effort in [each for each in BOTH if each in words] or (BOTH if has_quick else NORMAL):
                measure(name, effort, seed, folder)


if __name__ == "__main__":
    main(sys.argv[1:])
