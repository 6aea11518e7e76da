"""How often `ismcts` wins from one of four seats. `make search` runs this, in about half an hour on two cores."""

from __future__ import annotations

import sys

import simcli

GAMES = 400
SEATS = 4
ITERATIONS = (10, 100, 1_000)
# The opponents, the rules, and the multiple of a fair share that the largest budget must win.
FIELDS = {
    "wildcard": ("default", "fair", 1.3),
    "citadels": ("planner", "original", 1.3),
    "blokus": ("territory", "original", 1.3),
    "dawn_under": ("perfect", "original", 0.8),
}


def main(games: list[str]) -> None:
    for game in games or FIELDS:
        against, rules, target = FIELDS[game]
        for iterations in ITERATIONS:
            player = f"ismcts(iterations={iterations})"
            data = simcli.run(game, GAMES, players=player, against=against, seats=SEATS, rules=rules).data
            row = data["strategies"][0]
            rate = f"{row['win_rate']:.1%} ({row['low']:.1%} to {row['high']:.1%})"
            times = row["win_rate"] / data["fair_share"]
            goal = f"; the target is {target}" if iterations == max(ITERATIONS) else ""
            print(f"{game}: {player} against {against} wins {rate}, {times:.2f} times its share{goal}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
