"""A mistake gets one clear message and exit status 2, before anything is played or written."""

import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import simcli
from helpers import cli
from simcli import InputError
from simcli.plans.options import PlanOptions


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["wildcrad"], "Did you mean 'wildcard'?"),
        (["-p", "rsuh"], "Did you mean 'rush'?"),
        (["-p", "turtle(cauton=2)"], "Did you mean 'caution'?"),
        (["-p", "turtle(caution=99)"], "must be from 0 to 6, not 99"),
        (["-p", "turtle(caution=1.5)"], "must be a whole number"),
        (["-p", "turtle(growth=lots)"], "must be a number"),
        (["-p", "turtle(caution=1,caution=2)"], "caution"),
        (["-p", "random(x=1)"], "takes no parameters"),
        (["-p", "turtle(caution=2"], "Cannot read the player"),
        (["-p", "turtle(caution=open('touched','w'))"], "Cannot read the parameters"),
        (["-p", "nothing.py:Bot"], "There is no strategy file nothing.py"),
        (["-p", ""], "empty"),
        (["--against", "rush"], "Name one with -p"),
        (["--set", "army.catapolt=4"], "Did you mean 'army.catapult'?"),
        (["--set", "food_per_gold=4"], "Did you mean 'trade.food_per_gold'?"),
        (["--set", "army.catapult"], "NAME=VALUE"),
        (["--set", "army.catapult=-1"], "army.catapult must be from 0 to 1,000, not -1"),
        (["--set", "army.catapult=1e30"], "army.catapult must be from 0 to 1,000"),
        (["--set", "army.catapult=4", "--set", "Army.Catapult=5"], "given twice"),
        (["--set", "trade.food_per_gold=0"], "must be from 0.01"),
        (["--set", "trade.food_per_gold=nan"], "must be a number"),
        (["--set", "battle.timing=end_of_rund"], "Did you mean 'end_of_round'?"),
        (["--set", "battle.capture_army=maybe"], "true or false"),
        (["--set", "trade.offers=3 fod for 1 metal"], "Did you mean 'food'?"),
        (["--set", "trade.offers=3 food for 1 gold, 2 food for 1 gold"], "two offers"),
        (["--rules", "orignal"], "Did you mean 'original'?"),
        (["--rules", "army.catapult=4"], "use --set"),
        (["--rules", "absent.toml"], "There is no rules file absent.toml"),
        (["--forbid", "buy archor"], "Did you mean 'buy archer'?"),
        (["--give", "golt=1"], "Did you mean 'gold'?"),
        (["--seats", "7"], "takes 2 to 6 seats"),
        (["-p", "rush,rush,rush", "--seats", "2"], "3 players are too many: the table has 2 seats"),
        (["-p", ",".join(["rush"] * 7)], "takes at most 6"),
        (["-n", "0"], "from 1 to"),
        (["-n", "many"], "must be a number"),
        (["-n", "10.000"], "could mean thousands"),
        (["--jobs", "0"], "--jobs must be from 1"),
        (["--seed", "-1"], "The seed must be from 0"),
    ],
)
def test_a_mistake_is_named(words, message):
    result = cli("run", *words, status=2)
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("Error:")) == ("", 1)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("typed", "games"), [("10_000", 10_000), ("1e6", 10**6), ("10k", 10_000), ("2.5M", 2_500_000), ("10,000", 10_000)]
)
def test_numbers_of_games(typed, games):
    assert PlanOptions(games=typed).plan().games == games


def test_names_are_matched_loosely():
    plan = PlanOptions("WildCard", players="TURTLE(Caution=2)", set="Battle.First Round=3", forbid="BUY-archer").plan()
    assert (plan.game.name, plan.rules["battle.first_round"], plan.forbid) == ("wildcard", 3, ("buy archer",))
    assert plan.players[0].keywords("wildcard") == {"caution": 2}


def test_a_wrong_keyword_is_named():
    with pytest.raises(TypeError, match="Did you mean 'players'"):
        simcli.run(player="rush")


@given(st.text("turle(),=.py:'\"\\ 1-[]*caionx", max_size=30) | st.text(max_size=12).map("turtle({})".format))
def test_any_player_gives_a_plan_or_a_clear_error(text):
    with contextlib.suppress(InputError):
        assert PlanOptions(players=text).plan().players


@given(
    st.sampled_from(["army.archer", "trade.food_per_gold", "trade.offers", "battle.timing", "battle.capture_army"]),
    st.text("0123456789.,/e-_ ", max_size=8)
    | st.text()
    | st.floats()
    | st.integers()
    | st.none()
    | st.lists(st.text()),
)
def test_any_value_gives_a_game_or_a_clear_error(key, value):
    with contextlib.suppress(InputError):
        assert simcli.load_game("wildcard", rules={key: value}).new_state(0).legal_actions()


@pytest.mark.parametrize(
    "words", [["run", "-p", "~nobody_here.py"], ["run", "~nobody_here.py"], ["report", "~nobody_here"]]
)
def test_a_tilde_before_no_users_name_is_part_of_the_files_name(words):
    assert "~nobody_here" in cli(*words, status=2).stderr


@pytest.mark.parametrize(
    ("words", "hint"), [(["mine"], "mine.py"), (["-p", "mine"], "mine.py"), (["--players", 3], "--seats 3")]
)
def test_a_near_miss_gets_its_remedy(words, hint):
    Path("mine.py").touch()
    assert hint in cli("run", *words, status=2).stderr
