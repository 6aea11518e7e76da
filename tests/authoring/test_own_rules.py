"""A game in plain Python gets all that the engine needs by default."""

import collections
import dataclasses
import json
import pickle
import subprocess
import sys
from pathlib import Path

import little_games as little
import pytest

import simcli
from helpers import cli, cli_json, flat, near_rate, offered, play, write
from simcli import Game, InputError, PlayError, Rule, Strategy


class Roller(Strategy):
    def choose(self, view, legal):
        return "roll"


@pytest.mark.parametrize("game", [little.Attic, little.Pennies, little.SecretRole, little.Rebuilt])
def test_the_defaults_meet_the_contract(game):
    results = simcli.check(game, games=3)
    assert results.passed, results


def test_two_names_for_one_object_survive_a_clone_and_a_snapshot():
    game = simcli.load_game(little.Attic, seats=2)
    state = game.new_state(1)
    for twin in (state.clone(), game.from_snapshot(json.loads(json.dumps(state.snapshot())))):
        assert play(twin, "hurt imp 0").view(0).favourite.wounds == 1
    assert state.view(0).favourite.wounds == 0


@pytest.mark.parametrize("size", [1, 100])
def test_a_clone_keeps_what_is_shared_however_much_the_table_holds(size):
    class Store(little.HighRoll):
        def setup(self, state):
            state.rows = [[0] for _ in range(size)]
            state.queue = collections.deque([state.rows[0]], maxlen=3)
            state.by_key = collections.OrderedDict({(1, 2): (state.rows[-1], state.rng)})
            state.tally, state.marks = collections.Counter(), set()

        def apply(self, state, seat, action):
            row, rng = state.by_key[1, 2]
            assert row is state.rows[-1] and rng is state.rng
            assert state.queue[0] is state.rows[0] and state.queue.maxlen == 3
            row[0] += 1
            state.tally[action] += 1
            state.marks.add(action)

    state = simcli.load_game(Store).new_state(0)
    views = [each.view(0) for each in (play(state.clone(), "roll"), state)]
    assert [(view.rows[-1], view.tally, view.marks) for view in views] == [
        ([1], {"roll": 1}, {"roll"}),
        ([0], {}, set()),
    ]


def test_a_clone_keeps_in_step_with_rules_that_roll_in_actions():
    class Eager(little.HighRoll):
        def actions(self, state, seat):
            state.bonus[seat] = state.roll(1_000)
            return ["roll"]

    state = simcli.load_game(Eager, seats=2).new_state(0)
    assert play(state.clone(), "roll", "roll").scores() == play(state, "roll", "roll").scores()


def test_a_hand_stays_covered_in_an_object_with_slots():
    @dataclasses.dataclass(slots=True)
    class Player:
        hand: list

    class Sorting(little.HighRoll):
        def setup(self, state):
            state.players = [Player(hand) for hand in state.deal(state.shuffled(range(8)), 2)]

        def apply(self, state, seat, action):
            state.players[seat].hand = sorted(state.players[seat].hand)

    assert play(simcli.load_game(Sorting).new_state(0), "roll").view(1).players[0].hand == [None, None]


def test_dice_and_gifts_give_the_closed_form():
    results = simcli.run(little.HighRoll, games=1500, players=Roller, seats=2, fixed_seats=True, give="bonus=1", jobs=1)
    assert near_rate(results["seats"][0]["win_rate"], (21 + 5 / 2) / 36, 1500)  # ahead in 21 throws, level in 5
    assert list(results.seats.groupby("seat")["bonus"].mean()) == [1, 0]
    assert set(results.games["rounds"]) == {1}


class Shop(Game):
    def actions(self, state, seat):
        return ["buy 2 wood", "buy 3 wood", ("buy", "stone"), ("bid", 4), "move a1 b2", "pass", "pass"]

    def apply(self, state, seat, action):
        state.scores[seat] += "wood" in action
        state.next_turn()


