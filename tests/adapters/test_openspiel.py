import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import simcli
from helpers import Z_999, cli, flat, near_rate, offered, play, process
from simcli.engine.rng import Rng
from simcli.errors import InputError
from simcli.loading.players import find_player

pyspiel = pytest.importorskip("pyspiel", reason="needs OpenSpiel: pip install '.[openspiel]'")
pytestmark = pytest.mark.compiled

JACK, QUEEN, KING = range(3)
BET = 1


def load(name, seats=None, **rules):
    return simcli.load_game(f"openspiel:{name}", seats=seats, rules=rules)


def run(name, games, players="random", **options):
    return simcli.run(f"openspiel:{name}", games, players=players, jobs=1, quiet=True, **options)


def played_out(state, seed):
    chooser = random.Random(seed)
    while not state.is_over:
        state.apply(chooser.choice(state.legal_actions()))
    return state


def test_random_tic_tac_toe_gives_the_known_odds():
    games = 20_000
    data = run("tic_tac_toe", games).data
    assert near_rate(data["seats"][0]["win_rate"], 0.5849, games)
    assert near_rate(data["seats"][1]["win_rate"], 0.2881, games)
    assert near_rate(data["outcomes"]["draw"] / games, 0.1270, games)


def test_random_kuhn_poker_gives_its_closed_form():
    # Seat 2 folds in 1/4 of games and seat 1 in 1/8. Showdowns are even: 1/4 of games for 1 chip, and 3/8 for 2.
    games = 10_000
    first = run("kuhn_poker", games, seats=2).seats.query("seat == 1")
    assert near_rate(first["win"].mean(), 9 / 16, games)
    for chips, share in {1: 3 / 8, -1: 1 / 4, 2: 3 / 16, -2: 3 / 16}.items():
        assert near_rate((first["score"] == chips).mean(), share, games)
    assert abs(first["score"].mean() - 1 / 8) < Z_999 * first["score"].sem()


def test_ismcts_sees_no_card_in_kuhn_poker():
    game = load("kuhn_poker", 2)
    make = find_player("ismcts(iterations=40)", game.about.name).maker(game.about.name)

    def answers(theirs, mine):
        state = game.from_snapshot({"history": [theirs, mine, BET]})
        return [state.action_name(make(Rng(seed)).choose(state.view(1), state.legal_actions())) for seed in range(20)]

    assert answers(JACK, QUEEN) == answers(KING, QUEEN)  # one who peeked would call the jack and not the king
    assert set(answers(QUEEN, KING)) == {"Bet"}
    views = [game.from_snapshot({"history": [theirs, QUEEN, BET]}).view(1) for theirs in (JACK, KING)]
    assert views[0].snapshot() == views[1].snapshot()
    assert views[0].information_state == "1b"
    cards = [views[0].sample(seed).snapshot()["history"][0] for seed in range(1_000)]
    assert set(cards) == {JACK, KING}
    assert near_rate(cards.count(JACK) / 1_000, 0.5, 1_000)


def test_a_sample_does_not_foresee_the_dice():
    view = load("pig", 2).new_state(1).view(0)
    busts = [play(view.sample(seed), "roll").current_seat == 1 for seed in range(1_200)]
    assert near_rate(sum(busts) / 1_200, 1 / 6, 1_200)


def test_one_and_two_jobs_write_the_same_files_and_replay():
    words = ["run", "openspiel:einstein_wurfelt_nicht", "-p", "random", "-n", 1_200, "--no-plots"]
    for jobs in (1, 2):
        cli(*words, "--jobs", jobs, "--out", f"jobs{jobs}")
    for file in ("games.csv", "seats.csv", "actions.csv"):
        assert Path("jobs1", file).read_bytes() == Path("jobs2", file).read_bytes()
    story = cli("replay", "jobs2", 1_200)
    assert "Chance: " in story.stdout
    assert "does not match" not in story.stderr


@pytest.mark.parametrize("name", ["chess", "backgammon"])
def test_actions_have_the_names_that_openspiel_gives_them_there(name):
    state, chooser, known = load(name).new_state(3), random.Random(3), {}
    theirs = pyspiel.load_game(name).new_initial_state()
    while not state.is_over and state.round < 60:
        for entry in state.snapshot()["history"][len(theirs.history()) :]:
            theirs.apply_action(entry)
        expected = sorted(theirs.action_to_string(action) for action in theirs.legal_actions())
        assert sorted(each.partition(" #")[0] for each in offered(state)) == expected
        for action in state.legal_actions():
            assert known.setdefault(action, state.action_name(action)) == state.action_name(action)
        state.apply(chooser.choice(state.legal_actions()))


def test_a_pawn_and_a_bishop_that_read_alike_are_told_apart():
    state = play(load("chess").new_state(), "d3", "e5", "Bd2", "Bb4", "a3", "Bc3")
    pawn, bishop = (next(name for name in offered(state) if name.startswith(start)) for start in ("bxc3 #", "Bxc3 #"))
    assert "/P1PP4/" in play(state.clone(), pawn).picture()
    assert "/P1BP4/" in play(state.clone(), bishop).picture()


