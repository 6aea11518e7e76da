"""Win rates and fair shares by seat, role and team, on made-up rows."""

import itertools

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from simcli.commands.compare import result as compare
from simcli.commands.run import sentences
from simcli.stats.fair_shares import Sides
from simcli.stats.summary import Summary
from simcli.stats.tally import Tally
from simcli.storage.rows import Rows
from simcli.storage.totals import Totals
from synthetic import Cast

HUNT = ["wolf", "seer", "farmer", "farmer"]
VILLAGE = {"village": ["seer", "farmer"]}


def tally_of(cast, games, rng):
    tally = Tally(cast.metadata)
    tally.add(cast.rows(rng, games))
    return tally


def summary_of(cast, games, seed=0):
    return Summary.of(tally_of(cast, games, np.random.default_rng(seed)), Totals(), True)


def holds(estimate, truth):
    low, high = estimate.bounds(0.999)
    return low <= truth <= high


def test_a_lone_seat_against_three_is_fair_at_half_of_the_wins():
    summary = summary_of(Cast(4, HUNT, VILLAGE, shuffled=False), 12_000)
    data = summary.as_json()
    assert [each["fair_share"] for each in data["seats"]] == pytest.approx([1 / 2, 1 / 6, 1 / 6, 1 / 6])
    assert [each["fair_share"] for each in data["roles"]] == pytest.approx([1 / 2, 1 / 6, 1 / 6])
    assert data["teams"][0]["fair_share"] == 0.5
    assert summary.by_seat.is_even and summary.by_role.is_even and summary.by_team.is_even


def test_a_favoured_side_gets_its_true_rates_and_multiples():
    summary = summary_of(Cast(4, HUNT, VILLAGE, {"wolf": 3}, draws=0.2), 12_000)
    wolf, farmer, village = summary.by_role["wolf"], summary.by_role["farmer"], summary.by_team["village"]
    assert holds(wolf.estimate, 0.8 * 3 / 4) and holds(wolf.multiple, 1.5)
    assert holds(farmer.estimate, 0.8 / 4 / 3) and holds(farmer.multiple, 0.5)
    assert holds(village.estimate, 0.8 / 4) and holds(village.multiple, 0.5)
    assert wolf.null == pytest.approx(summary.outcomes["win"].value / 2)
    assert [each.verdict for each in (wolf, farmer, village)] == ["above", "below", "below"]
    assert summary.by_role.uneven[0] is wolf
    assert summary.by_seat.is_even  # since the roles are dealt at random


def test_a_role_counts_only_the_games_that_it_played():
    cast = Cast(2, ["king", "page", None], weights={"king": 3}, players="rush")
    cast.metadata = replace(cast.metadata, roles=["king", "page", "ghost"])
    summary = summary_of(cast, 6_000)
    assert holds(summary.by_role["king"].estimate, 3 / 4) and holds(
        summary.by_role["page"].estimate, (1 / 4 + 1 / 2) / 2
    )
    assert summary.as_json()["roles"][2] == {"role": "ghost"} | dict.fromkeys(["win_rate", "low", "high", "fair_share"])
    assert "No seat had the role ghost." in " ".join(sentences.findings(summary))


def test_a_team_gets_wilsons_interval_and_its_seats_are_not_counted_as_games():
    summary = summary_of(Cast(4, HUNT, VILLAGE, players="rush"), 2_000)
    village = summary.by_team["village"].estimate
    expected = np.array(proportion_confint(round(village.value * 2_000), 2_000, method="wilson"))
    assert village.bounds() == pytest.approx(expected, abs=1e-4)
    assert summary.by_role["farmer"].estimate.bounds() == pytest.approx(expected / 3, abs=2e-4)


