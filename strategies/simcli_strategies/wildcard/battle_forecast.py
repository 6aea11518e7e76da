# compiled by mypyc
"""Forecasts who would win a battle, now or after some turns of buying units. It follows any house rules."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.state import NOBODY
from simcli.games.wildcard.cards import ARCHER, ATTACK, CATAPULT, FOOD, SOLDIER
from simcli.games.wildcard.civilization import Civilization, Price, empty_civilization
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.hidden.estimates import MEDIAN
from simcli.games.wildcard.view import WildCardView
from simcli_strategies.wildcard.cache import economy_key, shared_cache, stock_key, stock_mask
from simcli_strategies.wildcard.exchange_planner import simulate_purchase

MAX_CACHED_TURNS: Final = 7
UNKNOWN: Final = (1 << 62) - 1  # This is above any defence.
WARNING_ROUNDS: Final = 3  # A player starts to fear attacks this many rounds before they are allowed.


@final
class BattleForecast:
    """To prevail is to eliminate the defender or gain cards from it. Sets of seats are bit masks."""

    def __init__(self, game: WildCard) -> None:
        self._game: Final = game
        self._seats: Final = game.seats
        self._standard_battles: Final = not game.custom_battles
        self._standard_formulas: Final = not game.custom_formulas
        self._standard_rules: Final = self._standard_battles and self._standard_formulas
        self._trades: Final = game.trades_per_turn
        self._army_cache: Final = shared_cache(game).armies
        # These ignore house rules. `gains` is the strength that each purchase adds, net of the parts that it uses.
        prices = game.trade_table.listed(empty_civilization())
        gains: list[int] = [_gain(game, item, prices[item]) for item in range(len(prices))]
        units = [unit for unit in (SOLDIER, ARCHER, CATAPULT) if gains[unit] > 0]
        self._gains: Final = vec[i64](gains)
        self._units: Final = vec[i64](sorted(units, key=lambda unit: -gains[unit]))
        self._max_gain_a_turn: Final[i64] = max(0, *gains) * self._trades
        # If buying this unit does not decide a battle, no other purchase does.
        self.strongest_unit: Final[i64] = self._units[0] if self._standard_rules and units else NOBODY
        self._spendable_mask: Final = stock_mask([part for unit in units for part in prices[unit].parts])
        self.rank: i64 = MEDIAN  # A target's hidden hand is taken to be the estimate of this rank.
        self._attacker: Final = empty_civilization()
        self._defender: Final = empty_civilization()
        self._scratch: Final = empty_civilization()
        self._bought: Final = empty_civilization()
        self._rival: Final = empty_civilization()
        # `threatened` sets the attributes below, and `purchase_wins` and `purchase_averts` read them.
        self._strength: i64 = 0  # This is the player's own strength.
        self._rivals: i64 = 0  # The future strength of these rivals has not been computed yet.
        self._turns: i64 = 0
        self._rival_strengths: Final = vec[i64]([0] * game.seats)  # These are the present strengths, by seat.
        self._worst_threat: i64 = 0  # This is the greatest strength of a rival found so far.
        # House battles use these.
        self._armed: Final = vec[Civilization]([empty_civilization() for _ in range(game.seats)])
        self._weakest_defence: i64 = UNKNOWN  # This is the lowest defence among the player's targets.

    # Whom the player could conquer.

    def beaten(self, view: WildCardView, me: Civilization) -> i64:
        """The seats within reach against which it would prevail."""
        targets = view.target_bits()
        strength = self._game.strength(me) if self._standard_battles else i64(0)
        beaten: i64 = 0
        for target in range(self._seats):
            if targets >> target & 1 == 0:
                continue
            if self._standard_battles:  # Comparing strengths is enough.
                beaten |= i64(strength > view.defence_of(target, self.rank)) << target
            else:
                view.read(target, self._rival, self.rank)
                beaten |= i64(self._prevails(me, self._rival)) << target
        return beaten

    def purchase_wins(self, view: WildCardView, me: Civilization, item: i64, price: Price) -> bool:
        """Whether this purchase makes a conquest possible where none was. Call `threatened` first."""
        if not self._standard_rules:
            simulate_purchase(me, self._bought, item, price)
            return self.beaten(view, self._bought) != 0 and self.beaten(view, me) == 0
        if self._weakest_defence == UNKNOWN:
            targets = view.target_bits()
            for target in range(self._seats):
                if targets >> target & 1:
                    self._weakest_defence = min(self._weakest_defence, view.defence_of(target, self.rank))
        return 0 <= self._weakest_defence - self._strength < self._gains[item]

    def _prevails(self, attacker: Civilization, defender: Civilization) -> bool:
        """Whether the attacker would put the defender out, or at least come away with more cards."""
        self._attacker.copy_from(attacker)
        self._attacker.cards[ATTACK] = max(i64(1), attacker.cards[ATTACK])  # Assume that it buys one.
        held = self._attacker.total(FOOD, ATTACK)
        self._defender.copy_from(defender)
        self._defender.round = attacker.round
        self._game.battle(self._attacker, self._defender)
        if not self._attacker.alive:
            return False
        return not self._defender.alive or self._attacker.total(FOOD, ATTACK) > held

    def fight(self, view: WildCardView, me: Civilization, target: i64) -> None:
        """Changes `me` to the hand that it would be after attacking `target`."""
        view.read(target, self._rival, self.rank)
        self._game.battle(me, self._rival)

    # Who could conquer the player.

    def threatened(self, view: WildCardView, me: Civilization, turns: i64, gone: i64 = 0) -> bool:
        """Whether a rival would prevail after buying units for `turns` turns, with the seats in `gone` eliminated."""
        self._find_rivals(view, turns, gone)
        if not self._standard_rules:
            return self._any_prevails(view, me)
        self._strength = self._game.strength(me)
        return self._could_exceed(view, self._game.with_defenders_bonus(self._strength, me.round + turns))

    def _find_rivals(self, view: WildCardView, turns: i64, gone: i64) -> None:
        too_early = view.round + turns + WARNING_ROUNDS < self._game.first_battle_round
        attackers = i64(0) if too_early else view.attacker_bits(gone)
        self._rivals, self._turns, self._worst_threat, self._weakest_defence = 0, turns, 0, UNKNOWN
        for seat in range(self._seats):
            strength = view.threat_of(seat) if attackers >> seat & 1 else i64(-1)
            if strength < 0:
                continue
            self._rivals |= 1 << seat
            self._rival_strengths[seat] = strength
            if self._standard_formulas:  # Buying units never lowers strength.
                self._worst_threat = max(self._worst_threat, strength)
            if not self._standard_battles:
                view.read(seat, self._armed[seat])
                self._arm(self._armed[seat], turns)

    def _any_prevails(self, view: WildCardView, me: Civilization) -> bool:
        if self._standard_battles:
            me.round += self._turns
            defence = self._game.defence(me)
            me.round -= self._turns
            return self._could_exceed(view, defence)
        for seat in range(self._seats):
            if self._rivals >> seat & 1 and self._prevails(self._armed[seat], me):
                return True
        return False

    def purchase_averts(self, view: WildCardView, me: Civilization, item: i64, price: Price) -> bool:
        """Whether the threat would be gone after this purchase. Call `threatened` first."""
        if not self._standard_rules:
            simulate_purchase(me, self._bought, item, price)
            return not self._any_prevails(view, self._bought)
        strength = self._strength + self._gains[item]
        return not self._could_exceed(view, self._game.with_defenders_bonus(strength, me.round + self._turns))

    def _could_exceed(self, view: WildCardView, defence: i64) -> bool:
        """Whether a rival's future strength exceeds `defence`. Each is computed at most once, and only if it could."""
        harmless = defence - self._turns * self._max_gain_a_turn if self._standard_formulas else i64(-1)
        seat: i64 = 0
        while self._worst_threat <= defence and self._rivals >> seat:
            if self._rivals >> seat & 1 and self._rival_strengths[seat] > harmless:
                self._rivals -= 1 << seat
                self._worst_threat = max(self._worst_threat, self.strength_after(view, seat, self._turns))
            seat += 1
        return self._worst_threat > defence

    def strength_after(self, view: WildCardView, seat: i64, turns: i64) -> i64:
        """How strong a seat could be after buying units for `turns` turns. Without a house rule, the gain is cached."""
        game, rival = self._game, self._rival
        view.read(seat, rival)
        if not self._standard_formulas or turns > MAX_CACHED_TURNS:
            self._arm(rival, turns)
            return game.strength(rival)
        present = game.strength(rival)
        if turns * self._trades == 1:  # One purchase is faster to compute than to look up.
            game.produce(rival)
            unit = self._best_unit(rival, game.trade_table.listed(rival))
            return present if unit == NOBODY else present + self._gains[unit]
        cells, stock = self._army_cache.cells, stock_key(rival) & self._spendable_mask
        at = self._army_cache.index_of(stock * (MAX_CACHED_TURNS + 1) + turns, economy_key(rival))
        if not cells[at]:
            self._arm(rival, turns)
            cells[at], cells[at + 1] = 1, game.strength(rival) - present
        return present + cells[at + 1]

    def _arm(self, civ: Civilization, turns: i64) -> None:
        """Plays turns in which a rival buys whatever adds the most strength."""
        game = self._game
        for _ in range(turns):
            civ.round += 1
            game.produce(civ)
            for _ in range(self._trades):
                prices = game.trade_table.prices(civ)
                item = self._best_unit(civ, prices) if self._standard_formulas else self._best_by_trying(civ, prices)
                if item == NOBODY:
                    break
                civ.buy(item, prices[item])

    def _best_unit(self, civ: Civilization, prices: vec[Price]) -> i64:
        for unit in self._units:
            if civ.can_pay(prices[unit]):
                return unit
        return NOBODY

    def _best_by_trying(self, civ: Civilization, prices: vec[Price]) -> i64:
        best: i64 = NOBODY
        most = self._game.strength(civ)
        for item in self._game.for_sale:
            if civ.can_pay(prices[item]):
                self._scratch.copy_from(civ)
                self._scratch.buy(item, prices[item])
                strength = self._game.strength(self._scratch)
                if strength > most:
                    best, most = item, strength
        return best


def _gain(game: WildCard, item: i64, price: Price) -> i64:
    gain = game.unit_strength[item]
    for part in price.parts:
        gain -= price.cost[part] * game.unit_strength[part]
    return gain
