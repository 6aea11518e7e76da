"""Each rule of wildCard, with the expected values worked out from the written rules."""

import collections

import pytest
from wildcard_helpers import held, position

import simcli
from helpers import near_rate, offered, play

RICH = {"food": 20, "wood": 20, "metal": 20, "gold": 20, "soldier": 2}


def exchanges(state):
    return {name.removeprefix("exchange ") for name in offered(state) if name.startswith("exchange")}


def movers(state, count):
    """Who trades next, so many times, while everybody passes and holds."""
    seats = []
    while len(seats) < count:
        if "pass" in offered(state):
            seats.append(state.current_seat + 1)
        state.apply("pass" if "pass" in offered(state) else "hold")
    return seats


class TestSetUp:
    @pytest.mark.parametrize(("seats", "each"), [(2, 12), (3, 8), (4, 6), (5, 4), (6, 4)])
    def test_everyone_gets_the_same_start_and_an_equal_share_of_the_deck(self, seats, each):
        idle = {f"production.{key}": 0 for key in ("farmers_per_farm", "woodcutters_per_forest")}
        idle |= {"production.miners_per_quarry": 0, "production.miners_per_goldmine": 0}
        state = simcli.load_game("wildcard", seats=seats, rules=idle).new_state(3)
        dealt = collections.Counter()
        for hand in state.snapshot()["hands"]:
            cards = list(hand.items())
            assert dict(cards[8:]) == {
                **{"farmer": 4, "woodcutter": 3, "blacksmith": 3, "miner": 3},
                **{"soldier": 2, "archer": 0, "catapult": 0, "attack": 1},
            }
            assert sum(count for _, count in cards[:8]) == each
            dealt.update(dict(cards[:8]))
        assert max(dealt.values()) == 3

    def test_the_deal_is_hypergeometric(self):
        game = simcli.load_game("wildcard", seats=4)
        without_farm = sum(game.new_state(seed).view(3).hand()["farm"] == 0 for seed in range(3000))
        assert near_rate(without_farm / 3000, (18 * 17 * 16) / (24 * 23 * 22), 3000)

    def test_the_deck_the_start_and_gold_per_seat_can_be_set(self):
        empty = {
            f"deck.{card}": 0 for card in ["food", "wood", "metal", "gold", "farm", "forest", "quarry", "goldmine"]
        }
        rules = {**empty, "deck.wood": 7, "start.archer": 2, "start.gold": 1, "start.gold_per_seat": 2}
        hands = simcli.load_game("wildcard", seats=3, rules=rules).new_state(0).snapshot()["hands"]
        assert [(hand["wood"], hand["archer"], hand["gold"]) for hand in hands] == [(2, 2, 1), (2, 2, 3), (2, 2, 5)]


class TestProduction:
    @pytest.mark.parametrize(
        ("hand", "rules", "made"),
        [
            ({"farmer": 4, "farm": 2}, {}, {"food": 2}),
            ({"farmer": 1, "farm": 2}, {}, {"food": 1}),
            ({"farmer": 4, "farm": 1}, {"production.farmers_per_farm": 3}, {"food": 3}),
            ({"woodcutter": 3, "forest": 1}, {}, {"wood": 2}),
            ({"woodcutter": 3, "forest": 2}, {}, {"wood": 3}),
            ({"woodcutter": 3, "forest": 1}, {"production.woodcutters_per_forest": 1}, {"wood": 1}),
            ({"miner": 3, "quarry": 1, "goldmine": 1}, {}, {"metal": 3}),
            ({"miner": 10, "quarry": 1, "goldmine": 1}, {}, {"metal": 3, "gold": 5}),
            ({"miner": 3, "quarry": 1, "goldmine": 1}, {"production.miners_per_quarry": 1}, {"metal": 1, "gold": 2}),
            ({"miner": 3, "goldmine": 1}, {"production.miners_per_goldmine": 2}, {"gold": 2}),
            (
                {"miner": 7, "quarry": 1, "goldmine": 1},
                {"production.miners": "goldmine_first"},
                {"metal": 2, "gold": 5},
            ),
            ({"miner": 2, "quarry": 1}, {"production.miners": "choose"}, {"metal": 2}),
            ({"farmer": 4, "woodcutter": 3, "miner": 3}, {}, {}),
        ],
    )
    def test_a_turn_starts_with_production(self, hand, rules, made):
        state = position(hand, hand, rules=rules)
        assert held(state, 1) == {**hand, **made, "attack": 1}
        assert held(state, 2) == {**hand, "attack": 1}

    def test_a_player_with_room_at_both_may_choose(self):
        state = position({"miner": 8, "quarry": 1, "goldmine": 1}, {}, rules={"production.miners": "choose"})
        assert offered(state) == [f"send {count} to quarries" for count in range(4)]
        hand = held(play(state, "send 1 to quarries"), 1)
        assert (hand["metal"], hand["gold"]) == (1, 5)
        assert "pass" in offered(state)