def test_options_come_from_action_names():
    game = simcli.load_game(Shop, rules={"game.max_rounds": 3})
    assert game.known_options() == ["bid", "buy stone", "buy wood", "move", "pass"]
    for ban, left in (("buy wood", 4), ("BUY", 3), ("buy 2 wood", 5)):
        assert len(game.new_state(0, {0: game.handicap([ban])}).legal_actions()) == left
    with pytest.raises(InputError, match="Did you mean 'buy wood'"):
        game.handicap(["buy wod"])


def test_a_game_that_never_ends_is_unfinished():
    class Stuck(Shop):
        def apply(self, state, seat, action):
            pass

    for game, rules, rounds in ((Shop, {"game.max_rounds": 5}, 5), (Stuck, {"game.max_actions": 50}, 1)):
        games = simcli.run(game, games=2, players="random", rules=rules, jobs=1).games
        assert set(games["outcome"]) == {"unfinished"} and set(games["rounds"]) == {rounds}


class Brawl(Game):
    min_seats = max_seats = 4

    def actions(self, state, seat):
        return [*(("hit", other + 1) for other in state.everyone if other != seat), "truce", "lead"]

    def apply(self, state, seat, action):
        if action == "truce":
            return state.finish(draw=True)
        if action == "lead":
            return state.next_round(first=seat)
        state.eliminate(action[1] - 1)
        state.next_turn()


def test_turns_skip_those_who_are_out_and_the_last_one_wins():
    state = play(simcli.load_game(Brawl).new_state(0), "hit 2")
    assert (state.current_seat, state.round) == (2, 1)
    assert (play(state, "lead", "hit 1").current_seat, state.round) == (3, 2)
    assert offered(state) == ["hit 3", "lead", "truce"]
    assert play(state.clone(), "truce").outcome == "draw"
    assert play(state, "hit 3").winners() == [3]
    assert [state.place(seat) for seat in range(4)] == [3, 4, 2, 1]


def test_a_team_wins_together():
    class Pairs(Brawl):
        teams = {"odd": [0, 2], "even": [1, 3]}  # noqa: RUF012

    state = play(simcli.load_game(Pairs).new_state(0), "hit 2", "hit 1")
    assert not state.is_over
    assert play(state, "hit 3").winners() == [1, 3]


def test_a_subclass_adds_rules():
    class Loaded(little.HighRoll):
        rules = (Rule("die.weight", 5_000, "grams"),)

    assert dict(simcli.load_game(Loaded).rules).items() >= {"die.sides": 6, "die.weight": 5_000}.items()


@pytest.mark.compiled
def test_the_starter_game_works_with_every_command():
    assert "simcli check harvest.py" in cli("new", "game", "harvest").stdout
    assert "already exists" in cli("new", "game", "harvest", status=2).stderr
    assert "each seat sees only its own hands" in flat(cli("check", "harvest.py", "-n", 2).stdout)
    assert "sell fish" in cli("list", "harvest.py").stdout
    Path("rules.toml").write_text(cli("rules", "harvest.py", "--set", "game.rounds=2").stdout, encoding="utf-8")
    short = ["harvest.py", "--rules", "rules.toml", "-n", 8, "--jobs", 1]
    run = cli_json("run", *short, "-p", "ismcts(iterations=5),greedy", "--forbid", "raid", "--out", "run")
    assert run["rounds"]["median"] == 2
    cli("replay", "run", 2, "--trust", "harvest.py", "--export", "at.json", "--at", 2)
    later = cli_json("run", "harvest.py", "--from", "at.json", "-n", 4)
    assert (len(later["seats"]), later["rounds"]["median"]) == (2, 2)
    assert [each["card"] for each in cli_json("value", *short)["cards"]] == ["sales", "score", "fish", "salt", "silk"]
    assert len(cli_json("sweep", *short, "--vary", "points.raid=1,2")["cells"]) == 2
    assert cli_json("compare", *short, "--change", "points.raid=9")["differences"]
    assert len(cli_json("tournament", *short)["ratings"]) >= 2
    assert cli_json("evolve", *short, "--trials", 2)["spec"].startswith("harvest.py:Patient(size=")


