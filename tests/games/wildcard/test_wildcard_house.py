"""House rules in code: subclasses of WildCard."""

import json
import pickle
import re
import textwrap

import cloudpickle
import pytest
from wildcard_helpers import held, position

import simcli
from game_helpers import choice
from helpers import cli, cli_json, flat, offered, play, write
from simcli import InputError
from simcli.games.wildcard import Price, Rule, WildCard
from simcli.games.wildcard.cards import ARCHER
from simcli.loading.source import describe_error
from simcli_strategies.wildcard import Economy, Rush, Trader, Turtle, Weighted

PEACE = {"battle.first_round": 90}
every_style = pytest.mark.parametrize("style", [Rush, Economy, Turtle, Trader, Weighted])
HALF = """
    from simcli.games.wildcard import Rule, WildCard

    class WinnerTakesHalf(WildCard):
        "Nature gets the rest."

        share = Rule("house.share", 50, "percent of the spoils", high=100)

        def conquer(self, winner, loser):
            for card in loser:
                loser[card] = loser[card] * self.share // 100
            super().conquer(winner, loser)
"""


@pytest.mark.parametrize(("rules", "gold"), [({}, 3), ({"house.share": 30}, 2)])
def test_a_key_of_its_own_reaches_the_hook(rules, gold):
    state = position({"archer": 1}, {"gold": 7}, {}, rules=rules, game=write("half.py", HALF))
    state = play(pickle.loads(pickle.dumps(state)), "pass", "attack 2")
    assert held(state, 1) == {"gold": gold, "archer": 1, "attack": 1}


def test_commands_name_the_house_rule_and_reach_its_key():
    write("half.py", HALF)
    title, small = "with the house rule 'winner takes half'", ["-n", 8, "--jobs", 1]
    assert re.search(r"\[house\]\n# Nature gets the rest.\nshare = 50", cli("rules", "half.py").stdout)
    for words in (
        ["list", "half.py"],
        ["run", "half.py", "--set", "house.share=80", *small, "--no-plots", "--out", "one"],
        ["replay", "one", 1, "--trust", "half.py"],
        ["report", "one", "--no-plots"],
    ):
        assert title in flat(cli(*words).stdout)
    cells = cli_json("sweep", "half.py", "--vary", "house.share=0,100", *small)["cells"]
    assert cells[1]["seats"] == cli_json("run", "wildcard", *small)["seats"]


class Same(WildCard):
    def produce(self, hand):
        return super().produce(hand)

    def price(self, hand, card):
        return super().price(hand, card)

    def strength(self, hand):
        return float(super().strength(hand))

    def defence(self, hand):
        return super().defence(hand)

    def battle(self, a, b):
        super().battle(a, b)

    def conquer(self, a, b):
        super().conquer(winner=a, loser=b)


@pytest.mark.parametrize("rules", [{}, "fair", {"preset": "fair", "game.information": "hidden"}])
def test_hooks_that_change_nothing_play_the_same_games(rules):
    usual, same = (simcli.run(game, games=4, rules=rules, jobs=1) for game in ("wildcard", Same))
    assert usual.seats.equals(same.seats)


@pytest.mark.parametrize("form", [dict, Price])
def test_a_price_is_a_dict_to_change_and_an_item_is_its_name(form):
    class Taxed(WildCard):
        def price(self, civ, item):
            cost = super().price(civ, item)
            if item in ("Farmer", ARCHER):
                cost["gold"] += 1
            return form(cost)

    assert "buy farmer" not in offered(position({"food": 2}, {}, game=Taxed))
    state = position({"food": 2, "gold": 1}, {}, game=Taxed)
    assert state.view(0).price("archer") == {"wood": 1, "metal": 1, "gold": 2, "soldier": 1}
    assert held(play(state, "buy farmer"), 1) == {"farmer": 1, "attack": 1}


