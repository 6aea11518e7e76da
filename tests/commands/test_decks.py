"""Matchups, `--roles`, deck lists, and `simcli decks`."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest

import simcli
from helpers import ROOT, cli, cli_json, flat, near_rate, write
from simcli import Game
from simcli.commands.tune import levers
from simcli.inputs import deck_files
from simcli.plans.options import PlanOptions
from simcli.stats.equilibrium import solved

REAL = ROOT / "tests" / "real_games"
CYCLE, CLASH = str(REAL / "pure_cycle.py"), str(ROOT / "examples" / "clash.py")


class Odds(Game):
    """A role's chance to win is in proportion to its strength. The first seat's strength counts double."""

    min_seats, max_seats = 2, 3
    roles = ("Ant", "Bee", "Cat", "Dog")
    strength = (2, 2, 3, 6)

    def setup(self, state):
        state.deal_roles()

    def actions(self, state, seat):
        return ["left", "right"]

    def apply(self, state, seat, action):
        weights = [self.strength[self.roles.index(role)] * (1 + (not at)) for at, role in enumerate(state.roles)]
        state.finish(winner=state.rng.choices(range(state.seats), weights)[0])


def rates(rows):
    return {(each["role"], each["against"]): each["win_rate"] for each in rows}


@pytest.mark.parametrize("seats", [2, 3])
def test_matchups_follow_the_closed_form_with_the_seats_balanced(seats):
    found = simcli.run(Odds, 12_000, players="random", seats=seats, jobs=1)["matchups"]
    assert len(found) == 12
    for (one, other), rate in rates(found).items():
        halves = []
        for is_earlier in (True, False):
            won = np.zeros(2)
            for table in itertools.permutations(Odds.roles, seats):
                if {one, other} <= set(table) and (table.index(one) < table.index(other)) == is_earlier:
                    weights = np.array([Odds.strength[Odds.roles.index(role)] for role in table]) * [2, 1, 1][:seats]
                    won += weights[[table.index(one), table.index(other)]] / weights.sum()
            halves.append(won[0] / won.sum())
        assert near_rate(rate, sum(halves) / 2, 2_000)


def test_a_pure_cycle_is_named_and_lopsided_but_every_role_is_worth_choosing():
    results = simcli.run(CYCLE, 300, players="random", out="run", jobs=1)
    assert rates(results["matchups"])["Paper", "Rock"] == 1 and Path("run/matchups.png").exists()
    assert "A cycle: Rock beats Scissors, which beats Paper, which beats Rock." in flat(str(results))
    found = simcli.balance(
        CYCLE, "quick", players="random", check="lopsided_matchup,unchosen_role,role_advantage", jobs=1
    )
    assert {(each["kind"], each["subject"]) for each in found["findings"]} == {
        ("lopsided_matchup", f"{one} against {other}")
        for one, other in (("Paper", "Rock"), ("Rock", "Scissors"), ("Scissors", "Paper"))
    }


def test_balance_finds_the_roles_that_nobody_would_choose_and_follows_the_game_s_limit():
    def found(**changes):
        options = {"players": "random", "seats": 2, "games": 12_000, "jobs": 1}
        results = simcli.balance(type("Mine", (Odds,), changes), check="lopsided_matchup,unchosen_role", **options)
        return {each["subject"] for each in results["findings"]}

    assert found(strength=(2, 2, 4, 6)) == {"Ant", "Bee", "Cat", "Dog against Ant", "Dog against Bee"}  # 73%
    assert found(matchup_limit=0.8) == {"Ant", "Bee", "Cat"}
    assert found(strength=(1, 1, 1, 1)) == set()


def test_roles_plays_one_pairing_however_the_game_gives_them_out():
    def by_hand(self, state):
        state.roles = state.rng.sample(self.roles, state.seats)

    for game in (Odds, type("ByHand", (Odds,), {"setup": by_hand})):
        seats = simcli.run(game, 200, players="random", seats=2, roles="cat, Ant", jobs=1).seats
        assert set(map(tuple, seats.role.to_numpy().reshape(-1, 2))) == {("Ant", "Cat"), ("Cat", "Ant")}
    assert set(simcli.run(Odds, 20, players="random", roles=["Bee", "Bee"], jobs=1).seats.role) == {"Bee"}
    assert "Did you mean 'Rock'" in flat(cli("run", CYCLE, "--roles", "Rok,Paper", status=2).stderr)
    assert "has no roles" in cli("run", "wildcard", "--roles", "Rock", status=2).stderr
    said = cli("play", CYCLE, "--roles", "Rock,Paper", "--against", "random", "--seed", 0, typed="quit\n").stdout
    assert "Scissors" not in said and "Only these roles play: Rock and Paper." in said


@pytest.mark.parametrize(
    "text",
    [
        "3 Fire Hound\n1 7 Dwarves",
        "# mine\n\nDeck\n3x fire hound  // the best\r\n7 Dwarves\nSideboard\n2 Imp\n",
        "Creatures (4)\nFire Hound x2\n1 x Fire Hound (M10) 146\n- 1\u00d7 7 Dwarves\n0 Imp",
        "3\tFire Hound\n7 Dwarves,1",
    ],
)
def test_deck_lists_read_as_players_type_them(text):
    assert deck_files.read(text, ["Imp", "Fire Hound", "7 Dwarves"], "mine.txt") == {"Fire Hound": 3, "7 Dwarves": 1}


def test_a_list_plays_as_a_role_and_a_wrong_name_gets_its_line_and_the_nearest_card():
    write("mine.txt", "2 Dragon\n8 Knight\n")
    said = cli("run", CLASH, "-p", "random", "--roles", "mine.txt,Tide", "-n", 40, "--no-plots", "--out", "run").stdout
    assert "Decks of 10 cards: Ember, Tide, Grove and mine." in flat(said)
    assert "Dragon" in cli("replay", "run", 1, "--trust", CLASH).stdout
    write("mine.txt", "2 Dragon\n\n8 Night\n")
    error = flat(cli("run", CLASH, "--roles", "mine.txt", status=2).stderr)
    assert "mine.txt, line 3" in error and "Did you mean 'Knight'" in error


HANDS = """
    from simcli import DeckLists, Game

    ODDS = {("rock", "scissors"): 0.9, ("scissors", "paper"): 0.9, ("paper", "rock"): 0.7}

    class Hands(Game):
        '''A deck has three cards of one sign. With edges of 0.4, 0.4 and 0.2, the equilibrium is 0.4, 0.4 and 0.2.'''
        min_seats = max_seats = 2
        sheet = "hands.csv"
        deck_lists = DeckLists(
            ["Starter", "start.txt"], size=3, copies=3, legal=lambda cards: len({c.sign for c in cards}) == 1
        )

        def setup(self, state):
            state.cards = state.deal_decks()

        def actions(self, state, seat):
            return ["left", "right"]

        def apply(self, state, seat, action):
            one, other = (cards[0].sign for cards in state.cards)
            lead = sum(card.edge for card in state.cards[0]) - sum(card.edge for card in state.cards[1])
            chance = ODDS.get((one, other)) or 1 - ODDS.get((other, one), 0.5)
            state.finish(winner=int(state.rng.random() > chance + lead / 100))
