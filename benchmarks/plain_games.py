"""The speed of games in plain Python, on one core: Fief beside pyminion, and simcli's share. `make bench` runs this."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from pyminion.bots.examples import BigMoney
from pyminion.expansions import base
from pyminion.game import Game
from pyminion.simulator import Simulator
from tabulate import tabulate

from simcli.plans.options import PlanOptions
from simcli.running.local.worker import prepare_process
from simcli.running.plan_player import PlanPlayer
from speed import TRIALS, least_seconds, verdict

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
REAL = EXAMPLES.parent / "tests" / "real_games"
GAMES = 200
RULES = ("setup", "actions", "apply", "resolve", "score")


def player_of(example: str, strategy: str) -> PlanPlayer:
    return PlanPlayer(PlanOptions(str(EXAMPLES / f"{example}.py"), players=strategy).plan())


def dominion(logs: bool) -> None:
    """As it comes, pyminion puts every move into words for its log, even if that is not shown."""
    logging.disable(logging.NOTSET if logs else logging.CRITICAL)
    players = [BigMoney(player_id="first"), BigMoney(player_id="second")]
    Simulator(Game(players=players, expansions=[base.base_set], log_stdout=False), GAMES).run()


def simclis_share(example: str) -> float:
    """All the time outside the game's own methods. What those call of simcli, such as `draw`, counts as theirs."""
    plain, watched, inside = player_of(example, "random"), player_of(example, "random"), [0.0]

    def timed(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            start = time.perf_counter()
            result = method(*arguments)
            inside[-1] += time.perf_counter() - start
            return result

        return call

    def play_watched() -> None:
        inside.append(0.0)
        watched.play(1, GAMES, False)

    rules = watched.game.user_object()
    vars(rules).update({name: timed(getattr(rules, name)) for name in RULES if name in vars(type(rules))})
    whole, _ = least_seconds([partial(plain.play, 1, GAMES, False), play_watched], TRIALS)
    return 1 - min(inside[1:]) / whole


def cost_of_questions() -> float:
    """The time of random games of Dominion with questions, over that of the same game with phases."""
    seconds: list[Callable[[], object]] = []
    for name, rules in (("dominion_asking", {"card.throne room.supply": 0}), ("dominion", {})):
        plan = PlanOptions(str(REAL / f"{name}.py"), players="random", set=rules).plan()
        seconds.append(partial(PlanPlayer(plan).play, 1, GAMES, False))
    asking, with_phases = least_seconds(seconds, TRIALS)
    return asking / with_phases


def main() -> None:
    prepare_process()
    fief = partial(player_of("fief", "BigMoney").play, 1, GAMES, False)
    ours, theirs, unlogged = least_seconds([fief, partial(dominion, True), partial(dominion, False)], TRIALS)
    speeds = f"{theirs / ours:.2f} ({GAMES / ours:,.0f} and {GAMES / theirs:,.0f} games/s)"
    rows = [
        ["Fief between two BigMoney, over pyminion's Dominion", speeds, "at least 4", verdict(theirs >= 4 * ours)],
        ["the same, with pyminion's log turned off", f"{unlogged / ours:.2f}", "", ""],
    ]
    cost = cost_of_questions()
    rows.append(["time of Dominion with questions, over phases", f"{cost:.2f}", "at most 1.25", verdict(cost <= 1.25)])
    for example in ("court", "fief", "harvest", "reef"):
        share = simclis_share(example)
        rows.append(
            [f"simcli's share of random play of {example}", f"{share:.0%}", "under 33%", verdict(share < 1 / 3)]
        )
    print(tabulate(rows, ["plain Python, one core", "", "target", ""]))


if __name__ == "__main__":
    main()
