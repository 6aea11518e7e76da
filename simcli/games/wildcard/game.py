# compiled by mypyc
"""wildCard's rules of production, prices and battle."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Final, cast

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from simcli.authoring.class_checks import overrides
from simcli.engine.about import About
from simcli.engine.game import EngineGame
from simcli.engine.offers import Offer
from simcli.engine.rng import Rng
from simcli.engine.state import EngineState
from simcli.games.wildcard import hooks, house, market, narration
from simcli.games.wildcard.about import ABOUT
from simcli.games.wildcard.battles import Neighbours
from simcli.games.wildcard.cards import (
    ARCHER,
    ATTACK,
    ATTACK_SEAT,
    BUY,
    CARDS,
    CATAPULT,
    CHOOSE_MINE,
    DECK_KINDS,
    EXCHANGE,
    FARM,
    FARMER,
    FOOD,
    FOREST,
    GOLD,
    GOLDMINE,
    GOLDMINE_FIRST,
    HOLD,
    KINDS,
    METAL,
    MINER,
    MINING,
    PASS,
    QUARRY,
    SEND,
    SOLDIER,
    TARGETS,
    TIMINGS,
    TURN_ORDERS,
    WOOD,
    WOODCUTTER,
)
from simcli.games.wildcard.civilization import (
    NOT_CHOSEN,
    Civilization,
    Exchange,
    Price,
    card_number,
    empty_civilization,
)
from simcli.games.wildcard.counters import COUNTER_NAMES, DEALT, empty_counters
from simcli.games.wildcard.hidden.estimates import EstimateCache
from simcli.games.wildcard.position import read_hands, read_progress
from simcli.games.wildcard.state import WildCardState
from simcli.games.wildcard.trade_table import TradeTable
from simcli.inputs.fields import Fields

MOST_SENT: Final = 200  # `all_actions` lists the sending of up to this many miners
PRICE_METHODS: Final = ("price", "price_of")
PRODUCTION_METHODS: Final = ("produce", "miners_at_quarries", "quarry_room", "goldmine_room")
FORMULA_METHODS: Final = (*PRICE_METHODS, *PRODUCTION_METHODS, "strength", "defence", "with_defenders_bonus")


@mypyc_attr(allow_interpreted_subclasses=True)
class WildCard(EngineGame):
    """A house rule is a subclass that overrides `produce`, `price`, `strength`, `defence`, `battle` or `conquer`.

    They keep no state: players call them to look ahead.
    """

    about: ClassVar[About] = ABOUT

    def __init_subclass__(cls) -> None:
        house.adopt(cls, WildCard)

    def __init__(self, seats: int, rules: Mapping[str, Any]) -> None:
        super().__init__(seats, rules)
        self.cards = list(CARDS)
        self.offers = market.offers(rules)
        self.game_measures = ["first_seat", "first_battle_round", "battles", "out_before_first_turn"]
        self.seat_measures = list(COUNTER_NAMES)
        self.round_measures = ["strength", "production", "workers"]

        self._start: Final = vec[i64]([rules[f"start.{card}"] for card in CARDS])
        self._seat_numbers: Final = vec[i64](range(seats))  # a vec is built fastest from a vec
        self.gold_per_seat: Final[i64] = rules["start.gold_per_seat"]
        self.deck: Final = vec[i64]([card for card in range(DECK_KINDS) for _ in range(rules[f"deck.{CARDS[card]}"])])

        self._farmers_per_farm: Final[i64] = rules["production.farmers_per_farm"]
        self._woodcutters_per_forest: Final[i64] = rules["production.woodcutters_per_forest"]
        self._miners_per_quarry: Final[i64] = rules["production.miners_per_quarry"]
        self._miners_per_goldmine: Final[i64] = rules["production.miners_per_goldmine"]
        self.mining: Final[i64] = MINING.index(rules["production.miners"])

        self.trades_per_turn: Final[i64] = rules["trade.per_turn"]
        self.free_exchanges: Final[i64] = rules["trade.free_exchanges"]
        self.max_lots: Final[i64] = rules["trade.max_lots"]
        self.exchanges: Final = _exchanges(self.offers, self.max_lots)  # They are ordered by offer, then by lots.
        self._custom_prices: Final[bool] = overrides(type(self), WildCard, *PRICE_METHODS)
        self.trade_table: Final = TradeTable(rules, self.exchanges, self.price_of if self._custom_prices else None)
        self.for_sale: Final = self.trade_table.for_sale
        self.sells_attack: Final = self.sells("attack")

        self.unit_strength: Final = vec[i64]([rules.get(f"army.{card}", 0) for card in CARDS])
        self._per_soldier: Final = self.unit_strength[SOLDIER]
        self._per_archer: Final = self.unit_strength[ARCHER]
        self._per_catapult: Final = self.unit_strength[CATAPULT]
        strongest_first = sorted([CATAPULT, ARCHER, SOLDIER], key=lambda unit: -rules[f"army.{CARDS[unit]}"])
        self._strongest_first: Final = vec[i64](strongest_first)
        self.first_battle_round: Final[i64] = rules["battle.first_round"]
        self.timing: Final[i64] = TIMINGS.index(rules["battle.timing"])
        self.neighbours: Final = Neighbours(seats, TARGETS.index(rules["battle.targets"]))
        self._defender_bonus: Final[i64] = rules["battle.defender_bonus"]
        self._defender_percent: Final[i64] = rules["battle.defender_percent"]
        self._favours_defenders: Final = self._defender_bonus > 0 or self._defender_percent > 0
        self._bonus_fades_from: Final[i64] = rules["battle.bonus_fades_from"]
        self._capture_army: Final[bool] = rules["battle.capture_army"]
        self._capture_attack: Final[bool] = rules["battle.capture_attack"]
        self._losses_percent: Final[i64] = rules["battle.losses_percent"]

        self.turn_order: Final[i64] = TURN_ORDERS.index(rules["game.turn_order"])
        self.max_rounds: Final[i64] = rules["game.max_rounds"]
        self.strongest_wins_at_limit: Final[bool] = rules["game.at_limit"] == "strongest"
        self.hidden: Final[bool] = rules["game.information"] == "hidden"

        self.custom_formulas: Final[bool] = overrides(type(self), WildCard, *FORMULA_METHODS)
        self.custom_production: Final[bool] = overrides(type(self), WildCard, "produce")
        self.custom_battles: Final[bool] = overrides(type(self), WildCard, "battle", "conquer")

        self.player_caches: Final[dict[str, Any]] = {}  # Players cache results here that depend only on the rules.
        self._scratch: Final = empty_civilization()
        self._names: Final[dict[int, str]] = {}
        self._options: Final = vec[i64]([0] * (SEND + 1))
        self._name_actions()
        self.estimate_cache: Final[EstimateCache] = EstimateCache(self)  # Keep this last: `house` tests for it.

    def starting_hand(self, seat: i64) -> Civilization:
        """What a seat holds before the deal."""
        cards = self._start[:]
        cards[GOLD] += seat * self.gold_per_seat
        return Civilization(cards)

    # Production.

    def produce(self, civ: Civilization) -> None:
        """Adds one turn's resources to a hand."""
        at_quarries, goldmine_room = self.miners_at_quarries(civ), self.goldmine_room(civ)
        cards = civ.cards
        assert len(cards) == KINDS
        cards[FOOD] += min(cards[FARMER], cards[FARM] * self._farmers_per_farm)
        cards[WOOD] += min(cards[WOODCUTTER], cards[FOREST] * self._woodcutters_per_forest)
        cards[METAL] += at_quarries
        cards[GOLD] += min(cards[MINER] - at_quarries, goldmine_room)

    def resources_a_turn(self, civ: Civilization) -> i64:
        self._scratch.copy_from(civ)
        self.produce(self._scratch)
        return self._scratch.total(FOOD, GOLD) - civ.total(FOOD, GOLD)

    def miners_at_quarries(self, civ: Civilization) -> i64:
        free = civ.cards[MINER]
        if civ.at_quarries != NOT_CHOSEN:
            free = min(free, civ.at_quarries)
        elif self.mining == GOLDMINE_FIRST:
            free -= min(free, self.goldmine_room(civ))
        return min(free, self.quarry_room(civ))

    def quarry_room(self, civ: Civilization) -> i64:
        return civ.cards[QUARRY] * self._miners_per_quarry

    def goldmine_room(self, civ: Civilization) -> i64:
        return civ.cards[GOLDMINE] * self._miners_per_goldmine

    def chooses_mines(self, civ: Civilization) -> bool:
        if self.mining != CHOOSE_MINE or civ.cards[MINER] == 0:
            return False
        return self.quarry_room(civ) > 0 and self.goldmine_room(civ) > 0

    # Trade.

    def price(self, civ: Civilization, item: Any) -> dict[str, int]:
        """The cards that this player pays for an item, such as "archer", in a new dict."""
        return hooks.Cost(self.trade_table.listed(civ)[card_number(item)].as_dict())

    def sells(self, item: Any) -> bool:
        return card_number(item) in self.for_sale

    def price_of(self, civ: Civilization, item: i64) -> Price:
        """The result of `price` as a `Price`, which is faster for the engine and the compiled players."""
        return self._custom_price(civ, item) if self._custom_prices else self.trade_table.listed(civ)[item]

    def _custom_price(self, civ: Civilization, item: i64) -> Price:
        if not self.sells(item):
            return self.trade_table.listed(civ)[item]
        return hooks.as_price(tuple(self.price(civ, item).items()))

    # Battle.

    def strength(self, civ: Civilization) -> i64:
        soldiers, archers, catapults = civ.cards[SOLDIER], civ.cards[ARCHER], civ.cards[CATAPULT]
        return soldiers * self._per_soldier + archers * self._per_archer + catapults * self._per_catapult

    def defence(self, civ: Civilization) -> i64:
        """A player's strength when it is attacked."""
        return self.with_defenders_bonus(self.strength(civ), civ.round)

    def with_defenders_bonus(self, strength: i64, round: i64) -> i64:
        if not self._favours_defenders:
            return strength
        bonus = self._defender_bonus
        if 0 < self._bonus_fades_from <= round:
            bonus = max(i64(0), bonus - (round - self._bonus_fades_from + 1))
        return strength * (100 + self._defender_percent) // 100 + bonus

    def battle(self, attacker: Civilization, defender: Civilization) -> None:
        """The stronger side conquers; a tie costs both their armies."""
        attack, defence = self.strength(attacker), self.defence(defender)
        if attack > defence:
            self.conquer(attacker, defender)
        elif defence > attack:
            self.conquer(defender, attacker)
        else:
            attacker.disband_army()
            defender.disband_army()
            attacker.cards[ATTACK] = max(i64(0), attacker.cards[ATTACK] - 1)

    def conquer(self, winner: Civilization, loser: Civilization) -> None:
        """The winner takes its losses and then the loser's cards. The loser is out."""
        if self._losses_percent:
            self._lose_units(winner, self.strength(loser) * self._losses_percent // 100)
        if not self._capture_army:
            loser.disband_army()
        if not self._capture_attack:
            loser.cards[ATTACK] = 0
        winner.add_cards_of(loser)
        loser.eliminate()

    def _lose_units(self, civ: Civilization, worth: i64) -> None:
        for unit in self._strongest_first:
            each = self.unit_strength[unit]
            if each > 0:
                lost = min(civ.cards[unit], worth // each)
                civ.cards[unit] -= lost
                worth -= lost * each

    # What the engine asks of a game.

    def deal(self, rng: Rng) -> EngineState:
        deck = self.deck[:]
        rng.shuffle_vec(deck)
        seats = self.seats
        each = len(deck) // seats
        counters = empty_counters(seats)
        civs = vec[Civilization]([self.starting_hand(seat) for seat in self._seat_numbers])
        for seat in range(seats):
            cards = civs[seat].cards
            for index in range(seat * each, (seat + 1) * each):
                cards[deck[index]] += 1
                counters.add(seat, DEALT + deck[index], 1)
        return WildCardState(self, rng, civs, counters)

    def restore(self, fields: Fields, rng: Rng) -> EngineState:
        civs = vec[Civilization](read_hands(self, fields))
        return read_progress(WildCardState(self, rng, civs, empty_counters(self.seats)), fields)

    def action_name(self, action: i64) -> str:
        if action >= SEND:
            return f"send {action - SEND} to quarries"
        name = self._names.get(action)
        if name is None:
            raise ValueError(f"wildCard has no action {action}.")
        return name

    def option_of(self, action: i64) -> i64:
        return self._options[min(action, i64(SEND))]

    def named_actions(self) -> list[str]:
        return list(self._names.values())

    def narrate(self, before: EngineState | None, action: i64, after: EngineState) -> list[str]:
        return narration.narrate(cast("WildCardState | None", before), action, cast(WildCardState, after))

    def narrate_for(self, seat: int, before: EngineState, action: i64, after: EngineState) -> list[str]:
        return narration.narrate_for(seat, cast(WildCardState, before), action, cast(WildCardState, after))

    def all_actions(self) -> list[str]:
        sends = range(1, MOST_SENT + 1 if self.mining == CHOOSE_MINE else 0)
        return self.named_actions() + [self.action_name(SEND + miners) for miners in sends]

    def _name_actions(self) -> None:
        for item in self.for_sale:
            self._add_action(BUY + item, f"buy {CARDS[item]}", f"buy {CARDS[item]}")
        for index, exchange in enumerate(self.exchanges):
            self._add_action(exchange.action, f"exchange {exchange}", self.offers[index // int(self.max_lots)].option)
        self._add_action(PASS, "pass", "pass")
        for seat in range(self.seats):
            self._add_action(ATTACK_SEAT + seat, f"attack {seat + 1}", "attack")
        self._add_action(HOLD, "hold", "hold")
        if self.mining == CHOOSE_MINE:
            self._add_action(SEND, "send 0 to quarries", "send miners")

    def _add_action(self, action: i64, name: str, option: str) -> None:
        if option not in self.options:
            self.options.append(option)
        self._names[action] = name
        self._options[action] = self.options.index(option)


def _exchanges(offers: list[Offer], max_lots: int) -> vec[Exchange]:
    found: list[Exchange] = []
    for offer in offers:
        give, get = CARDS.index(offer.give), CARDS.index(offer.get)
        for lots in range(1, max_lots + 1):
            found.append(Exchange(give, lots * offer.give_count, get, lots * offer.get_count, EXCHANGE + len(found)))
    return vec[Exchange](found)
