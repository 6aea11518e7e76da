import io
import json
import re
import shutil
from pathlib import Path
from unittest import mock

import pytest

import simcli
from helpers import ROOT, cli, flat, write
from simcli.commands.play import menu
from simcli.commands.play.screen import Screen
from simcli.loading import registry

FIRST = "1\n" * 5_000


@pytest.fixture(autouse=True)
def _games():
    shutil.copy(Path(__file__).with_name("secrets_at_table.py"), "games.py")


def played(game, typed, *words):
    seed = [] if "--resume" in words else ["--seed", 1]
    return cli("play", game, "--out", "p", "--no-plots", "--jobs", 1, *seed, *words, typed=typed).stdout


def stored():
    return json.loads(Path("p/run.json").read_text(encoding="utf-8"))["sitting"]["actions"]


@pytest.mark.compiled
@pytest.mark.parametrize(
    "game",
    [*registry.games(), *(str(ROOT / "examples" / name) for name in ("fief.py", "reef.py")), "openspiel:kuhn_poker"],
)
def test_every_kind_of_game_is_played_to_its_end_and_replay_tells_the_same_result(game):
    result = re.search(r"Result: .*?Scores: [-\d., ]*\d\.", flat(played(game, FIRST, "--against", "random")))[0]
    assert result in cli("replay", "p", "--trust", game if game.endswith(".py") else "games.py").stdout


def test_a_move_is_a_number_or_a_name_and_a_typing_mistake_asks_again():
    printed = played("games.py:Doors", "7\ngodl\n\n GOLD \n")
    assert "'7' is not on offer. Type a number from 1 to 3" in printed
    assert "Did you mean 'gold'?" in printed
    assert stored()[0] == "gold"
    played("games.py:Doors", "2\n", "--overwrite")
    assert stored()[0] == "silver"


def test_hints_give_the_true_chances_and_the_costliest_move_its_true_cost():
    printed = played("games.py:Doors", "hint\ntin\n")
    hints = re.findall(r"  (\w+): ([\d.]+)% \(", printed)
    assert [name for name, _ in hints] == ["gold", "silver", "tin"]
    assert [float(chance) for _, chance in hints] == pytest.approx([500 / 6, 50, 100 / 6], abs=12)
    (move,) = simcli.load_results("p")["costliest_moves"]
    assert (move["decision"], move["action"], move["better"]) == (1, "tin", "gold")
    assert move["cost"] == pytest.approx(4 / 6, abs=0.13)
    assert "No move of yours was found to be costly" in played("games.py:Doors", "gold\n", "--overwrite")


def test_undo_goes_back_one_decision_and_the_other_seats_forget_too():
    printed = played("games.py:Race", "undo\n1\nundo\n2\n1\n", "--against", "Counts")
    assert "You have made no decision yet" in printed
    first, second = "<b>roll</b>", "</script><img src=x onerror=alert(1)>"
    assert stored() == [second, first, first, second]


def test_a_game_that_is_left_goes_on_as_if_it_never_had_been():
    played("games.py:Race", FIRST)
    whole = simcli.load_results("p")["scores"], stored()
    printed = played("games.py:Race", "1\n1\nquit\n", "--overwrite")
    assert "--seed 1 --out p --resume" in printed
    assert simcli.load_results("p")["outcome"] is None
    played("games.py:Race", FIRST, "--resume", "--seed", 1)
    assert (simcli.load_results("p")["scores"], stored()) == whole


def test_without_a_seed_each_game_has_a_new_deal_which_resume_keeps():
    def seed(*words):
        return json.loads(cli("play", "games.py:Hoard", "--json", "--no-plots", *words, typed="1\n").stdout)["seed"]

    seeds = [seed() for _ in range(3)]
    assert len(set(seeds)) > 1
    assert seed("--resume") == seeds[-1]


def test_any_moment_becomes_a_simulation():
    played("games.py:Doors", "gold\n")
    cli("replay", "p", "--trust", "games.py", "--export", "at.json", "--at", 2)
    rate = simcli.run("games.py:Doors", 600, position="at.json", jobs=1)["seats"][0]["win_rate"]
    assert rate == pytest.approx(5 / 6, abs=0.051)


def test_the_screen_tells_what_the_other_seat_did_and_none_of_its_secrets():
    printed = played("games.py:Hoard", FIRST)
    _, buried, _, _, _, laid = (action.split()[1] for action in stored())
    assert "Seat 2: bury ..." in printed
    assert "Seat 2: hide ..." in printed
    assert f"Seat 2: lay {laid}." in printed
    assert buried not in printed
    assert laid not in printed.partition("Seat 2: lay")[0]


def test_people_who_share_a_keyboard_each_see_their_own_hand():
    printed = played("games.py:Hoard", "1\n1\n", "--seat", 1, "--seat", 2)
    first, second, _ = re.split(r"Seat \d> ", printed)[:3]
    mine, yours = (action.split()[1] for action in stored())
    assert (mine in first, yours in first, mine in second, yours in second) == (True, False, False, True)


