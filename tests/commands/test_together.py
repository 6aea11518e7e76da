"""Teams, cooperative and solo games in every command, against results that are worked out exactly."""

import math
import shutil
from pathlib import Path

import pandas as pd
import pytest
from together import (
    Climb,
    Dive,
    ForScore,
    Knowing,
    Leaper,
    LongShot,
    Pairs,
    Perfect,
    Strong,
    Tied,
    Tug,
    Undeclared,
    Vote,
    Weak,
    best_chance,
)

import simcli
from helpers import ROOT, Z_999, cli, flat, near_rate, play
from simcli.commands import driver
from simcli.engine.rng import Rng
from simcli.loading.players import find_player
from simcli.running.plan_player import PlanPlayer
from simcli.stats.returns import returns

FILE = Path(__file__).with_name("together.py")
HERE = {"jobs": 1, "no_plots": True}


def holds(found, truth, key="win_rate"):
    """Whether the 99.9% interval does."""
    return abs(found[key] - truth) <= max(found["high"] - found[key], found[key] - found["low"]) * Z_999 / 1.96


@pytest.mark.parametrize(("game", "seats"), [(Climb, 1), (Climb, 3), (Undeclared, 2)])
def test_a_solved_game_gets_its_exact_win_rate(game, seats):
    results = simcli.run(game, 2_000, players=Perfect, seats=seats, **HERE)
    rate = results["cooperative"]
    assert near_rate(rate["win_rate"], best_chance(12), 2_000)
    assert rate["high"] - rate["low"] == pytest.approx(2 * 1.96 * math.sqrt(0.73 * 0.27 / 2_000), rel=0.1)
    for each in (*results["seats"], *results["strategies"]):
        assert [each[key] for key in rate] == pytest.approx(list(rate.values()), abs=1e-3)
    assert set(results.seats["win"]) == {0, 1} and results["fair_share"] is None
    assert results["outcomes"] == {"win": results.seats["win"].sum() / seats, "draw": 0, "unfinished": 0} | {
        "loss": (results.games["outcome"] == "loss").sum()
    }
    assert "fair" not in str(results) and "seat 1" not in str(results).lower()


def test_the_report_says_how_games_end_and_when():
    said = flat(cli("run", f"{FILE}:Climb", "-p", "Perfect", "-n", 200, "--out", "run").stdout)
    results = simcli.load_results("run")
    games = results.games
    assert set(zip(games["outcome"], games["reason"], strict=True)) == {("win", "summit"), ("loss", "=night, fell")}
    by_round = games.groupby(["reason", "rounds"]).size()
    assert results.endings.set_index(["reason", "round"])["games"].sort_index().tolist() == by_round.tolist()
    assert "The most frequent loss is '=night, fell'" in said and ",=night" not in Path("run/games.csv").read_text(
        encoding="utf-8"
    )
    assert {"win_rate.png", "endings.png"} <= {path.name for path in Path("run").iterdir()}
    assert not Path("run/seats.png").exists()
    lost = games.index[games["outcome"] == "loss"][0] + 1
    assert "a loss for everyone (=night, fell)" in cli("replay", "run", lost, "--trust", FILE).stdout


def test_tune_finds_the_difficulty_that_gives_an_even_game():
    even = [peak for peak in range(8, 20) if 0.45 <= best_chance(peak) <= 0.55]
    assert len(even) == 1
    options = {"players": Perfect, "seats": 2, "games": 600, "jobs": 1, "out": "run"}
    results = simcli.tune(Climb, {"peak": range(11, 17)}, "win_rate=0.45:0.55", **options)
    assert results["met"] and results["rules"] == {"peak": even[0]}
    assert holds(results["verified"]["cooperative"], best_chance(even[0]))
    assert [path.name for path in Path("run").glob("*.png")] == ["goal_win_rate.png"]


def test_sweep_compare_and_value_measure_the_tables_wins():
    options = {"players": Perfect, "games": 600, **HERE}
    swept = driver.execute("sweep", game=Climb, vary={"peak": [11, 16], "seats": [1, 3]}, **options).document
    assert all(holds(cell["cooperative"], best_chance(cell["rules"]["peak"])) for cell in swept.data["cells"])
    verdicts = {each["key"]: each["verdict"] for each in swept.data["effects"] if each["measure"] == "win_rate"}
    assert verdicts == {"peak": "moves", "seats": "flat"} and swept.plots[0].name == "sweep_win_rate"
    assert not any("seat 1" in each["measure"] for each in swept.data["effects"])

    first = simcli.compare(Climb, {"peak": 15}, **options)["differences"][0]
    assert first["measure"] == "win_rate" and holds(first, best_chance(15) - best_chance(12), "difference")
    (rope,) = simcli.value(Climb, "ropes", seats=1, **options)["cards"]
    assert holds(rope, best_chance(11) - best_chance(12), "value")


