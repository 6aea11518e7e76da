import collections
import copy
import itertools
import pickle

import pytest
from scipy import stats

from simcli.engine.rng import Rng, derive


def test_it_is_splitmix64():
    rng = Rng()
    rng.setstate("0")
    assert [rng.bits() for _ in range(3)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]


def test_every_shuffle_is_equally_likely():
    rng, counts = Rng(1), collections.Counter()
    for _ in range(6000):
        cards = [0, 1, 2, 3]
        rng.shuffle(cards)
        counts[tuple(cards)] += 1
    assert stats.chisquare([counts[order] for order in itertools.permutations(range(4))]).pvalue > 0.001


def test_draws_follow_their_distributions():
    rng = Rng(2)
    assert stats.kstest([rng.random() for _ in range(3000)], "uniform").pvalue > 0.001
    assert stats.kstest([rng.below(3 << 30) / (3 << 30) for _ in range(3000)], "uniform").pvalue > 0.001
    picks = rng.choices("abc", [1, 0, 3], k=3000)
    assert "b" not in picks
    assert stats.binomtest(picks.count("a"), 3000, 0.25).pvalue > 0.001
    assert {rng.randrange(2, 9, 3) for _ in range(99)} == {2, 5, 8}
    assert {rng.randint(1, 3) for _ in range(99)} == {1, 2, 3}
    assert 2**32 < max(rng.randrange(2**60) for _ in range(9)) < 2**60
    assert sorted(rng.sample(range(5), 5)) == [0, 1, 2, 3, 4]


def test_empty_ranges_are_refused():
    with pytest.raises(ValueError, match="empty"):
        Rng().randrange(0)
    with pytest.raises(IndexError):
        Rng().choice([])


def test_copies_go_on_alike():
    rng = Rng(3)
    rng.random()
    assert len({twin.random() for twin in (rng.copy(), copy.deepcopy(rng), pickle.loads(pickle.dumps(rng)), rng)}) == 1


def test_neighbouring_seeds_share_no_games_and_seeds_fit_a_spreadsheet():
    seeds = {derive(seed, game) for seed in range(20) for game in range(1, 501)}
    assert len(seeds) == 10_000
    assert max(seeds) < 10**15
