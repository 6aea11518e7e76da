# compiled by mypyc
"""What each district is worth to one seat, in points."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.citadels.bitsets import bit, bits_below, has, lowest, popcount
from simcli.games.citadels.constants import (
    BUILD,
    COLOUR_COUNT,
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
from simcli.games.citadels.game import Citadels
from simcli.games.citadels.piles import COLOUR_OF, OF_COLOUR
from simcli.games.citadels.view import CitadelsView
from simcli_strategies.citadels.style import Style

ROUNDS_PER_DISTRICT: Final = 1.3
MAX_ROUNDS: Final = 12  # it expects at most this many more rounds
TURNS_OF_SAVING: Final = 5  # it gives up on a district that would take more turns of saving than this
COMFORTABLE_GOLD: Final = 6  # above this, each gold is worth `COMFORTABLE_GOLD / gold` of its usual value


@final
class DistrictValues:
    """Call `update` at the start of each decision. Values are cached until one of their inputs changes."""

    def __init__(self, game: Citadels, style: Style) -> None:
        self._game: Final = game
        self._style: Final = style
        self._duplicates: Final = game.duplicates
        self._savings: Final = TURNS_OF_SAVING * (game.turn_gold + game.merchant_gold + game.turn_income)
        self._any_colour: Final = bit(HAUNTED_CITY) if game.powers else i64(0)
        self._colour_bonus: Final = float(game.bonus_all_colours)
        self._highest_cost: Final[i64] = max(game.cost)
        self._exposed: Final = game.affordable(game.warlord_discount)
        # By district.
        self._points: Final = vec[float]([float(points) for points in game.points])
        self._costs: Final = vec[float]([float(cost) for cost in game.cost])
        self._yields: Final = vec[float]([_yield(game, style, district) for district in range(i64(KINDS))])

        self.wanted: i64 = 0  # the districts in its hand that it could and would build
        # The inputs of the cached values.
        self.city: i64 = 0
        self._size: i64 = 0
        self._largest: i64 = NONE  # the size of the largest city
        self._to_play: i64 = 0  # the rounds left before `game.max_rounds`
        self._gold: i64 = 0
        # What is computed from those inputs.
        self.rounds_left = 0.0  # after this one
        self.gold_worth = 0.0
        self._last_round = False
        self._new_colours: i64 = bits_below(KINDS)  # the districts that would add a colour to its city
        self._missing_colours: i64 = COLOUR_COUNT
        self._income_factor: Final = vec[float]([1.0] * COLOUR_COUNT)  # by colour: scales a new district's income
        self._priced: i64 = 0
        self._profitable: i64 = 0
        self._profits: Final = vec[float]([0.0] * KINDS)

    def update(self, view: CitadelsView) -> None:
        city, size, gold = view.city_set(view.seat), view.districts_of(view.seat), view.gold_of(view.seat)
        largest, to_play = view.largest_city(), min(self._game.max_rounds - view.round, i64(MAX_ROUNDS))
        ample_gold = max(gold, i64(COMFORTABLE_GOLD))
        same = city == self.city and size == self._size and largest == self._largest
        if not (same and to_play == self._to_play and ample_gold == self._gold):
            self._invalidate(city, size, largest, to_play, ample_gold)
        kinds = self._buildable(view, view.hand_set())
        if gold + self._savings < self._highest_cost:
            kinds &= self._game.affordable(gold + self._savings)
        if kinds & ~self._priced:
            self._price(kinds & ~self._priced)
        self.wanted = kinds & self._profitable

    def _invalidate(self, city: i64, size: i64, largest: i64, to_play: i64, gold: i64) -> None:
        to_build = self._game.city_size - largest
        last = self._last_round = to_build <= 0 or to_play <= 0
        self.rounds_left = 0.0 if last else min(float(to_build) * ROUNDS_PER_DISTRICT, float(to_play))
        self.gold_worth = 0.01 if last else self._style.gold
        if gold > COMFORTABLE_GOLD and not last:
            self.gold_worth /= float(gold) / COMFORTABLE_GOLD
        changed = city ^ self.city
        self.city, self._size, self._largest, self._to_play, self._gold = city, size, largest, to_play, gold
        self._priced = self._profitable = 0
        while changed:
            colour = COLOUR_OF[lowest(changed)]
            changed &= ~OF_COLOUR[colour]
            self._count(colour)

    def _count(self, colour: i64) -> None:
        districts = OF_COLOUR[colour]
        built, was_missing = self.city & districts & ~self._any_colour, self._new_colours & districts != 0
        self._new_colours = self._new_colours & ~districts if built else self._new_colours | districts
        self._missing_colours += i64(built == 0) - i64(was_missing)
        if colour != SPECIAL:
            self._income_factor[colour] = 1.0 + 0.5 * float(popcount(built))

    def _buildable(self, view: CitadelsView, kinds: i64) -> i64:
        return view.allowed_set(BUILD, kinds if self._duplicates else kinds & ~self.city)

    # Districts.

    def _price(self, kinds: i64) -> None:
        """Computes each district's profit: what building it gains, minus the value of the gold that it costs."""
        game, style, last = self._game, self._style, self._last_round
        for_colour, new_colours, exposed = self._for_colour(), self._new_colours, i64(0)
        for_finish, haste = 0.0, 0.0 if last else style.haste
        if self._size + 1 == game.city_size:
            for_finish = float(game.bonus_complete + (i64(0) if last else game.bonus_first))
        elif self._size + 1 < game.city_size and not last:
            exposed = self._exposed
            new_colours |= self._any_colour
        self._priced |= kinds
        while kinds:
            district = lowest(kinds)
            kinds &= kinds - 1
            worth = self._points[district] + for_colour * float(new_colours >> district & 1) + for_finish + haste
            worth += self._yields[district] * self.rounds_left * self._income_factor[COLOUR_OF[district]]
            worth -= style.exposure * float(exposed >> district & 1)
            profit = worth - self.gold_worth * self._costs[district]
            self._profits[district] = profit
            if profit > 0:
                self._profitable |= bit(district)

    def _for_colour(self) -> float:
        missing = self._missing_colours - i64(self.city & self._any_colour != 0)
        if missing == 1:
            return self._colour_bonus
        return 0.0 if missing <= 0 or self._last_round else self._style.colour * self._colour_bonus

    def card_worth(self, view: CitadelsView, district: i64, spare: bool) -> float:
        """What it is worth to hold a card. It is `spare` if another like it is in the hand."""
        if not self._buildable(view, bit(district)) or (spare and not self._duplicates):
            return 0.0
        if not has(self._priced, district):
            self._price(bit(district))
        gold = view.gold_of(view.seat) + (i64(0) if self._last_round else self._game.turn_gold)
        lacking = float(max(i64(0), self._game.cost[district] - gold))
        wait_discount = 100.0 if self._last_round else self._style.wait_discount
        return max(0.1, self._profits[district]) / (1.0 + lacking * wait_discount)

    # Building, from a set of wanted districts.

    def best_build(self, kinds: i64, gold: i64, builds: i64) -> i64:
        """The district to build first, or NONE. With several builds left, it takes the first of the best pair."""
        best: i64 = NONE
        best_profit = 0.0
        rest = kinds & self._game.affordable(gold) if builds > 0 else i64(0)
        while rest:
            district = lowest(rest)
            rest &= rest - 1
            profit = self._profits[district]
            if builds > 1:
                profit += self._best_profit(kinds & ~bit(district), gold - self._game.cost[district])
            if profit > best_profit:
                best, best_profit = district, profit
        return best

    def plan(self, kinds: i64, gold: i64, builds: i64) -> float:
        """The total profit of building from `kinds` in one turn, with this much gold and this many builds."""
        if builds == 1:
            return self._best_profit(kinds, gold)
        first = self.best_build(kinds, gold, builds)
        if first == NONE:
            return 0.0
        return self._profits[first] + self.plan(kinds & ~bit(first), gold - self._game.cost[first], builds - 1)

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
        """The value of a hand with this many buildable cards. Each card adds less than the one before."""
        return self._style.card * 3.0 * cards / (cards + 2.0)


def _yield(game: Citadels, style: Style, district: i64) -> float:
    """What a district is worth for each round that it stands."""
    if COLOUR_OF[district] != SPECIAL:
        return style.income_share * float(game.turn_income)
    return style.power * _power_a_round(district) if game.powers else 0.0


def _power_a_round(district: i64) -> float:
    if district == SCHOOL_OF_MAGIC:
        return 0.5
    if district in (LIBRARY, LABORATORY):
        return 0.25
    if district in (SMITHY, OBSERVATORY):
        return 0.12
    return 0.05 if district in (GRAVEYARD, GREAT_WALL, THE_KEEP) else 0.0
