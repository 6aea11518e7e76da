# compiled by mypyc
"""What districts are worth to one seat."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.citadels.cards import (
    BUILD,
    GRAVEYARD,
    GREAT_WALL,
    HAUNTED_CITY,
    KINDS,
    LABORATORY,
    LIBRARY,
    NONE,
    OBSERVATORY,
    SCHOOL_OF_MAGIC,
    SMITHY,
    SPECIAL,
    THE_KEEP,
)
from simcli.games.citadels.city import COLOUR_OF, OF_COLOUR
from simcli.games.citadels.game import Citadels
from simcli.games.citadels.sets import has, lowest, only, size_of
from simcli.games.citadels.view import CitadelsView
from simcli_strategies.citadels.style import Style

ROUNDS_PER_DISTRICT: Final = 1.3
TURNS_OF_SAVING: Final = 5  # it gives up on a district that takes more
COMFORTABLE_GOLD: Final = 6  # with more than this, a gold is worth less


@final
class Appraiser:
    """`survey` starts a decision. Prices are kept only while all that they rest on stays the same."""

    def __init__(self, game: Citadels, style: Style) -> None:
        self._game: Final = game
        self._style: Final = style
        self._duplicates: Final = game.duplicates
        self._savings: Final = TURNS_OF_SAVING * (game.turn_gold + game.merchant_gold + game.turn_income)
        # By district.
        self._points: Final = vec[float]([float(points) for points in game.points])
        self._costs: Final = vec[float]([float(cost) for cost in game.cost])
        self._yields: Final = vec[float]([_yield(game, style, district) for district in range(i64(KINDS))])
        self._exposed: Final = game.affordable(game.warlord_discount)

        self.wanted: i64 = 0  # the districts in its hand that it could and would build
        # What prices rest on.
        self.rounds_left = 0.0  # after this one
        self._city: i64 = NONE
        self._to_go: i64 = 0
        self._gold: i64 = 0  # no less than COMFORTABLE_GOLD
        # What follows from that.
        self.gold_worth = 0.0
        self._last_round = False
        self._new_colours: i64 = 0  # the districts that would bring one
        self._missing_colours: i64 = 0
        self._priced: i64 = 0
        self._profitable: i64 = 0
        self._profits: Final = vec[float]([0.0] * KINDS)

    def survey(self, view: CitadelsView) -> None:
        game, seat = self._game, view.seat
        to_build, to_play = game.city_size - view.largest_city(), game.max_rounds - view.round
        rounds_left = min(float(to_build) * ROUNDS_PER_DISTRICT, float(min(to_play, i64(12))))
        city, to_go, gold = view.city_set(seat), game.city_size - view.districts_of(seat), view.gold_of(seat)
        self._rest_on(max(0.0, rounds_left), city, to_go, max(gold, i64(COMFORTABLE_GOLD)))
        kinds = self._buildable(view, view.hand_set()) & game.affordable(gold + self._savings)
        if kinds & ~self._priced:
            self._price(kinds & ~self._priced)
        self.wanted = kinds & self._profitable

    def _rest_on(self, rounds_left: float, city: i64, to_go: i64, gold: i64) -> None:
        if city != self._city:
            self._count_colours(city)
        elif rounds_left == self.rounds_left and to_go == self._to_go and gold == self._gold:
            return
        self.rounds_left, self._city, self._to_go, self._gold = rounds_left, city, to_go, gold
        self._last_round = rounds_left == 0
        self.gold_worth = 0.01 if self._last_round else self._style.gold / (float(gold) / COMFORTABLE_GOLD)
        self._priced = self._profitable = 0

    def _count_colours(self, city: i64) -> None:
        haunted = city & only(HAUNTED_CITY) if self._game.powers else i64(0)
        new_colours: i64 = 0
        missing: i64 = -1 if haunted else 0
        for districts in OF_COLOUR:
            lacks = i64(districts & city & ~haunted == 0)
            new_colours |= districts * lacks
            missing += lacks
        self._new_colours, self._missing_colours = new_colours, missing

    def _buildable(self, view: CitadelsView, kinds: i64) -> i64:
        return view.allowed_set(BUILD, kinds if self._duplicates else kinds & ~self._city)

    # Districts.

    def _price(self, kinds: i64) -> None:
        """Finds the profit of each: what building it gains, beyond the worth of the gold that it costs."""
        game, style, last = self._game, self._style, self._last_round
        for_colour, new_colours, exposed = self._for_colour(), self._new_colours, i64(0)
        for_finish, haste = 0.0, 0.0 if last else style.haste
        if self._to_go == 1:
            for_finish = float(game.bonus_complete + (i64(0) if last else game.bonus_first))
        elif self._to_go > 1 and not last:
            exposed = self._exposed
            new_colours |= only(HAUNTED_CITY) if game.powers else i64(0)
        paying = self._city & ~OF_COLOUR[SPECIAL]
        self._priced |= kinds
        while kinds:
            district = lowest(kinds)
            kinds &= kinds - 1
            worth = self._points[district] + for_colour * float(new_colours >> district & 1) + for_finish + haste
            alike = size_of(paying & OF_COLOUR[COLOUR_OF[district]])
            worth += self._yields[district] * self.rounds_left * (1.0 + 0.5 * float(alike))
            worth -= style.exposure * float(exposed >> district & 1)
            profit = worth - self.gold_worth * self._costs[district]
            self._profits[district] = profit
            if profit > 0:
                self._profitable |= only(district)

    def _for_colour(self) -> float:
        if self._missing_colours == 1:
            return float(self._game.bonus_all_colours)
        if self._missing_colours <= 0 or self._last_round:
            return 0.0
        return self._style.colour * float(self._game.bonus_all_colours)

    def card_worth(self, view: CitadelsView, district: i64, spare: bool) -> float:
        """What it is worth to hold a card. It is `spare` if another like it is in the hand."""
        if not self._buildable(view, only(district)) or (spare and not self._duplicates):
            return 0.0
        if not has(self._priced, district):
            self._price(only(district))
        gold = view.gold_of(view.seat) + (i64(0) if self._last_round else self._game.turn_gold)
        lacking = float(max(i64(0), self._game.cost[district] - gold))
        waiting = 100.0 if self._last_round else self._style.waiting
        return max(0.1, self._profits[district]) / (1.0 + lacking * waiting)

    # Building, from a set of wanted districts.

    def best_build(self, kinds: i64, gold: i64, builds: i64) -> i64:
        """The district to build first, or NONE. With several builds left, it looks one further."""
        best: i64 = NONE
        best_profit = 0.0
        rest = kinds & self._game.affordable(gold) if builds > 0 else i64(0)
        while rest:
            district = lowest(rest)
            rest &= rest - 1
            profit = self._profits[district]
            if builds > 1:
                profit += self._best_profit(kinds & ~only(district), gold - self._game.cost[district])
            if profit > best_profit:
                best, best_profit = district, profit
        return best

    def plan(self, kinds: i64, gold: i64, builds: i64) -> float:
        """The profit of a turn's building."""
        if builds == 1:
            return self._best_profit(kinds, gold)
        first = self.best_build(kinds, gold, builds)
        if first == NONE:
            return 0.0
        return self._profits[first] + self.plan(kinds & ~only(first), gold - self._game.cost[first], builds - 1)

    def _best_profit(self, kinds: i64, gold: i64) -> float:
        best = 0.0
        kinds &= self._game.affordable(gold)
        while kinds:
            district = lowest(kinds)
            kinds &= kinds - 1
            best = max(best, self._profits[district])
        return best

    def cost_of(self, kinds: i64) -> i64:
        cost: i64 = 0
        while kinds:
            cost += self._game.cost[lowest(kinds)]
            kinds &= kinds - 1
        return cost

    def hand_worth(self, cards: float) -> float:
        """The worth of so many cards that can be built: each adds less than the one before."""
        return self._style.card * 3.0 * cards / (cards + 2.0)


def _yield(game: Citadels, style: Style, district: i64) -> float:
    """What a district is worth for each round that it stands."""
    if COLOUR_OF[district] != SPECIAL:
        return style.rent * float(game.turn_income)
    return style.power * _power_a_round(district) if game.powers else 0.0


def _power_a_round(district: i64) -> float:
    if district == SCHOOL_OF_MAGIC:
        return 0.5
    if district in (LIBRARY, LABORATORY):
        return 0.25
    if district in (SMITHY, OBSERVATORY):
        return 0.12
    return 0.05 if district in (GRAVEYARD, GREAT_WALL, THE_KEEP) else 0.0
