"""`make recommended`: searches for the best 3, 6 and 10 changes to the original rules.

A learned player takes a minute to adapt to one set of rules, so hand-written players screen hundreds of sets first.
Learned players then judge the best few. Every set's result is kept, so an interrupted search goes on where it was.
"""

from __future__ import annotations

import json
import math
import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd

import simcli

Change = dict[str, Any]
Misses = dict[str, float]  # by goal: how far it is missed, in multiples of its limit. 0 is met.

KEPT, OUT = Path("results/runs/recommended.jsonl"), Path("results/wildcard")
EXPERT = "weighted(growth=1.5, promise=0.25, foresight=3)"
PURCHASES = ("farmer", "woodcutter", "blacksmith", "miner", "soldier", "archer", "catapult")
OFTEN = 0.25  # purchases in a player's game. `balance` does not call dead what is bought so often and does no harm.
BATCH = 6  # neighbours that are tried at a time
LEVERS: dict[str, tuple[Any, ...]] = {
    "battle.timing": ("end_of_round", "instead_of_trade"),
    "battle.defender_bonus": (2, 4, 6, 8, 12),
    "battle.bonus_fades_from": (5, 8, 10, 12, 16, 20),
    "battle.defender_percent": (25, 50),
    "battle.first_round": (4, 6, 8, 10),
    "battle.losses_percent": (50, 100),
    "battle.capture_army": (False,),
    "battle.targets": ("any", "next"),
    "game.turn_order": ("rotate",),  # A random order would make the seats fair only by hiding who has the edge.
    "game.information": ("hidden",),
    "trade.per_turn": (2, 3, 4, 5),
    "trade.free_exchanges": (1, 2, 3),
    "army.archer": (3, 4),
    "army.catapult": (4, 6),
    "production.miners": ("goldmine_first",),
    "production.farmers_per_farm": (3, 5, 6, 8),
    "production.woodcutters_per_forest": (3, 4, 5),
    "production.miners_per_quarry": (1, 2),
    "production.miners_per_goldmine": (1, 2, 3),
    "deck.goldmine": (0,),
    "price.goldmine.gold": (2, 4),
    **{f"start.{land}": (1, 2, 3) for land in ("farm", "forest", "quarry", "goldmine")},
    **{f"start.{worker}": (0, 1) for worker in ("farmer", "woodcutter", "miner")},
}
_FAIR = {"battle.timing": "end_of_round", "game.turn_order": "rotate", "battle.defender_bonus": 4}
_FADING = _FAIR | {"battle.defender_bonus": 8, "battle.bonus_fades_from": 12, "trade.per_turn": 4}
_MINES = {"start.goldmine": 1, "production.miners": "goldmine_first", "production.miners_per_goldmine": 1}
STARTS = {3: _FAIR, 6: _FADING | {"army.archer": 3}, 10: _FADING | _MINES | {"army.archer": 3, "start.farmer": 0}}
# The screen is too coarse to see the exchange rates. They hold better if an exchange takes less of a turn, and if no
# resource is far more plentiful than the others. So the learned players also judge these variants of the best set.
_MORE_TRADES = {"trade.per_turn": 5, "army.archer": 3}
_LESS_GOLD = {"production.miners_per_goldmine": 2, "battle.defender_bonus": 9, "battle.bonus_fades_from": 0}
VARIANTS: list[Change] = [
    {"trade.free_exchanges": 2},
    *(_MORE_TRADES | {"battle.defender_bonus": bonus} for bonus in (8, 9, 10)),
    *(_MORE_TRADES | _LESS_GOLD | {"price.goldmine.gold": price} for price in (2, 3)),
]


def rules_with(change: Change) -> dict[str, Any]:
    """Of the players that are shipped, that of `balanced` has most use for workers, so it is the one to adapt."""
    return {"rules": "balanced", "set": {**simcli.load_game("wildcard").rules, **change}}


def misses(change: Change, learned: bool) -> Iterator[tuple[str, float]]:
    """The goals that are quickest to check come first."""
    options: dict[str, Any] = rules_with(change) | {"jobs": 1, "trainings": 1}
    player, games = ("learned", 2_400) if learned else (EXPERT, 720)

    def table(players: str, seats: int, games: int) -> Iterator[tuple[str, float]]:
        played = simcli.run("wildcard", games, players=players, seats=seats, **options)
        who, median = f"{seats} seats, {'mix' if players == 'default' else 'strong'}", played.games["rounds"].median()
        wins, undecided = played.seats.groupby("seat")["win"].mean(), (played.games["outcome"] != "win").mean()
        yield f"undecided ({who})", undecided / 0.05 - 1
        yield f"rounds ({who})", max(8 - median, median - 25) / 2
        yield f"seats ({who})", ((wins - wins.mean()).abs().max() - 0.5 / math.sqrt(games)) / 0.03 - 1
        for item in PURCHASES if seats == 4 and players != "default" else ():
            yield f"buy {item}", 1 - played.seats[f"bought_{item}"].mean() / OFTEN

    yield "ends at all", 50 * (dict(table(EXPERT, 4, 40))["undecided (4 seats, strong)"] > 9)
    yield from table(player, 4, games)
    checks = ["deal_decides", "runaway_leader", "dominant_strategy"]
    found = simcli.balance("wildcard", check=checks, games=3 * games, players="default", **options).data
    for claim in (*found["findings"], *found["inconclusive"]):
        yield claim["kind"], (claim["value"] - claim["limit"]) / 0.05 if "limit" in claim else 1.0
    for seats in (4, 2, 6, 3, 5):
        yield from table("default", seats, 2 * games)
        yield from table(EXPERT, seats, 720) if seats != 4 and not learned else ()
    if learned:
        rates = simcli.value("wildcard", "food,wood,metal,gold", games=2_400, players="learned", **options).rates
        for rate in rates.fillna({"implied": 100}).itertuples():
            yield f"{rate.card} per gold", abs(math.log(max(rate.implied, 0.01) / rate.listed)) / math.log(1.25) - 1


