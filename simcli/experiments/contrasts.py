"""Plays the arms of an experiment, and measures them: each by itself, or against another on the same deals."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from simcli.engine.about import Kind
from simcli.engine.state import DRAW, LOSS, UNFINISHED, WIN
from simcli.experiments.context import Experiments
from simcli.plans.lineup import Lineup
from simcli.plans.plan import Plan
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.fair_shares import Sides
from simcli.stats.lopsided import Lopsidedness, Obstacle
from simcli.stats.moments import Labels, Moments
from simcli.stats.paired import Lead, PairedRates
from simcli.stats.returns import payoffs, returns
from simcli.stats.tally import Tally
from simcli.stats.trainings import pooled
from simcli.storage.rows import Array, Rows

MIN_DECISIONS, MIN_ACTIONS = 2, 6  # a seat has had its say once it has reached either


@dataclass(frozen=True)
class ObservedGames:
    """A plan's games, with what was seen of their course."""

    name: str
    plan: Plan
    players: str  # in words
    tally: Tally
    had_no_choice: Estimate  # the share of games in which some seat had no say
    leader: Estimate  # the early leader's win rate
    opener: Estimate  # the wins of whoever moved first, over a fair share; unknown if that is always one seat
    undecided: Estimate  # the share of games that were drawn or unfinished

    @property
    def labels(self) -> list[str]:
        return labels_of(self.plan)

    @property
    def decided(self) -> float:
        """The share of games that somebody won."""
        return self.tally.outcome_counts["win"] / self.tally.games

    @property
    def is_lopsided(self) -> bool:
        obstacle = self.tally.lopsidedness.for_sides
        return obstacle is not None and obstacle.best is not None


@dataclass(frozen=True)
class Contest:
    name: str
    plan: Plan
    share: Estimate  # the part of the wins that went to the first player's side; or the table's win rate or score
    fair: float  # that side's fair part
    influence: float  # 1 over the size of that side


@dataclass(frozen=True)
class Paired:
    """The first seat's return in a control arm, beside that in other arms."""

    leads: dict[str, Lead]  # of the control, over each of the others
    name: str  # of the control's plan. The rest is about its games, too.
    decided: float  # the share that somebody won
    fair: float  # a side's fair share of the returns
    obstacle: Obstacle | None  # why they could not have shown what a card or an option is worth


def paired(experiments: Experiments, purpose: str, control: Plan, others: Mapping[str, Plan]) -> Paired:
    parts = [experiments.add(f"{purpose} {key}", plan) for key, plan in [("free", control), *others.items()]]
    seats = np.array(Lineup.of(control).focal_seats)
    pairs, decided, fair = (
        PairedRates(len(seats), list(others), experiments.kind is Kind.SCORED, Lineup.of(control).turns),
        0,
        0.0,
    )
    lopsidedness = None
    for step in experiments.row_source.paired(parts):
        lopsidedness = lopsidedness or Lopsidedness(step[0].metadata)
        lopsidedness.add(step[0])
        own = np.hstack([of_seat(returns(rows), seats, rows) for rows in step])
        ones = np.ones_like(own[:, 1:])
        pairs.add(step[0].first, [own[:, :1] * ones, ones], [own[:, 1:], ones])
        decided += int((step[0].of_games("outcome") == WIN).sum())
        fair += float(((step[0].of_games("outcome") != LOSS) / Sides(step[0]).counts[:, 0]).sum())
    found, obstacle = pairs.leads(), lopsidedness.for_cards if lopsidedness else None
    costs, rests = pooled([each.estimate for each in found]), pooled([each.other for each in found])
    leads = {
        each.subject: replace(each, estimate=cost, other=rest)
        for each, cost, rest in zip(found, costs, rests, strict=True)
    }
    return Paired(leads, parts[0], decided / control.games, round(fair / control.games, 12), obstacle)


def contest(experiments: Experiments, purpose: str, plan: Plan) -> Contest:
    return contests(experiments, purpose, {"": plan})[""]


def contests(experiments: Experiments, purpose: str, plans: dict[str, Plan]) -> dict[str, Contest]:
    keys = {experiments.add(f"{purpose} {key}", plan): key for key, plan in plans.items()}
    seats = {key: np.array(Lineup.of(plan).focal_seats) for key, plan in plans.items()}
    sums = {key: Moments(len(seats[key]), 1, turns=Lineup.of(plan).turns) for key, plan in plans.items()}
    sides = {key: np.zeros(2) for key in plans}
    for name, rows in experiments.row_source.sequential(list(keys)):
        key, dealt = keys[name], Sides(rows)
        counted = (
            np.ones((len(rows), 1)) if experiments.kind.one_side else rows.of_seats("win").any(axis=1, keepdims=True)
        )
        sums[key].add(rows.first, [of_seat(payoffs(rows), seats[key], rows), counted.astype(float)])
        sides[key] += [
            (1 / dealt.counts).sum(),
            (1 / of_seat(dealt.partners().sum(axis=2), seats[key], rows)).sum(),
        ]
    found = {}
    for name, key in keys.items():
        fair, influence = (
            (sides[key] / plans[key].games).tolist() if experiments.game.teams else (1 / experiments.plan.seats, 1)
        )
        share = sums[key].ratio(0, experiments.kind is not Kind.SCORED, seats[key])
        found[key] = Contest(name, plans[key], share, fair, influence)
    return found


def observe(experiments: Experiments, name: str, plan: Plan, players: str) -> ObservedGames:
    """Plays a plan, and follows the course of its games."""
    plan = replace(plan, track_progress=True)
    name = experiments.add(name, plan)
    lineup = Lineup.of(plan)
    tally, sums, openers = None, Moments(len(lineup.seatings), 4, turns=lineup.turns), set()
    for _, rows in experiments.row_source.sequential([name]):
        tally = tally or Tally(rows.metadata)
        tally.add(rows)
        wins, led, ones = np.nan_to_num(rows.of_seats("win")), rows.of_seats("early_leader"), np.ones(len(rows))
        had_no_choice = (rows.of_seats("seat_decisions") < MIN_DECISIONS) & (
            rows.of_seats("seat_actions") < MIN_ACTIONS
        )
        first = rows.of_games("first_seat") if "first_seat" in experiments.game.game_measures else np.nan * ones
        opened = first[:, None] == np.arange(1, plan.seats + 1)
        openers |= set(first[~np.isnan(first)].tolist())
        decided = wins.any(axis=1)
        tops = [
            had_no_choice.any(axis=1),
            (led * (wins > 0 if experiments.game.teams else wins)).sum(axis=1),
            (opened * wins).sum(axis=1),
            np.isin(rows.of_games("outcome"), (DRAW, UNFINISHED)),
        ]
        bottoms = [ones, led.sum(axis=1), opened.any(axis=1) & decided, ones]
        sums.add(rows.first, [np.stack(part, axis=1).astype(float) for part in (tops, bottoms)])
    assert tally is not None
    no_choice, leader, opener, undecided = (sums.ratio(at, True) for at in range(4))
    opener = opener.scaled(plan.seats) if len(openers) > 1 else UNKNOWN
    return ObservedGames(name, plan, players, tally, no_choice, leader, opener, undecided)


def labels_of(plan: Plan) -> list[str]:
    return list(dict.fromkeys(player.label for player in plan.everybody))


def of_seat(values: Array, seats: Labels, rows: Rows) -> Array:
    """A column with one seat's value in each game. `seats` names it for each seating."""
    games = np.arange(len(rows))
    picked: Array = values[games, seats[(games + rows.first - 1) % len(seats)]][:, None]
    return picked
