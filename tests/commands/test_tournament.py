import collections
import itertools
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats
from statsmodels.api import GLM, families

import simcli
from helpers import cli, cli_json, flat, write
from simcli.commands.tournament.command import design
from simcli.commands.tournament.report import document
from simcli.commands.tournament.result import TournamentRecord, measure
from simcli.plans.lineup import Lineup
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.stats import matchups
from simcli.storage.rows import Rows
from simcli.storage.totals import Totals

ELO = 400 / math.log(10)


def field(count):
    return [f"rush(growth={at / 10})" for at in range(count)]


def plan(count, seats):
    return design(PlanOptions(players=field(count), seats=seats))


class League:
    """A made-up game. A seat wins in proportion to its strategy's strength, its own weight, and `edges` over others."""

    def __init__(self, strengths, seats, seat_weights=1.0, edges=None, draws=0.0, shared=0.0):
        made = replace(plan(len(strengths), seats), measured=False)
        self.about, self.seatings = RunMetadata.of(made), np.array(Lineup.of(made).seatings)
        self.labels, self.draws, self.shared = self.about.strategies, draws, shared
        weights = np.array(strengths, dtype=float)[self.seatings] * seat_weights
        for (winner, loser), factor in (edges or {}).items():
            weights[(self.seatings == winner) & (self.seatings == loser).any(axis=1, keepdims=True)] *= factor
        self.chances = weights / weights.sum(axis=1, keepdims=True)

    def rows(self, games, rng):
        index, seats = np.arange(games) % len(self.seatings), self.about.seats
        one, other = (
            (rng.random(games)[:, None] >= self.chances[index].cumsum(axis=1)).sum(axis=1)[:, None] == np.arange(seats)
            for _ in range(2)
        )
        wins = np.where(rng.random((games, 1)) < self.shared, one / 2 + other / 2, one)
        of_games, of_seats = np.zeros((games, 6)), np.zeros((games, seats, 6))
        of_games[:, 2], of_games[:, 5] = rng.random(games) < self.draws, np.arange(games)
        of_seats[:, :, 2], of_seats[:, :, 3] = self.seatings[index], wins * (1 - of_games[:, 2:3])
        return Rows(self.about, 1, of_games, of_seats)

    def play(self, games, rng):
        return measure(Played(self.rows(games, rng)))

    def text(self, result):
        page = document(result, self.about, TournamentRecord(2))
        return " ".join(page.findings + page.notes)


class Played:
    def __init__(self, *chunks):
        self.chunks = chunks

    def paired(self, names):
        return ([rows] for rows in self.chunks)

    def totals(self, name):
        return Totals()


def true_ratings(strengths):
    middle = optimize.brentq(lambda level: np.mean([level / (level + each) for each in strengths]) - 0.5, 1e-6, 1e6)
    return [ELO * math.log(each / middle) for each in strengths]


def ratings(league, result):
    by_name = {each.strategy: each.rating for each in result.standings}
    return [by_name[label] for label in league.labels]


@pytest.mark.parametrize(("count", "seats"), [(2, 2), (2, 5), (3, 4), (5, 2), (5, 4), (4, 6), (8, 4), (9, 3)])
def test_a_small_field_plays_every_table_and_seat_equally_often(count, seats):
    cycle = Lineup.of(plan(count, seats)).seatings
    tables = collections.Counter(tuple(sorted(seating)) for seating in cycle)
    assert (len(tables), len(set(tables.values()))) == (math.comb(count, seats % count), 1)
    places = collections.Counter(place for seating in cycle for place in enumerate(seating))
    assert places == dict.fromkeys(itertools.product(range(seats), range(count)), len(cycle) / count)


