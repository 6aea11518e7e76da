# compiled by mypyc
"""What districts are worth to one seat, and how much each rival matters."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.citadels.cards import (
    BUILD,
    COLOUR_COUNT,
    GRAVEYARD,
    GREAT_WALL,
    HAUNTED_CITY,
    KINDS,
    LABORATORY,
    LIBRARY,
    MAX_SEATS,
    NONE,
    OBSERVATORY,
    SCHOOL_OF_MAGIC,
    SMITHY,
    SPECIAL,
    THE_KEEP,
)
from simcli.games.citadels.game import Citadels
from simcli.games.citadels.sets import has, lowest, only, size_of
from simcli.games.citadels.view import CitadelsView
from simcli_strategies.citadels.style import Style

ROUNDS_PER_DISTRICT: Final = 1.3
TURNS_OF_SAVING: Final = 5  # it gives up on a district that takes more
COMFORTABLE_GOLD: Final = 6.0  # with more than this, a gold is worth less


@final
class Appraiser:
    """`survey` starts each decision, so nothing is remembered from one to the next."""

    def __init__(self, game: Citadels, style: Style) -> None:
        self._game: Final = game
        self._style: Final = style
        self.rounds_left = 0.0  # after this one
        self.gold_worth = 0.0
        self.wanted: i64 = 0  # the districts in its hand that it could and would build
        self._city: i64 = 0
        self._colours: i64 = 0
        self._missing_colours: i64 = 0
        self._to_go: i64 = 0
        self._last_round = False
        # Worked out when first asked for in a decision.
        self._profits: Final = vec[float]([0.0] * KINDS)
        self._priced: i64 = 0
        self._prospects: Final = vec[float]([0.0] * MAX_SEATS)
        self._sized_up: i64 = 0

    def survey(self, view: CitadelsView) -> None:
        game, seat = self._game, view.seat
        largest: i64 = 0
        for each in range(game.seats):
            largest = max(largest, view.city_size(each))
        self._last_round = largest >= game.city_size or view.round >= game.max_rounds
        to_go = min(float(game.city_size - largest) * ROUNDS_PER_DISTRICT, float(game.max_rounds - view.round))
        self.rounds_left = 0.0 if self._last_round else min(to_go, 12.0)
        plenty = max(1.0, float(view.gold(seat)) / COMFORTABLE_GOLD)
        self.gold_worth = 0.01 if self._last_round else self._style.gold / plenty
        self._city = view.city_set(seat)
        self._to_go = game.city_size - view.city_size(seat)
        haunted = game.powers and has(self._city, HAUNTED_CITY)
        self._colours = game.colours_of(self._city & ~only(HAUNTED_CITY) if haunted else self._city)
        self._missing_colours = COLOUR_COUNT - size_of(self._colours) - (1 if haunted else 0)
        self.wanted = self._priced = self._sized_up = 0
        reach = view.gold(seat) + TURNS_OF_SAVING * (game.turn_gold + game.merchant_gold + game.turn_income)
        kinds = view.hand_set()
        while kinds:
            district = lowest(kinds)
            kinds &= kinds - 1
            if self.may_build(view, district) and game.cost[district] <= reach and self.profit(district) > 0:
                self.wanted |= only(district)

    def may_build(self, view: CitadelsView, district: i64) -> bool:
        return (self._game.duplicates or not has(self._city, district)) and view.allows(BUILD + district)

    # Districts.

    def profit(self, district: i64) -> float:
        """What building a district gains, beyond the worth of the gold that it costs."""
        if not has(self._priced, district):
            self._priced |= only(district)
            self._profits[district] = self._price(district)
        return self._profits[district]

    def _price(self, district: i64) -> float:
        game, style = self._game, self._style
        worth = float(game.points[district]) + self._for_colour(district)
        if self._to_go == 1:
            worth += float(game.bonus_complete + (i64(0) if self._last_round else game.bonus_first))
        if not self._last_round:
            worth += style.haste
            if game.colour[district] != SPECIAL:
                alike = size_of(self._city & game.of_colour[game.colour[district]])
                worth += style.rent * float(game.turn_income) * self.rounds_left * (1.0 + 0.5 * float(alike))
            elif game.powers:
                worth += style.power * _power_a_round(district) * self.rounds_left
            if game.cost[district] <= game.warlord_discount and self._to_go > 1:
                worth -= style.exposure
        return worth - self.gold_worth * float(game.cost[district])

    def _for_colour(self, district: i64) -> float:
        game = self._game
        any_colour = district == HAUNTED_CITY and game.powers and not self._last_round and self._to_go > 1
        if self._missing_colours <= 0 or (has(self._colours, game.colour[district]) and not any_colour):
            return 0.0
        if self._missing_colours == 1:
            return float(game.bonus_all_colours)
        return 0.0 if self._last_round else self._style.colour * float(game.bonus_all_colours)

    def card_worth(self, view: CitadelsView, district: i64, spare: bool) -> float:
        """What it is worth to hold a card. It is `spare` if another like it is in the hand."""
        if not self.may_build(view, district) or (spare and not self._game.duplicates):
            return 0.0
        gold = view.gold(view.seat) + (i64(0) if self._last_round else self._game.turn_gold)
        lacking = float(max(i64(0), self._game.cost[district] - gold))
        return max(0.1, self.profit(district)) / (1.0 + lacking * (100.0 if self._last_round else self._style.waiting))

    def best_build(self, kinds: i64, gold: i64, builds: i64) -> i64:
        """The district of a set to build first, or NONE. With several builds left, it looks one further."""
        best: i64 = NONE
        best_profit = 0.0
        rest = kinds if builds > 0 else i64(0)
        while rest:
            district = lowest(rest)
            rest &= rest - 1
            left = gold - self._game.cost[district]
            if left >= 0:
                profit = self.profit(district)
                if builds > 1 and profit > 0:
                    profit += self.plan(kinds & ~only(district), left, 1)
                if profit > best_profit:
                    best, best_profit = district, profit
        return best

    def plan(self, kinds: i64, gold: i64, builds: i64) -> float:
        """The profit of a turn's building."""
        district = self.best_build(kinds, gold, builds)
        if district == NONE:
            return 0.0
        return self.profit(district) + self.plan(kinds & ~only(district), gold - self._game.cost[district], builds - 1)

    def cost_of(self, kinds: i64) -> i64:
        cost: i64 = 0
        while kinds:
            cost += self._game.cost[lowest(kinds)]
            kinds &= kinds - 1
        return cost

    def hand_worth(self, cards: float) -> float:
        """The worth of so many cards that can be built: each adds less than the one before."""
        return self._style.card * 3.0 * cards / (cards + 2.0)

    # Rivals.

    def prospects(self, view: CitadelsView, seat: i64) -> float:
        """How well a seat stands, in points."""
        if not has(self._sized_up, seat):
            self._sized_up |= only(seat)
            gold = float(min(view.gold(seat), i64(10)))
            self._prospects[seat] = float(view.score(seat) + view.city_size(seat)) + 0.6 * gold
        return self._prospects[seat]

    def threat(self, view: CitadelsView, seat: i64) -> float:
        """What it is worth to cost a rival one point."""
        share = 1.0 / float(self._game.seats - 1)
        if not self._style.watchful:
            return share
        lead = self.prospects(view, seat) - self.prospects(view, view.seat)
        return share * min(3.0, max(0.2, 1.0 + self._style.focus * lead))


def _power_a_round(district: i64) -> float:
    if district == SCHOOL_OF_MAGIC:
        return 0.5
    if district in (LIBRARY, LABORATORY):
        return 0.25
    if district in (SMITHY, OBSERVATORY):
        return 0.12
    return 0.05 if district in (GRAVEYARD, GREAT_WALL, THE_KEEP) else 0.0