@pytest.mark.parametrize("seats", [1, 2])
def test_a_tournament_rates_by_what_a_strategy_does_for_the_table(seats):
    results = simcli.tournament(Climb, ["random", Perfect, Leaper], seats=seats, games=1_800, **HERE)
    assert [each["strategy"] for each in results["ratings"]] == ["Perfect", "Leaper", "random"]
    assert holds(results["strategies"][0]["in_every_seat"], best_chance(12))
    assert [each["verdict"] for each in results["head_to_head"]] == ["beats"] * 3


def test_evolve_raises_the_tables_wins_or_its_score():
    options = {"players": Leaper, "seats": 2, "games": 40, "trials": 8, **HERE}
    assert simcli.evolve(Climb, **options)["gain"]["verdict"] == "ahead"
    scored = simcli.evolve(ForScore, **options)
    assert holds(scored["gain"]["winner"], 8 + 4 * scored["winner"]["boldness"], "score")


@pytest.mark.parametrize(
    ("peak", "target", "faults"),
    [(12, None, set()), (8, None, {"too_easy"}), (23, None, {"too_hard"}), (12, (0.3, 0.5), {"too_easy"})],
)
def test_balance_judges_the_difficulty_and_calls_no_loss_a_stalemate(peak, target, faults):
    game = type("Aimed", (Climb,), {"target_win_rate": target})
    kinds = "too_easy,too_hard,stalemate"
    results = simcli.balance(game, "quick", check=kinds, players=Perfect, set={"peak": peak}, games=600, **HERE)
    assert {each["kind"] for each in results["findings"]} == faults
    assert {each["kind"] for each in results["sound"]} == set(kinds.split(",")) - faults


@pytest.mark.parametrize("game", [Climb, ForScore])
def test_balance_judges_skill_and_options_by_how_the_table_does(game):
    bold = f"{FILE}:Leaper(boldness=0.9)"
    results = simcli.balance(
        game, "quick", players=bold, seats=2, games=400, set={"peak": 14 if game is Climb else 30}, **HERE
    )
    said = {
        (each["kind"], each["subject"]): verdict
        for verdict in results.data
        if isinstance(results[verdict], list)
        for each in results[verdict]
    }
    assert said["no_skill", "game"] == "sound" and said["dead_option", "leap"] == "sound"
    assert said["dead_option", "rest"] != "sound"
    assert not {"seat_advantage", "role_advantage", "runaway_leader"} & {kind for kind, _ in said}
    assert said["dominant_option", "leap"] == "findings"  # steps alone do little better than random play


def test_a_game_that_is_played_for_its_score_reports_the_score():
    results = simcli.run(ForScore, 1_000, players=f"{FILE}:Leaper(boldness=1)", seats=1, jobs=1, out="run")
    assert holds(results["score"], 12, "mean") and results["cooperative"] is None
    assert results["outcomes"]["scored"] == 1_000 and results.seats["win"].isna().all()
    assert results["seats"][0]["win_rate"] is None and "win" not in str(results)
    assert simcli.load_results("run").data == results.data
    (rope,) = simcli.value(ForScore, "ropes", players=Leaper, seats=1, games=200, **HERE)["cards"]
    assert rope["value"] == pytest.approx(1)


def test_a_tie_on_score_is_not_cooperative():
    results = simcli.run(Tied, 20, players="random", seats=2, **HERE)
    assert results["cooperative"] is None and set(results.seats["win"]) == {0.5}


def test_a_game_that_only_seemed_cooperative_is_played_again_as_one_of_rivals():
    results = simcli.run(LongShot, 100, players=[Knowing, "random"], out="run", **HERE)
    assert results["cooperative"] is None and near_rate(results["seats"][0]["win_rate"], 0.5, 100)
    assert results["outcomes"]["loss"] == 100 - results["outcomes"]["win"]
    assert simcli.load_results("run").data == results.data


def test_a_crew_plays_on_without_a_member_and_loses_when_all_are_out():
    results = simcli.run(Dive, 2_000, players="random", **HERE)
    assert near_rate(results["cooperative"]["win_rate"], 1 - 0.75**3, 2_000)
    assert (results.seats.groupby("game")["win"].nunique() == 1).all()


@pytest.mark.parametrize("player", ["greedy", "ismcts(iterations=20)"])
def test_a_search_plays_for_its_side(player):
    results = simcli.run(Pairs, 20, players=[player, "random"] * 2, fixed_seats=True, **HERE)
    assert results["teams"][0]["win_rate"] >= 0.95
    assert simcli.run(Climb, 60, players=player, seats=2, **HERE)["cooperative"]["low"] > 0.2  # random play wins 11%


