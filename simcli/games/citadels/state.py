# compiled by mypyc
"""The course of a game of Citadels: which actions are legal, what each does, and whose turn comes next."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from simcli.engine.buffers import MISSING, FloatBuffer, IntBuffer
from simcli.engine.rng import Rng
from simcli.engine.seat_counters import SeatCounters
from simcli.engine.state import NOBODY, PLAYING, UNFINISHED, WIN, EngineState
from simcli.engine.view import View
from simcli.games.citadels import narration
from simcli.games.citadels.bitsets import bit, bits_below, lowest, offer_each
from simcli.games.citadels.constants import (
    ACTING,
    ALL_ROLES,
    ARCHITECT,
    ASSASSIN,
    BISHOP,
    BUILD,
    DECLINE,
    DESTROY,
    DISCARD,
    DISCARDING,
    DONE,
    DRAFTING,
    DRAW_CARDS,
    END_TURN,
    GATHERED,
    GIFT_OF_DISTRICT,
    GIFT_OF_GOLD,
    GRAVEYARD,
    GRAVEYARD_PRICE,
    HAUNTED_CITY,
    INCOME,
    KEEP,
    KEEPING,
    KILL,
    KINDS,
    KING,
    LABORATORY,
    LABORATORY_GOLD,
    LIBRARY,
    MAGICIAN,
    MERCHANT,
    NONE,
    OBSERVATORY,
    PICK,
    RECOVER,
    RECOVERING,
    REDRAW,
    ROB,
    ROLES,
    SET_ASIDE,
    SETTING_UP,
    SMITHY,
    SMITHY_CARDS,
    SMITHY_PRICE,
    SWAP,
    TAKE_GOLD,
    THIEF,
    TOOK_INCOME,
    USE_LABORATORY,
    USE_SMITHY,
    USED_ABILITY,
    USED_LABORATORY,
    USED_SMITHY,
    WARLORD,
)
from simcli.games.citadels.districts import DISTRICTS
from simcli.games.citadels.measures import BUILT, COUNTER_COUNT, DESTROYED, GOLD_STOLEN, KILLED, LOST, PICKED, ROBBED
from simcli.games.citadels.positions.writer import write_snapshot
from simcli.games.citadels.roles import Roles
from simcli.games.citadels.view import CitadelsView
from simcli.games.citadels.zones import CardZones, CitadelsPlayer

if TYPE_CHECKING:
    from simcli.games.citadels.game import Citadels


@final
class CitadelsState(EngineState):
    def __init__(self, game: Citadels, rng: Rng, zones: CardZones, roles: Roles, counters: SeatCounters) -> None:
        super().__init__(game, rng)
        self.citadels: Final = game
        self.zones: Final = zones
        self.roles: Final = roles
        self.counters: Final = counters
        self.crown: i64 = 0
        self.phase: i64 = SETTING_UP
        # The turn in progress.
        self.used: i64 = 0  # which once-a-turn actions it has used: GATHERED, TOOK_INCOME and so on
        self.built: i64 = 0
        self.to_keep: i64 = 0
        self.discarded: i64 = 0

    def copy(self, rng: Rng) -> EngineState:
        return self.with_parts(rng, self.zones.copy(), self.roles.copy(), self.counters.copy())

    def with_parts(self, rng: Rng, zones: CardZones, roles: Roles, counters: SeatCounters) -> CitadelsState:
        """The same moment of the game, with other cards and characters."""
        copied = CitadelsState(self.citadels, rng, zones, roles, counters)
        copied.seat, copied.round, copied.ending, copied.handicaps = self.seat, self.round, self.ending, self.handicaps
        copied.crown, copied.phase = self.crown, self.phase
        copied.used, copied.built = self.used, self.built
        copied.to_keep, copied.discarded = self.to_keep, self.discarded
        return copied

    # The legal actions.

    def list_actions(self, legal: IntBuffer) -> None:
        if self.phase == ACTING:
            self._list_turn_actions(self.zones.players[self.seat], legal)
        elif self.phase == DRAFTING:
            roles = self.roles
            offer_each(legal, SET_ASIDE if roles.draft.discards_at(roles.step) else PICK, roles.on_offer())
        elif self.phase == KEEPING:
            offer_each(legal, KEEP, self.zones.drawn.kinds())
        elif self.phase == DISCARDING:
            if self.discarded:
                legal.add(DONE)
            offer_each(legal, DISCARD, self.zones.players[self.seat].hand.kinds)
        else:
            legal.add(DECLINE)
            legal.add(RECOVER)

    def _list_turn_actions(self, player: CitadelsPlayer, legal: IntBuffer) -> None:
        game, character, used, cards_left = self.citadels, self.roles.called, self.used, self.zones.deck.size
        if not used & GATHERED:
            legal.add(TAKE_GOLD)
            if cards_left:
                legal.add(DRAW_CARDS)
        else:
            if self.built < game.builds(character):
                kinds: i64 = player.hand.kinds if game.duplicates else player.hand.kinds & ~player.city.kinds
                offer_each(legal, BUILD, kinds & game.affordable(player.gold))
            if character == WARLORD:
                self._list_destructions(player.gold, legal)
            legal.add(END_TURN)
        if not used & TOOK_INCOME and game.income(player, character) > 0:
            legal.add(INCOME)
        if not used & USED_ABILITY and character <= MAGICIAN:
            self._list_ability_actions(player, legal)
        if player.city.has_power(LABORATORY) and not used & USED_LABORATORY:
            offer_each(legal, USE_LABORATORY, player.hand.kinds)
        if player.city.has_power(SMITHY) and not used & USED_SMITHY and player.gold >= SMITHY_PRICE and cards_left:
            legal.add(USE_SMITHY)

    def _list_destructions(self, gold: i64, legal: IntBuffer) -> None:
        game, roles = self.citadels, self.roles
        for seat in range(game.seats):
            if seat == roles.holder(BISHOP) and roles.killed != BISHOP:
                continue
            owner = self.zones.players[seat]
            kinds = owner.city.kinds
            while kinds:
                district = lowest(kinds)
                kinds &= kinds - 1
                price = game.destroy_price(owner, district)
                if price != NONE and price <= gold:
                    legal.add(DESTROY + seat * KINDS + district)

    def _list_ability_actions(self, player: CitadelsPlayer, legal: IntBuffer) -> None:
        roles = self.roles
        if roles.called == ASSASSIN:
            offer_each(legal, KILL, ALL_ROLES & ~bit(ASSASSIN))
        elif roles.called == THIEF:
            murdered = i64(0) if roles.killed == NONE else bit(roles.killed)
            offer_each(legal, ROB, ALL_ROLES & ~(bit(ASSASSIN) | bit(THIEF) | murdered))
        else:
            offer_each(legal, SWAP, bits_below(self.game.seats) & ~bit(self.seat))
            if player.hand.size:
                legal.add(REDRAW)

    # What each action does.

    def step(self, action: i64) -> None:
        if action == END_TURN:
            self._call_next()
        elif action < PICK:
            self._simple_step(action)
        elif action < SET_ASIDE:
            self.counters.add(self.seat, PICKED + action - PICK, 1)
            self._draft(action - PICK)
        elif action < KILL:
            self._draft(action - SET_ASIDE)
        elif action < BUILD:
            self._use_ability(action)
        elif action < KEEP:
            self._build(action - BUILD)
        elif action < DISCARD:
            self._keep(action - KEEP)
        elif action < USE_LABORATORY:
            self.zones.discard(self.seat, action - DISCARD)
            self.discarded += 1
        elif action < DESTROY:
            self.zones.discard(self.seat, action - USE_LABORATORY)
            self.zones.players[self.seat].gold += LABORATORY_GOLD
            self.used |= USED_LABORATORY
        else:
            self._destroy((action - DESTROY) // KINDS, (action - DESTROY) % KINDS)

    def _simple_step(self, action: i64) -> None:
        player = self.zones.players[self.seat]
        if action == TAKE_GOLD:
            player.gold += self.citadels.turn_gold
            self._end_gathering()
        elif action == DRAW_CARDS:
            self._draw_cards()
        elif action == INCOME:
            player.gold += self.citadels.income(player, self.roles.called)
            self.used |= TOOK_INCOME
        elif action == REDRAW:
            self.used |= USED_ABILITY
            self.phase = DISCARDING
        elif action == DONE:
            self.zones.draw(self.seat, self.discarded)
            self.discarded = 0
            self.phase = ACTING
        elif action == USE_SMITHY:
            player.gold -= SMITHY_PRICE
            self.zones.draw(self.seat, SMITHY_CARDS)
            self.used |= USED_SMITHY
        elif action == RECOVER:
            player.gold -= GRAVEYARD_PRICE
            self.zones.recover_ruin(self.seat)
            self._call_next()
        else:
            self._offer_ruin()

    def _use_ability(self, action: i64) -> None:
        self.used |= USED_ABILITY
        if action < ROB:
            self.roles.killed = action - KILL
        elif action < SWAP:
            self.roles.robbed = action - ROB
        else:
            self.zones.swap(self.seat, action - SWAP)

    def _draw_cards(self) -> None:
        game, city = self.citadels, self.zones.players[self.seat].city
        count = min(game.turn_draw + (1 if city.has_power(OBSERVATORY) else 0), self.zones.deck.size)
        to_keep: i64 = 2 if city.has_power(LIBRARY) else 1
        if count <= to_keep:
            self.zones.draw(self.seat, count)
            self._end_gathering()
        else:
            self.zones.look(self.seat, count)
            self.to_keep = to_keep
            self.phase = KEEPING

    def _keep(self, district: i64) -> None:
        self.zones.keep(self.seat, district)
        self.to_keep -= 1
        if self.to_keep == 0:
            self.zones.return_drawn(self.seat)
            self._end_gathering()

    def _end_gathering(self) -> None:
        self.used |= GATHERED
        self.phase = ACTING
        if not self.citadels.bonus_at_start:
            self._take_bonus()

    def _take_bonus(self) -> None:
        if self.roles.called == MERCHANT:
            self.zones.players[self.seat].gold += self.citadels.merchant_gold
        elif self.roles.called == ARCHITECT:
            self.zones.draw(self.seat, self.citadels.architect_cards)

    def _build(self, district: i64) -> None:
        player = self.zones.players[self.seat]
        player.gold -= self.citadels.cost[district]
        self.zones.build(self.seat, district)
        self.built += 1
        self.counters.add(self.seat, BUILT + district, 1)
        if district == HAUNTED_CITY:
            player.new_haunted_cities += 1
        if self.citadels.is_complete(player) and self.first_to_finish() == NOBODY:
            player.finished_first = True

    def _destroy(self, seat: i64, district: i64) -> None:
        owner = self.zones.players[seat]
        self.zones.players[self.seat].gold -= self.citadels.destroy_price(owner, district)
        self.zones.destroy(seat, district)
        owner.new_haunted_cities = min(owner.new_haunted_cities, owner.city.counts[HAUNTED_CITY])
        self.counters.add(self.seat, DESTROYED, 1)
        self.counters.add(seat, LOST, 1)
        self._offer_ruin()

    def _offer_ruin(self) -> None:
        """Asks the next owner of a graveyard, round the table from the Warlord. With none left, the turn ends."""
        seat = (self.seat + 1) % self.game.seats
        while seat != self.roles.holder(WARLORD):
            if self.may_recover(seat):
                self.seat = seat
                self.phase = RECOVERING
                return
            seat = (seat + 1) % self.game.seats
        self.zones.bury_ruin()
        self._call_next()

    def may_recover(self, seat: i64) -> bool:
        player = self.zones.players[seat]
        return player.city.has_power(GRAVEYARD) and player.gold >= GRAVEYARD_PRICE

    # Whose turn comes next.

    def begin(self) -> None:
        if self.ending == PLAYING and self.phase == SETTING_UP:
            if not self.roles.dealt and not self.roles.taken:
                self.roles.deal(self.crown, self.rng)
            self._go_on_drafting()

    def _draft(self, character: i64) -> None:
        self.roles.choose(character)
        self._go_on_drafting()

    def _go_on_drafting(self) -> None:
        if self.roles.drafting():
            self.seat = self.roles.chooser()
            self.phase = DRAFTING
        else:
            self._call_next()

    def _call_next(self) -> None:
        roles = self.roles
        self.used = self.built = 0
        waiting = roles.held & ~bits_below(roles.called + 1)
        while waiting:
            character = lowest(waiting)
            waiting &= waiting - 1
            if character != roles.killed:
                self._start_turn(roles.holder(character), character)
                return
            self.counters.add(roles.holder(character), KILLED + character, 1)
        roles.called = ROLES
        self._end_round()

    def _start_turn(self, seat: i64, character: i64) -> None:
        self.seat = seat
        self.roles.called = character
        self.phase = ACTING
        if character == KING:
            self.crown = seat
        if character == self.roles.robbed:
            thief, loot = self.roles.holder(THIEF), self.zones.players[seat].gold
            self.zones.players[seat].gold = 0
            self.zones.players[thief].gold += loot
            if thief != seat:
                self.counters.add(seat, ROBBED + character, 1)
                self.counters.add(thief, GOLD_STOLEN, loot)
        if self.citadels.bonus_at_start:
            self._take_bonus()

    def _end_round(self) -> None:
        self.phase = SETTING_UP
        if self.roles.holder(KING) != NOBODY:
            self.crown = self.roles.holder(KING)
        if self.first_to_finish() != NOBODY:
            self.finish(WIN)
        elif self.round >= self.citadels.max_rounds:
            self.finish(UNFINISHED)
        else:
            self.round += 1
            for player in self.zones.players:
                player.new_haunted_cities = 0
            self.roles.deal(self.crown, self.rng)
            self._go_on_drafting()

    # Results and measures.

    def first_to_finish(self) -> i64:
        for seat in range(self.game.seats):
            if self.zones.players[seat].finished_first:
                return seat
        return NOBODY

    def score(self, seat: i64) -> float:
        return float(self.citadels.score(self.zones.players[seat]))

    def standing(self, seat: i64) -> float:
        """Minus the number of seats that are ahead, comparing score, then district points, then gold."""
        game, own = self.citadels, self.zones.players[seat]
        score = game.score(own)
        ahead: i64 = 0
        for other in self.zones.players:
            lead = i64(0) if other is own else game.score(other) - score
            if lead == 0 and other is not own:
                lead = other.city.points - own.city.points
            if lead > 0 or (lead == 0 and other.gold > own.gold):
                ahead += 1
        return float(-ahead)

    def measure_game(self, row: FloatBuffer) -> None:
        top = second = 0.0
        for seat in range(self.game.seats):
            score = self.score(seat)
            second = max(second, min(top, score))
            top = max(top, score)
        row.add(top)
        row.add(top - second)
        first = self.first_to_finish()
        row.add(MISSING if first == NOBODY else 1.0 if self.standing(first) < 0 else 0.0)
        row.add_whole(self.counters.total(KILLED, ROLES))
        row.add_whole(self.counters.total(ROBBED, ROLES))
        row.add_whole(self.counters.total(DESTROYED, 1))

    def measure_seat(self, seat: i64, row: FloatBuffer) -> None:
        game, player = self.citadels, self.zones.players[seat]
        row.add_whole(player.city.size)
        row.add_whole(player.city.points)
        row.add_whole(game.score(player) - player.city.points)
        row.add(1.0 if game.has_all_colours(player) else 0.0)
        row.add(1.0 if player.finished_first else 0.0)
        for entry in range(i64(COUNTER_COUNT)):
            row.add_whole(self.counters.get(seat, entry))

    def measure_round(self, seat: i64, row: FloatBuffer) -> None:
        player = self.zones.players[seat]
        row.add(self.score(seat))
        row.add_whole(player.city.size)
        row.add_whole(player.gold)

    def inventory(self) -> dict[str, int]:
        """The number of cards of each district, including any that the starting position left out."""
        counts, left_out = self.zones.count_cards(), self.zones.left_out.counts
        return {name: counts[district] + int(left_out[district]) for district, name in enumerate(DISTRICTS)}

    def receive(self, seat: i64, card: i64, count: i64) -> None:
        """A district comes from under the deck, so that the same cards are drawn with and without the gift."""
        if self.ending != PLAYING:
            return
        if card == GIFT_OF_GOLD:
            self.zones.players[seat].gold += count
        elif card == GIFT_OF_DISTRICT:
            self.zones.draw_from_below(seat, count)
        else:
            self.zones.players[seat].extra_points += count

    def data(self) -> dict[str, Any]:
        return write_snapshot(self)

    def view_of(self, seat: i64) -> View:
        return CitadelsView(self, seat)

    def picture(self) -> str:
        return narration.picture(self)