class TestPurchases:
    @pytest.mark.parametrize(
        ("item", "price"),
        [
            ("farmer", {"food": 2}),
            ("woodcutter", {"food": 2, "metal": 1}),
            ("blacksmith", {"food": 2, "gold": 1}),
            ("miner", {"food": 2, "metal": 1, "wood": 1}),
            ("soldier", {"food": 3, "metal": 1, "wood": 1, "gold": 1}),
            ("archer", {"wood": 1, "metal": 1, "gold": 1, "soldier": 1}),
            ("catapult", {"wood": 2, "metal": 1, "gold": 1, "soldier": 2}),
        ],
    )
    def test_an_item_costs_exactly_its_price(self, item, price):
        assert held(play(position(price, {}), f"buy {item}"), 1) == {item: 1, "attack": 1}
        for card in price:
            assert f"buy {item}" not in offered(position({**price, card: price[card] - 1}, {}))

    def test_land_and_attack_cards_are_for_sale_only_with_a_price(self):
        assert not {"buy farm", "buy attack"} & set(offered(position(RICH, {})))
        rules = {"price.farm.gold": 2, "price.attack.wood": 3, "trade.per_turn": 2}
        state = play(position({"gold": 2, "wood": 3}, {}, rules=rules), "buy farm", "buy attack")
        assert held(state, 1) == {"farm": 1, "attack": 2}

    @pytest.mark.parametrize(
        ("blacksmiths", "rules", "price"),
        [
            (0, {}, {"wood": 2, "metal": 1, "gold": 1}),
            (3, {}, {"wood": 2, "metal": 1, "gold": 1}),
            (4, {}, {"wood": 1, "metal": 1, "gold": 1}),
            (5, {}, {"metal": 1, "gold": 1}),
            (6, {}, {"gold": 1}),
            (30, {}, {"gold": 1}),
            (4, {"blacksmith.discount": 2}, {"metal": 1, "gold": 1}),
            (9, {"blacksmith.discount": 0}, {"wood": 2, "metal": 1, "gold": 1}),
            (3, {"blacksmith.included": 2}, {"wood": 1, "metal": 1, "gold": 1}),
            (4, {"price.catapult.food": 1}, {"wood": 2, "metal": 1, "gold": 1}),
        ],
    )
    def test_further_blacksmiths_make_weapons_cheaper(self, blacksmiths, rules, price):
        view = position({"blacksmith": blacksmiths}, {}, rules=rules).view(0)
        assert view.price("catapult") == {**price, "soldier": 2}
        assert view.price("soldier") == {"food": 3, "metal": 1, "wood": 1, "gold": 1}


class TestExchanges:
    def test_any_two_resources_exchange_both_ways_in_the_smallest_lot(self):
        lots = [("1 gold", "2 metal"), ("1 gold", "3 wood"), ("1 gold", "4 food")]
        lots += [("2 metal", "3 wood"), ("1 metal", "2 food"), ("3 wood", "4 food")]
        assert exchanges(position(RICH, {})) == {f"{a} for {b}" for lot in lots for a, b in (lot, lot[::-1])}

    def test_an_exchange_moves_the_cards_and_must_be_affordable(self):
        state = position({"metal": 2, "wood": 2}, {})
        assert exchanges(state) == {"2 metal for 1 gold", "2 metal for 3 wood", "1 metal for 2 food"}
        assert held(play(state, "exchange 2 metal for 3 wood"), 1) == {"wood": 5, "attack": 1}

    @pytest.mark.parametrize(
        ("rules", "lot"),
        [
            ({"trade.food_per_gold": 2.5}, "2 gold for 5 food"),
            ({"trade.food_per_gold": 4.5}, "9 food for 4 metal"),
            ({"trade.wood_per_gold": "1/3"}, "3 gold for 1 wood"),
            ({"trade.metal_per_gold": 3}, "1 metal for 1 wood"),
        ],
    )
    def test_rates_set_the_lots(self, rules, lot):
        assert lot in exchanges(position(RICH, {}, rules=rules))

    def test_more_lots(self):
        lots = exchanges(position({"gold": 2}, {}, rules={"trade.max_lots": 3}))
        assert {lot for lot in lots if "food" in lot} == {"1 gold for 4 food", "2 gold for 8 food"}

    def test_an_offer_replaces_its_direction_alone(self):
        lots = exchanges(position(RICH, {}, rules={"trade.offers": ["3 food for 1 metal"]}))
        assert {"3 food for 1 metal", "1 metal for 2 food"} <= lots
        assert "2 food for 1 metal" not in lots

    def test_one_trade_a_turn_unless_the_rules_give_more(self):
        assert offered(play(position(RICH, {}), "buy farmer")) == ["attack 2", "hold"]
        state = play(position(RICH, {}, rules={"trade.per_turn": 3}), "buy farmer", "exchange 1 gold for 4 food")
        assert offered(play(state.clone(), "pass")) == offered(play(state, "buy farmer")) == ["attack 2", "hold"]

    def test_free_exchanges_are_used_first_and_end_with_the_last_trade(self):
        state, swap = position(RICH, {}, rules={"trade.free_exchanges": 2}), "exchange 1 gold for 4 food"
        assert "hold" in offered(play(state.clone(), "buy farmer"))
        assert "pass" in offered(play(state, swap, swap))
        assert "hold" in offered(play(state, swap))