def test_parameters_are_rule_keys():
    assert "rows = 6 " in cli("rules", "OpenSpiel:Connect-Four").stdout
    assert offered(load("connect_four", columns=4).new_state()) == ["x0", "x1", "x2", "x3"]
    # OpenSpiel takes the rows and columns of Hex from its size, unless they are given.
    assert len(load("hex", board_size=4).new_state().legal_actions()) == 16
    assert len(load("hex", board_size=4, num_cols=11).new_state().legal_actions()) == 44


def test_the_players_follow_the_seats():
    assert len(played_out(load("kuhn_poker", 3).new_state(), 0).scores()) == 3
    assert load("kuhn_poker", players=3).seats == 3


def test_rounds_outcomes_and_the_limit():
    state = play(load("tic_tac_toe").new_state(), "x(0,0)", "o(1,0)", "x(0,1)", "o(1,1)", "x(0,2)")
    assert (state.outcome, state.winners(), state.scores(), state.round) == ("win", [0], [1, -1], 3)
    assert run("tic_tac_toe", 10, rules={"action_limit": 4}).data["outcomes"]["unfinished"] == 10
    alone = [played_out(load("catch").new_state(seed), seed) for seed in range(60)]
    assert {(state.outcome, *state.scores()) for state in alone} == {("scored", 1), ("scored", -1)}


def test_a_ban_follows_its_player_to_either_seat():
    words = ["-p", "ismcts(iterations=5),random", "--forbid", "(1,1)", "-n", 40, "--jobs", 1, "--no-plots"]
    cli("run", "openspiel:tic_tac_toe", *words, "--out", "banned")
    centre = pd.read_csv("banned/actions.csv").query("option == '(1,1)'").set_index("strategy")["taken"]
    assert centre["random"] > 0
    assert centre.drop("random").sum() == 0


@pytest.mark.parametrize("name", ["leduc_poker", "negotiation"])
def test_the_contract_holds(name):
    assert simcli.check(f"openspiel:{name}", games=3, seats=2, quiet=True).passed


def test_a_game_that_deals_for_itself_follows_our_seed():
    game = load("negotiation")
    deals = [game.new_state(seed).picture() for seed in (1, 2, 1)]
    assert deals[0] == deals[2] != deals[1]
    state = game.new_state(2)
    for twin in (pickle.loads(pickle.dumps(state)), game.from_snapshot(json.loads(json.dumps(state.snapshot())))):
        assert played_out(twin, 5).picture() == played_out(state.clone(), 5).picture()


def test_an_impossible_history_is_refused():
    with pytest.raises(InputError, match="Entry 2 of 'history'"):
        load("tic_tac_toe").from_snapshot({"history": [4, 4]})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("conect_four", "Did you mean 'connect_four'?"),
        ("goofspiel", "openspiel:goofspiel is not a turn-based game: its seats move at the same time"),
        ("mfg_garnet", "mean-field"),
        ("misere", "openspiel:misere needs a value for game"),
        ("stones_and_gems", "rolls its own dice"),
        ("connect_four --set columns=0", "openspiel:connect_four cannot be played with columns=0"),
        ("connect_four --set rows=0", "openspiel:connect_four cannot be played with rows=0"),
        ("backgammon --set scoring_type=golf", "Unrecognized scoring_type"),
        ("phantom_ttt -p ismcts", "ismcts cannot play openspiel:phantom_ttt: OpenSpiel cannot resample"),
        # Its sampler shuffles only the cards that were dealt, and so tells which ones were.
        ("oh_hell -p greedy", "greedy cannot play openspiel:oh_hell: OpenSpiel's samples of it depend on"),
    ],
)
def test_what_cannot_work_is_refused_by_name(words, message, capfd):
    name, *options = words.split()
    assert message in flat(cli("run", f"openspiel:{name}", *options, status=2).stderr)
    assert capfd.readouterr().err == ""


def test_a_view_that_cannot_be_sampled_says_so():
    with pytest.raises(InputError, match="cannot be sampled"):
        load("phantom_ttt").new_state().view(0).sample(0)


def test_without_openspiel_the_error_says_how_to_install_it():
    Path("pyspiel.py").write_text("raise ModuleNotFoundError('No module named pyspiel')", encoding="utf-8")
    done = process("run", "openspiel:chess", status=2, env={"PYTHONPATH": str(Path.cwd())})
    assert "pip install '.[openspiel]'" in flat(done.stderr)


def test_other_games_do_not_import_openspiel():
    code = "import simcli, sys; simcli.load_game('wildcard'); sys.exit('pyspiel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_command_suggested_for_a_simultaneous_game_in_python_plays():
    message = process("run", "openspiel:python_iterated_prisoners_dilemma", status=2).stderr
    suggested = message.rpartition("made in turn:")[2].split()
    assert json.loads(process("run", *suggested, "-p", "random", "-n", 8, "--json", "--no-plots").stdout)["games"] == 8
