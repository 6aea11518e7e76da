"""What does the preset `balanced` change, does it meet its goals, and what is still wrong?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wildcard import fairness, rulebook, verdicts
from wildcard.figure import Figure
from wildcard.lab import Json, Lab, Stage
from wildcard.table import Table

SEARCH = "ismcts(iterations=30)"  # with 300, one game takes several seconds
SEARCH_GAMES = 400
EVOLVED_GAMES = 7_200
TRIALS = 80
TRIAL_GAMES = 720
BALANCE_GAMES = 24_000  # as `--effort normal` plays


@dataclass(frozen=True)
class Repair:
    mix: dict[int, Table]  # by seats
    evolved: Table
    searched: Table
    evolved_wins: Figure  # against the mix
    diagnosis: Json
    rules: rulebook.Rules

    @property
    def changes(self) -> list[tuple[str, ...]]:
        return rulebook.changes(rulebook.rules_of("original"), self.rules)

    @property
    def tables(self) -> list[tuple[str, Table]]:
        return [*(("mix", table) for table in self.mix.values()), ("evolved", self.evolved), (SEARCH, self.searched)]

    @property
    def best(self) -> tuple[str, Figure]:
        return max(self.mix[verdicts.SEATS].strategies.items(), key=lambda each: each[1].value)

    @property
    def no_best_way(self) -> str:
        rates = self.mix[verdicts.SEATS].strategies.values()
        return verdicts.every(verdicts.within(rate, high=verdicts.BEST_STRATEGY) for rate in rates)

    @property
    def at_limit(self) -> Figure | None:
        """The largest share of games that reach the last round, if the strongest then wins."""
        if self.rules["game.at_limit"] != "strongest":
            return None
        shares = [table.share_lasting(self.rules["game.max_rounds"]) for _, table in self.tables]
        return max(shares, key=lambda share: share.value)

    @property
    def goals(self) -> dict[str, str]:
        """Either strong player may show the goals met. But one that clearly misses them is not passed over."""
        strong = [self.evolved.meets_goals, self.searched.meets_goals]
        goals = {
            "the mix": verdicts.every(table.meets_goals for table in self.mix.values()),
            "strong players": verdicts.NO if verdicts.NO in strong else verdicts.some(strong),
            "the best strategy's share": self.no_best_way,
        }
        if self.rules["game.turn_order"] == "random":
            goals["a turn order that is not random"] = verdicts.NO
        if self.at_limit is not None:
            goals["games decided at the round limit"] = verdicts.within(self.at_limit, high=verdicts.AT_LIMIT)
        return goals

    def subjects(self, verdict: str) -> dict[str, list[Json]]:
        """One of `balance`'s lists, by kind."""
        kinds: dict[str, list[Json]] = {}
        for claim in self.diagnosis[verdict]:
            kinds.setdefault(claim["kind"], []).append(claim)
        return kinds

    def rows(self) -> Iterator[dict[str, Any]]:
        for players, table in self.tables:
            yield from table.rows(rules="balanced", players=players, seats=len(table.seats))

    def fault_rows(self) -> Iterator[dict[str, Any]]:
        for verdict in ("findings", "inconclusive", "sound", "not_checked"):
            for claim in self.diagnosis[verdict]:
                yield {"verdict": verdict, **{key: claim[key] for key in ("kind", "subject", "message")}}


def start_balance(lab: Lab) -> Stage:
    return lab.start("repair-balance", "balance", "balanced", *(lab.games(BALANCE_GAMES) if lab.scale != 1 else ()))


def start_longest(lab: Lab) -> tuple[Stage, Stage]:
    """These go first, so that no core waits for them at the end."""
    search = lab.start("repair-search", "run", "balanced", "-p", SEARCH, "--seats", "4", *lab.games(SEARCH_GAMES, 4))
    return search, start_balance(lab)


def ask(lab: Lab) -> Repair:
    search, balance = start_longest(lab)
    trials = str(max(8, round(TRIALS * min(1, lab.scale))))
    evolve = lab.start("repair-evolve", "evolve", "balanced", "--trials", trials, *lab.games(TRIAL_GAMES))
    mix = {seats: fairness.start_table(lab, "balanced", seats) for seats in fairness.SIZES}
    player = evolve.file("strategy.toml").as_posix()
    evolved = lab.start("repair-evolved", "run", "balanced", "-p", player, "--seats", "4", *lab.games(EVOLVED_GAMES))
    return Repair(
        {seats: Table.read(stage) for seats, stage in mix.items()},
        Table.read(evolved),
        Table.read(search),
        Figure.read(evolve.data["gain"]["winner"], "win_rate"),
        balance.data,
        rulebook.rules_of("balanced"),
    )