@pytest.mark.parametrize(("count", "seats"), [(20, 4), (20, 2), (40, 6), (5, 3)])
def test_a_large_field_is_balanced_wherever_the_run_stops(count, seats):
    cycle = Lineup.of(plan(count, seats)).seatings
    assert len(cycle) <= 5040
    tables, pairs = np.zeros(count), collections.Counter()
    for number, seating in enumerate(cycle[::seats], 1):
        tables[list(seating)] += 1
        pairs.update(itertools.combinations(sorted(seating), 2))
        assert np.ptp(tables) <= (2 if seats <= 4 else 3)
        if (count, seats, number) == (20, 4, 75):
            assert len(pairs) == 190
    assert np.ptp(tables) == 0
    assert len(pairs) == math.comb(count, 2)
    assert list(pairs.values()) == pytest.approx([np.mean(list(pairs.values()))] * len(pairs), rel=0.1)


@pytest.mark.parametrize(("count", "seats"), [(2, 4), (3, 4), (6, 2), (20, 4)])
def test_planted_strengths_are_recovered(count, seats):
    strengths = np.geomspace(1, 12, count)
    league = League(strengths, seats, shared=0.2)
    result = league.play(30_000, np.random.default_rng(0))
    for found, truth in zip(ratings(league, result), true_ratings(strengths), strict=True):
        low, high = found.bounds(1 - 0.001 / count)
        assert low <= truth <= high < low + 100
    assert stats.kendalltau([league.labels.index(name) for name in result.order], range(count)).statistic < -0.95
    assert result.cycles == []


def test_duels_agree_with_logistic_regression():
    league = League([1, 2, 3, 5], 2, draws=0.2)
    rows = league.rows(24_000, np.random.default_rng(1))
    seated, wins = rows.of_seats("strategy").astype(int), rows.of_seats("win")
    design_matrix = (np.eye(4)[seated[:, 0]] - np.eye(4)[seated[:, 1]])[:, 1:]
    model = GLM(0.5 + (wins[:, 0] - wins[:, 1]) / 2, design_matrix, family=families.Binomial()).fit(cov_type="HC0")
    found = ratings(league, measure(Played(rows)))
    assert [each.value - found[0].value for each in found[1:]] == pytest.approx(ELO * model.params, abs=0.1)
    logs = np.append(0, model.params)
    slopes = optimize.approx_fprime(logs, lambda at: np.array(true_ratings(np.exp(at))), 1e-6)[:, 1:]
    variances = np.diag(slopes @ model.cov_params() @ slopes.T)
    assert [each.variance for each in found] == pytest.approx(variances, rel=0.01)


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("strengths", "seats", "games", "options"),
    [
        ([1, 2], 4, 240, {}),
        ([1, 1, 2, 3, 4], 4, 100, {"shared": 0.5}),
        ([1, 1, 1], 3, 360, {"seat_weights": [12, 2, 1], "draws": 0.3}),
    ],
)
def test_intervals_hold_the_truth_95_times_in_100(strengths, seats, games, options):
    league, rng, runs = League(strengths, seats, **options), np.random.default_rng(2), 400
    truth, share, held = true_ratings(strengths)[0], strengths[0] / (strengths[0] + strengths[1]), np.zeros(2)
    for _ in range(runs):
        result = league.play(games, rng)
        rating, met = ratings(league, result)[0], result.matchups[tuple(league.labels[:2])].estimate
        held += [rating.low <= truth <= rating.high, met.low <= share <= met.high]
    assert stats.binom.ppf(0.0005, runs, 0.95) <= held.min() <= held.max() <= stats.binom.ppf(0.9995, runs, 0.96)


