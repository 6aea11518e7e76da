"""The time left, on a clock that the test moves."""

import itertools

import pytest

import simcli
from simcli.report.forecast import Forecast


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


def played(forecast, clock, games, seconds):
    clock.now += seconds
    forecast.play(games)
    return forecast.done()


def test_the_workers_start_and_stored_games_are_no_part_of_the_pace(clock):
    forecast = Forecast(clock)
    forecast.expected = 1_000
    forecast.skip(500)
    played(forecast, clock, 100, 30)
    assert forecast.left() is None
    played(forecast, clock, 100, 2)
    assert forecast.left() == pytest.approx(6)


def test_a_training_announces_the_games_that_follow_it(clock):
    forecast = Forecast(clock)
    forecast.expected = 3_000
    forecast.begin_training()
    forecast.train(0.1)
    clock.now += 10
    forecast.note_training_games(500, 5)
    forecast.train(0.3)
    assert forecast.left() == pytest.approx(35 + 30)
    forecast.expect_trainings(20)
    assert forecast.left() == pytest.approx(35 + 30 + 20)
    forecast.adaptation_ahead = 0.4  # of a training that takes 50 seconds in all
    assert forecast.left() == pytest.approx(35 + 30 + 20 + 20)


@pytest.mark.parametrize(("adaptations", "left"), [(1, 8), (2, 8 + 4 * 6)])
def test_only_a_training_that_recurs_slows_the_pace(clock, adaptations, left):
    forecast = Forecast(clock)
    forecast.expected = 1_100
    played(forecast, clock, 100, 1)
    played(forecast, clock, 100, 1)
    for _ in range(adaptations):
        forecast.begin_training(is_adaptation=True)
        clock.now += 6
        forecast.end_training()
    played(forecast, clock, 100, 1)
    assert forecast.left() == pytest.approx(left)


def test_at_a_steady_pace_the_bar_is_the_share_of_the_time(clock):
    forecast = Forecast(clock)
    forecast.expected = 1_000
    assert [played(forecast, clock, 100, 1) for _ in range(10)][1:] == pytest.approx([n / 10 for n in range(2, 11)])


def test_the_bar_never_falls_when_more_games_turn_up(clock):
    forecast, shown = Forecast(clock), []
    for expected, seconds in [(300, 1), (300, 1), (5_000, 1), (5_000, 40), (600, 1), (600, 1)]:
        forecast.expected = expected
        shown.append(played(forecast, clock, 100, seconds))
    assert all(before < after for before, after in itertools.pairwise(shown))
    assert shown[-1] == 1


def test_the_long_games_of_an_untrained_player_soon_stop_counting(clock):
    forecast = Forecast(clock)
    forecast.expected = 10_000
    forecast.begin_training()
    for step in range(1, 61):
        clock.now += 1
        forecast.note_training_games(10 if step <= 20 else 100, 1)
        forecast.train(step / 100)
        assert forecast.is_early == (step < 25)
    assert forecast.left() == pytest.approx(40 + 100, rel=0.02)


@pytest.mark.parametrize("game", ["dawn_under", "blokus"])
def test_balance_expects_about_the_work_that_it_does_where_no_ban_is_retested(monkeypatch, game):
    states, play = [], Forecast.play

    def noted(forecast, games):
        play(forecast, games)
        states.append((forecast.games, forecast.expected))

    monkeypatch.setattr(Forecast, "play", noted)
    simcli.balance(game, games=40, jobs=1)
    total = states[-1][0]
    expected = [expected for done, expected in states if done > total / 5]
    assert total / 2 < min(expected) <= max(expected) < 2 * total
