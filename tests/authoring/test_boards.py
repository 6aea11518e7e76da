"""`Board`: its geometry, its pictures, and what the commands find on it."""

import json
import pickle
import random
import runpy
from pathlib import Path

import pytest

import simcli
from helpers import ROOT, cli, flat, near_rate, offered, play, write
from simcli import Board, Game

REAL = ROOT / "tests" / "real_games"
FRONTIER = str(ROOT / "examples" / "frontier.py")


def test_squares_have_the_distances_and_lines_of_a_chessboard():
    rook, king = Board.squares((8, 8)), Board.squares((8, 8), diagonal=True)
    assert (rook.distance("a1", "h5"), king.distance("a1", "h5")) == (7 + 4, 7)
    assert [sum(map(len, board.lines_from("d4"))) for board in (rook, king)] == [14, 27]  # a rook's and a queen's moves
    assert len(Board.squares((7, 6), diagonal=True).lines(4)) == 69  # as in Connect Four
    assert rook.groups(["a1", "b2", "a2", "d4"]) == [["a1", "a2", "b2"], ["d4"]]


@pytest.mark.parametrize("picture", ["S~E\n...", "\n   S ~ E\n   . . .\n", ["S~E", "..."], "S  ~  E\r\n.\t.  .\r\n"])
def test_a_way_goes_round_holes_and_what_it_must_avoid(picture):
    board = Board.squares(picture, holes="~")
    assert board.marked("E", "S") == ["c1", "a1"] and "b1" not in board
    assert board.path("a1", "c1") == ["a2", "b2", "c2", "c1"] and board.within("a1", 2) == ["a2", "b2"]
    assert board.path("a1", "c1", avoid=["b2"]) is None and board.distance("a1", "c1", avoid="b2") is None


def test_hexes_lie_in_rings_of_six_and_twelve():
    board = Board.hexes("  . . .\n . . . .\n. . X . .\n . . . .\n  . . .")
    (centre,) = board.marked("X")
    assert [len(board.within(centre, steps)) for steps in (1, 2)] == [6, 18] and len(board.lines(5)) == 3
    assert Board.hexes((11, 11)).distance("a1", "k11") == 20 and Board.hexes((11, 11)).distance("k1", "a11") == 10


def test_a_graph_is_the_same_from_routes_a_dict_and_a_sheet():
    write("map.csv", 'Name,Neighbours,Income\nLe Mans,"paris, Lyon",2\nParis,Lyon,5\nLyon,,3\nCorsica,,1\n')
    write("game.py", 'from simcli import Board\nBOARD = Board.from_sheet("map.csv")')
    sheet = runpy.run_path(str(Path("game.py").resolve()))["BOARD"]
    routes = Board.graph("Le Mans - Paris - Lyon - Le Mans\nCorsica")
    listed = Board.graph({"Le Mans": ["Paris", "Lyon"], "Paris": ["Lyon"], "Corsica": []})
    for board in (sheet, routes, listed, pickle.loads(pickle.dumps(sheet))):
        assert board.neighbours("Lyon") == ("Le Mans", "Paris") and board.distance("Paris", "Corsica") is None
    assert sheet.column("Income") == {"Le Mans": 2, "Paris": 5, "Lyon": 3, "Corsica": 1}
    write("map.csv", "Name,Neighbours\nParis,Lyon\nLyon,Pariss\n")
    with pytest.raises(simcli.InputError, match=r"line 3.*Pariss.*Paris"):
        runpy.run_path(str(Path("game.py").resolve()))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Board.squares("...\n.."), "Row 2 of the board has 2 squares"),
        (lambda: Board.hexes(". . .\n. . ."), "Row 2 of the board does not fit"),
        (lambda: Board.graph("A-B"), "a dash with a space"),
        (lambda: Board.squares((2, 2)).neighbours("c1"), "c1"),
        (lambda: Board.squares((2, 2)).pieces().move("a1", "a2", 0), "seat 1 has 0 such pieces on a1"),
    ],
)
def test_mistakes_name_their_cause(make, cause):
    with pytest.raises(Exception, match=cause):
        make()


def test_pieces_are_counted_by_seat():
    pieces = Board.squares((2, 2)).pieces()
    pieces.put("a1", 0, 2)
    pieces.put("a1", 1)
    assert (pieces.owner("a1"), pieces.of(0), pieces["b2"]) == (0, ["a1", "a1"], ())
    pieces.move("a1", "b2", 0)
    assert (pieces.owner("a1"), pieces.owner("b2"), pieces.owner("a2")) == (None, 0, None)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("seats", [2, 4])