@pytest.mark.parametrize("seats", [2, 4])
def test_never_winning_and_never_losing_stay_finite_and_vague(seats):
    league = League([1e-12, 1, 1, 1, 1, 1e12], seats)
    result = league.play(6_000, np.random.default_rng(3))
    hopeless, *others, unbeaten = ratings(league, result)
    assert hopeless.high < min(each.low for each in others) < max(each.high for each in others) < unbeaten.low
    # The logarithm of a count n has a variance of 1/n. The unbeaten one loses half a win to each other seat.
    for inwards, count in ((hopeless.high - hopeless.value, 0.5), (unbeaten.value - unbeaten.low, 0.5 * (seats - 1))):
        assert inwards == pytest.approx(1.96 * ELO / math.sqrt(count), rel=0.15)
    for outwards in (hopeless.value - hopeless.low, unbeaten.high - unbeaten.value):
        assert ELO * math.log(100_000) < outwards < math.inf
    assert max(each.margin for each in others) < 60
    assert f"{league.labels[0]} never won" in league.text(result)


def test_draws_are_ties():
    league = League([1, 3], 2, draws=0.5)
    result = league.play(20_000, np.random.default_rng(4))
    low, high = ratings(league, result)[1].bounds(0.999)
    assert low <= ELO * special.logit(0.5 * 0.75 + 0.25) / 2 <= high
    league.draws = 1.0
    drawn = league.play(200, np.random.default_rng(4))
    assert all(each.low < 0 < each.high and abs(each.value) < 1e-6 for each in ratings(league, drawn))
    assert "Nobody won 200 of the games" in league.text(drawn)


def test_chunks_merge():
    league = League([1, 2, 3, 4, 5], 4, shared=0.3, draws=0.1)
    rows = league.rows(500, np.random.default_rng(5))
    parts = [Rows(league.about, a + 1, rows.games[a:b], rows.seats[a:b]) for a, b in ((0, 7), (7, 333), (333, 500))]
    assert measure(Played(*parts)).as_json()["ratings"] == measure(Played(rows)).as_json()["ratings"]
    assert "Too few games" in league.text(measure(Played(Rows(league.about, 1, rows.games[:2], rows.seats[:2]))))


@pytest.mark.parametrize(("count", "seats"), [(3, 2), (5, 2), (6, 3)])
def test_a_planted_cycle_is_found(count, seats):
    league = League([1] * count, seats, edges={(0, 1): 3, (1, 2): 3, (2, 0): 3})
    result = league.play(12_000, np.random.default_rng(6))
    a, b, c = league.labels[:3]
    assert [{(edge.strategy, edge.opponent) for edge in cycle} for cycle in result.cycles] == [{(a, b), (b, c), (c, a)}]
    assert "A cycle, which the ratings hide" in league.text(result)


def test_no_cycle_is_found_where_there_is_none_or_it_is_too_small_to_matter():
    league, rng = League([1] * 5, 2), np.random.default_rng(7)
    results = [league.play(200, rng) for _ in range(200)]
    assert not any(result.cycles for result in results)
    alarms = sum(any(each.significant for each in result.matchups.values()) for result in results)
    assert alarms <= stats.binom.ppf(0.999, 200, 0.05)
    assert "too few to rule one out" in league.text(results[0])
    faint = League([1] * 3, 2, edges={(0, 1): 1.06, (1, 2): 1.06, (2, 0): 1.06})
    result = faint.play(150_000, rng)
    assert {(each.significant, each.verdict) for each in result.matchups.values()} == {(True, "even")}
    assert "there is no cycle" in faint.text(result)


def test_cycles_of_any_length_from_three():
    assert set(matchups.cycles([(0, 1), (1, 2), (2, 3), (3, 0), (3, 4)])) == {(0, 1, 2, 3)}
    assert set(matchups.cycles([(0, 1), (1, 0), (0, 2), (1, 2)])) == set()


def test_an_order_unlike_the_win_rates_is_pointed_out():
    league, rng = League([1] * 12, 4), np.random.default_rng(8)
    said = []
    for result in (league.play(100, rng) for _ in range(5)):
        rates = [round(each.win_rate.value, 9) for each in result.standings]
        said.append("not quite that of the win rates" in league.text(result))
        assert said[-1] == (rates != sorted(rates, reverse=True))
    assert any(said)