def test_init_constants_helpers_parents_and_a_notebook_all_work():
    class Mint(WildCard):
        coins = Rule("house.coins", 2, "gold a turn")

        def produce(self, civ):
            super().produce(civ)
            civ["gold"] += self.coins

    class Gardens(WildCard):
        crops = ("food",)
        size = Rule("house.size", 1, "crops a turn")

        def __init__(self, seats, rules):
            super().__init__(seats, rules)
            self.plots = seats

        def harvest(self):
            return self.plots * self.size

        def produce(self, civ):
            super().produce(civ)
            for crop in self.crops:
                civ[crop] += self.harvest()

    class Both(Mint, Gardens):
        pass

    assert held(position({}, {}, rules={"house.size": 3}, game=Both), 1) == {"gold": 2, "food": 6, "attack": 1}
    assert cloudpickle.loads(cloudpickle.dumps(Both)).about.title.endswith("'both'")
    assert simcli.run(Both, games=4, jobs=2).seats.equals(simcli.run(Both, games=4, jobs=1).seats)


class Tribute(WildCard):
    def conquer(self, winner, loser):
        winner["gold"] += loser["gold"]
        loser["gold"] = 0


class Doom(WildCard):
    def battle(self, attacker, defender):
        attacker.eliminate()
        defender.alive = False


def test_a_loser_may_survive():
    before = play(position({"archer": 1}, {"gold": 2}, game=Tribute), "pass")
    after = play(before.clone(), "attack 2")
    assert (after.current_seat, held(after, 1)["gold"]) == (1, 2)
    told = before.game.narrate(before, before.legal_actions()[1], after)
    assert told[1:3] == ["  Seat 1 gains 2 gold.", "  Seat 2 loses 2 gold."]


def test_both_sides_may_fall():
    assert play(position({}, {}, {}, game=Doom), "pass", "attack 2").winners() == [2]
    state = play(position({}, {}, game=Doom), "pass", "attack 2")
    assert state.game.from_snapshot(json.loads(json.dumps(state.snapshot()))).outcome == state.outcome == "draw"
    results = simcli.check(Doom, games=3, random_rules=True, set={"game.information": "hidden"})
    assert results.passed, results


def test_a_game_is_no_draw_while_production_will_bring_an_attack_card():
    class Truce(WildCard):
        def produce(self, civ):
            civ["attack"] = int(civ.round == 3)

    assert not position({}, {}, game=Truce).is_over
    assert play(position({}, {}, round=4, game=Truce), "pass").outcome == "draw"