def test_a_game_may_supply_its_picture_and_narration_and_check_finds_one_that_leaks():
    printed = played("games.py:Discreet", FIRST)
    assert "You hold 3 gems." in printed
    assert "Seat 2 fidgets." in printed
    assert all(simcli.check(f"games.py:{name}", games=6).passed for name in ("Hoard", "Discreet"))
    assert "is told gives away a secret" in flat(str(simcli.check("games.py:Blabs", games=6)))


def test_the_hundreds_of_moves_of_blokus_are_narrowed_in_short_steps_that_reach_them_all():
    state = simcli.load_game("blokus").new_state(0)
    for _ in range(12):
        state.apply(state.legal_actions()[-1])
    view, reached = state.view(state.current_seat), []

    def follow(actions, depth):
        listed = menu.choices(view, actions, depth)
        assert len(listed) <= 40
        assert max(len(re.sub(r"\x1b.*?m", "", line)) for line in menu.layout(view, listed, 79)) <= 79
        for each in listed:
            follow(each.actions, each.depth) if each.actions[1:] else reached.extend(each.actions)

    follow(state.legal_actions(), 0)
    assert len(reached) > 200
    assert sorted(reached) == sorted(state.legal_actions())


def test_a_views_picture_of_citadels_holds_its_own_hand_and_no_other():
    state = simcli.load_game("citadels").new_state(3)
    hands, picture = state.snapshot()["hands"], state.view(0).picture()
    assert all(card in picture for card in hands[0])
    assert not any(f"{card} (" in picture for hand in hands[1:] for card in set(hand) - set(hands[0]))


def test_a_card_on_the_table_is_explained_once_and_again_on_a_look():
    fief, row = str(ROOT / "examples/fief.py"), "\n  Province  (type victory, cost 8, vp 6"
    assert played(fief, "pass\n", "--against", "random").count(row) == 1
    assert played(fief, "look\n", "--against", "random", "--overwrite").count(row) == 2


def small_game(actions, apply, setup="pass", sheet=""):
    text = f"""
        from simcli import Game

        class Small(Game):
            max_seats, mix, sheet = 2, ["random"], "{"cards.csv" * bool(sheet)}"

            def setup(self, state):
                {setup}

            def actions(self, state, seat):
                return {actions}

            def apply(self, state, seat, action):
                {apply}
                state.finish()
    """
    write("cards.csv", sheet)
    return write("small.py", text)


def test_the_loss_of_the_last_card_of_a_list_is_told():
    game = small_game('["lose", "wait"]', "state.board[0].pop()", 'state.board = state.per_seat(["Wolf"])')
    assert "seat 1's board: -Wolf" in played(game, "1\n")


def test_a_cell_that_might_mean_no_is_shown_as_it_is():
    game = small_game("self.cards", "pass", sheet="Name,Type,Points\nKnight,creature,2\nBolt,spell,1\n")
    assert "Bolt  (type spell, points 1)" in played(game, "1\n")


@pytest.mark.parametrize(("typed", "move"), [("3", "3"), ("2", "2"), ("1", "pass"), ("5", "-1")])
def test_a_number_that_is_the_name_of_a_move_plays_that_move(typed, move):
    assert f" {typed}. {move}\n" in played(small_game('["2", 3, "4", "pass", -1]', "pass"), f"{typed}\n")
    assert stored() == [move]


def test_a_plain_number_is_not_taken_for_the_card_of_that_name():
    actions, sheet = '[("buy", self.cards[1]), ("take", 1), ("take", 2)]', "Card ID,Cost\n1,5\n2,7\n"
    printed = played(small_game(actions, "pass", "state.coins = 2", sheet), "1\n")
    assert re.findall(r".*cost.*", printed.partition("Seat 1>")[0]) == ["  1. buy 2  (card_id 2, cost 7)"]


def test_q_quits_and_so_does_a_closed_standard_input(monkeypatch):
    assert "The game is kept" in played("games.py:Doors", "q\ngold\n")
    monkeypatch.setattr("sys.stdin", None)
    assert simcli.play("games.py:Doors", jobs=1, no_plots=True)["outcome"] is None


def test_the_screen_is_erased_through_prompt_toolkit_before_the_keyboard_is_handed_over(monkeypatch):
    output, stream = mock.Mock(), io.StringIO()
    monkeypatch.setattr("prompt_toolkit.output.create_output", lambda _: output)
    screen = Screen(stream)
    screen.is_terminal, screen.ask = True, output.ask
    screen.hand_over(1)
    assert [name for name, *_ in output.mock_calls][-4:] == ["erase_screen", "cursor_goto", "flush", "ask"]
    assert stream.getvalue() == ""