HANDS = """
    from simcli import Strategy
    from simcli.games.wildcard.cards import ARCHER, CATAPULT, SOLDIER
    from simcli.games.wildcard.game import WildCard

    class Hands(WildCard):
        def battle(self, attacker, defender):
            units = [SOLDIER, ARCHER, CATAPULT]
            a, b = (max(range(3), key=lambda at: civ.cards[units[at]]) for civ in (attacker, defender))
            self.conquer(*((attacker, defender) if (a - b) % 3 == 1 else (defender, attacker)))

    class Buyer(Strategy):
        def __init__(self, unit: str = "soldier"):
            self.unit = unit

        def choose(self, view, legal):
            offered = [view.action_name(action) for action in legal]
            wanted = [name for name in offered if name == f"buy {self.unit}" or name.startswith("attack")]
            return wanted[0] if wanted else "pass" if "pass" in offered else offered[0]
"""


def test_rock_paper_scissors_from_end_to_end():
    write("hands.py", HANDS)
    rock, paper, scissors = labels = [f"Buyer(unit={unit})" for unit in ("soldier", "archer", "catapult")]
    rules = {f"start.{card}": 30 for card in ("food", "wood", "metal", "gold")}
    rules |= {"start.blacksmith": 1, "battle.first_round": 3}
    players = [f"hands.py:{label}" for label in labels]
    results = simcli.tournament("hands.py:Hands", players, seats=2, games=120, rules=rules, jobs=1)
    assert results["cycles"] == [[rock, scissors, paper]]
    assert [row["rating"] for row in results["ratings"]] == [0, 0, 0]
    assert list(results.head_to_head.query("verdict == 'beats'")["share"]) == [1, 1, 1]


def test_the_default_field_and_the_stored_folder():
    printed = cli("tournament", "wildcard", "-n", 60, "--jobs", 1, "--out", "t").stdout
    assert "4 seats" in printed
    assert "rush, economy, turtle, trader and random, in balanced tables" in flat(printed)
    assert cli("report", "t", "--no-plots").stdout.split("CSV files")[0] == printed.split("CSV files")[0]
    stored = simcli.load_results("t")
    assert {"ratings.png", "head_to_head.png", "report.html", "summary.csv"} <= {
        p.name for p in stored.folder.iterdir()
    }
    wins = pd.read_csv("t/games/seats.csv").groupby("strategy")["win"].mean()
    assert dict(zip(stored.ratings["strategy"], stored.ratings["win_rate"], strict=True)) == pytest.approx(dict(wins))
    assert stored.ratings["rating"].is_monotonic_decreasing
    assert cli("replay", "t/games", 7).stdout


@pytest.mark.compiled
@pytest.mark.parametrize("game", ["wildcard", "blokus", "citadels", "dawn_under"])
def test_random_comes_last_in_every_game_with_any_number_of_jobs(game):
    data = cli_json("tournament", game, "-n", 200, "--jobs", 2)
    assert data["ratings"][-1]["strategy"] == "random"
    assert data["ratings"] == simcli.tournament(game, games=200, jobs=1)["ratings"]


@pytest.mark.parametrize(
    ("players", "seats"), [("rush,turtle", 2), ("rush,turtle,Rush,trader", 3), ("default", 4), (field(9), 4)]
)
def test_the_default_number_of_seats(players, seats):
    assert design(PlanOptions(players=players)).seats == seats


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-p", "rush,Rush"], "two or more different strategies"),
        (["-p", "rush", "--against", "turtle"], "takes no --against"),
        (["--fixed-seats"], "takes no --fixed-seats"),
        (["--give", "gold=1"], "takes no --give"),
        (["--forbid", "buy archer"], "takes no --forbid"),
        (["-n", 3], "at least 8 games"),
    ],
)
def test_mistakes(words, message):
    assert message in flat(cli("tournament", "wildcard", *words, status=2).stderr)