def loss(found: Misses) -> float:
    """A goal that is checked at five sizes of table counts as much as one that is checked once."""
    return sum(math.log1p(miss) / (4 if "seats," in goal and "(4" not in goal else 1) for goal, miss in found.items())


def judge(change: Change, learned: bool, bar: float) -> dict[str, Any]:
    """It gives up on a change as soon as its loss is over the bar."""
    found: Misses = {}
    for goal, miss in misses(change, learned):
        found |= {goal: round(float(miss), 3)} if miss > 0 else {}
        if loss(found) > bar or "ends at all" in found:
            return {"change": change, "learned": learned, "misses": found, "loss": math.inf}
    return {"change": change, "learned": learned, "misses": found, "loss": loss(found)}


def neighbour(change: Change, most: int, rng: random.Random) -> Change:
    """One or two rules get another value. To make room for a new one, another goes back to what it was."""
    keys = [rng.choice(list(change if rng.random() < 0.3 else LEVERS)) for _ in range(rng.choice((1, 1, 2)))]
    new = change | {key: rng.choice(LEVERS[key]) for key in keys}
    while len(new) > most:
        del new[rng.choice([key for key in new if key not in keys])]
    return dict(sorted(new.items()))


def main() -> None:
    KEPT.parent.mkdir(parents=True, exist_ok=True)
    KEPT.touch()
    kept = {
        str((each["change"], each["learned"])): each
        for each in map(json.loads, KEPT.read_text(encoding="utf-8").splitlines())
    }
    with ProcessPoolExecutor() as pool, KEPT.open("a", buffering=1, encoding="utf-8") as log:

        def judged(changes: list[Change], learned: bool = False, bar: float = math.inf) -> list[dict[str, Any]]:
            keys = {str((each, learned)): each for each in changes}
            started = {key: pool.submit(judge, each, learned, bar) for key, each in keys.items() if key not in kept}
            for key, future in started.items():
                kept[key] = future.result()
                log.write(json.dumps(kept[key]) + "\n")
            return [kept[key] for key in keys]

        def climb(start: Change, most: int, steps: int) -> list[Change]:
            rng, best = random.Random(most), judged([dict(sorted(start.items()))])
            for step in range(steps):
                tried = [neighbour(rng.choice(best[:3])["change"], most, rng) for _ in range(BATCH)]
                best += [each for each in judged(tried, bar=best[:3][-1]["loss"]) if each not in best]
                best = sorted((each for each in best if each["loss"] < math.inf), key=lambda each: each["loss"])
                print(f"{most} changes, step {step + 1} of {steps}: a loss of {best[0]['loss']:.2f}", flush=True)
            return [each["change"] for each in best]

        three, six = climb(STARTS[3], 3, 6), climb(STARTS[6], 6, 12)
        ten = climb(six[0], 10, 16)[:3]
        original = simcli.load_game("wildcard").rules
        ten += [{key: new for key, new in sorted((ten[0] | each).items()) if new != original[key]} for each in VARIANTS]
        finalists = {3: three[:1], 6: six[:1], 10: ten + climb(STARTS[10], 10, 30)[:2]}
        judged([each for own in finalists.values() for each in own], learned=True)  # all at once, to use every core
        write({most: judged(own, learned=True) for most, own in finalists.items()})


def write(finalists: dict[int, list[dict[str, Any]]]) -> None:
    rows = []
    for most, own in finalists.items():
        own.sort(key=lambda each: each["loss"])
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in own[0]["change"].items()]
        (OUT / f"best_{most}.toml").write_text("".join(lines), encoding="utf-8")
        rows += [
            {"most_changes": most, "loss": round(each["loss"], 2), "missed": "; ".join(each["misses"])} | each["change"]
            for each in own
        ]
    pd.DataFrame(rows).to_csv(OUT / "finalists.csv", index=False)
    print(f"Wrote {OUT}/finalists.csv, and the best rules beside it.")


if __name__ == "__main__":
    main()
