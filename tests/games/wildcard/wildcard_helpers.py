import simcli


def position(*hands, rules=None, round=1, game="wildcard"):
    """A game from these hands, in which None is a seat that is out. Unless a hand says otherwise, it can attack."""
    game = simcli.load_game(game, seats=len(hands), rules=rules)
    cards = [{} if hand is None else {"attack": 1, **hand} for hand in hands]
    return game.from_snapshot({"round": round, "alive": [hand is not None for hand in hands], "hands": cards})


def held(state, seat):
    """The cards of a seat, counted from 1."""
    return {card: count for card, count in state.snapshot()["hands"][seat - 1].items() if count}


def random_rules(rng):
    choices = {
        "battle.first_round": [1, 3],
        "battle.timing": ["after_trade", "instead_of_trade", "end_of_round"],
        "battle.defender_bonus": [0, 3],
        "battle.defender_percent": [0, 50],
        "battle.bonus_fades_from": [0, 4],
        "battle.capture_army": [True, False],
        "battle.capture_attack": [True, False],
        "battle.losses_percent": [0, 60],
        "battle.targets": ["either", "next", "any"],
        "trade.per_turn": [1, 2],
        "trade.max_lots": [1, 3],
        "trade.free_exchanges": [0, 2],
        "trade.food_per_gold": [4, 2.5, 0.5],
        "trade.offers": [[], ["1 wood for 1 gold"]],
        "production.miners": ["quarry_first", "goldmine_first", "choose"],
        "price.farm.gold": [0, 2],
        "price.attack.gold": [0, 3],
        "price.farmer.food": [2, 0],
        "army.archer": [2, 7, 0],
        "game.turn_order": ["fixed", "rotate", "random"],
        "game.at_limit": ["unfinished", "strongest"],
        "game.max_rounds": [6, 12],
    }
    return {key: rng.choice(values) for key, values in choices.items()}