class TestAttacks:
    @pytest.mark.parametrize(("rule", "targets"), [("either", [3, 5]), ("next", [3]), ("any", [3, 4, 5])])
    def test_targets(self, rule, targets):
        state = play(position({}, None, {}, {}, {}, None, rules={"battle.targets": rule}), "pass")
        assert offered(state) == [*(f"attack {seat}" for seat in targets), "hold"]

    def test_an_attack_needs_an_attack_card(self):
        assert play(position({"attack": 0}, {}), "pass").current_seat == 1

    def test_the_stronger_attacker_takes_everything_and_keeps_its_card(self):
        state = play(position({"catapult": 1}, {"archer": 2, "farm": 1, "gold": 3}, {}), "pass", "attack 2")
        assert held(state, 1) == {"catapult": 1, "archer": 2, "farm": 1, "gold": 3, "attack": 2}
        assert (held(state, 2), state.snapshot()["alive"], state.current_seat) == ({}, [True, False, True], 2)

    def test_the_stronger_defender_conquers_too(self):
        state = play(position({"soldier": 1, "food": 2}, {"archer": 1}), "pass", "attack 2")
        assert (state.outcome, state.winners(), state.scores()) == ("win", [1], [0, 3])

    @pytest.mark.parametrize("armies", [({"soldier": 2}, {"archer": 1}), ({}, {})])
    def test_a_tie_costs_both_armies_and_the_attack_card(self, armies):
        state = play(position({**armies[0], "gold": 1}, {**armies[1], "farm": 1}), "pass", "attack 2")
        assert (held(state, 1), held(state, 2)) == ({"gold": 1}, {"farm": 1, "attack": 1})

    @pytest.mark.parametrize(
        ("rules", "round", "defence"),
        [
            ({}, 1, 5),
            ({"army.catapult": 3}, 1, 3),
            ({"battle.defender_bonus": 2}, 9, 7),
            ({"battle.defender_percent": 50}, 1, 7),
            ({"battle.defender_percent": 50, "battle.defender_bonus": 2}, 1, 9),
            *(
                ({"battle.defender_bonus": 2, "battle.bonus_fades_from": 4}, n, d)
                for n, d in [(3, 7), (4, 6), (5, 5), (8, 5)]
            ),
        ],
    )
    def test_what_the_defender_counts(self, rules, round, defence):
        for extra, alive in ((-1, [False, True, True]), (0, [True, True, True]), (1, [True, False, True])):
            state = position({"soldier": defence + extra}, {"catapult": 1}, {}, rules=rules, round=round)
            assert play(state, "pass", "attack 2").snapshot()["alive"] == alive

    def test_unit_strengths_can_be_set(self):
        rules = {"army.soldier": 2, "army.archer": 7, "army.catapult": 11}
        assert position({"soldier": 3, "archer": 2, "catapult": 1}, {}, rules=rules).scores() == [31, 0]

    @pytest.mark.parametrize(
        ("key", "spoils"), [("army", {"attack": 2}), ("attack", {"archer": 1, "attack": 1})], ids=["army", "attack"]
    )
    def test_what_is_not_captured_goes_to_nature(self, key, spoils):
        state = position({"catapult": 1}, {"archer": 1}, rules={f"battle.capture_{key}": False})
        assert held(play(state, "pass", "attack 2"), 1) == {"catapult": 1, **spoils}

    def test_the_winner_loses_its_strongest_units_that_fit_before_the_spoils(self):
        rules = {"battle.losses_percent": 80, "battle.defender_bonus": 3}
        state = position({"catapult": 2, "archer": 3, "soldier": 1}, {"soldier": 11}, rules=rules)
        # 80% of 11 is 8, without the bonus: a catapult, an archer and a soldier.
        assert held(play(state, "pass", "attack 2"), 1) == {"catapult": 1, "archer": 2, "soldier": 11, "attack": 2}

    def test_the_strongest_kind_follows_the_rules(self):
        state = position(
            {"catapult": 1, "archer": 1}, {"soldier": 6}, rules={"battle.losses_percent": 100, "army.archer": 6}
        )
        assert held(play(state, "pass", "attack 2"), 1) == {"catapult": 1, "soldier": 6, "attack": 2}

    def test_no_attacks_before_the_first_round_of_battle(self):
        state = position({}, {}, rules={"battle.first_round": 2})
        assert offered(play(state, "pass", "pass", "pass")) == ["attack 2", "hold"]

    def test_attacking_instead_of_trading(self):
        rules = {"battle.timing": "instead_of_trade", "trade.free_exchanges": 1}
        assert "attack 2" in offered(play(position(RICH, {}, rules=rules), "pass"))
        assert play(position(RICH, {}, rules=rules), "buy farmer").current_seat == 1
        assert play(position(RICH, {}, rules=rules), "exchange 1 gold for 4 food", "pass").current_seat == 1

    def test_attacking_at_the_end_of_the_round(self):
        rules = {"battle.timing": "end_of_round", "game.turn_order": "rotate"}
        state, seen = position({}, {}, {"attack": 0}, rules=rules, round=2), []
        for action in ["pass", "pass", "pass", "hold", "hold"]:
            seen.append(state.current_seat + 1)
            state.apply(action)
        assert (seen, state.snapshot()["round"]) == ([2, 3, 1, 2, 1], 3)