def test_workers_agree_and_a_pickle_carries_the_file():
    cli("new", "game", "harvest")
    for jobs in (1, 2):
        cli("run", "harvest.py", "-n", 24, "--jobs", jobs, "--out", jobs, "--no-plots")
    for file in ("games.csv", "seats.csv", "actions.csv"):
        assert Path("1", file).read_bytes() == Path("2", file).read_bytes()
    state = simcli.load_game("harvest.py").new_state(5)
    Path("state").write_bytes(pickle.dumps(state))
    Path("harvest.py").unlink()
    code = f"import pickle; print(pickle.load(open('state', 'rb')).action_name({state.legal_actions()[0]}))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "draw cards"


FAULTY = """
from simcli import Game, Rule, Strategy

class Faulty(Game):
    rules = [Rule("start.coins", 3, "coins")]
    mix = ["First", "random"]

    def setup(self, state):
        state.coin = state.secret([0, 1])
        {setup}

    def actions(self, state, seat):
        return {actions}

    def apply(self, state, seat, action):
        {apply}

class First(Strategy):
    def choose(self, view, legal):
        return legal[0]
"""


def faulty(setup="pass", actions="['a', 'b']", apply="state.finish()"):
    return write("faulty.py", FAULTY.format(setup=setup, actions=actions, apply=apply))


def test_strategies_in_the_games_file_go_by_name():
    strategies = cli_json("run", faulty(), "-n", 4, "--out", "run")["strategies"]
    assert [each["strategy"] for each in strategies] == ["First", "random"]
    cli("replay", "run", 1, "--trust", "faulty.py")


def test_a_mistake_is_reported_at_its_line_with_what_repeats_it():
    faulty(apply="state.finish(1 // (state.roll(9) - 1) // 9)")
    error = cli("run", "faulty.py", "--out", "run", status=1).stderr
    assert "ZeroDivisionError" in error and "faulty.py, line 15: state.finish(1 //" in error
    number, seed = error.split("The rules failed in game ")[1].split(")")[0].split(" (seed ")
    assert f"simcli replay run {number} --trust faulty.py" in error
    again = cli("replay", "run", number, "--trust", "faulty.py", status=1)
    assert "Seat 1:" in again.stdout and "line 15" in again.stderr
    with pytest.raises(ZeroDivisionError):
        simcli.load_game("faulty.py").new_state(int(seed)).apply("a")
    with pytest.raises(PlayError, match=r"The rules failed .* while greedy was looking ahead"):
        simcli.run("faulty.py", players="greedy", jobs=1)


@pytest.mark.parametrize(
    ("fault", "line", "words"),
    [
        ({"setup": "self.rules['start.coin']"}, 9, "Did you mean 'start.coins'?"),
        ({"setup": "state.roll = 3"}, 7, "sets state.roll, which is simcli's own"),
        ({"setup": "state.deal([1, 2], 1)"}, 9, "make one with state.shuffled"),
        ({"setup": "state.bags = [[]] * state.seats"}, 7, "the very same list in state.bags"),
        ({"setup": "state.shuffle([1, 2]).draw()"}, 9, "Make a deck with state.shuffled"),
        ({"actions": "state.rules"}, 12, "Did you mean self.rules?"),
        ({"apply": "state.score[seat] += 1"}, 15, "Did you mean state.scores?"),
        ({"apply": "self.rules.start.coins"}, 15, 'as in self.rules["start.coins"]'),
        ({"actions": "[]"}, 11, "gave seat 1 nothing to do"),
        ({"actions": "None"}, 11, "must return a list of actions"),
        ({"apply": "self.moves = 1"}, 15, "Keep what changes on state.moves"),
        ({"apply": "state.turn = 9"}, 14, "left state.turn as 9"),
        ({"apply": "state.finish(4)"}, 15, "there is no seat 4"),
        ({"apply": "state.finish(0 if state.coin == 1 else 1)"}, 15, "use its .value"),
        ({"apply": "state.finish('reds')"}, 14, "no seat's team or role"),
    ],
)
def test_common_mistakes_are_explained(fault, line, words):
    with pytest.raises(PlayError) as caught:
        simcli.run(faulty(**fault), games=2, jobs=1)
    assert words in str(caught.value) and f"faulty.py, line {line}:" in str(caught.value)


