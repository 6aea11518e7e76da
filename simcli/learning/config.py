"""The learner's settings. They are stored with each player, and are part of the key under which it is cached."""

from __future__ import annotations

import msgspec

Schedule = tuple[float, float]  # it moves in a straight line from the first value to the second, but stops at 0


class LearnerConfig(msgspec.Struct, frozen=True):
    """These were chosen on the examples, the built-in games and the small solved games that `make strength` plays."""

    # The loss, which `Optimizer.gradient` spells out.
    clip: float = 0.2  # an update stops pushing an action once its probability has changed by this share
    value_weight: float = 2.0
    entropy_weight: Schedule = (0.06, 0.01)  # keeps several actions likely, which explores, and mixes play
    kl_weight: Schedule = (0.0, 0.6)
    kl_decisions: int = 4  # in a game with more decisions each matters less, so that weight is less in proportion
    barrier_weight: Schedule = (0.3, -0.05)  # only for a player that goes on from other rules
    rare: float = 0.1  # the barrier lifts an action that has less than this share of its probability in random play

    # The optimiser.
    learning_rate: Schedule = (3e-3, 1e-4)
    epochs: int = 3
    large_batch: int = 8_000  # a batch with more decisions than this gets one epoch less
    minibatch: int = 256  # decisions, at least
    most_minibatches: int = 28
    averaging: float = 0.04  # how far the averaged network moves towards the latest one in each iteration
    max_features: int = 6_000
    least_variance: float = 0.1  # keeps a rare feature from being scaled up without bound

    # The rewards.
    gae_lambda: float = 0.9  # how far credit reaches back, beside the network's own value estimates
    shaping: Schedule = (0.5, -0.25)  # the bonus for a lead in score
    rare_wins: float = (
        0.15  # if returns vary less than this, wins say too little, and the bonus stays at its first value
    )
    full_correlation: float = 0.3  # the bonus fades where the lead and the win are less correlated than this
    unfinished: float = 0.5  # a game that drags on is worth this part of a draw, or stalling would be safe

    # The finished player drops the actions that it kept only to explore, and may draw the others more sharply.
    sharp_temperature: float = 0.35
    cutoff: float = 0.05

    # How long it trains. Shares are of the budget, and each `_from` is a place in the schedules.
    no_gain: float = 0.02  # training winds down once it surely gains less than this share of a win in two tenths
    few_decisions: int = 20  # in so short a game, the number of iterations limits what is learned, and not the games
    adaptation_from: float = 0.45
    adaptation: float = 0.4  # to the rules of a command
    brief_adaptation: float = 0.08  # to each of many sets of rules
    cards_adaptation: float = 0.35  # to being handed cards
    restart: float = 0.13
    after_restarts: float = 0.75
    after_restarts_from: float = 0.3
    rival: float = 1 / 16
    rival_from: float = 0.4
    contest: float = 1 / 25  # of two players, to see which is better
    clear_gain: float = 0.1  # a player is beaten by one that gains this share of a win on it


CONFIG = LearnerConfig()


def at(schedule: Schedule, progress: float) -> float:
    return max(0.0, schedule[0] + progress * (schedule[1] - schedule[0]))