@pytest.mark.parametrize("player", ["greedy", "ismcts(iterations=20)"])
def test_with_hidden_roles_a_search_plays_for_the_side_that_it_is_on(player):
    game, votes = simcli.load_game(Vote), set()
    for seed in range(12):
        state = play(game.new_state(seed), "open", "shut")
        choice = find_player(player, "vote").maker("vote")(Rng(seed)).choose(state.view(2), state.legal_actions())
        votes.add((state.view(2).roles[2], state.action_name(choice)))
    assert votes == {("spy", "open"), ("guard", "shut")}


def test_value_and_ratings_go_by_the_sides_wins():
    (force,) = simcli.value(Tug, "force", players=Weak, games=2_000, **HERE)["cards"]
    assert holds(force, 2 / 3 - 1 / 2, "value")
    best, worst = simcli.tournament(Tug, [Strong, Weak], games=3_000, **HERE)["ratings"]
    assert best["strategy"] == "Strong" and holds(best, 200 * math.log10(4), "rating")  # two of it win four to one
    assert worst["rating"] == pytest.approx(-best["rating"])


@pytest.mark.parametrize("game", [Climb, ForScore, Dive, Pairs, Vote, Tied])
def test_the_engines_returns_are_those_that_the_statistics_read(game):
    finished = driver.execute("run", game=game, games=40, players="random", out="run", **HERE)
    (rows,) = next(driver.reopen(finished.row_source.folder).row_source.paired([""]))
    player, played = finished.row_source.plans[""], []
    recorder = PlanPlayer(player).recorder()
    for number in range(1, 41):
        recorder.play(number, 1)
        played.append(recorder.match.state.returns())
    assert returns(rows).ravel().tolist() == pytest.approx([each for seats in played for each in seats])


def test_returns_by_the_rules():
    def ended(game, *actions, **options):
        state = simcli.load_game(game, **options).new_state(0)
        for action in actions:
            state.apply(action)
        return state.outcome, state.returns()

    assert ended(Pairs, *["give", "keep"] * 12) == ("win", [1, 0, 1, 0])
    assert ended(Pairs, *["keep"] * 24) == ("win", [0.5] * 4)
    assert ended(Climb, *["rest"] * 8, seats=2) == ("loss", [0, 0])
    assert ended(Climb, "step", seats=2, rules={"peak": 1}) == ("win", [1, 1])
    assert ended(ForScore, *["step"] * 8, seats=1) == ("scored", [8])


def test_a_stored_position_keeps_its_reason():
    game = simcli.load_game(Climb, seats=1, rules={"peak": 1})
    state = game.new_state(0)
    state.apply("step")
    assert game.from_snapshot(state.snapshot()).reason() == "summit"


@pytest.mark.parametrize(
    ("line", "cause"),
    [({"cooperative": "yes"}, "cooperative = True"), ({"target_win_rate": (40, 60)}, "shares from 0 to 1")],
)
def test_a_wrong_declaration_says_what_to_write(line, cause):
    with pytest.raises(simcli.InputError, match=cause):
        simcli.load_game(type("Wrong", (Climb,), line))


@pytest.mark.parametrize(
    ("game", "rules"), [("2048", {"max_tile": 128}), ("lewis_signaling", {}), ("trade_comm", {}), ("coin_game", {})]
)
def test_an_openspiel_game_without_a_winner_gets_its_mean_return(game, rules):
    pytest.importorskip("pyspiel")
    results = simcli.run(f"openspiel:{game}", 90, players="random", rules=rules, **HERE)
    assert results["score"]["mean"] == pytest.approx(results.seats["score"].mean())
    assert results["outcomes"]["win"] == results["outcomes"]["draw"] == 0
    assert all(each["win_rate"] is None for each in results["seats"])
    assert game != "lewis_signaling" or holds(results["score"], 1 / 3, "mean")


def test_in_poker_a_search_plays_for_the_return():
    pytest.importorskip("pyspiel")
    game = simcli.load_game("openspiel:kuhn_poker", seats=2)
    facing_a_bet = game.from_snapshot({"history": [1, 0, 1]})  # the jack can never win, so it should fold
    searcher = find_player("ismcts(iterations=50)", game.about.name).maker(game.about.name)
    choices = {searcher(Rng(seed)).choose(facing_a_bet.view(1), facing_a_bet.legal_actions()) for seed in range(10)}
    assert [facing_a_bet.action_name(each) for each in choices] == ["Pass"]


def test_a_format_1_folder_of_a_users_game_opens_and_says_why_it_cannot_go_on():
    shutil.copytree(ROOT / "tests" / "stored" / "format_1" / "own_game", ".", dirs_exist_ok=True)
    results = simcli.load_results("run")
    pd.testing.assert_frame_equal(results.games, pd.read_csv("run/games.csv"))
    assert results["outcomes"]["loss"] == 0 and "Result: " in cli("replay", "run", 1, "--trust", "race.py").stdout
    refused = cli("run", "race.py", "-p", "random", "-n", 20, "--out", "run", "--resume", status=2)
    assert "it is in format 1" in flat(refused.stderr)