class TestOrderAndEnd:
    def test_fixed_order(self):
        assert movers(position({}, None, {}), 4) == [1, 3, 1, 3]

    def test_rotation_counts_seats_that_are_out(self):
        assert movers(position({}, None, {}, rules={"game.turn_order": "rotate"}), 8) == [1, 3, 3, 1, 3, 1, 1, 3]

    def test_a_random_first_player_each_round(self):
        rules = {"game.turn_order": "random", "game.max_rounds": 1000}
        rounds = movers(position({}, {}, {}, rules=rules), 2700)
        assert {tuple(rounds[at : at + 3]) for at in range(0, 2700, 3)} == {(1, 2, 3), (2, 3, 1), (3, 1, 2)}
        assert near_rate(rounds[::3].count(1) / 900, 1 / 3, 900)

    def test_a_draw_once_nobody_can_attack(self):
        state = play(position({}, {"attack": 0}), "pass", "attack 2")
        assert (state.outcome, state.winners(), state.legal_actions()) == ("draw", [], [])
        assert simcli.load_game("wildcard", rules={"start.attack": 0}).new_state(0).outcome == "draw"
        assert play(position({}, {"attack": 0}, rules={"price.farm.attack": 1}), "buy farm").outcome == "draw"

    def test_no_draw_while_attack_cards_are_for_sale(self):
        assert not position({"attack": 0}, {"attack": 0}, rules={"price.attack.gold": 3}).is_over

    @pytest.mark.parametrize(
        ("at_limit", "outcome", "winners", "places"),
        [("unfinished", "unfinished", [], [1, 1, 1, 4]), ("strongest", "win", [0, 2], [1, 3, 1, 4])],
    )
    def test_the_round_limit(self, at_limit, outcome, winners, places):
        rules = {"game.max_rounds": 5, "game.at_limit": at_limit}
        state = position({"archer": 1}, {"soldier": 1}, {"soldier": 2}, None, rules=rules, round=5)
        play(state, *["pass", "hold"] * 3)
        assert (state.outcome, state.winners(), state.scores()) == (outcome, winners, [2, 1, 2, 0])
        assert ([state.place(seat) for seat in range(4)], state.snapshot()["round"]) == (places, 5)

    def test_places_follow_the_order_of_elimination(self):
        state = play(position({"catapult": 1}, {}, {}, {}), "pass", "attack 4", "pass", "hold", "pass", "attack 1")
        play(state, "pass", "attack 2")
        assert [state.place(seat) for seat in range(4)] == [1, 2, 3, 4]