def test_a_generator_on_the_state_is_refused():
    with pytest.raises(PlayError, match="a search would foresee chance"):
        simcli.load_game(faulty(setup="import random; state.dice = random.Random(1)"))


def test_seats_may_share_a_thing_on_purpose():
    simcli.load_game(faulty(setup="state.pot = []; state.pots = [state.pot] * state.seats"))


def test_a_table_size_under_another_name_is_refused():
    class Six(little.HighRoll):
        max_players = 6

    with pytest.raises(InputError, match="Its table sizes are min_seats and max_seats"):
        simcli.load_game(Six)


def test_a_turn_that_never_passes_is_pointed_out():
    stuck = faulty(apply="state.scores[seat] += 1; state.scores[seat] < 20 or state.finish()")
    assert "call state.next_turn()" in flat(cli("run", stuck, "-n", 4, "--jobs", 1, "--no-plots").stdout)
    assert "next_turn" not in cli("run", faulty(), "-n", 4, "--jobs", 1, "--no-plots").stdout


@pytest.mark.compiled
def test_one_favoured_seat_is_one_fault():
    biased = faulty(apply="state.finish(0 if state.roll() > 2 else state.roll(4) - 1)")
    text = flat(cli("balance", biased, "--check", "seat_advantage", "-n", 400, "--jobs", 1, "--no-plots").stdout)
    assert "1 fault found: Seat 1 wins too often." in text and "Also off: seat" in text


def test_a_new_strategy_names_what_is_on_the_table():
    cli("new", "strategy", "peeker", "--game", faulty())
    assert "view.scores, view.coin" in Path("peeker.py").read_text(encoding="utf-8")
    cli("run", "faulty.py", "-p", "peeker.py", "-n", 2, "--jobs", 1, "--no-plots")


def test_a_wrong_declaration_is_refused_before_play():
    class Short(little.HighRoll):
        def apply(self, state, action):
            pass

    with pytest.raises(InputError, match=r"def apply\(self, state, seat, action\)"):
        simcli.load_game(Short)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda table: table.update(bonsu=table.pop("bonus")), "'bonsu'. Did you mean 'bonus'?"),
        (lambda table: table.update(bonus={"$": "class Popen"}), "nothing of the kind"),
        (lambda table: table.update(bonus={"$": "pile"}), "'items' is missing"),
    ],
)
def test_a_damaged_position_is_refused(change, words):
    game = simcli.load_game(little.HighRoll)
    snapshot = game.new_state(0).snapshot()
    change(snapshot["table"])
    with pytest.raises(InputError, match=words):
        game.from_snapshot(snapshot)


def test_a_sheet_becomes_keys_and_cards():
    write("box/cards.csv", "My cards\n\nName;Points;Count\nAce;5;1\nLevel 2 Mage;1,5;3\n")
    write(
        "box/draft.py",
        """
        from simcli import Game

        class Draft(Game):
            sheet = "cards.csv"

            def setup(self, state):
                state.market = self.cards

            def actions(self, state, seat):
                return [("take", card) for card in state.market]

            def apply(self, state, seat, action):
                state.market.remove(action[1])
                state.scores[seat] += action[1].points
                state.next_turn() if state.market else state.finish()
        """,
    )
    results = simcli.run("box/draft.py", games=4, seats=2, set="card.ace.points=7", jobs=2)
    assert set(results.seats.groupby("game")["score"].sum()) == {7 + 3 * 1.5}
    assert set(results.actions["option"]) == {"take Ace", "take Level 2 Mage"}
    assert simcli.check("box/draft.py", games=2).passed
