"""Views and samples follow from how the rules lay things out, and a search cannot cheat."""

import collections
import json

import little_games as little
import pytest

import simcli
from helpers import near_rate
from simcli import Game, Strategy

HIDDEN = ["TossedLater", "Covered", "TopCard", "RivalsCard", "FaceDownRow", "SecretRole", "Rebuilt"]


def rate_of_seat(game, players, seat, games=300):
    results = simcli.run(game, games=games, players=players, fixed_seats=True, jobs=1)
    return results["seats"][seat]["win_rate"]


@pytest.mark.compiled
@pytest.mark.parametrize("player", ["ismcts(iterations=20)", "greedy"])
@pytest.mark.parametrize("name", HIDDEN)
def test_a_search_guesses_no_better_than_chance(name, player):
    assert near_rate(rate_of_seat(getattr(little, name), [player, "random"], 0, 150), 0.5, 150)


@pytest.mark.parametrize("player", ["ismcts(iterations=20)", "greedy"])
def test_a_search_uses_what_it_does_see(player):
    assert rate_of_seat(little.InTheOpen, [player, "random"], 0, 30) == 1


@pytest.mark.compiled
def test_a_search_that_is_asked_last_does_not_see_a_sealed_choice():
    assert near_rate(rate_of_seat(little.Pennies, ["random", "ismcts(iterations=20)"], 1), 0.5, 300)


def test_a_sealed_choice_is_in_no_other_view():
    heads, tails = (simcli.load_game(little.Pennies).new_state(0) for _ in range(2))
    heads.apply("heads")
    tails.apply("tails")
    assert heads.view(1).snapshot() == tails.view(1).snapshot()
    assert heads.view(0).snapshot()["sealed"] == ["heads", None]
    restored = heads.game.from_snapshot(json.loads(json.dumps(heads.snapshot())))
    restored.apply("heads")
    assert restored.winners() == [1]


class Duel(Game):
    """`safe` wins two times in three against a random rival, but would always lose to one who saw it."""

    max_seats = 2

    def setup(self, state):
        state.turn = state.everyone

    def actions(self, state, seat):
        return ["hide 1", "hide 2", "hide 3", "split"] if seat == 0 else ["seek 1", "seek 2", "seek 3"]

    def resolve(self, state, choices):
        if choices[0] == "split":
            state.finish(0 if state.roll(4) == 1 else 1)
        else:
            state.finish(int(choices[0][-1] == choices[1][-1]))


@pytest.mark.compiled
def test_a_search_does_not_fear_that_its_own_sealed_choice_is_seen():
    results = simcli.run(Duel, games=40, players=["ismcts(iterations=400)", "random"], fixed_seats=True, jobs=1)
    taken = results.actions.set_index(["strategy", "option"])["taken"]
    assert taken["ismcts(iterations=400)", "split"] <= 2


class TwoDecks(Game):
    def setup(self, state):
        state.goods, state.events = state.shuffled(range(6)), state.shuffled("abc")
        state.own = [state.shuffled("xy", back=seat) for seat in state.everyone]
        state.hands = state.deal(state.goods, 1)
        state.hands[1].append(state.events.draw())

    def actions(self, state, seat):
        return ["pass on", "stop"]

    def apply(self, state, seat, action):
        state.hands = state.hands[1:] + state.hands[:1]
        if action == "stop":
            state.finish()


class Tiers(TwoDecks):
    def setup(self, state):
        state.low, state.high = state.shuffled("abc", back=1), state.shuffled("XYZ", back=2)
        state.hands = state.deal(state.low, 1)
        state.hands[1].append(state.high.draw())


def test_a_card_keeps_the_back_of_its_deck_in_a_hand_and_in_a_saved_position():
    game = simcli.load_game(Tiers, seats=2)
    state = game.new_state(3)
    for start in (state, game.from_snapshot(json.loads(json.dumps(state.snapshot())), 0)):
        tables = [start.view(0).sample(seed).snapshot()["table"] for seed in range(60)]
        assert {card for table in tables for card in table["high"]["items"]} == {*"XYZ"}
        assert {table["hands"][1]["items"][1] for table in tables} == {*"XYZ"}
        assert all(card.islower() for table in tables for card in table["low"]["items"])


def test_samples_are_uniform_and_keep_decks_apart():
    state = simcli.load_game(TwoDecks, seats=2).new_state(3)
    own, counts = state.view(0).hands[0], collections.Counter()
    for seed in range(600):
        table = state.view(0).sample(seed).snapshot()["table"]
        assert table["hands"][0]["items"] == own
        assert [sorted(deck["items"]) for deck in table["own"]] == [["x", "y"]] * 2
        counts.update(table["hands"][1]["items"])
    assert set(counts) == {*range(6), *"abc"} - set(own)
    assert all(near_rate(count / 600, 1 / 3 if card in [*"abc"] else 1 / 5, 600) for card, count in counts.items())


def test_a_hand_that_is_passed_on_changes_its_owner():
    state = simcli.load_game(TwoDecks, seats=2).new_state(3)
    ours, theirs = state.view(0).hands[0], state.view(1).hands[1]
    state.apply("pass on")
    assert state.view(0).hands == [theirs, ours]  # it remembers the hand that it gave away


def test_a_view_is_a_copy_with_blanks():
    class Vandal(Strategy):
        def choose(self, view, legal):
            assert set(view.deck) == {None} and None not in view.players[view.seat].hand
            assert set(view.players[view.seat - 1].hand) <= {None}
            assert (view.die.value is None) == (view.seat != 0)
            view.scores[view.seat] += 1_000
            return legal[0]

    assert simcli.run(little.Attic, games=4, players=Vandal, jobs=1).seats["score"].max() < 1_000


def test_check_says_what_each_seat_sees():
    sight = simcli.check(little.Attic, games=3)["sight"]
    assert sight["each seat sees only its own"] == ["players.hand"]
    assert sight["only seat 1 sees"] == ["die"]
    assert sight["hidden, at least at times"] == ["deck"]
    assert {"scores", "players.units", "board"} <= set(sight["every seat sees"])


class Thin(little.TopCard):
    def setup(self, state):
        state.deck = state.shuffled([state.rng.choice(little.SIDES)])


def test_check_shows_a_secret_that_anyone_can_work_out():
    assert "deck" in simcli.check(Thin, games=3)["sight"]["every seat sees"]
