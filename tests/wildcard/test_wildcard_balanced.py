import pytest

import simcli
from simcli.analysis.estimate import Estimate


@pytest.mark.compiled
def test_balanced_is_fair_and_ends():
    games = 24_000
    data = simcli.run("wildcard", games, rules="balanced").data
    for seat in data["seats"]:
        low, high = Estimate.of_count(seat["win_rate"] * games, games).bounds(0.999)
        assert data["fair_share"] - 0.03 <= low < high <= data["fair_share"] + 0.03
    assert Estimate.of_count(games - data["outcomes"]["win"], games).bounds(0.999)[1] <= 0.05