"""
SHEET = "Name,Sign,Edge,Starter\nRock,rock,0,0\nPebble,rock,-10,3\n"
SHEET += "Paper,paper,0,0\nTissue,paper,-10,0\nShears,scissors,0,0\n"


@pytest.fixture
def hands():
    write("hands.csv", SHEET)
    write("start.txt", "2 Tissue\n1x Paper")
    return write("hands.py", HANDS)


def test_the_solver_gives_known_equilibria_and_the_most_even_of_several():
    cycle = np.array([[0, -0.2, 0.4], [0.2, 0, -0.4], [-0.4, 0.4, 0]])
    assert solved(cycle) == pytest.approx([0.4, 0.4, 0.2], abs=1e-5)
    assert solved(np.zeros((4, 4))) == pytest.approx([0.25] * 4)


def test_decks_finds_a_known_equilibrium_and_its_lists_can_be_played(hands):
    found = cli_json("decks", hands, "-p", "random", "-n", 1_000, "--out", "decks")
    shares = {next(iter(each["cards"])): each for each in found["decks"] if each["share"] > 0.02}
    assert shares.keys() == {"Rock", "Paper", "Shears"} and found["settled"]
    for card, share in (("Rock", 0.4), ("Paper", 0.4), ("Shears", 0.2)):
        assert shares[card]["cards"] == {card: 3} and shares[card]["found"]
        assert shares[card]["share"] == pytest.approx(share, abs=0.06)  # about 4 standard errors
    assert set(found["in_no_good_deck"]) == {"Pebble", "Tissue"}
    lists = [word for card in ("Rock", "Paper") for word in ("--roles", f"decks/{shares[card]['file']}")]
    played = cli_json("run", hands, "-p", "random", *lists, "-n", 2_000)
    assert near_rate(rates(played["matchups"])["Paper", "Rock"], 0.7, 2_000)
    assert cli_json("report", "decks") == found
    assert cli_json("decks", hands, "-p", "random", "-n", 1_000, "--out", "decks", "--resume", "--jobs", 1) == found


def test_tune_finds_the_card_behind_a_dominant_deck(hands):
    write("hands.csv", SHEET.replace("Rock,rock,0", "Rock,rock,12"))  # with 36 points more, it even beats Paper
    options = ["-p", "random", "--goal", "no_dominant_deck", "--vary", "card.rock.edge=0,10", "-n", 400]
    tuned = cli_json("tune", hands, *options)
    assert tuned["met"] and tuned["rules"] == {"card.Rock.edge": 0}, json.dumps(tuned["goals"])


def test_an_edited_deck_list_is_read_again(hands):
    assert simcli.load_game(hands).rules["deck.start"] == ("1 Paper", "2 Tissue")
    write("start.txt", "3 Shears")
    assert simcli.load_game(hands).rules["deck.start"] == ("3 Shears",)


def test_a_rule_that_an_unfinished_deck_cannot_meet_still_gives_legal_decks(hands):
    rule = "sum(card.edge for card in cards) == -20 and len(cards) == 3"
    write("hands.py", HANDS.replace("len({c.sign for c in cards}) == 1", rule))
    game = simcli.load_game("hands.py", set={"game.random_decks": True})
    decks = [state.view(0).cards[0] for state in map(game.new_state, range(60)) if "random" in state.view(0).roles[0]]
    assert {sum(card.edge for card in cards) for cards in decks} == {-20} and len(set(map(tuple, decks))) > 3


def test_a_game_without_decks_is_told_what_to_add():
    assert "deck_lists = DeckLists(" in flat(cli("decks", CYCLE, status=2).stderr)


def test_the_opening_line_counts_decks_that_are_only_columns():
    said = flat(cli("run", REAL / "duel.py", "-p", "random", "-n", 4, "--no-plots").stdout)
    assert "Decks of 20 cards: Ember, Stone, Tide and Shade." in said


def test_a_number_that_is_only_compared_between_cards_is_one_that_tune_may_lower():
    plan = PlanOptions(str(ROOT / "examples/clash.py"), players="random").plan()
    found = levers.of_cards(plan, "", ["Dragon"])
    assert {key: (own[0], own[-1]) for key, own in found.items()} == {
        "card.Dragon.power": (12, 1),
        "card.Dragon.glory": (9, 1),
    }