PRODUCE, PRICE, STRENGTH = "def produce(self, civ):", "def price(self, civ, item):", "def strength(self, civ):"


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        (f"{PRODUCE}\n civ['golf'] += 1", 2, "Did you mean 'gold'"),
        (f"{PRODUCE}\n civ['food'] -= 99", 2, "number of food cards cannot be -"),
        (f"{PRODUCE}\n civ['food'] = 3 / 2", 2, "whole number, not 1.5"),
        (f"{PRODUCE}\n civ['soldier'] *= 10**4", 2, "grown beyond"),
        (f"{PRODUCE}\n civ.gold = 1", 2, "no attribute 'gold'"),
        (f"{PRODUCE}\n civ.cards[0] = -1", 1, "After produce"),
        (f"{PRODUCE}\n return {{'gold': 1}}", 1, "must return nothing"),
        (f"{PRODUCE}\n civ.eliminate()", 1, "cannot put a player out"),
        (f"{PRODUCE}\n self.turns = 1", 2, "cannot remember self.turns"),
        (f"{PRODUCE}\n import random\n civ['gold'] += random.random() < 0.001", 1, "cannot use chance"),
        (f"{PRICE}\n super().price(civ, item)", 1, "returned nothing"),
        (f"{PRICE}\n return 3", 1, "must return cards"),
        (f"{PRICE}\n return {{'golf': 1}}", 1, "Did you mean 'gold'"),
        (f"{PRICE}\n return {{'gold': -1}}", 1, "gold cannot be -1"),
        (f"{PRICE}\n return {{'gold': 1 + (item == 'archers')}}", 2, "Did you mean 'archer'"),
        (f"{PRICE}\n return {{'gold': 1 + (item == 'farm')}}", 1, "--set price.farm.gold=1"),
        (f"{STRENGTH}\n return 2.5", 1, "whole number, not 2.5"),
        (f"{STRENGTH}\n civ['soldier'] * 2", 1, "returned nothing"),
        (f"{STRENGTH}\n civ['soldier'] += 1\n return 1", 1, "changed the hand"),
        ("def defence(self, civ):\n return -1", 1, "cannot be -1"),
        ("def battle(self, attacker, defender):\n return attacker", 1, "returned a hand"),
        ("def defense(self, civ):\n return super().defense(civ)", 1, "Did you mean 'defence'"),
        ("def conquest(self, winner, loser):\n pass", 1, "Did you mean 'conquer'"),
        ("def strength(civ):\n return 1", 1, "def strength(self, civ)"),
        ("def __init__(self):\n super().__init__()", 1, "def __init__(self, seats, rules)"),
        ("def __init__(self, a=1, b=2):\n self.a = a", 1, "must call super().__init__(seats, rules)"),
        ("def __init__(self, *given):\n super().__init__(*given)\n self.max_rounds = 5", 3, "--set game.max_rounds"),
        ("max_rounds = 5", 0, "--set game.max_rounds"),
        ("rules = {'house.share': 1}", 0, "a line of its own"),
        ("share = Rule('share', 1, '')", 0, "must start with 'house.'"),
        ("share = Rule('house.share', 5, '', high=1)", 0, "from 0 to 1"),
    ],
)
def test_a_slip_is_reported_at_its_own_line(body, line, message):
    head = "from simcli.games.wildcard import Rule, WildCard\nclass House(WildCard):\n"
    write("slip.py", head + textwrap.indent(body, " "))
    with pytest.raises((InputError, AttributeError)) as caught:
        state = simcli.load_game("slip.py", 2).new_state(0)
        play(state, "pass", "hold", "pass", "hold", "pass", "attack 2")
    told = describe_error(caught.value)
    assert message in told and f"slip.py, line {line + 2}: " in told


class Militia(WildCard):
    def strength(self, civ):
        return civ["farmer"]


class Walls(WildCard):
    def defence(self, civ):
        return super().defence(civ) + 3 * civ["quarry"]


class Underdog(WildCard):
    def battle(self, attacker, defender):
        self.conquer(*sorted([attacker, defender], key=self.strength))


class Sale(WildCard):
    def price(self, civ, item):
        return {"gold": 1 if (item == "archer") == (civ.round == 2) else 99}


class Forges(WildCard):
    def produce(self, civ):
        civ["gold"] += civ["blacksmith"]


@every_style
def test_players_ask_the_hooks_about_battles(style):
    def attacks(cls, mine, theirs):
        return choice(style(), play(position(mine, theirs, game=cls), "pass")) == "attack 2"

    assert not attacks(Walls, {"soldier": 3}, {"quarry": 1}) and attacks(Walls, {"soldier": 4}, {"quarry": 1})
    assert not attacks(Underdog, {"soldier": 3}, {"soldier": 1}) and attacks(Underdog, {}, {"soldier": 1})
    assert not attacks(Tribute, {"soldier": 3}, {}) and attacks(Tribute, {"soldier": 3}, {"gold": 1})


@every_style
def test_players_ask_the_hooks_what_to_buy(style):
    rich = {"food": 9, "wood": 9, "metal": 9, "gold": 9, "soldier": 2}
    assert choice(style(), position(rich, {}, rules=PEACE, game=Militia)) == "buy farmer"
    player, state = style(), position({"gold": 1}, {}, rules=PEACE, game=Sale)
    assert choice(player, state) == "buy catapult"
    assert choice(player, play(state, "pass", "pass")) == "buy archer"


def test_an_investor_asks_what_is_produced():
    assert choice(Economy(), position({"food": 2, "gold": 1}, {}, rules=PEACE, game=Forges)) == "buy blacksmith"
