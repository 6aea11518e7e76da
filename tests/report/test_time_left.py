"""The time left, on a clock that the test moves."""

import itertools
from dataclasses import replace

import pytest

import simcli
from simcli.plans.interventions import Interventions, Market, Purpose
from simcli.plans.options import PlanOptions
from simcli.report.time_left import TimeLeft


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


def arm(players, games, seed=0):
    return PlanOptions(players=players, games=games, seed=seed).plan()


def played(left, clock, plan, games, seconds):
    clock.now += seconds
    left.play(plan, games)
    return left.done()


def test_the_workers_start_and_stored_games_are_no_part_of_the_pace(clock):
    left, plan = TimeLeft(clock), arm("rush", 1_000)
    left.begin(plan, 1_000)
    left.skip(plan, 500)
    played(left, clock, plan, 100, 30)
    assert left.left() is None
    played(left, clock, plan, 100, 2)
    assert left.left() == pytest.approx(6)


def test_each_listed_arm_takes_the_pace_of_its_own_players_and_counts_once(clock):
    left, fast, slow = TimeLeft(clock), arm("rush", 200), arm("turtle", 100)
    left.expect([fast, slow, arm("rush", 1_000, 1), arm("turtle", 30, 1), arm("rush,turtle", 10)])
    left.begin(fast, 200)
    left.begin(slow, 100)
    for plan, seconds in [(fast, 5), (fast, 1), (slow, 100)]:
        played(left, clock, plan, 100, seconds)
    assert left.left() == pytest.approx(1_000 * 0.01 + 30 * 1 + 10 * 1.01 / 2)
    left.expect([fast, arm("turtle", 30, 1)])
    assert left.left() == pytest.approx(30)


def test_a_training_announces_the_games_that_follow_it(clock):
    left, plan = TimeLeft(clock), arm("learned", 3_000)
    left.expect([plan])
    left.begin_training()
    left.train(0.1)
    clock.now += 10
    left.note_training_games(500, 5)
    left.train(0.3)
    assert left.left() == pytest.approx(35 + 30)
    left.expect_trainings(20)
    assert left.left() == pytest.approx(35 + 30 + 20)
    left.expect([replace(plan, interventions=Interventions(Market(()), Purpose.WORTH))])
    assert left.left() == pytest.approx(35 + 30 + 20 + 0.35 * 50)  # it adapts for that share of a whole training


def test_the_trials_of_a_search_take_as_long_as_those_so_far(clock):
    left, plan = TimeLeft(clock), arm("rush", 200)
    left.expect_repeats(0, 10)
    for _ in range(2):
        played(left, clock, plan, 100, 3)
    left.expect_repeats(2, 8)
    clock.now += 4
    assert left.left() == pytest.approx(20)


def test_at_a_steady_pace_the_bar_is_the_share_of_the_time(clock):
    left, plan = TimeLeft(clock), arm("rush", 1_000)
    left.begin(plan, 1_000)
    shown = [played(left, clock, plan, 100, 1) for _ in range(9)]
    assert shown[1:] == pytest.approx([n / 10 for n in range(2, 10)])


def test_the_bar_never_falls_or_fills_up_while_more_games_turn_up(clock):
    left, plan, shown = TimeLeft(clock), arm("rush", 100), []
    for more, seconds in [(200, 1), (0, 1), (5_000, 1), (0, 40), (0, 1)]:
        left.begin(plan, more)
        shown.append(played(left, clock, plan, 100, seconds))
    assert all(before < after < 1 for before, after in itertools.pairwise(shown))


def test_the_long_games_of_an_untrained_player_soon_stop_counting(clock):
    left = TimeLeft(clock)
    left.expect([arm("learned", 10_000)])
    left.begin_training()
    for step in range(1, 61):
        clock.now += 1
        left.note_training_games(10 if step <= 20 else 100, 1)
        left.train(step / 100)
        assert left.is_early == (step < 25)
    assert left.left() == pytest.approx(40 + 100, rel=0.02)


def test_balance_lists_most_of_its_games_before_it_plays_them(monkeypatch):
    """In a game where it need not try suspect options with further players, which it cannot foresee."""
    listed, expect = [], TimeLeft.expect

    def noted(left, arms):
        expect(left, arms)
        listed.append(sum(left._listed.values()) + left._begun.total())

    monkeypatch.setattr(TimeLeft, "expect", noted)
    total = simcli.balance("dawn_under", games=40, players="default", jobs=1)["games"]
    assert total / 2 < listed[0] < 2 * total
