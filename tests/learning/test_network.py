"""The network that plays is the network that learns, and the gradient is that of the stated loss."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import log_softmax

from simcli.learning import cache, ppo
from simcli.learning.config import CONFIG
from simcli.learning.network import FEATURES, HIDDEN, LINEAR, SCREEN, WIDTH, Inputs, Network

KEYS = 12
SIZES = np.array([2, 3, 4, 2])


def example():
    rng = np.random.default_rng(0)
    matrix = rng.normal(0, 0.3, (FEATURES + KEYS, WIDTH))

    def rows(count):
        return sparse.csr_array(np.hstack([np.zeros((count, FEATURES)), rng.normal(size=(count, KEYS))]))

    numbers = [rng.uniform(0.2, 0.5, 4), rng.normal(size=4), rng.uniform(size=4), np.zeros(4)]
    anchors = np.concatenate([log_softmax(rng.normal(size=size)) for size in SIZES])
    return matrix, ppo.Batch(rows(4), rows(SIZES.sum()), SIZES, np.array([0, 2, 1, 1]), *numbers, anchors)


def loss(matrix, batch, weights, policy):
    """The shortlist's score imitates the `policy`, which is held fixed."""
    values, logits, (*_, of_action) = ppo.forward(matrix, batch)
    total, ends = 0.0, np.cumsum(SIZES)[:-1]
    for at, (own, anchors, screen, fixed) in enumerate(
        zip(*(np.split(each, ends) for each in (logits, batch.anchors, of_action[:, SCREEN], policy)), strict=True)
    ):
        logs, advantage = log_softmax(own), batch.advantages[at]
        ratio = np.exp(logs[batch.chosen[at]]) / batch.chances[at]
        total -= min(ratio * advantage, np.clip(ratio, 1 - CONFIG.clip, 1 + CONFIG.clip) * advantage)
        total += np.exp(logs) @ (weights.entropy * logs + weights.kl * (logs - anchors))
        total -= weights.barrier * logs[fixed < CONFIG.rare / len(own)].sum() / len(own)
        total += CONFIG.value_weight / 2 * (values[at] - batch.targets[at]) ** 2
        total -= batch.screened[at] * fixed @ log_softmax(screen)
    return total / len(SIZES)


def test_the_gradient_agrees_with_finite_differences():
    matrix, batch = example()
    matrix[FEATURES:, LINEAR] *= 6  # so that the barrier has rare actions to lift
    logits = np.split(ppo.forward(matrix, batch)[1], np.cumsum(SIZES)[:-1])
    policy, weights = np.exp(np.concatenate([log_softmax(own) for own in logits])), ppo.LossWeights(0.1, 0.3, 0.2)
    assert (policy < CONFIG.rare / np.repeat(SIZES, SIZES)).any()
    batch.chances[:] = policy[np.cumsum(SIZES) - SIZES + batch.chosen]
    batch.chances[:] *= [1.1, 0.6, 1.5, 0.9]  # two of them are clipped, or not, by the sign of their advantage
    batch.screened[:] = [1, 0, 1, 0]
    gradient = ppo.Optimizer.starting_from(np.arange(KEYS), matrix).gradient(CONFIG, batch, weights)
    rng = np.random.default_rng(1)
    for _ in range(10):
        step = rng.normal(size=matrix.shape) * 1e-7
        change = loss(matrix + step, batch, weights, policy) - loss(matrix - step, batch, weights, policy)
        assert change / 2 == pytest.approx((gradient * step).sum(), rel=1e-3)


def test_the_playing_network_gives_the_sums_of_numpy():
    from librt.vecs import vec

    matrix, batch = example()
    values, logits, _ = ppo.forward(matrix, batch)
    network, second, scratch = (
        Network(list(range(KEYS)), matrix.ravel().tolist()),
        *(vec[float]([0.0] * HIDDEN) for _ in "ab"),
    )

    def inputs(row):
        found = Inputs()
        for key, value in enumerate(row.toarray().ravel()[FEATURES:]):
            found.add(network.row_of(key), float(value))
        return found

    assert network.read_position(inputs(batch.positions[[0]]), 0, Inputs(), second) == pytest.approx(values[0])
    assert [network.logit(inputs(batch.actions[[at]]), 0, second, scratch) for at in (0, 1)] == pytest.approx(
        logits[:2]
    )


def test_the_cache_drops_what_was_used_longest_ago_and_nothing_of_anybody_else_s(monkeypatch, tmp_path):
    import os

    monkeypatch.setenv(cache.VARIABLE, str(tmp_path))
    monkeypatch.setattr(cache, "MAX_BYTES", 250)
    (tmp_path / "mine.npz").write_bytes(b"x" * 1_000)
    first, second, third = (f"{digit * 64}.npz" for digit in "123")
    for age, name in enumerate((first, second)):
        cache.write(name, b"x" * 100)
        os.utime(tmp_path / name, (age, age))
    cache.read(first)
    cache.write(third, b"x" * 100)
    assert sorted(path.name for path in tmp_path.iterdir()) == [first, third, "mine.npz"]