@pytest.mark.parametrize("winners", [1, 2, 3, 4])
def test_a_fair_win_is_the_mean_over_every_pick_of_as_many_sides(winners):
    cast = Cast(6, [*HUNT, "thief", None], {"village": ["seer", "farmer"], "guild": ["thief"]}, shuffled=False)
    picks = list(itertools.combinations([[0], [1, 2, 3], [4], [5]], winners))
    rows = cast.rows(np.random.default_rng(0), len(picks))
    wins = rows.of_seats("win")
    for game, pick in enumerate(picks):
        seats = list(itertools.chain(*pick))
        wins[game] = np.isin(np.arange(6), seats) / len(seats)
    sides = Sides(Rows(rows.metadata, 1, rows.games, rows.seats))
    assert sides.fair_wins() == pytest.approx(np.tile(wins.mean(axis=0), (len(picks), 1)))
    won, _, fair = sides.of_teams()
    assert won.mean(axis=0).tolist() == fair[0].tolist() == pytest.approx([1 / 4, 1 / 4])


@pytest.mark.compiled  # nothing here depends on the engine, so one pass is enough
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_fair_game_with_draws_and_ties_is_rarely_called_unfair(shuffled):
    cast = Cast(5, [*HUNT, None, "farmer"], VILLAGE, shuffled=shuffled, draws=0.1, ties=0.3, players="rush")
    summaries = [summary_of(cast, 300, seed) for seed in range(150)]
    alarms = sum(bool(each.by_seat.uneven or each.by_role.uneven or each.by_team.uneven) for each in summaries)
    assert alarms <= stats.binom.ppf(0.999, 150, 0.05)


@pytest.mark.compiled
def test_intervals_hold_the_truth_95_percent_of_the_time():
    # One of five cards is left out. The wolf, if dealt, wins 2/3 against three; else the four always win together.
    cast, rng = Cast(4, [*HUNT, "farmer"], VILLAGE, {"wolf": 2}, players="rush,turtle"), np.random.default_rng(3)
    farmers = 3 / 5 * 1 / 4 + 9 / 5 * 1 / 9  # their wins in a game: of 3/5 seats without the wolf, and 9/5 with it
    truths = {
        "wolf win_rate": 2 / 3,
        "wolf times_fair_share": 4 / 3,
        "farmer win_rate": farmers / (12 / 5),
        "farmer times_fair_share": farmers / (3 / 5 * 1 / 4 + 9 / 5 * 1 / 6),
        "village win_rate": 1 / 5 + 4 / 5 / 3,
        "seat 1 times_fair_share": 1.0,
    }
    held = dict.fromkeys(truths, 0)
    for _ in range(1000):
        tally = tally_of(cast, 300, rng)
        for measure in (each for each in tally.measures.all if each.name in truths):
            low, high = tally.estimate(measure).bounds()
            held[measure.name] += low <= truths[measure.name] <= high
    least, most = stats.binom.interval(0.999, 1000, 0.95)
    assert all(least <= count <= most for count in held.values()), held


def test_a_strategy_in_a_fixed_seat_has_that_seats_fair_share():
    cast = Cast(4, HUNT, VILLAGE, shuffled=False, players="rush,turtle,turtle,turtle", fixed_seats=True)
    assert "where 50% is fair" in " ".join(sentences.findings(summary_of(cast, 1_000)))


def test_compare_keeps_a_role_a_team_and_a_strategy_of_one_name_apart():
    rng = np.random.default_rng(5)
    casts = [Cast(4, ["rush", *HUNT[1:]], {"rush": ["rush"], **VILLAGE}, {"rush": weight}) for weight in (1, 3)]

    class Lab:
        def paired(self, names):
            yield [cast.rows(rng, 6_000) for cast in casts]

    found = {each.measure.name: each.estimate for each in compare.measure(Lab()).differences}
    assert holds(found["role rush win_rate"], 1 / 4) and holds(found["team rush win_rate"], 1 / 4)
    assert holds(found["rush win_rate"], 0) and holds(found["seer win_rate"], -1 / 12)
    assert not any("fair_share" in name for name in found)