def test_marches_on_a_board_plays_as_the_one_with_its_own_map(seats, shuffled):
    rules = {"map.shuffled": shuffled}
    games = [simcli.load_game(str(REAL / name), seats=seats, set=rules) for name in ("marches.py", "marches_board.py")]
    for seed in range(20):
        old, new = (game.new_state(seed) for game in games)
        rng = random.Random(seed)
        while not old.is_over:
            assert (old.current_seat, offered(old), old.scores()) == (new.current_seat, offered(new), new.scores())
            play(new, move := rng.choice(offered(old)))
            play(old, move)
        assert new.is_over and (old.scores(), old.winners()) == (new.scores(), new.winners())


@pytest.mark.parametrize("game", [FRONTIER, str(REAL / "marches_board.py")])
def test_check_passes(game):
    checked = simcli.check(game, games=4)
    assert checked.passed, str(checked)


class Landing(Game):
    """Each seat lands on North or South by chance, and North wins 4 times in 5. Nobody can reach the Isle."""

    min_seats = max_seats = 2
    board = Board.graph("North - Market - South\nIsle")

    def setup(self, state):
        state.ships = self.board.pieces()
        state.ships.put("North", first := state.roll(2) - 1)
        state.ships.put("South", 1 - first)

    def actions(self, state, seat):
        return [("trade at", "Market"), "rest"]

    def apply(self, state, seat, action):
        state.finish(winner=state.ships.owner("North" if state.roll(5) > 1 else "South"))


def test_run_maps_where_seats_and_winners_stood():
    results = simcli.run(Landing, 2_000, players="random", out="run", jobs=1)
    shares = results.places.set_index(["measure", "of", "place"]).share
    expected = {("time", "seat 1", "North"): 0.5, ("time", "winners", "North"): 0.8, ("time", "losers", "North"): 0.2}
    expected |= {("used", "any seat", "Market"): 0.5, ("used", "any seat", "Isle"): 0}
    expected |= {("wins_from_start", "any seat", "South"): 0.2}
    assert all(near_rate(shares[key], rate, 2_000) for key, rate in expected.items()), shares
    assert "differ most from losers on North" in flat(str(results))
    assert {"places.png", "places_of_winners.png"} <= {path.name for path in Path("run").rglob("*.png")}
    assert simcli.load_results("run").places.equals(results.places)


def test_balance_names_the_better_start_and_the_unused_place_and_passes_a_fair_board():
    checks = {"check": ["start_advantage", "unused_place", "seat_advantage"], "players": "random", "jobs": 1}
    found = simcli.balance(Landing, "quick", games=2_000, **checks)["findings"]
    assert {each["kind"]: each["places"] for each in found} == {"start_advantage": ["North"], "unused_place": ["Isle"]}

    class Fair(Landing):
        board = Board.graph("North - Market - South")

        def apply(self, state, seat, action):
            state.finish(winner=state.roll(2) - 1)

    assert simcli.balance(Fair, "quick", games=2_000, **checks)["findings"] == []


def test_play_draws_the_board_and_marks_the_rival_s_move():
    words = ["play", REAL / "marches_board.py", "--seats", 2, "--against", "random", "--seed", 1, "--out", "game"]
    first, *_, last = cli(*words, typed="march a1 b1\nmarch b1 c1\nquit\n").stdout.split("Seat 1> ")[:-1]
    row = next(line for line in first.splitlines() if line.startswith(" 1 "))
    assert row.split() == ["1", "1", "A1x2", ".", ".", "T", "s:1", ".", ".", "3"] and "[" not in row
    assert "armies: seat 1 from b1 to c1" in flat(last) and "[2" in last and "[A1]" not in last


def test_the_replay_page_draws_the_board_and_marks_the_last_move(browser):
    page = browser.new_page()
    simcli.run(
        FRONTIER, 1, players="random", seats=2, out="run", jobs=1, no_plots=True, forbid="rest", forbid_everyone=True
    )
    cli("replay", "run", 1, "--html", "--trust", FRONTIER)
    page.goto(Path("run/game_1.html").resolve().as_uri())
    assert page.locator("#board polygon").count() == len(simcli.load_game(FRONTIER).user_object().board.places)
    assert page.locator("#board .changed").count() == 0
    page.keyboard.press("ArrowRight")
    start, end = page.locator("#move").inner_text().split(".")[0].split()[-2:]
    marked = page.locator("#board g:has(.changed) text:nth-of-type(1)").all_text_contents()
    assert {text.split()[0] for text in marked} == {start, end}


def test_a_position_holds_pieces_by_place_and_seat():
    game = simcli.load_game(str(REAL / "marches_board.py"), seats=2)
    position = json.loads(json.dumps(game.new_state(0).snapshot()))
    assert position["table"]["armies"]["items"] == {"a1": [1, 1], "g7": [2, 2]}
    position["table"]["armies"]["items"] = {"d4": [1], "g7": [2]}
    assert offered(game.from_snapshot(position)) == ["march d4 c4", "march d4 d3", "march d4 d5", "march d4 e4", "rest"]
